// The verdicts for the user's agents and URLs: counted, narrowed, listed and exported.

import { badge, dissents, remarkOn, ruleOf, toTable } from "./answers.js";
import { byId, counted, element, figure, printable, prose, refill, say } from "./dom.js";
import { download } from "./files.js";
import { isStale } from "./jobs.js";
import { findAgents, findUrls, WHOLE_LINES } from "./lists.js";

/** @import { Answer, Test, Tested } from "./types.js" */
/** @typedef {{ agent: number, url: number }} Choice The verdict whose lines are highlighted. */
/** @typedef {ReturnType<typeof readQuery>} Query */

const MAX_AGENTS = 60;
const MAX_URLS = 10_000;
/** How many more are listed each time that the user asks. */
const PAGE = { agents: 10, urls: 100 };

const OBEYS = {
  named: "obeys the groups that name it",
  star: "obeys the * group",
  none: "has no group, so nothing binds it",
};
const HEADER_NOTICE = "This looks like a User-Agent header. Give only the crawler's name.";

/**
 * @param {string} agentText
 * @param {string} urlText
 * @param {number} [chosenColumn]
 */
export function readQuery(agentText, urlText, chosenColumn) {
  const [agents, { urls, columns, column }] = [
    findAgents(agentText),
    findUrls(urlText, chosenColumn),
  ];
  if (agents.length === 0) agents.push("*");
  return {
    agents: agents.slice(0, MAX_AGENTS),
    urls: urls.slice(0, MAX_URLS),
    columns,
    column,
    isCut: agents.length > MAX_AGENTS || urls.length > MAX_URLS,
    asked: agents.length * urls.length,
  };
}

/** @param {Answer} answer */
function cause(answer) {
  const rule = ruleOf(answer);
  if (rule === null) return prose(answer.reason);
  return [`Line ${answer.line}: `, element("code", {}, printable(rule))];
}

/**
 * @param {string} name
 * @param {Tested} tested
 */
function heading(name, { error, looks_like_header, selection, dialect }) {
  const obeys = selection && element("small", {}, OBEYS[selection] + remarkOn(dialect));
  return [
    element("h3", {}, printable(name), " ", obeys ?? null),
    ...(error ? [element("p", { className: "notice error" }, ...prose(`${error}.`))] : []),
    ...(looks_like_header ? [element("p", { className: "notice" }, HEADER_NOTICE)] : []),
  ];
}

export class Verdicts {
  #list = byId("verdicts", HTMLElement);
  #filter = byId("filter", HTMLSelectElement);
  #more = byId("more", HTMLElement);
  #query = readQuery("", "");
  /** @type {Test} */
  #test = { agents: [], answers: [] };
  /** @type {Choice} */
  #chosen = { agent: 0, url: 0 };
  #pages = 1;
  #onChoose;

