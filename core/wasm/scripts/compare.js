// Puts the corpus's questions to the drop-in and to robots-parser, and counts each kind of
// difference. It fails on one of a kind that docs/migrating.md does not list.
//
// Usage: node scripts/compare.js UNPACKED_CORPUS verdicts.tsv.gz

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import dropIn from "../js/robots-parser.js";

/** @import { Robot } from "../js/robots-parser.js" */

/**
 * @typedef {{ text: string, agent: string, url: string }} Question
 * @typedef {(robot: Robot, question: Question) => unknown} Ask
 */

/** @type {typeof dropIn} */
const original = createRequire(import.meta.url)("robots-parser");

/** A field that may be misspelled, lack its colon or follow a garbled byte order mark. */
const MISSPELLED = /^(?:[^\S\r\n]|ï»¿)*?(user.?agent|dis+a?l+ow|allow|sitemap)(?:\s*[:：]| )/gimu;

/**
 * Each kind of difference, as a rewriting of the question that should remove it. A difference is
 * of the first kind after which robots-parser gives the drop-in's answer.
 * @type {[string, (question: Question, answer: unknown) => Partial<Question>][]}
 */
const KINDS = [
  ["/robots.txt itself", ({ url }) => (/\/\/[^/]+\/robots\.txt$/.test(url) ? { text: "" } : {})],
  ["a misspelled line", ({ text }) => ({ text: text.replace(MISSPELLED, respell) })],
  [
    "several crawl delays",
    ({ text }, answer) => ({
      text: text.replace(/(?<=crawl-delay:).*/gi, (it) =>
        Number(it) < Number(answer) ? "none" : it,
      ),
    }),
  ],
  [
    "another record between User-agent lines",
    ({ text }) => ({ text: text.replace(/^(?!.*(user-agent|allow)).*$/gim, "") }),
  ],
  ["a last group with no rules", ({ text }) => ({ text: `${text}\nDisallow:` })],
  [
    "more than a name after User-agent",
    ({ text, agent }) => {
      /** @param {string} names */
      const has = (names) =>
        names
          .toLowerCase()
          .split(/[\s,*]/)
          .includes(agent.toLowerCase());
      const named = text.replace(/(?<=user-agent:).*/gi, (names) => (has(names) ? agent : names));
      return { text: named.replace(/(?<=user-agent:\s*\*)[^\S\r\n].*/gi, "") };
    },
  ],
  [
    "several records on a line",
    // Only the rule that ends a group is kept, so that the lines keep their numbers.
    ({ text }) => ({
      text: text
        .replace(/^user-agent:.* (?=disallow:)/im, "")
        .replace(/(?<=^disallow:.*) user-agent:.*/gim, ""),
    }),
  ],
  [
    "two spellings of a character",
    ({ text, url }) => ({
      text: decodeUnreserved(text),
      url: decodeUnreserved(new URL(url).href).replace(/[[\\\]^`{|}]/g, encodeURI),
    }),
  ],
];

/**
 * @param {string} _
 * @param {string} field
 */
function respell(_, field) {
  return { u: "User-agent:", d: "Disallow:", a: "Allow:" }[field[0].toLowerCase()] ?? "Sitemap:";
}

/**
 * Decodes the escapes that stand for a letter, a digit or one of `-._~`.
 * @param {string} text
 */
function decodeUnreserved(text) {
  return text.replace(/%[2-7][\da-f]/gi, (it) => decodeURI(it).match(/^[\w.~-]$/)?.[0] ?? it);
}

/** @type {Map<string, { count: number, files: Set<string> }>} */
const tallies = new Map();

/**
 * @param {string} label
 * @param {string} file
 */
function tally(label, file) {
  const { count, files } = tallies.get(label) ?? { count: 0, files: new Set() };
  tallies.set(label, { count: count + 1, files: files.add(file) });
}

/**
 * @param {Question} question
 * @param {Ask} ask
 * @param {unknown} answer The drop-in's.
 */
function kindOf(question, ask, answer) {
  return KINDS.find(([, rewrite]) => {
    question = { ...question, ...rewrite(question, answer) };
    return ask(original(question.url, question.text), question) === answer;
  })?.[0];
}

/**
 * @param {string} file
 * @param {string} text
 * @param {Omit<Question, "text">[]} questions
 */
function compare(file, text, questions) {
  const { url } = questions[0];
  const [ours, theirs] = [dropIn(url, text), original(url, text)];
  const named = text.match(/(?<=^user-agent: *)[\w-]+(?= *$)/gim) ?? [];
  const agents = /crawl.?delay/i.test(text) ? [...new Set(["ExampleBot", ...named])] : [];
  /** @type {[string, typeof questions, Ask][]} */
  const methods = [
    ["isAllowed", questions, (robot, { url, agent }) => robot.isAllowed(url, agent)],
    [
      "getMatchingLineNumber",
      questions.slice(0, 5),
      (it, { url, agent }) => it.getMatchingLineNumber(url, agent),
    ],
    [
      "getCrawlDelay",
      agents.map((agent) => ({ agent, url })),
      (robot, { agent }) => robot.getCrawlDelay(agent),
    ],
    ["getSitemaps", [questions[0]], (robot) => robot.getSitemaps().join("\n")],
    ["getPreferredHost", [questions[0]], (robot) => robot.getPreferredHost()],
  ];
  for (const [method, asked, ask] of methods) {
    for (const question of asked.map((it) => ({ ...it, text }))) {
      const answer = ask(ours, question);
      const kind = answer === ask(theirs, question) ? "the same" : kindOf(question, ask, answer);
      tally(`${method}: ${kind ?? "NOT EXPLAINED"}`, file);
      if (kind !== undefined) continue;
      console.error(`${file}: ${method} for ${question.agent} at ${question.url} is ${answer}`);
      process.exitCode = 1;
    }
  }
}

const [folder, verdicts] = process.argv.slice(2);
/**
 * By file and origin, since another origin gets no answer.
 * @type {Map<string, Omit<Question, "text">[]>}
 */
const sites = new Map();
for (const row of gunzipSync(readFileSync(verdicts)).toString().trimEnd().split("\n").slice(1)) {
  const [file, agent, url] = row.split("\t");
  const site = `${file}\t${new URL(url).origin}`;
  if (!sites.get(site)?.push({ agent, url })) sites.set(site, [{ agent, url }]);
}
for (const [site, questions] of sites) {
  const [file] = site.split("\t");
  compare(file, readFileSync(join(folder, file), "utf8"), questions);
}
for (const [label, { count, files }] of [...tallies].sort(([a], [b]) => a.localeCompare(b))) {
  console.log(`${String(count).padStart(7)} in ${String(files.size).padStart(4)} files  ${label}`);
}
