// The entry point for Node, which is ready as soon as it is imported. The modules are in the
// script itself, since a bundler would leave their files behind. Only one is decoded.

import { FAST, PORTABLE } from "./generated/node.js";
import { compileBase64, hasSimd, start } from "./start.js";

/** A Buffer takes a short string in half the time that a TextEncoder does. */
const toBuffer = /** @type {import("./engine.js").ToBuffer} */ (
  /** @type {unknown} */ (Buffer.from)
);

start(compileBase64(hasSimd() ? FAST : PORTABLE), toBuffer);

export * from "./index.js";
