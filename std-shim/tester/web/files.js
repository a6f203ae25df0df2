// Files in and out: choosing, dropping, decoding and saving.

import { byId, element, printable } from "./dom.js";
import { draftOf } from "./state.js";

/** @import { Engine } from "./engine.js" */
/** @import { Draft } from "./state.js" */
/** @typedef {"file" | "baseline" | "urls" | "agents"} Slot What a file is wanted for. */

const MAX_FILE_MIB = 8;

/**
 * Calls `onFile` with each file that is chosen or dropped. The markup's `data-pick` makes a button
 * choose one for a slot, and `data-drop` makes an area take one.
 * @param {(file: File, slot: Slot) => void} onFile
 */
export function acceptFiles(onFile) {
  const picker = byId("picker", HTMLInputElement);
  for (const button of document.querySelectorAll("[data-pick]")) {
    button.addEventListener("click", () => {
      picker.onchange = () => {
        const slot = /** @type {Slot} */ (button.getAttribute("data-pick"));
        if (picker.files?.length) onFile(picker.files[0], slot);
        picker.value = "";
      };
      picker.click();
    });
  }
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const area = event.target instanceof Element ? event.target.closest("[data-drop]") : null;
    const slot = /** @type {Slot} */ (area?.getAttribute("data-drop") ?? "file");
    onFile(event.dataTransfer.files[0], slot);
  });
}

/** @type {(file: File, engine: Engine) => Promise<Draft>} */
export async function readDraft(file, engine) {
  if (file.size > MAX_FILE_MIB * 2 ** 20) throw new Error(`it is over ${MAX_FILE_MIB} MiB`);
  const original = new Uint8Array(await file.arrayBuffer());
  const { text, is_recoded } = await engine.ask("decode", {}, original);
  const name = printable(file.name);
  const notice = text.includes("\0")
    ? `${name} holds NUL bytes, so it may not be text. A download keeps them.`
    : `${name} is not UTF-8. Editing or downloading converts it, and writes any stray byte as %XX.`;
  const mark = [0xef, 0xbb, 0xbf].every((byte, at) => original[at] === byte) ? "\uFEFF" : "";
  return { ...draftOf(mark + text), original, notice: is_recoded ? notice : undefined };
}

/**
 * A list of URLs or agents. Its encoding is not guessed, since a wrong letter is another URL.
 * @param {Draft} draft
 */
export function asList({ doc, original }) {
  const text = doc.toString();
  const escapes = text.split("%").length - 1;
  const hasStrayBytes = escapes > (original ?? []).filter((byte) => byte === 0x25).length;
  if (hasStrayBytes || text.includes("\0")) throw new Error("save it as UTF-8 text or CSV");
  return text;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const type = name.endsWith(".csv") ? "text/csv" : "text/plain";
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
