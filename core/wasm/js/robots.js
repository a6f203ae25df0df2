// A whole file, or the fetch that brought none.

import { toSettings, toText } from "./arguments.js";
import { STATUSES } from "./generated/statuses.js";
import { convert, readStream } from "./load.js";
import { problemOf } from "./problem.js";
import { receive } from "./reply.js";
import { Rules, setForegone } from "./rules.js";
import { engine } from "./start.js";
import { refuseAddress } from "./warnings.js";

/** @import { Settings } from "./arguments.js" */
/** @import { Options, Outcome, Reason, Text } from "./index.js" */
/** @import { Reply } from "./reply.js" */
/** @import { Agent } from "./rules.js" */

/**
 * What a fetch came to. `allowed` is `null` where that is for the rules to say.
 * @typedef {{ outcome: Outcome, allowed: boolean | null, cause: string | null }} Result
 */

/** @type {Result} */
const FOUND = { outcome: "found", allowed: null, cause: null };

/** Not public. @type {(robots: Robots) => { text: Uint8Array, settings: Settings }} */
export let fileOf;

/** Not public. @type {(robots: Robots, result: Result) => Robots} */
export let withResult;

/**
 * A whole file, for its sitemaps and for any agent's rules.
 *
 * @example
 * const robots = await Robots.fromResponse(fetch("https://example.com/robots.txt"));
 * const rules = robots.forAgent("ExampleBot");
 */
export class Robots {
  /** @type {ReturnType<import("./engine.js").Engine["read"]> | null} */
  #file;
  #settings;

  /** @type {Result} */
  #result = FOUND;

  static {
    fileOf = (robots) => ({ text: robots.#live().text, settings: robots.#settings });
    withResult = (robots, result) => {
      robots.#result = result;
      return robots;
    };
  }

  /**
   * @param {Text} text
   * @param {Options} [options]
   */
  constructor(text, options) {
    refuseAddress(text, options, "options");
    this.#settings = toSettings(options);
    this.#file = engine().read(convert(toText(text), this.#settings), this.#settings);
  }

  /**
   * Takes what a GET of robots.txt came to: a 2xx has the rules, a 4xx allows everything, and a
   * 429, a 5xx, a broken body or a rejected promise disallows everything.
   *
   * @param {Response | PromiseLike<Response>} response Redirects must have been followed.
   * @param {Options} [options]
   * @returns {Promise<Robots>}
   */
  static async fromResponse(response, options) {
    const settings = toSettings(options);
    const reply = await receive(response, settings);
    return withResult(new Robots(reply.body ?? "", settings), resultOf(reply));
  }

  /**
   * Reads a stream of bytes as far as the size limit, and cancels the rest.
   *
   * If the stream fails so does this, since part of a file must not be used as rules.
   *
   * @param {ReadableStream<Uint8Array>} stream
   * @param {Options} [options]
   * @returns {Promise<Robots>}
   */
  static async fromStream(stream, options) {
    const settings = toSettings(options);
    return new Robots(await readStream(stream, settings), settings);
  }

  /**
   * One agent's rules, which outlive this object.
   * @param {string | Agent} agent
   * @returns {Rules}
   */
  forAgent(agent) {
    const rules = new Rules(this.#live().text, agent, this.#settings);
    const { outcome, allowed } = this.#result;
    if (allowed !== null) setForegone(rules, { allowed, reason: /** @type {Reason} */ (outcome) });
    return rules;
  }

  /** What the fetch came to. It is `found` for a file that was given as text. */
  get outcome() {
    return this.#result.outcome;
  }

  /** Why the fetch brought no rules, in words, or `null`. It may quote the site. */
  get cause() {
    return this.#result.cause;
  }

  /** Why the file may allow more than its author meant, in words, or `null`. */
  get problem() {
    return problemOf(this.#live().text, this.#settings.sizeLimit);
  }

  /** The value of every `sitemap` record, in order. */
  get sitemaps() {
    return this.#live().sitemaps;
  }

  /** Whether the file went on past the size limit, and was cut. */
  get truncated() {
    return this.#live().truncated;
  }

  /** Gives up the memory even while this object is reachable. Any later use throws. */
  free() {
    this.#file = null;
  }

  #live() {
    if (this.#file === null) throw new Error("this Robots was freed");
    return this.#file;
  }
}

/**
 * Looks up what core's state machine makes of a first fetch, so that its module need not be loaded.
 * @param {Reply} reply
 * @returns {Result}
 */
function resultOf({ status, headers, detail }) {
  if (status === 304) throw new RangeError("a 304 has no file: keep the Robots that you have");
  if (status >= 300 && status < 400 && headers.get("location")) {
    throw new RangeError(`the response is a redirect (${status}): let fetch follow it`);
  }
  const { outcome, allowed } = STATUSES.findLast(({ from }) => from <= status) ?? STATUSES[0];
  return { outcome, allowed, cause: allowed === null ? null : (detail ?? `HTTP ${status}`) };
}
