// The table of well-known crawlers by purpose, with the boxes that block them.

import { badge, dissents, remarkOn } from "./answers.js";
import { byId, element, linkButton, printable, prose, refill, say } from "./dom.js";

/** @import { Answer, Crawler, Reach, Survey, Wish } from "./types.js" */

/**
 * @typedef {object} Actions
 * @property {(name: string) => void} test
 * @property {(names: string[], wish: Wish, label: string) => void} block
 */

const GROUP = { named: "Named", star: "*", none: "None" };

/** Each reach's tone, its badge, and its word in a summary. @type {Record<Reach, string[]>} */
const REACH = {
  all: ["allowed", "All URLs", "unrestricted"],
  some: ["note", "Some URLs", "partly blocked"],
  none: ["disallowed", "No URLs", "blocked"],
  undecided: ["warning", "Unknown", "unknown"],
};

const table = byId("crawlers", HTMLElement);
const headings = table.querySelectorAll("thead");
const unfolded = new Set(["AI training"]);

/** @param {Crawler[]} crawlers */
function tally(crawlers) {
  const counts = Object.entries(REACH).map(([reach, [, , word]]) => {
    const count = crawlers.filter((crawler) => crawler.reach === reach).length;
    return count > 0 && `${count} ${word}`;
  });
  return counts.filter(Boolean).reverse().join(", ");
}

/**
 * @param {Crawler[]} crawlers
 * @param {string} label
 * @param {Actions} actions
 */
function blockBox(crawlers, label, actions) {
  const blocked = crawlers.filter(({ is_blocked }) => is_blocked).length;
  const names = crawlers.map(({ name }) => name);
  // `element` has a type that is too complex for TypeScript with this tag.
  const box = document.createElement("input");
  box.type = "checkbox";
  box.ariaLabel = `Block ${label}`;
  box.checked = blocked === crawlers.length;
  box.indeterminate = blocked > 0 && blocked < crawlers.length;
  box.onchange = () => actions.block(names, box.checked ? "block" : "unblock", label);
  return element("label", { className: "block" }, box, "Block");
}

/**
 * @param {Crawler} crawler
 * @param {Actions} actions
 */
function crawlerRow(crawler, actions) {
  const { name, operator, dialect, selection, reach, home, chosen } = crawler;
  /** @type {(answer: Answer | null, className: string) => HTMLElement} */
  const cell = (answer, className) =>
    element("td", { className }, ...(answer ? [badge(answer), ...dissents(answer)] : ["–"]));
  const [tone, words] = REACH[reach];
  const link = linkButton(name, () => actions.test(name));
  const about = element(
    "div",
    { className: "about" },
    element(
      "span",
      { className: "name" },
      link,
      " ",
      element("small", {}, operator + remarkOn(dialect)),
    ),
    element("span", { className: `badge reach ${tone}` }, words),
    blockBox([crawler], name, actions),
  );
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, about),
    element("td", { className: "group" }, GROUP[selection]),
    cell(home, "home"),
    cell(chosen, "chosen"),
  );
}

/**
 * @param {Survey} survey
 * @param {Crawler[]} all
 * @param {Actions} actions
 */
function purposeRows({ purpose, crawlers, serving }, all, actions) {
  const served = all.filter(({ name }) => serving.includes(name));
  const rows = crawlers.map((crawler) => crawlerRow(crawler, actions));
  const fold = () => {
    toggle.ariaExpanded = String(unfolded.has(purpose));
    for (const row of rows) row.hidden = !unfolded.has(purpose);
  };
  const toggle = element("button", { className: "link fold" }, ...prose(purpose));
  toggle.onclick = () => {
    if (!unfolded.delete(purpose)) unfolded.add(purpose);
    fold();
  };
  fold();
  const about = element(
    "div",
    { className: "about" },
    element("span", { className: "name" }, toggle, " ", element("small", {}, tally(crawlers))),
    blockBox(served, `all for ${purpose.replace(/^other$/, "other purposes")}`, actions),
  );
  const blanks = ["group", "home", "chosen"].map((className) => element("td", { className }));
  const heading = element("th", { scope: "rowgroup" }, about);
  return element("tbody", {}, element("tr", { className: "purpose" }, heading, ...blanks), ...rows);
}

/**
 * @param {Survey[]} surveys
 * @param {string | undefined} url The one of the user's URLs that has a column.
 * @param {Actions} actions
 */
export function showCrawlers(surveys, url, actions) {
  const all = surveys.flatMap(({ crawlers }) => crawlers);
  refill(table, [...headings, ...surveys.map((survey) => purposeRows(survey, all, actions))]);
  say("crawler-summary", tally(all));
  // The column is narrow, and a URL's origin would fill it.
  say("chosen-url", printable(url?.replace(/^https?:\/\/[^/]*(?=\/)/, "") ?? "Your URL"));
}
