// Turns what the user does into changes of the state, and shows the state in the controls.

import { byId, counted, messageOf, printable, say } from "./dom.js";
import { Editor } from "./editor.js";
import { acceptFiles, asList, download, readDraft } from "./files.js";
import { whileBusy } from "./jobs.js";
import { Results } from "./results.js";
import { STARTERS } from "./starters.js";
import {
  BLANK,
  bytesOf,
  docOf,
  draftFrom,
  draftOf,
  edited,
  EXAMPLE,
  History,
  isOwn,
  replacingFile,
} from "./state.js";
import { keep, restore } from "./storage.js";

/** @import { Edit } from "./editor.js" */
/** @import { Slot } from "./files.js" */

const fields = {
  urls: byId("urls", HTMLTextAreaElement),
  agents: byId("agents", HTMLTextAreaElement),
  dialect: byId("dialect", HTMLSelectElement),
};
const FIELDS = /** @type {const} */ (["urls", "agents", "dialect"]);
const starters = byId("starters", HTMLSelectElement);

const { own, others } = restore();
const history = new History(own ?? EXAMPLE, others, () => {
  keep(history.state);
  render();
});
const editor = new Editor(byId("editor", HTMLElement), history.state.draft.doc, takeEdit);
const results = new Results(history, editor);

function render() {
  const { state } = history;
  const { doc, notice } = state.draft;
  editor.show(doc);
  for (const name of FIELDS)
    if (fields[name].value !== state[name]) fields[name].value = state[name];
  // Not `disabled`, which would drop the keyboard's place.
  byId("undo", HTMLElement).ariaDisabled = String(!history.canUndo);
  byId("redo", HTMLElement).ariaDisabled = String(!history.canRedo);
  byId("compare-replaced", HTMLElement).hidden = !state.replaced;
  byId("compare-now", HTMLElement).hidden = state.baseline.draft === state.draft;

  const lines = doc.lines - (doc.line(doc.lines).length === 0 ? 1 : 0);
  say("size", `${counted(lines, "line")}, ${counted(bytesOf(state.draft).length, "byte")}`);
  say("baseline", `Compared with ${state.baseline.label}.`);
  say("file-notice", notice ?? "");
  for (const id of ["baseline-notice", "list-notice", "block-status"]) say(id, "");
  results.update();
}

/** @param {Edit} edit */
function takeEdit({ doc, kind, pasted, isWhole }) {
  const { state } = history;
  const isOverExample =
    state.draft.text === EXAMPLE.draft.text &&
    /user.?agent/i.test(pasted ?? "") &&
    !state.draft.text.includes(docOf(pasted?.trim() ?? "").toString());
  if (pasted && isWhole && isOwn(state.baseline.draft)) {
    // This is a new version, so the comparison with the old one stays.
    history.update({ draft: draftOf(pasted) });
  } else if (pasted && (isWhole || isOverExample)) {
    history.update(replacingFile(state, draftOf(pasted), "the file as it was pasted"));
  } else {
    history.update({ draft: edited(state.draft, doc) }, typing("file", kind));
  }
}

/**
 * What the history calls an input that is typing, or else nothing.
 * @param {string} field
 * @param {string} kind The editor's name for the input, or the browser's.
 */
function typing(field, kind) {
  if (/paste|drop|cut/i.test(kind)) return "";
  return `${field} ${kind.startsWith("delete") ? "delete" : "insert"}`;
}

/**
 * @param {File} file
 * @param {Slot} slot
 */
async function open(file, slot) {
  const name = printable(file.name);
  try {
    const draft = await readDraft(file, results.engine);
    if ((slot === "urls" || slot === "agents") && !/^\s*user-agent\s*:/im.test(draft.text)) {
      return history.update({ [slot]: asList(draft) });
    }
    if (slot === "baseline") history.update({ baseline: { draft, label: name, isChosen: true } });
    else history.update(replacingFile(history.state, draft, `${name} as it was loaded`));
  } catch (error) {
    const isList = slot === "urls" || slot === "agents";
    say(isList ? "list-notice" : `${slot}-notice`, `Cannot open ${name}: ${messageOf(error)}.`);
  }
}

/** A closed menu changes its value at each arrow key, so there a starter waits for Enter. */
function offerStarters() {
  let isBrowsing = false;
  const reset = () => {
    isBrowsing = false;
    starters.selectedIndex = 0;
    say("starter-hint", "");
  };
  const start = () => {
    const starter = STARTERS[starters.selectedIndex - 1];
    history.update(replacingFile(history.state, draftFrom(starter), `“${starter.title}”`));
    reset();
  };
  starters.append(...STARTERS.map(({ title }) => new Option(title)));
  starters.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && starters.selectedIndex > 0) {
      event.preventDefault();
      return start();
    }
    // These keys open the menu, where a change is a choice.
    isBrowsing = !event.altKey && !["Enter", " ", "F4"].includes(event.key);
  });
  starters.addEventListener("keyup", () => (isBrowsing = false));
  starters.addEventListener("change", () => {
    if (isBrowsing) say("starter-hint", "Press Enter to start from it.");
    else start();
  });
  for (const type of ["blur", "pointerdown"]) starters.addEventListener(type, reset);
}

/** One history serves the whole page, wherever the keyboard is. */
function offerUndo() {
  /** @type {(event: Event, step: "undo" | "redo") => void} */
  const take = (event, step) => {
    event.preventDefault();
    history[step]();
  };
  document.addEventListener("keydown", (event) => {
    // On a keyboard with other letters, the shortcut is on the same key.
    const key = (/^[a-z]$/i.test(event.key) ? event.key : event.code.slice(3)).toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    if (key === "z") take(event, event.shiftKey ? "redo" : "undo");
    else if (key === "y" && event.ctrlKey) take(event, "redo");
  });
  // The browser's own menu, or a shaken phone.
  document.addEventListener("beforeinput", (event) => {
    if (event.inputType === "historyUndo") take(event, "undo");
    else if (event.inputType === "historyRedo") take(event, "redo");
  });
}

const BUTTONS = {
  undo: () => history.undo(),
  redo: () => history.redo(),
  clear: () => history.update(BLANK),
  download: () => download("robots.txt", history.state.draft.text),
  "compare-now": () => {
    history.update({
      baseline: { draft: history.state.draft, label: "the file as you marked it", isChosen: true },
    });
    byId("changes-card", HTMLElement).focus({ preventScroll: true });
  },
  "compare-replaced": () => {
    const { replaced: draft } = history.state;
    const label = "the file that this one replaced";
    if (draft) history.update({ baseline: { draft, label, isChosen: true } });
  },
};
for (const [id, action] of Object.entries(BUTTONS)) {
  byId(id, HTMLElement).addEventListener("click", action);
}
for (const name of FIELDS) {
  fields[name].addEventListener("input", (event) => {
    const kind = event instanceof InputEvent ? typing(name, event.inputType) : "";
    history.update({ [name]: fields[name].value }, kind);
  });
}
// After an edit, another control can take the place of the one under a held key.
document.addEventListener("keydown", (event) => {
  const isControl = event.target instanceof Element && event.target.matches(".result *");
  if (event.repeat && isControl && ["Enter", " "].includes(event.key)) event.preventDefault();
});
acceptFiles((file, slot) => void whileBusy(() => open(file, slot)));
offerStarters();
offerUndo();
render();
