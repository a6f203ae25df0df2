// The public interface.

export { Robots } from "./robots.js";
export { Agent, check, Rules } from "./rules.js";
export { init } from "./start.js";

/** @typedef {"lenient" | "strict" | "google"} Dialect */
/** @typedef {"named" | "star" | "none"} Selection */
/** @typedef {"found" | "unavailable" | "unreachable" | "last_good_copy" | "given_up"} Outcome */
/**
 * @typedef {"rule" | "no_rule" | "robots_txt" | "ambiguous_url" | "url_too_long" | "utf16"
 *   | "unavailable" | "unreachable" | "given_up"} Reason
 */
/** @typedef {string | ArrayBuffer | ArrayBufferView} Text */
/** @typedef {string | URL | Uint8Array} Url */

/**
 * @typedef {object} Options
 * @property {Dialect} [dialect] Whose reading of the file to follow; `lenient` by default.
 * @property {number} [sizeLimit] How many bytes of the file count. `Infinity` is the maximum.
 */

/**
 * @typedef {object} Verdict
 * @property {boolean} allowed Whether the URL may be fetched.
 * @property {Reason} reason What decided.
 * @property {number | null} line The deciding rule's line, from 1.
 * @property {string | null} rule The deciding rule's pattern, as the file wrote it.
 */
