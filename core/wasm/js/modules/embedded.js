// `#modules` where code may be compiled: it starts the matcher, and supplies the second module.

import { FETCH } from "../generated/fetch.js";
import { PORTABLE, SIMD } from "../generated/matcher.js";
import { compileBase64, hasSimd, start } from "../start.js";

start(compileBase64(hasSimd() ? SIMD : PORTABLE));

export function fetchModule() {
  return compileBase64(FETCH);
}