  /** @param {(line: number) => void} onChoose Gets the line that explains the verdict best. */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    this.#filter.addEventListener("input", () => this.#draw());
    this.#more.addEventListener("click", () => {
      this.#pages += 1;
      this.#draw();
      if (this.#more.hidden) this.#list.closest("section")?.focus({ preventScroll: true });
    });
    byId("copy", HTMLElement).addEventListener("click", () => this.#export(copy));
    byId("save", HTMLElement).addEventListener("click", () => this.#export(save));
  }

  /**
   * The agent and the URL of the chosen verdict.
   * @param {Query} query
   * @returns {{ agent: string, url?: string }}
   */
  chosenIn({ agents, urls }) {
    return {
      agent: agents[this.#chosen.agent] ?? agents[0],
      url: urls[this.#chosen.url] ?? urls[0],
    };
  }

  chooseFirstAgent() {
    this.#chosen.agent = 0;
  }

  /**
   * @param {Query} query
   * @param {Test} test
   */
  show(query, test) {
    if (query !== this.#query) this.#pages = 1;
    [this.#query, this.#test] = [query, test];
    if (this.#chosen.agent >= query.agents.length) this.#chosen.agent = 0;
    if (this.#chosen.url >= query.urls.length) this.#chosen.url = 0;
    this.#sumUp();
    this.#draw();
  }

  #sumUp() {
    const { agents, answers } = this.#test;
    /** @param {(answer: Answer) => boolean} counts */
    const count = (counts) =>
      agents.reduce((sum, it) => sum + it.answers.filter((at) => counts(answers[at])).length, 0);
    const [allowed, disallowed] = [true, false].map((is) => count((it) => it.allowed === is));
    const untested = this.#query.asked - allowed - disallowed;
    const summary =
      `${figure(allowed)} allowed, ${figure(disallowed)} disallowed` +
      (untested > 0 ? `, ${figure(untested)} not tested` : "");
    say("verdict-summary", this.#query.asked > 0 ? summary : "Nothing to test yet");

    const disputed = count(({ dissenters }) => dissenters.length > 0);
    const dispute = `The dialects disagree on ${counted(disputed, "verdict")}, so real crawlers may too.`;
    say("disagreement", disputed > 0 ? dispute : "");
    const { problem, dialect } = agents.find(({ problem }) => problem !== null) ?? {};
    const subject = dialect === "google" ? "As Google reads it, the file" : "The file";
    say("problem", problem ? `${subject} ${problem}.` : "");
  }

  /** Each agent's verdicts that pass the filter. */
  #narrowed() {
    const wanted = { disallowed: false, untested: null }[this.#filter.value];
    return this.#test.agents.map(({ answers }) =>
      answers
        .map((place, url) => ({ url, answer: this.#test.answers[place] }))
        .filter(({ answer }) => wanted === undefined || answer.allowed === wanted),
    );
  }

  #draw() {
    const { agents, isCut, columns, column, asked } = this.#query;
    const [maxAgents, maxUrls] = [PAGE.agents * this.#pages, PAGE.urls * this.#pages];
    const narrowed = this.#narrowed();
    const nodes = narrowed
      .slice(0, maxAgents)
      .flatMap((verdicts, agent) => [
        ...heading(agents[agent], this.#test.agents[agent]),
        ...verdicts.slice(0, maxUrls).map(({ url, answer }) => this.#row({ agent, url }, answer)),
      ]);
    refill(this.#list, nodes);

    const hasMore = agents.length > maxAgents || narrowed.some(({ length }) => length > maxUrls);
    this.#more.hidden = !hasMore;
    byId("verdict-tools", HTMLElement).hidden = asked === 0;
    const menu = byId("column", HTMLSelectElement);
    const titles = columns.map((cell, at) => `Column ${at + 1}: ${printable(cell, 12)}`);
    menu.replaceChildren(...["Whole lines", ...titles].map((title) => new Option(title)));
    [menu.hidden, menu.selectedIndex] = [columns.length === 0, column + 1];
    const notices = [
      columns.length > 0 &&
        (column === WHOLE_LINES
          ? "Each line is tested whole. If this is a table, choose a column."
          : `The list is read as a table, and only column ${column + 1} is tested.`),
      isCut && `Only ${MAX_AGENTS} agents and ${figure(MAX_URLS)} URLs are tested at a time.`,
      hasMore &&
        `The list below stops at the first ${maxAgents} agents and ${figure(maxUrls)} URLs. ` +
          "The counts, Copy and Save CSV go on to the end.",
    ];
    say("query-notice", notices.filter(Boolean).join(" "));
    say("export-status", "");
  }

  /**
   * @param {Choice} choice
   * @param {Answer} answer
   */
  #row(choice, answer) {
    const isChosen = choice.agent === this.#chosen.agent && choice.url === this.#chosen.url;
    const onclick = () => {
      this.#chosen = choice;
      this.#draw();
      this.#onChoose(answer.line ?? answer.cut_line ?? this.#test.agents[choice.agent].line ?? 1);
    };
    return element(
      "button",
      { className: "verdict", ariaPressed: String(isChosen), onclick },
      badge(answer),
      element("span", { className: "url" }, printable(this.#query.urls[choice.url])),
      element("span", { className: "cause" }, ...cause(answer), ...dissents(answer)),
    );
  }

  /** @param {(verdicts: Parameters<typeof toTable>[0]) => Promise<string> | string} send */
  async #export(send) {
    if (isStale(this.#list)) return say("export-status", "Wait for the verdicts to be updated.");
    const { agents, urls } = this.#query;
    const verdicts = this.#narrowed().flatMap((verdicts, agent) =>
      verdicts.map(({ url, answer }) => ({ agent: agents[agent], url: urls[url], answer })),
    );
    say("export-status", await send(verdicts));
  }
}

/** @param {Parameters<typeof toTable>[0]} verdicts */
async function copy(verdicts) {
  try {
    await navigator.clipboard.writeText(toTable(verdicts, "\t"));
    return `Copied ${counted(verdicts.length, "row")}.`;
  } catch {
    return "The browser does not let this page copy. Save CSV instead.";
  }
}

/** @param {Parameters<typeof toTable>[0]} verdicts */
function save(verdicts) {
  // Excel reads UTF-8 only after a byte-order mark.
  download("verdicts.csv", `\uFEFF${toTable(verdicts, ",")}`);
  return `Saved ${counted(verdicts.length, "row")}.`;
}
