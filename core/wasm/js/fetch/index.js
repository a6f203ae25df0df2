// The public interface of "robotgate/fetch".

export { Cache } from "./cache.js";
export { Client, VisitError } from "./client.js";
export { Pacer } from "./pacer.js";
export { Terms } from "./terms.js";

/** @typedef {import("./cache.js").Answer} Answer */
/** @typedef {import("./cache.js").CacheOptions} CacheOptions */
/** @typedef {import("./terms.js").Signal} Signal */
/** @typedef {import("./client.js").Visit} Visit */
