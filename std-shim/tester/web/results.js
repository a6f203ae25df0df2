// Asks the engine about the state, and hands each answer to the part of the page that shows it.

import { showChanges } from "./changes.js";
import { showCrawlers } from "./crawlers.js";
import { byId, linkButton, messageOf, say } from "./dom.js";
import { Engine } from "./engine.js";
import { placed, showEffect, showFindings, suspendFixes, worstFirst } from "./findings.js";
import { Job, whileBusy } from "./jobs.js";
import { withScheme } from "./lists.js";
import { offsetOf } from "./marks.js";
import { bytesOf, docOf, draftOf, edited } from "./state.js";
import { readQuery, Verdicts } from "./verdicts.js";

/** @import { Editor } from "./editor.js" */
/** @import { Draft, History } from "./state.js" */
/** @import { Fix, Wish } from "./types.js" */
/** @import { Query } from "./verdicts.js" */
/** @typedef {{ draft: Draft, dialect: string }} Reading A file, and how to read it. */

/** Fixes are previewed unasked until that has taken this many, or this many bytes of file. */
const PREVIEWS = { count: 40, bytes: 2 ** 19 };

/** @type {(draft: Draft, fix: Fix) => Draft} */
function withFix(draft, { span, replacement }) {
  const [from, to] = [span.start, span.end].map((position) => offsetOf(draft.doc, position));
  return edited(draft, draft.doc.replace(from, to, docOf(replacement)));
}

export class Results {
  engine = new Engine();
  /** For lint and the diff, which may take a while and must not hold up the verdicts. */
  #slowEngine = new Engine();
  #history;
  #editor;
  /** @type {{ agents: string, urls: string, column?: number, query: Query }} */
  #lists = { agents: "", urls: "", query: readQuery("", "") };
  /** The edit that is being made to block or unblock. The next one waits for it. */
  #blocking = Promise.resolve();

