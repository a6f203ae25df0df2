// `#modules` in Node, which has a faster matcher.

import "../node.js";

import { FETCH } from "../generated/fetch.js";
import { compileBase64 } from "../start.js";

export function fetchModule() {
  return compileBase64(FETCH);
}
