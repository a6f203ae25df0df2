// Warns of input that was probably not what the caller meant, and refuses what surely was not.

import { problemOf } from "./problem.js";

/** @import { Input } from "./arguments.js" */

/** A second word before a version, or a second product after one. */
const HEADER = /^[^/(,]*[^\s/(,] [^\s/(,]+\/|\/\S* +\(?[a-z][\w-]*[/)]/i;
/** A URL, or a path to robots.txt, and nothing else. */
const ADDRESS = /^([a-z]+:\/\/\S*|\S{0,256}robots\.txt)$/i;
/** A name with any version or remark, on one line. */
const NAME = /^\s*[^\s:#</(][^\r\n:#</(]*([/(][^\r\n]*)?(\r?\n)?$/;

/** How much of an agent is looked at. */
const MAX_NAMES_LEN = 1024;

/** @type {Set<string>} */
const given = new Set();

/** A crawler meets many such files, so each warning is given once. @param {string} message */
export function warnOnce(message) {
  if (!given.has(message)) console.warn(`robotgate: ${message}`);
  given.add(message);
}

/**
 * @param {Input} file
 * @param {number} sizeLimit
 */
export function warnAboutFile(file, sizeLimit) {
  const problem = problemOf(file, sizeLimit);
  if (problem !== null) warnOnce(`robots.txt ${problem}`);
}

/** @param {string} names */
export function warnAboutAgent(names) {
  if (names.trim() === "") {
    warnOnce("the agent is empty, so only the * group applies");
  } else if (names.includes("/") && HEADER.test(names.slice(0, MAX_NAMES_LEN))) {
    warnOnce("the agent looks like a User-Agent header: give only the crawler's name");
  }
}

/**
 * Refuses `(url, text)`, which robots-parser takes, and which would allow everything. A site can
 * send a file that is only a URL, so the second argument must be out of place too.
 * @param {unknown} first
 * @param {unknown} second
 * @param {"agent" | "options"} expected What the second argument should be.
 */
export function refuseAddress(first, second, expected) {
  const isText = typeof second === "string" || ArrayBuffer.isView(second);
  if (!isText || !(typeof first === "string" ? ADDRESS.test(first) : first instanceof URL)) return;
  if (expected === "agent" && typeof second === "string" && NAME.test(second)) return;
  throw new TypeError(
    `the arguments are (text, ${expected}), and the file's URL is not one of them. For ` +
      '(url, text), as in robots-parser, import "robotgate/robots-parser"',
  );
}
