// Signs that a file is no robots.txt, or is not text at all.
//
// This is a copy of core's `Document::problem`, which would not fit the module's size. The cases in
// core/tests/cases hold it to the original.

/** @import { Input } from "./arguments.js" */

/** How compressed data starts, in hex. */
const COMPRESSIONS = {
  gzip: /^1f8b08/,
  zstd: /^28b52ffd/,
  bzip2: /^425a68/,
  xz: /^fd377a585a00/,
  lz4: /^04224d18/,
  LZW: /^1f9d/,
  zip: /^504b0304/,
  "7z": /^377abcaf271c/,
  rar: /^526172211a07/,
};

const CONTAINERS = {
  WARC: /^WARC\//,
  ARC: /^filedesc:\/\//,
  tar: /^.{257}ustar/s,
  PDF: /^%PDF-/,
  Parquet: /^PAR1/,
  SQLite: /^SQLite format 3/,
  "compiled filter": /^robotgate\0filter/,
};

const HTML = /^\s*(?=<).{0,1023}<(!doctype html|html|head|body|title|meta|script|div|h1)/is;
const AGENT = /^(user[-_ ]?agents?|user-agnet)(\s*[:：]|\s+\S+$)/i;
const RULE = /^(allow(ed)?|diss?all?ow|disallowed|diasllow|disallaw|disllow)(\s*[:：]|\s+\S+$)/i;
const OTHER_RECORD =
  /^(site-?maps?|crawl-delay|request-rate|visit-time|content-(signal|usage)|host|clean-param|license)[\s:：]/i;

const decoder = new TextDecoder();

/**
 * Words that say why a file may allow more than its author meant, or else `null`.
 * @param {Input} file
 * @param {number} sizeLimit
 */
export function problemOf(file, sizeLimit) {
  const isText = typeof file === "string";
  const text = isText ? file.slice(0, sizeLimit) : decoder.decode(file.subarray(0, sizeLimit));
  if (/^(\uFFFD{2})?([^\0]\0[^\0]\0|\0[^\0]\0[^\0])/.test(text)) {
    return "is UTF-16, so its rules cannot be read: save it as UTF-8";
  }
  if (HTML.test(text)) return "looks like HTML, not a robots.txt file";
  if (text.startsWith("{\\rtf")) {
    return "is rich text (RTF), not a robots.txt file: save it as plain text";
  }
  const format = nameOf(CONTAINERS, text) ?? (isText ? undefined : compressionOf(file));
  if (format !== undefined) return `is in ${format} format, not a robots.txt file`;
  if (!isTextLost(text)) return null;
  return hasBinary(text)
    ? "has no rules, and is not text: it may be compressed, or in an unknown encoding"
    : "has text that was not understood and no rules, so everything is allowed";
}

/** @param {Uint8Array} bytes */
export function compressionOf(bytes) {
  const start = Array.from(bytes.subarray(0, 6), (byte) => byte.toString(16).padStart(2, "0"));
  return nameOf(COMPRESSIONS, start.join(""));
}

/** Whether it holds a control character that no text does. @param {string} text */
export function hasBinary(text) {
  // eslint-disable-next-line no-control-regex
  return /[\0-\x08\x0e-\x19\x1c-\x1f]/.test(text);
}

/**
 * @param {Record<string, RegExp>} signatures
 * @param {string} start
 */
function nameOf(signatures, start) {
  return Object.keys(signatures).find((name) => signatures[name].test(start));
}

/**
 * Whether it has no rules, though it has text that is neither a comment nor a record in its place.
 * @param {string} text
 */
function isTextLost(text) {
  let [isInGroup, isLost] = [false, false];
  for (const [, content] of text.matchAll(/^([^#\r\n]+)/gm)) {
    const line = content.trim();
    if (AGENT.test(line)) {
      if (/[ \t](dis)?allow:/i.test(line)) return false;
      isInGroup = true;
    } else if (isInGroup && RULE.test(line)) return false;
    else isLost ||= line !== "" && !OTHER_RECORD.test(line);
  }
  return isLost;
}
