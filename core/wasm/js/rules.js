// An agent, and its rules.

import { toSettings, toText, toUrl, withDefaults, wrongType } from "./arguments.js";
import { convert } from "./load.js";
import { engine } from "./start.js";
import { refuseAddress, warnAboutAgent, warnAboutFile } from "./warnings.js";

/** @import { Options, Reason, Text, Url, Verdict } from "./index.js" */

/**
 * The verdict of a fetch that brought no rules, which takes the place of "no rule matches".
 * @typedef {{ allowed: boolean, reason: Reason }} Foregone
 */

/** The module's memory never shrinks, so it is given only this many URLs at once. */
const BATCH = 128;

/** Not public. @type {(rules: Rules, foregone: Foregone | null) => void} */
export let setForegone;

/**
 * Judges one URL. For more, make {@link Rules}.
 *
 * @example
 * check("User-agent: *\nDisallow: /cart", "ExampleBot", "/cart/42").allowed; // false
 *
 * @param {Text} text
 * @param {string | Agent} agent
 * @param {Url} url
 * @param {Options} [options]
 * @returns {Verdict}
 */
export function check(text, agent, url, options) {
  return new Rules(text, agent, options).check(url);
}

/**
 * A crawler's name, or a comma list of names in fallback order.
 *
 * A plain string serves wherever neither option is needed.
 *
 * @example
 * new Rules(text, new Agent("ExampleAds", { ignoreStar: true }));
 */
export class Agent {
  /**
   * @param {string} names
   * @param {object} [options]
   * @param {boolean} [options.exact] Do not add a known crawler's documented fallbacks.
   * @param {boolean} [options.ignoreStar] Skip the `*` group.
   */
  constructor(names, options = {}) {
    if (typeof names !== "string") throw wrongType("the agent's names", "a string", names);
    const { exact, ignoreStar } = withDefaults(options, { exact: false, ignoreStar: false });
    engine().validateAgent(names, exact);
    /** @readonly */
    this.names = names;
    /** @readonly */
    this.exact = exact;
    /** @readonly */
    this.ignoreStar = ignoreStar;
    Object.freeze(this);
  }
}

/**
 * One agent's rules, without the rest of the file.
 *
 * @example
 * const rules = new Rules("User-agent: *\nDisallow: /cart", "ExampleBot");
 * rules.isAllowed("https://example.com/hats"); // true
 */
export class Rules {
  /** @type {import("./engine.js").Parsed | null} */
  #parsed;

  /** @type {Foregone | null} */
  #foregone = null;

  static {
    setForegone = (rules, foregone) => (rules.#foregone = foregone);
  }

  /**
   * @param {Text} text
   * @param {string | Agent} agent
   * @param {Options} [options]
   */
  constructor(text, agent, options) {
    refuseAddress(text, agent, "agent");
    const settings = toSettings(options);
    const file = convert(toText(text), settings);
    const names = toNames(agent);
    this.#parsed = engine().parse(file, names, settings);
    warnAboutAgent(names.names);
    if (this.ruleCount === 0 || this.selection === "none") warnAboutFile(file, settings.sizeLimit);
  }

  /**
   * Whether a whole URL, or a path that starts with `/`, may be fetched.
   * @overload
   * @param {Url} url
   * @returns {boolean}
   */
  /**
   * @param {Url} url
   * @param {unknown} [extra]
   */
  isAllowed(url, extra) {
    if (extra !== undefined) refuseAgent(extra);
    if (this.#foregone !== null) return this.check(url).allowed;
    return engine().isAllowed(this.#live(), toUrl(url));
  }

  /**
   * Answers {@link isAllowed} for many URLs, in less time.
   * @param {Iterable<Url>} urls
   * @returns {boolean[]}
   */
  areAllowed(urls) {
    const isOne = typeof urls === "string" || ArrayBuffer.isView(urls);
    if (isOne || !urls?.[Symbol.iterator]) throw wrongType("the URLs", "a list", urls);
    const all = [...urls];
    if (this.#foregone !== null) return all.map((url) => this.isAllowed(url));
    if (all.length <= BATCH) return engine().areAllowed(this.#live(), all);
    const starts = Array.from({ length: Math.ceil(all.length / BATCH) }, (_, at) => at * BATCH);
    return starts.flatMap((at) => engine().areAllowed(this.#live(), all.slice(at, at + BATCH)));
  }

  /**
   * Whether a URL may be fetched, and why.
   * @overload
   * @param {Url} url
   * @returns {Verdict}
   */
  /**
   * @param {Url} url
   * @param {unknown} [extra]
   */
  check(url, extra) {
    if (extra !== undefined) refuseAgent(extra);
    const verdict = engine().check(this.#live(), toUrl(url));
    return verdict.reason === "no_rule" ? { ...verdict, ...this.#foregone } : verdict;
  }

  /** How many seconds to wait between requests, or `null` if the file does not say. */
  get crawlDelay() {
    return this.#live().summary.crawlDelay;
  }

  /** Which groups of the file the agent obeys. */
  get selection() {
    return this.#live().summary.selection;
  }

  /** How many rules the agent has. */
  get ruleCount() {
    return this.#live().summary.ruleCount;
  }

  /** Whether the file went on past the size limit, and was cut. */
  get truncated() {
    return this.#live().summary.truncated;
  }

  /** Gives up the memory even while this object is reachable. Any later use throws. */
  free() {
    if (this.#parsed !== null) engine().forget(this.#parsed);
    this.#parsed = null;
  }

  #live() {
    if (this.#parsed === null) throw new Error("these Rules were freed");
    return this.#parsed;
  }
}

/** @param {unknown} agent */
export function toNames(agent) {
  if (typeof agent === "string") return { names: agent, exact: false, ignoreStar: false };
  if (agent instanceof Agent) return agent;
  throw wrongType("the agent", "a string or an Agent", agent);
}

/**
 * Only an agent is refused, since `filter` and `map` pass an index in its place.
 * @param {unknown} extra
 */
function refuseAgent(extra) {
  if (typeof extra !== "string" && !(extra instanceof Agent)) return;
  throw new TypeError(
    "Rules belong to the agent that they were made for, and take only a URL. For " +
      'isAllowed(url, agent), as in robots-parser, import "robotgate/robots-parser"',
  );
}
