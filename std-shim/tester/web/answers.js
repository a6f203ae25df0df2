// One verdict, in the forms that the list, the table and a spreadsheet show.

import { element, printable } from "./dom.js";

/** @import { Answer } from "./types.js" */

/** @param {Answer} answer */
export function wordFor({ allowed }) {
  return allowed === null ? "Invalid" : allowed ? "Allowed" : "Disallowed";
}

/** @param {Answer} answer */
export function ruleOf({ allowed, rule }) {
  return rule === null ? null : `${allowed ? "Allow" : "Disallow"}: ${rule}`;
}

/**
 * Why a reader might expect the opposite verdict.
 * @param {Answer} answer
 */
export function caveats({ allowed, dissenters, cut_line }) {
  const opposite = allowed ? "Disallowed" : "Allowed";
  return [
    dissenters.length > 0 && `${opposite} in ${dissenters.join(" and ")}`,
    cut_line !== null && `${opposite} by line ${cut_line}, but that is past the size limit`,
  ].filter((caveat) => caveat !== false);
}

/**
 * What follows an answer, to say that it is in Google's dialect.
 * @param {string | undefined} dialect
 */
export function remarkOn(dialect) {
  return dialect === "google" ? ", as Google reads the file" : "";
}

/** @param {Answer} answer */
export function badge(answer) {
  const word = wordFor(answer);
  return element("span", { className: `badge ${word.toLowerCase()}` }, word);
}

/** @param {Answer} answer */
export function dissents(answer) {
  return caveats(answer).map((text) => element("span", { className: "dissent" }, text));
}

/**
 * Rows for a spreadsheet. A cell that it would run as a formula starts with `'`.
 * @param {{ agent: string, url: string, answer: Answer }[]} verdicts
 * @param {string} delimiter
 */
export function toTable(verdicts, delimiter) {
  /** @param {string} text */
  const cell = (text) => {
    const safe = printable(text, Infinity).replace(/^\s*[=+\-@]/, "'$&");
    return /[",;]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const rows = verdicts.map(({ agent, url, answer }) => {
    const verdict = answer.allowed === null ? "not tested" : wordFor(answer).toLowerCase();
    const reason = ruleOf(answer) ?? answer.reason;
    return [agent, url, verdict, String(answer.line ?? ""), reason, caveats(answer).join(". ")];
  });
  return [["agent", "url", "verdict", "line", "reason", "note"], ...rows]
    .map((row) => `${row.map(cell).join(delimiter)}\r\n`)
    .join("");
}
