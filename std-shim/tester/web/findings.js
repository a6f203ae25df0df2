// The list of lint's findings, and what each fix would change.

import { summarise } from "./changes.js";
import { byId, counted, element, linkButton, messageOf, prose, refill, say } from "./dom.js";
import { isStale, whileBusy } from "./jobs.js";

/** @import { Comparison, Finding, Findings, Fix, Span } from "./types.js" */

/**
 * @typedef {object} Actions
 * @property {(span: Span) => void} select
 * @property {(fix: Fix) => void} apply
 * @property {(fix: Fix) => Promise<Comparison>} preview
 */

const LEVELS = ["error", "warning", "note"];
/** A longer list gets a link that skips it. */
const SHORT_LIST = 3;

const list = byId("findings", HTMLElement);

/** Where each listed fix's effect is shown. @type {Map<Fix, HTMLElement>} */
const effects = new Map();

/**
 * The findings, with positions in the editor for their spans.
 * @param {Findings} reply
 * @returns {Finding[]}
 */
export function placed({ findings, positions }) {
  /** @type {<T extends { span: Span<number> }>(it: T) => Omit<T, "span"> & { span: Span }} */
  const place = ({ span, ...rest }) => ({
    ...rest,
    span: { start: positions[span.start], end: positions[span.end] },
  });
  return findings.map((finding) => ({ ...place(finding), fix: finding.fix && place(finding.fix) }));
}

/** @param {Finding[]} findings */
export function worstFirst(findings) {
  return findings.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/**
 * @param {Fix} fix
 * @param {Comparison} comparison
 */
export function showEffect(fix, comparison) {
  const effect = effects.get(fix);
  effect?.classList.toggle("alters", comparison.total > 0);
  if (effect) refill(effect, [new Text(`The fix ${summarise(comparison)}.`)]);
}

/**
 * @param {Fix} fix
 * @param {Actions} actions
 */
function fixControls(fix, actions) {
  const preview = () =>
    actions.preview(fix).then(
      (comparison) => showEffect(fix, comparison),
      (error) => effect.replaceChildren(`The effect is not known, because ${messageOf(error)}.`),
    );
  const ask = linkButton("What would the fix change?", () => void whileBusy(preview));
  const effect = element("p", { className: "effect" }, ask);
  effects.set(fix, effect);
  /** @param {MouseEvent} event */
  const onclick = ({ detail }) => {
    // The second click of a pair would land on the next fix. A stale fix is for other text.
    if (detail <= 1 && !isStale(list)) actions.apply(fix);
  };
  return {
    effect,
    button: element("button", { className: "fix", onclick }, ...prose(fix.description)),
  };
}

/**
 * @param {Finding} finding
 * @param {Actions} actions
 */
function item({ name, level, span, message, explanation, fix }, actions) {
  const controls = fix && fixControls(fix, actions);
  return element(
    "li",
    { className: "finding" },
    element("span", { className: `badge ${level}` }, ...prose(level)),
    element("p", { className: "message" }, ...prose(message)),
    element("p", { className: "explanation" }, ...prose(explanation)),
    element(
      "p",
      { className: "actions" },
      linkButton(`Line ${span.start.line}`, () => actions.select(span)),
      controls && controls.button,
      element("small", {}, name),
    ),
    controls && controls.effect,
  );
}

/** Greys out the fixes until the findings are current again. */
export function suspendFixes() {
  if (isStale(list))
    for (const button of list.querySelectorAll(".fix")) button.ariaDisabled = "true";
}

/**
 * @param {Finding[]} findings
 * @param {Actions} actions
 */
export function showFindings(findings, actions) {
  effects.clear();
  const rest = findings
    .filter(({ omitted }) => omitted > 0)
    .map(({ name, omitted }) =>
      element("li", { className: "omitted" }, `Not listed: ${omitted} more of ${name}`),
    );
  refill(list, [...worstFirst(findings).map((finding) => item(finding, actions)), ...rest]);
  byId("skip-findings", HTMLElement).hidden = findings.length <= SHORT_LIST;

  const counts = LEVELS.flatMap((level) => {
    const count = findings.reduce((sum, it) => sum + (it.level === level ? 1 + it.omitted : 0), 0);
    return count > 0 ? [counted(count, level)] : [];
  });
  say("finding-summary", counts.join(", ") || "No mistakes found");
}
