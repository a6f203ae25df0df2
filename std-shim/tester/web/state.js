// Everything that the user has entered, as one value that never changes, and its history.

import { Text } from "@codemirror/state";

import { STARTERS } from "./starters.js";

/** @import { Starter } from "./starters.js" */

/**
 * @typedef {object} Draft One version of a robots.txt file.
 * @property {Text} doc Versions share the lines that they have in common.
 * @property {string} text The same, with any byte order mark and each line's own end.
 * @property {Uint8Array} [original] The bytes that were opened, until the first edit.
 * @property {string} [notice] What the user should know about those bytes.
 *
 * @typedef {{ draft: Draft, label: string, isChosen?: boolean }} Baseline What edits are compared
 *   with. One that the user chose outlasts the file.
 *
 * @typedef {object} State
 * @property {Draft} draft
 * @property {Baseline} baseline
 * @property {Draft} [replaced] The user's file before the last that was opened or pasted.
 * @property {string} urls
 * @property {string} agents
 * @property {string} dialect
 */

const MAX_STEPS = 500;
/** Typing is one step until it pauses for this many milliseconds. */
const PAUSE = 750;

/** @param {string} text */
export function docOf(text) {
  return Text.of(text.split(/\r\n?|\n/));
}

/** @type {(text: string) => Draft} */
export function draftOf(text) {
  return { doc: docOf(text.replace(/^\uFEFF/, "")), text };
}

/**
 * A line that is still there keeps its end, and a new one gets that of the line above.
 * @type {(draft: Draft, doc: Text) => Draft}
 */
export function edited(draft, doc) {
  const [old, lines] = [draft.doc.toJSON(), doc.toJSON()];
  const ends = draft.text.match(/\r\n?|\n/g) ?? [];
  /** @type {(count: number, isSame: (at: number) => boolean) => number} */
  const run = (count, isSame) => {
    let at = 0;
    while (at < count && isSame(at)) at += 1;
    return at;
  };
  const shorter = Math.min(old.length, lines.length);
  const head = run(shorter, (at) => old[at] === lines[at]);
  const tail = run(shorter - head, (at) => old.at(-1 - at) === lines.at(-1 - at));
  const between = new Map(old.slice(head, old.length - tail).map((it, at) => [it, head + at]));
  let end = ends[0] ?? "\n";
  const ended = lines.slice(0, -1).map((line, at) => {
    const isInTail = at >= lines.length - tail;
    const place = isInTail ? at + old.length - lines.length : at < head ? at : between.get(line);
    const own = ends[place ?? (at === head ? at : -1)] ?? end;
    // A CR and then an LF would be one line end.
    if (line !== "" || end !== "\r" || own !== "\n") end = own;
    return line + end;
  });
  const mark = draft.text.startsWith("\uFEFF") && doc.length > 0 ? "\uFEFF" : "";
  return { doc, text: mark + ended.join("") + lines.at(-1) };
}

/** What a crawler would be served. @param {Draft} draft */
export function bytesOf(draft) {
  return draft.original ?? new TextEncoder().encode(draft.text);
}

/** @param {Starter} starter */
export function draftFrom({ lines }) {
  return draftOf(lines.map((line) => `${line}\n`).join(""));
}

/** @type {(draft: Draft, label: string, agents: string, urls: string) => State} */
function fresh(draft, label, agents, urls) {
  return { draft, baseline: { draft, label }, replaced: undefined, agents, urls, dialect: "auto" };
}

const EXAMPLE_URLS = "https://example.com/cart/42\n/cart/help\n/drafts/sale";
export const EXAMPLE = fresh(draftFrom(STARTERS[0]), "the example", "Googlebot", EXAMPLE_URLS);
export const BLANK = fresh(draftOf(""), "an empty file", "", "");

/** Whether a file is more than a blank or a starter. @param {Draft} draft */
export function isOwn({ text }) {
  return text !== "" && STARTERS.every((starter) => draftFrom(starter).text !== text);
}

/**
 * Puts a new file in the place of the old, and compares edits with it unless another was chosen.
 * @type {(state: State, draft: Draft, label: string) => Partial<State>}
 */
export function replacingFile({ baseline, draft: old }, draft, label) {
  const replaced = isOwn(old) ? old : undefined;
  return { draft, baseline: baseline.isChosen ? baseline : { draft, label }, replaced };
}

export class History {
  #past;
  /** @type {State[]} */
  #future = [];
  #typing = { kind: "", at: 0 };
  #onChange;

  /**
   * @param {State} state
   * @param {State[]} past
   * @param {() => void} onChange
   */
  constructor(state, past, onChange) {
    this.state = state;
    this.#past = past;
    this.#onChange = onChange;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * @param {Partial<State>} changes
   * @param {string} kind For typing, what and where. A run of one kind is undone at once.
   */
  update(changes, kind = "") {
    const at = performance.now();
    const goesOn = kind !== "" && kind === this.#typing.kind && at - this.#typing.at < PAUSE;
    if (!goesOn) this.#past = [...this.#past.slice(1 - MAX_STEPS), this.state];
    this.#future = [];
    this.#typing = { kind, at };
    this.state = { ...this.state, ...changes };
    this.#onChange();
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   */
  #move(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    this.#typing = { kind: "", at: 0 };
    this.state = state;
    this.#onChange();
  }
}
