// Keeps the user's work in the browser, so that it outlives the page.

import { say } from "./dom.js";
import { BLANK, draftOf } from "./state.js";

/** @import { Draft, State } from "./state.js" */
/** @typedef {{ text: string, base64?: string, notice?: string }} StoredDraft */

const KEY = "robotgate-tester";
const VERSION = 1;
/** How many milliseconds a save waits for more typing. */
const DELAY = 300;

/**
 * A tab's own work is in its `sessionStorage`, and the newest of all in `localStorage`. There, work
 * that another tab's would replace is parked under this key, and a new tab's Undo leads to it.
 */
const PARKED = `${KEY}-parked`;
const MAX_PARKED = 5;

/** @type {(draft: Draft) => StoredDraft} */
function pack(draft) {
  // Valid UTF-8 is the same as its text.
  const bytes = draft.notice ? draft.original : undefined;
  const base64 = bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { text: draft.text, base64, notice: draft.notice };
}

/** @type {(stored: StoredDraft) => Draft} */
function unpack({ text, base64, notice }) {
  const original = base64 ? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)) : undefined;
  return { ...draftOf(text), original, notice };
}

/** @param {State} state */
function serialise({ draft, baseline, urls, agents, dialect }) {
  const old = baseline.draft === draft ? undefined : pack(baseline.draft);
  const [file, { label, isChosen }] = [pack(draft), baseline];
  return JSON.stringify({ version: VERSION, file, old, label, isChosen, urls, agents, dialect });
}

/** @type {(json: string) => State} */
function parse(json) {
  const { version, file, old, label, isChosen, urls, agents, dialect } = JSON.parse(json);
  const areStrings = [label, urls, agents, dialect].every((it) => typeof it === "string");
  if (version !== VERSION || !areStrings) throw new Error("unknown format");
  const draft = unpack(file);
  const baseline = { draft: old ? unpack(old) : draft, label, isChosen };
  return { draft, baseline, urls, agents, dialect };
}

/** @typedef {"sessionStorage" | "localStorage"} Store */

/** @type {(store: Store, key?: string) => string | null} */
function read(store, key = KEY) {
  try {
    return window[store].getItem(key);
  } catch {
    // The user is told when there is something to keep.
    return null;
  }
}

/**
 * Returns whether it was written.
 * @type {(store: Store, json: string | null, key?: string) => boolean}
 */
function write(store, json, key = KEY) {
  try {
    if (json === null) window[store].removeItem(key);
    else window[store].setItem(key, json);
    return true;
  } catch {
    return json === null;
  }
}

/** This tab's work, as it was last read or written. */
let mine = read("sessionStorage") ?? read("localStorage");
const offered = parked().filter((json) => json !== mine);

/** JSON has no line ends. */
function parked() {
  return read("localStorage", PARKED)?.split("\n") ?? [];
}

/** @type {(added: string | null, removed: (string | null)[]) => boolean} */
function park(added, removed) {
  const kept = parked().filter((json) => json !== added && !removed.includes(json));
  const all = [...kept, added ?? []].flat().slice(-MAX_PARKED);
  return write("localStorage", all.join("\n") || null, PARKED);
}

/** @type {(json: string) => State[]} */
function parseIfKnown(json) {
  try {
    return [parse(json)];
  } catch {
    return [];
  }
}

/** This tab's work, if there is any, and what other tabs have left. */
export function restore() {
  const [own] = mine === null ? [] : parseIfKnown(mine);
  const others = offered.flatMap(parseIfKnown);
  if (others.length > 0) say("storage-notice", "Undo leads back to work from another tab.");
  if (mine !== null && !own) {
    say("storage-notice", "This page cannot read the work that was kept here.");
    mine = null;
  }
  write("sessionStorage", mine);
  return { own, others };
}

/** @type {State | undefined} */
let unsaved;
let timer = 0;
let isAtRisk = false;

function flush() {
  if (!unsaved) return;
  const isBlank = unsaved.draft === BLANK.draft && unsaved.urls + unsaved.agents === "";
  const json = isBlank ? null : serialise(unsaved);
  unsaved = undefined;
  const newest = read("localStorage");
  const theirs = newest === mine ? null : newest;
  const isShared = isBlank
    ? park(null, [mine, ...offered]) && write("localStorage", theirs)
    : park(theirs, [mine]) && write("localStorage", json);
  isAtRisk = !write("sessionStorage", json) || !isShared;
  mine = json;
  const warning =
    "This browser cannot keep your work: its storage is off or full. " +
    "Download the file before you leave.";
  say("storage-notice", isAtRisk ? warning : "");
}

/** @param {State} state */
export function keep(state) {
  unsaved = state;
  clearTimeout(timer);
  timer = window.setTimeout(flush, DELAY);
}

// A phone may end a hidden page without a word.
document.addEventListener("visibilitychange", flush);
window.addEventListener("pagehide", () => {
  flush();
  if (mine !== read("localStorage")) park(mine, []);
});
window.addEventListener("beforeunload", (event) => {
  flush();
  if (isAtRisk) event.preventDefault();
});
