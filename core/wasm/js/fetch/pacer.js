// Gives each origin's requests their turns.

import { checkNotNegative, withDefaults, wrongType } from "../arguments.js";
import { asLines, call } from "./core.js";
import { toWebUrl } from "./request.js";

/** @import { Answer } from "./cache.js" */

/** @typedef {{ pace: Uint8Array, hasWarned: boolean, queue?: Promise<unknown> }} Entry */

/** How many origins are kept before the idle ones are first looked for. */
const FIRST_SWEEP = 1024;

/**
 * Spaces the requests to each origin by its crawl delay, request rate and `Retry-After`.
 *
 * @example
 * await pacer.wait(answer);
 * const response = await fetch(answer.url);
 * const shouldRetry = pacer.report(answer, response);
 */
export class Pacer {
  /** @type {Uint8Array} */
  #newPace;
  #cap;

  /** @type {Map<string, Entry>} */
  #entries = new Map();
  #nextSweep = FIRST_SWEEP;

  /**
   * @param {object} [options]
   * @param {number} [options.defaultGap] The fewest seconds to leave; 1 by default.
   * @param {number} [options.cap] The most seconds that a site can ask for; 300 by default.
   */
  constructor(options = {}) {
    const { defaultGap, cap } = withDefaults(options, { defaultGap: 1, cap: 300 });
    checkNotNegative("defaultGap", defaultGap);
    checkNotNegative("cap", cap);
    [this.#newPace] = call("new_pace", [], defaultGap, cap);
    this.#cap = cap;
  }

  /**
   * Waits until a request for an answer's URL may be made, and takes that turn.
   * @param {Pick<Answer, "url" | "delay"> & { allowed?: boolean }} answer
   * @param {object} [options]
   * @param {AbortSignal} [options.signal] Gives up the wait, and takes no turn.
   * @param {() => void} [options.onCapped] Replaces the warning of a wait that the cap cuts.
   * @returns {Promise<void>}
   */
  async wait(answer, { signal, onCapped } = {}) {
    const origin = originOf(answer);
    // `if (answer)` is always true, so this is the last chance to stop the request.
    if (answer.allowed === false) {
      throw new RangeError(`${answer.url} is disallowed, so it gets no turn`);
    }
    const entry = this.#entry(origin);
    const warn = () => {
      if (entry.hasWarned) return;
      console.warn(`robotgate: ${origin} asks for a longer wait than the cap of ${this.#cap} s`);
      entry.hasWarned = true;
    };
    // Waiters queue for each origin, so that a turn wakes only one.
    const turn = Promise.resolve(entry.queue).then(async () => {
      for (;;) {
        signal?.throwIfAborted();
        const live = this.#entry(origin);
        const [pace, seconds, isCapped] = call(
          "take_turn",
          [live.pace],
          answer.delay ?? NaN,
          now(),
        );
        live.pace = pace;
        if (seconds === null) return;
        if (isCapped) (onCapped ?? warn)();
        await sleep(seconds, signal);
      }
    });
    entry.queue = turn.catch(() => {});
    signal?.throwIfAborted();
    await new Promise((resolve, reject) => {
      const giveUp = () => reject(signal?.reason);
      signal?.addEventListener("abort", giveUp);
      turn.then(resolve, reject).finally(() => signal?.removeEventListener("abort", giveUp));
    });
  }

  /**
   * Takes the response to that request. Returns whether the site said to try again later, by 429
   * or 503, in which case the next wait is longer.
   * @param {Pick<Answer, "url">} answer
   * @param {Pick<Response, "status" | "headers">} response
   * @returns {boolean}
   */
  report(answer, response) {
    if (typeof response?.status !== "number" || typeof response.headers?.get !== "function") {
      throw wrongType("the response", "a Response", response);
    }
    const entry = this.#entry(originOf(answer));
    const inputs = [entry.pace, asLines(response.headers)];
    const [pace, isRefused] = call("report_pace", inputs, response.status, now());
    entry.pace = pace;
    return isRefused;
  }

  /** @param {string} origin */
  #entry(origin) {
    let entry = this.#entries.get(origin);
    if (entry === undefined) {
      if (this.#entries.size >= this.#nextSweep) this.#sweep();
      // The origin's robots.txt has just been fetched, which counts as a request.
      entry = { pace: call("take_turn", [this.#newPace], NaN, now())[0], hasWarned: false };
      this.#entries.set(origin, entry);
    }
    return entry;
  }

  #sweep() {
    for (const [origin, { pace }] of this.#entries) {
      if (call("is_idle", [pace], now())[0]) this.#entries.delete(origin);
    }
    this.#nextSweep = Math.max(2 * this.#entries.size, FIRST_SWEEP);
  }
}

/** @param {Pick<Answer, "url">} answer */
function originOf(answer) {
  if (answer?.url === undefined) throw wrongType("the answer", "what Cache.check gave", answer);
  return toWebUrl(answer.url).origin;
}

function now() {
  return Date.now() / 1000;
}

/**
 * Ends early if the signal aborts.
 * @param {number} seconds
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<void>}
 */
export function sleep(seconds, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, Math.ceil(1000 * seconds));
    signal?.addEventListener("abort", wake);
    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}
