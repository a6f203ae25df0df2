// What a file asks of one agent beyond its rules.

import { DIALECTS, toUrl, wrongType } from "../arguments.js";
import { fileOf, Robots } from "../robots.js";
import { toNames } from "../rules.js";
import { engine } from "../start.js";
import { call } from "./core.js";

/** @import { Url } from "../index.js" */
/** @import { Agent } from "../rules.js" */

/**
 * One `key=value` pair of a `content-signal` or `content-usage` record.
 * @typedef {object} Signal
 * @property {"content-signal" | "content-usage"} field
 * @property {string | null} path The pattern of its pages, or `null` for the whole site.
 * @property {string} key The use, as written, such as `search`, `ai-input` or `ai-train`.
 * @property {string} value As written: a yes, a no, or another word, as in `use=reference`.
 * @property {boolean} permits Whether the value is a yes.
 */

/**
 * The content signals and the delay that a file sets for one agent. They never change a verdict.
 *
 * @example
 * const robots = new Robots("User-agent: *\nContent-Signal: ai-train=no");
 * new Terms(robots, "ExampleBot").permits("ai-train", "/news"); // false
 */
export class Terms {
  #inputs;
  #numbers;

  /** Finding it takes passes over the file, and it can change only with the minute. */
  #delay = { minute: NaN, seconds: /** @type {number | null} */ (null) };

  /**
   * @param {Robots} robots
   * @param {string | Agent} agent
   */
  constructor(robots, agent) {
    if (!(robots instanceof Robots)) throw wrongType("the file", "a Robots", robots);
    const { text, settings } = fileOf(robots);
    const { names, exact, ignoreStar } = toNames(agent);
    engine().validateAgent(names, exact);
    this.#inputs = [text, names];
    this.#numbers = [DIALECTS.indexOf(settings.dialect), settings.sizeLimit, exact, ignoreStar];
  }

  /**
   * Every signal, in order.
   * @returns {Signal[]}
   */
  get signals() {
    const values = call("list_signals", this.#inputs, ...this.#numbers);
    return Array.from({ length: values.length / 5 }, (_, index) => {
      const [field, path, key, value, permits] = values.slice(5 * index, 5 * (index + 1));
      return { field, path, key, value, permits };
    });
  }

  /**
   * Whether the signals permit a use of the content at a URL, or `null` if none speaks of it.
   * @param {string} key The use, such as `ai-train`.
   * @param {Url} url
   * @returns {boolean | null}
   */
  permits(key, url) {
    if (typeof key !== "string") throw wrongType("the key", "a string", key);
    return call("permits", [...this.#inputs, key, toUrl(url)], ...this.#numbers)[0];
  }

  /**
   * The seconds to leave between requests, or `null` if the file asks for none: the longer of its
   * crawl delay and of a request rate that holds at that time of day.
   * @param {number} now Seconds since 1970.
   * @returns {number | null}
   */
  delayAt(now) {
    if (typeof now !== "number") throw wrongType("the time", "a number of seconds", now);
    const minute = Math.floor(now / 60);
    if (minute !== this.#delay.minute) {
      this.#delay = { minute, seconds: call("delay_at", this.#inputs, ...this.#numbers, now)[0] };
    }
    return this.#delay.seconds;
  }
}