  #verdicts = new Verdicts((line) => {
    this.#editor.reveal(line);
    this.update();
  });
  #jobs = {
    test: new Job("test-card", this.#test.bind(this)),
    explain: new Job(null, this.#explain.bind(this)),
    survey: new Job("crawlers-card", this.#survey.bind(this)),
    lint: new Job("findings-card", this.#lint.bind(this)),
    compare: new Job("changes-card", this.#compare.bind(this)),
  };

  /**
   * @param {History} history
   * @param {Editor} editor
   */
  constructor(history, editor) {
    this.#history = history;
    this.#editor = editor;
    const menu = byId("column", HTMLSelectElement);
    menu.addEventListener("input", () => {
      this.#lists.column = menu.selectedIndex - 1;
      this.#lists.query = readQuery(this.#lists.agents, this.#lists.urls, this.#lists.column);
      this.update();
    });
  }

  /** Works out again whatever depends on something that has changed. */
  update() {
    const { draft, baseline, dialect, agents, urls } = this.#history.state;
    if (agents !== this.#lists.agents || urls !== this.#lists.urls) {
      const column = urls === this.#lists.urls ? this.#lists.column : undefined;
      this.#lists = { agents, urls, column, query: readQuery(agents, urls, column) };
    }
    const { query } = this.#lists;
    const { agent, url } = this.#verdicts.chosenIn(query);
    this.#jobs.test.update({ draft, dialect, query });
    this.#jobs.explain.update({ draft, dialect, agent, url });
    this.#jobs.survey.update({ draft, dialect, url });
    this.#jobs.lint.update({ draft, dialect });
    this.#jobs.compare.update({ draft, dialect, old: baseline.draft });
    suspendFixes();
  }

  /** @param {Reading & { query: Query }} input */
  async *#test({ draft, dialect, query }) {
    const details = { dialect, agents: query.agents, urls: query.urls.map(withScheme) };
    const test = await this.engine.ask("test", details, bytesOf(draft));
    yield () => this.#verdicts.show(query, test);
  }

  /** @param {Reading & { agent: string, url?: string }} input */
  async *#explain({ draft, dialect, agent, url }) {
    const details = { dialect, agent, url: url && withScheme(url) };
    const explanation = await this.engine.ask("explain", details, bytesOf(draft));
    yield () => this.#editor.markVerdict(explanation);
  }

  /** @param {Reading & { url?: string }} input */
  async *#survey({ draft, dialect, url }) {
    const details = { dialect, url: url && withScheme(url) };
    const surveys = await this.engine.ask("survey", details, bytesOf(draft));
    const show = () =>
      showCrawlers(surveys, url, {
        test: (name) => this.#testAgent(name),
        block: (names, wish, label) => {
          // If no edit comes of it, the box must go back.
          const block = async () => void ((await this.#block(names, wish, label)) || show());
          void whileBusy(() => (this.#blocking = this.#blocking.then(block)));
        },
      });
    yield show;
  }

  /** @param {Reading} input */
  async *#lint({ draft, dialect }) {
    const bytes = bytesOf(draft);
    const findings = placed(await this.#slowEngine.ask("lint", { dialect }, bytes));
    /** @param {Fix} fix */
    const preview = (fix) =>
      this.#slowEngine.ask("compare", { dialect }, bytesOf(withFix(draft, fix)), bytes);
    yield () => {
      this.#editor.markFindings(findings);
      showFindings(findings, {
        select: (span) => this.#editor.select(span),
        apply: (fix) => this.#history.update({ draft: withFix(draft, fix) }),
        preview,
      });
    };
    const fixes = worstFirst(findings).flatMap(({ fix }) => fix ?? []);
    for (const fix of fixes.slice(0, Math.min(PREVIEWS.count, PREVIEWS.bytes / bytes.length))) {
      const comparison = await preview(fix);
      yield () => showEffect(fix, comparison);
    }
  }

  /** @param {Reading & { old: Draft }} input */
  async *#compare({ draft, dialect, old }) {
    const [file, oldFile] = [draft, old].map(bytesOf);
    const comparison = await this.#slowEngine.ask("compare", { dialect }, file, oldFile);
    yield () =>
      showChanges(comparison, (line) =>
        this.#editor.select({ start: { line, column: 0 }, end: { line, column: Infinity } }),
      );
  }

  /** Puts a crawler first among the agents. @param {string} name */
  #testAgent(name) {
    const lines = this.#history.state.agents.split("\n");
    const others = lines.filter((line) => ![name, ""].includes(line.trim()));
    this.#verdicts.chooseFirstAgent();
    this.#history.update({ agents: [name, ...others].join("\n") });
    document.getElementById("agents")?.focus();
  }

  /**
   * Returns whether the file was edited.
   * @param {string[]} names
   * @param {Wish} wish
   * @param {string} label
   */
  async #block(names, wish, label) {
    const { draft, dialect } = this.#history.state;
    const [verb, done] = wish === "block" ? ["block", "Blocked"] : ["unblock", "Unblocked"];
    try {
      const old = new TextEncoder().encode(draft.text);
      const reply = await this.engine.ask("block", { dialect, names, wish }, old);
      if (draft !== this.#history.state.draft) throw new Error("the file changed meanwhile");
      // Converting the file may be all that it takes.
      const isEdited = reply.text !== draft.text || (wish === "block" && Boolean(draft.notice));
      if (isEdited) this.#history.update({ draft: draftOf(reply.text) });
      const [held, open] = [reply.still_blocked, reply.seem_open].map((it) => it.join(", "));
      const others = draft.notice
        ? "The file is now UTF-8, so see what changed for the others."
        : "Nothing changes for any other crawler.";
      const sentences = [
        isEdited ? `${done} ${label}, by an edit to the file. ${others}` : "Nothing was changed.",
        open && `Still open in this dialect, which cannot read such names: ${open}.`,
        open && "They do not read the file in that way themselves.",
        held && `Your own lines still block ${held}. `,
      ];
      say("block-status", sentences.filter(Boolean).join(" "));
      const removeOwn = () =>
        whileBusy(async () => void (await this.#block(names, "unblock_own", label)));
      if (held) byId("block-status", HTMLElement).append(linkButton("Remove those too", removeOwn));
      return isEdited;
    } catch (error) {
      say("block-status", `Cannot ${verb} ${label}: ${messageOf(error)}.`);
      return false;
    }
  }
}
