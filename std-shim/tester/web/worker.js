// Runs the WebAssembly module off the main thread, so that a large file never delays typing.

/** @import { Exports, Message, Reply } from "./types.js" */
/* global WASM_BASE64 */

const bytes = Uint8Array.from(atob(WASM_BASE64), (byte) => byte.charCodeAt(0));
const module = WebAssembly.instantiate(bytes).then(
  ({ instance }) => /** @type {Exports} */ (/** @type {unknown} */ (instance.exports)),
);

/**
 * @param {Exports} wasm
 * @param {Message} message
 * @returns {Reply<unknown>}
 */
function call(wasm, { file, old, question }) {
  const parts = [file, old, new TextEncoder().encode(JSON.stringify(question))];
  let at = wasm.reserve(parts.reduce((sum, part) => sum + part.length, 0));
  for (const part of parts) {
    new Uint8Array(wasm.memory.buffer, at).set(part);
    at += part.length;
  }
  const address = wasm.answer(file.length, old.length);
  const output = new Uint8Array(wasm.memory.buffer, address, wasm.output_len());
  return JSON.parse(new TextDecoder().decode(output));
}

self.onmessage = async (/** @type {MessageEvent<Message>} */ { data }) => {
  try {
    self.postMessage(call(await module, data));
  } catch (error) {
    self.postMessage({ Err: String(error) });
  }
};
