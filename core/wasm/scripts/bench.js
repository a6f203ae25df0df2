// Times the package against robots-parser, on real files and the URLs crawled from their sites.
//
// Usage: node --expose-gc scripts/bench.js UNPACKED_CORPUS verdicts.tsv.gz

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { Rules } from "../js/node.js";

/** @typedef {{ text: string, robotsUrl: string, urls: string[] }} Site */
/** @typedef {(url: string) => boolean | undefined} IsAllowed */

/** @type {(url: string, text: string) => { isAllowed(url: string, agent: string): boolean }} */
const robotsParser = createRequire(import.meta.url)("robots-parser");

const AGENT = "ExampleBot";
const RUNS = 5;

/** The peer first. @type {[string, (site: Site) => IsAllowed][]} */
const PARSERS = [
  [
    "robots-parser",
    ({ text, robotsUrl }) => {
      const robots = robotsParser(robotsUrl, text);
      return (url) => robots.isAllowed(url, AGENT);
    },
  ],
  [
    "robotgate",
    ({ text }) => {
      const rules = new Rules(text, AGENT);
      return (url) => rules.isAllowed(url);
    },
  ],
];

/**
 * @param {string} folder
 * @param {string} verdicts
 * @returns {Site[]}
 */
function load(folder, verdicts) {
  /** @type {Map<string, string[]>} */
  const realUrls = new Map();
  for (const row of gunzipSync(readFileSync(verdicts)).toString().split("\n")) {
    const [file, agent, url, origin] = row.split("\t");
    if (origin !== "real" || agent !== AGENT) continue;
    if (!realUrls.get(file)?.push(url)) realUrls.set(file, [url]);
  }
  return readdirSync(join(folder, "robots")).map((name) => {
    const text = new TextDecoder().decode(readFileSync(join(folder, "robots", name)));
    const urls = realUrls.get(`robots/${name}`) ?? [];
    // The peer reads no rules for a URL of another origin, so those are left out.
    const robotsUrl = new URL("/robots.txt", urls[0] ?? "https://example.com").href;
    return { text, robotsUrl, urls: urls.filter((url) => sameOrigin(url, robotsUrl)) };
  });
}

/**
 * @param {string} a
 * @param {string} b
 */
function sameOrigin(a, b) {
  return URL.canParse(a) && new URL(a).origin === new URL(b).origin;
}

/**
 * Prints each parser's best CPU time against the peer's, and how often they agree.
 * @param {string} title
 * @param {(parse: (site: Site) => IsAllowed) => () => unknown[]} prepare
 */
function compare(title, prepare) {
  const results = PARSERS.map(([name, parse]) => {
    return { name, run: prepare(parse), micros: Infinity, answers: /** @type {unknown[]} */ ([]) };
  });
  for (let round = 0; round < RUNS; round++) {
    for (const result of results) {
      globalThis.gc?.();
      const start = process.cpuUsage();
      result.answers = result.run();
      const { user, system } = process.cpuUsage(start);
      result.micros = Math.min(result.micros, user + system);
    }
  }
  const [peer] = results;
  const count = peer.answers.length;
  console.log(`${title}, ${count} times`);
  for (const { name, micros, answers } of results) {
    const same = answers.filter((answer, index) => answer === peer.answers[index]).length;
    const nanos = ((micros * 1000) / count).toFixed(0).padStart(8);
    const ratio = (peer.micros / micros).toFixed(1).padStart(6);
    const agreement = ((100 * same) / count).toFixed(2);
    console.log(`  ${name.padEnd(14)}${nanos} ns${ratio}x   same answer: ${agreement}%`);
  }
}

const [folder, verdicts] = process.argv.slice(2);
const sites = load(folder, verdicts);
const crawled = sites.filter(({ urls }) => urls.length > 0);
const visits = crawled.map((site) => ({ ...site, urls: site.urls.slice(0, 100) }));

compare("parse + 1 check", (parse) => {
  return () => sites.map((site) => parse(site)(site.urls[0] ?? "https://example.com/a"));
});
compare("visit of 100", (parse) => {
  return () => visits.map((site) => site.urls.filter(parse(site)).length);
});
compare("the same, by areAllowed", (parse) => {
  /** @param {Site} site */
  const ours = ({ text, urls }) => new Rules(text, AGENT).areAllowed(urls);
  const visit = parse === PARSERS[0][1] ? (/** @type {Site} */ it) => it.urls.map(parse(it)) : ours;
  return () => visits.map((site) => visit(site).filter(Boolean).length);
});
compare("check, site by site", (parse) => {
  const checks = crawled.flatMap((site) => checksOf(site, parse(site)));
  return () => checks.map(({ isAllowed, url }) => isAllowed(url));
});
compare("check, another site each time", (parse) => {
  const checks = crawled.flatMap((site) => checksOf(site, parse(site)));
  checks.sort((a, b) => a.turn - b.turn);
  return () => checks.map(({ isAllowed, url }) => isAllowed(url));
});

/**
 * @param {Site} site
 * @param {IsAllowed} isAllowed
 */
function checksOf({ urls }, isAllowed) {
  return urls.map((url, turn) => ({ isAllowed, url, turn }));
}
