// What an edit changes, for every URL and every crawler.

import { remarkOn } from "./answers.js";
import { byId, counted, element, figure, linkButton, printable, refill, say } from "./dom.js";

/** @import { Change, Comparison, Section } from "./types.js" */

/** How many crawlers of one section are named. */
const NAMED = 40;

/** Each kind of change that is not a record's. @type {Record<string, [string, string]>} */
const BADGES = {
  blocked: ["disallowed", "Now blocked"],
  allowed: ["allowed", "Now allowed"],
  undecided: ["warning", "Unknown"],
};

/**
 * @param {Section} section
 * @param {number} shown
 */
function whom({ dialect, is_google_apart, changes: [{ agents }] }, shown) {
  if (agents.length === 0) return "the whole site";
  let others = "crawlers with no group of their own";
  if (is_google_apart)
    others = dialect === "google" ? `Google's ${others}` : `${others}, except Google's`;
  const names = agents.filter((name) => name !== "*").map((name) => printable(name));
  const listed = names.slice(0, shown);
  if (names.length > shown) listed.push(`${figure(names.length - shown)} more`);
  if (agents.includes("*")) listed.push(others);
  return new Intl.ListFormat("en").format(listed) + remarkOn(dialect);
}

/**
 * The rest of a sentence that says what a fix does. A change of verdict comes first.
 * @param {Comparison} comparison
 */
export function summarise({ sections, undecided, total }) {
  if (total === 0) return "changes nothing in the chosen dialect";
  const all = sections.flatMap((section) => section.changes.map((it) => ({ ...it, section })));
  const { change, url, section } = all.find((it) => it.url !== null) ?? all[0];
  if (url === null && undecided > 0)
    return "may change verdicts: the rules are too tangled to tell";
  const verb = change === "blocked" ? "blocks" : "allows";
  const what = url === null ? `changes a ${change}` : `${verb} URLs such as ${printable(url)}`;
  const more = total > 1 ? `, and makes ${counted(total - 1, "more change")}` : "";
  return `${what} for ${whom(section, 2)}${more}`;
}

/**
 * @param {number | null} line
 * @param {string} field
 * @param {string} value A rule's pattern, or a record's value.
 */
function quote(line, field, value) {
  const place = line === null ? "" : `line ${line}, `;
  return [place, element("code", {}, `${field}: ${printable(value)}`)];
}

/**
 * @param {Change} change
 * @param {(line: number) => void} goTo
 */
function item({ change: kind, url, old_line, new_line, old_value, new_value }, goTo) {
  const edit = old_value === null ? "Added" : new_value === null ? "Removed" : "Changed";
  const [tone, word] = BADGES[kind] ?? ["note", edit];
  const badge = element("span", { className: `badge ${tone}` }, word);
  if (kind === "undecided") {
    const doubt = "The rules are too tangled to compare in full, so more may have changed.";
    return element("li", { className: "change" }, badge, element("span", {}, doubt));
  }
  const [was, is] = { blocked: ["Allow", "Disallow"], allowed: ["Disallow", "Allow"] }[kind] ?? [
    kind,
    kind,
  ];
  const none = url === null ? "not set" : "no rule";
  const now = new_value === null ? [none] : quote(new_line, is, new_value);
  const before = old_value === null ? [none] : quote(old_line, was, old_value);
  // A line that was removed is not in the editor, so there is nowhere to go.
  const text = printable(url ?? kind);
  const subject =
    new_line === null ? element("span", {}, text) : linkButton(text, () => goTo(new_line));
  subject.classList.add("subject");
  return element(
    "li",
    { className: "change" },
    badge,
    element("span", {}, url !== null && "URLs such as ", subject),
    element("span", { className: "why" }, "Now ", ...now),
    element("span", { className: "why" }, "Was ", ...before),
  );
}

/**
 * @param {Comparison} comparison
 * @param {(line: number) => void} goTo
 */
export function showChanges({ sections, blocked, allowed, undecided, total }, goTo) {
  const nodes = sections.flatMap((section) => [
    element("p", { className: "whom" }, `For ${whom(section, NAMED)}`),
    element("ul", {}, ...section.changes.map((change) => item(change, goTo))),
  ]);
  const omitted = total - sections.reduce((sum, { changes }) => sum + changes.length, 0);
  if (omitted > 0) {
    nodes.push(element("p", { className: "omitted" }, `Not listed: ${counted(omitted, "change")}`));
  }
  refill(byId("changes", HTMLElement), nodes);

  const records = total - blocked - allowed - undecided;
  const counts = [
    blocked > 0 && counted(blocked, "newly blocked area"),
    allowed > 0 && counted(allowed, "newly allowed area"),
    records > 0 && counted(records, "other change"),
    undecided > 0 && "some unknown",
  ];
  say("change-summary", counts.filter(Boolean).join(", ") || "Nothing, for any crawler");
}
