// Fetches pages politely: it asks, waits, sends and tries again.

import { checkNotNegative, wrongType } from "../arguments.js";
import { readStream } from "../load.js";
import { Agent, toNames } from "../rules.js";
import { Cache } from "./cache.js";
import { Pacer, sleep } from "./pacer.js";
import { refusalOf, targetOf, toWebUrl, withDeadline } from "./request.js";

/** @import { Answer, CacheOptions } from "./cache.js" */

/**
 * A page that was fetched.
 * @typedef {object} Visit
 * @property {string} url The page's own, after any redirect.
 * @property {number} status
 * @property {Headers} headers
 * @property {Uint8Array} body That of a success.
 * @property {boolean} truncated Whether the body went on past the limit.
 * @property {Answer} answer What robots.txt says about the URL.
 */

// These three are as in Rust's client.
const MAX_TRIES = 4;
const MAX_REDIRECTS = 5;
const BODY_LIMIT = 16 * 2 ** 20;

/** Why a URL was passed over. */
export class VisitError extends Error {
  name = "VisitError";

  /**
   * @param {string} url
   * @param {string} why
   * @param {Answer | null} answer
   */
  constructor(url, why, answer = null) {
    super(`${url}: ${why}`);
    this.url = url;
    /** The answer that disallows the URL, if that is the cause. */
    this.answer = answer;
  }
}

/**
 * Fetches pages only if robots.txt allows it, and only in their site's turn.
 *
 * @example
 * const { status, body } = await new Client("ExampleBot").visit("https://example.com/hats");
 */
export class Client {
  #agent;
  #cache;
  #pacer;
  #settings;

  /**
   * @param {string | Agent} agent
   * @param {CacheOptions & { defaultGap?: number, cap?: number, bodyLimit?: number }} [options]
   */
  constructor(agent, options = {}) {
    if (typeof options !== "object") throw wrongType("the options", "an object", options);
    const { defaultGap, cap = 300, bodyLimit = BODY_LIMIT, ...rest } = options;
    this.#agent = typeof agent === "string" ? new Agent(agent) : agent;
    const { userAgent = toNames(this.#agent).names, timeout = 30, privateRedirects } = rest;
    checkNotNegative("bodyLimit", bodyLimit);
    this.#cache = new Cache({ ...rest, userAgent });
    this.#pacer = new Pacer({ defaultGap, cap });
    const send = rest.fetch ?? ((url, init) => fetch(url, init));
    this.#settings = { userAgent, timeout, privateRedirects, send, cap, bodyLimit };
  }

  /**
   * Fetches a page, with its redirects and retries, or throws a {@link VisitError} to say why not.
   * @param {string | URL} url
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {Promise<Visit>}
   */
  async visit(url, { signal } = {}) {
    let from = toWebUrl(url);
    for (let redirects = 0; ; redirects++) {
      const visit = await this.#visitOne(from.href, signal);
      const isRedirect = visit.status >= 300 && visit.status < 400 && visit.status !== 304;
      const to = isRedirect ? targetOf(visit, from) : null;
      if (to === null) return visit;
      const why = refusalOf(from, to, this.#settings)?.detail;
      if (why || redirects === MAX_REDIRECTS) {
        throw new VisitError(from.href, why ?? "too many redirects");
      }
      from = to;
    }
  }

  /** @type {(url: string, signal: AbortSignal | undefined) => Promise<Visit>} */
  async #visitOne(url, signal) {
    const { cap } = this.#settings;
    for (let tries = 1; ; tries++) {
      signal?.throwIfAborted();
      const answer = await this.#cache.check(this.#agent, url);
      if (!answer.allowed) {
        const isBusy = answer.outcome === "unreachable" && [429, 503].includes(answer.status ?? 0);
        const cause = `while robots.txt is ${answer.outcome}: ${answer.cause}`;
        const why = answer.line
          ? `by line ${answer.line} of robots.txt`
          : answer.cause
            ? cause
            : `as ${answer.reason}`;
        if (!isBusy || tries === MAX_TRIES || answer.expiresIn > cap) {
          throw new VisitError(url, `disallowed ${why}`, answer);
        }
        await sleep(answer.expiresIn, signal);
        continue;
      }
      const onCapped = () => {
        throw new VisitError(url, `the site asks for a longer wait than the cap of ${cap} s`);
      };
      await this.#pacer.wait(answer, { signal, onCapped });
      const visit = await this.#send(answer, signal).catch((error) => {
        signal?.throwIfAborted();
        throw new VisitError(url, error.cause?.message ?? error.message);
      });
      if (!this.#pacer.report(answer, visit) || tries === MAX_TRIES) return visit;
    }
  }

  /** @type {(answer: Answer, given: AbortSignal | undefined) => Promise<Visit>} */
  #send(answer, given) {
    const { userAgent, timeout, send, bodyLimit } = this.#settings;
    /** @param {AbortSignal} deadline */
    const exchange = async (deadline) => {
      const signal = given ? AbortSignal.any([given, deadline]) : deadline;
      // Node takes compressed data that breaks off for whole.
      const sent = { "user-agent": userAgent, "accept-encoding": "identity" };
      const response = await send(answer.url, { headers: sent, redirect: "manual", signal });
      if (response.type === "opaqueredirect") throw new Error("the browser hides its redirect");
      const { status, headers, ok, body: stream } = response;
      if (!ok) stream?.cancel().catch(() => {});
      const settings = /** @type {const} */ ({ dialect: "strict", sizeLimit: bodyLimit });
      const read = ok && stream ? await readStream(stream, settings) : new Uint8Array();
      const [body, truncated] = [read.subarray(0, bodyLimit), read.length > bodyLimit];
      return { url: answer.url, status, headers, body, truncated, answer };
    };
    return withDeadline(timeout, async (signal, passed) => {
      const visit = await Promise.race([exchange(signal), passed]);
      if (!visit) throw new Error(`no whole answer within ${timeout} s`);
      return visit;
    });
  }
}
