// Chooses a module, and holds the one engine.

import { asBytes, wrongType } from "./arguments.js";
import { Engine } from "./engine.js";

/** @typedef {WebAssembly.Module | BufferSource | Response} ModuleSource */

/** A module whose one function returns `i8x16.splat(0)`, so that it is valid only with SIMD. */
// prettier-ignore
const SIMD_PROBE = Uint8Array.of(
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, // header
  1, 5, 1, 0x60, 0, 1, 0x7b, // types
  3, 2, 1, 0, // functions
  10, 8, 1, 6, 0, 0x41, 0, 0xfd, 0x0f, 0x0b, // code
);

/** @type {Engine | null} */
let current = null;

export function engine() {
  if (current === null) throw new Error("robotgate is not ready: call `await init()` first");
  return current;
}

/**
 * @param {WebAssembly.Module} module
 * @param {import("./engine.js").ToBuffer} [toBuffer]
 */
export function start(module, toBuffer) {
  current = new Engine(module, toBuffer);
}

export function hasSimd() {
  return WebAssembly.validate(SIMD_PROBE);
}

/** Fetches the best module for this runtime. Vite and webpack find both by these expressions. */
async function fetchModule() {
  try {
    const url = hasSimd()
      ? new URL("../dist/simd.wasm", import.meta.url)
      : new URL("../dist/portable.wasm", import.meta.url);
    return await compile(await fetch(url));
  } catch (cause) {
    const advice = 'import "robotgate/simd.wasm", and pass it to init';
    throw new Error(`robotgate's module is not beside the script: ${advice} (${cause})`, { cause });
  }
}

/**
 * Loads the engine. Await it once before anything else; Node needs no such call.
 *
 * By default it fetches the module from beside the script. Where that cannot be done, pass
 * `robotgate/simd.wasm` or `robotgate/portable.wasm`, compiled or not.
 *
 * @example
 * import module from "robotgate/simd.wasm";
 * await init(module);
 *
 * @param {ModuleSource | PromiseLike<ModuleSource>} [source]
 * @returns {Promise<void>}
 */
export async function init(source) {
  if (source === undefined && current !== null) return;
  start(await (source === undefined ? fetchModule() : compile(await source)));
}

/** @param {ModuleSource} source */
async function compile(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof Response) {
    if (!source.ok) throw new Error(`cannot load ${source.url}: status ${source.status}`);
    // Streaming would gain nothing at this size, and fails unless the server knows the media type.
    return WebAssembly.compile(await source.arrayBuffer());
  }
  if (asBytes(source) !== null) return WebAssembly.compile(source);
  throw wrongType("the module", "a WebAssembly.Module, bytes or a Response", source);
}

/** @param {string} base64 */
export function compileBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new WebAssembly.Module(bytes);
}
