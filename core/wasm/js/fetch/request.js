// Carries the requests of one fetch of a robots.txt, as core's state machine directs.

import { parseUrl, wrongType } from "../arguments.js";
import { Failure, failure, receive } from "../reply.js";
import { beginFetch, call } from "./core.js";

/** @import { Settings } from "../arguments.js" */
/** @import { Reply } from "../reply.js" */
/** @import { State } from "./core.js" */

/**
 * @typedef {object} Client
 * @property {(url: string, init: RequestInit) => Promise<Response>} fetch
 * @property {() => number} clock
 * @property {string} userAgent
 * @property {number} timeout
 * @property {boolean} privateRedirects
 * @property {boolean[]} policy
 * @property {Settings} settings
 */

/**
 * The headers that ask whether a copy still holds, and the only URL that they may be sent to.
 * @typedef {{ url: string, headers: Record<string, string> }} Validators
 */

/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * A URL as `fetch` will request it, with `/a/../b` as `/b`.
 * @param {unknown} url
 */
export function toWebUrl(url) {
  if (typeof url !== "string" && !(url instanceof URL)) {
    throw wrongType("the URL", "a string or a URL", url);
  }
  const parsed = parseUrl(url);
  if (parsed !== null && isWeb(parsed)) return parsed;
  throw new RangeError(`${JSON.stringify(url)} is not a whole http or https URL`);
}

/**
 * Lends `work` a signal that aborts after some seconds. The caller's `fetch` may not heed that, so
 * there is also a promise that is then kept.
 * @template T
 * @param {number} seconds
 * @param {(signal: AbortSignal, passed: Promise<void>) => Promise<T>} work
 */
export async function withDeadline(seconds, work) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), Math.min(1000 * seconds, MAX_TIMER_MS));
  /** @type {Promise<void>} */
  const passed = new Promise((resolve) => (controller.signal.onabort = () => resolve()));
  try {
    return await work(controller.signal, passed);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Fetches an origin's robots.txt. Whatever the site does, this ends by the deadline with a state.
 * @param {string} origin
 * @param {{ state: State, validators: Validators | null } | undefined} before
 * @param {Client} client
 * @returns {Promise<{ state: State, reply: Reply, validators: Validators }>}
 */
export function fetchRobots(origin, before, client) {
  return withDeadline(client.timeout, async (signal, passed) => {
    const report = beginFetch(before?.state, client.policy);
    const deadline = passed.then(() => failure(Failure.TIMEOUT, `${client.timeout} s`));
    /** @param {URL} url */
    const get = (url) => {
      const known = before?.validators?.url === url.href ? before.validators.headers : {};
      // Node takes compressed data that breaks off for whole.
      const headers = { "user-agent": client.userAgent, "accept-encoding": "identity", ...known };
      const response = send(url.href, { headers, signal }, client);
      return Promise.race([deadline, receive(response, client.settings)]);
    };
    let url = new URL("/robots.txt", origin);
    let reply = await get(url);
    for (;;) {
      const target = targetOf(reply, url);
      // The state machine must not hear of a `Location` that leads nowhere.
      const headers = [...reply.headers].filter(([name]) => target !== null || name !== "location");
      const state = report({ status: reply.status, headers }, client.clock());
      if (state !== null) return { state, reply, validators: validatorsOf(reply, url) };
      const next = /** @type {URL} */ (target);
      reply = refusalOf(url, next, client) ?? (await get(next));
      url = next;
    }
  });
}

/**
 * @param {string} url
 * @param {RequestInit} init
 * @param {Client} client
 */
async function send(url, init, { fetch }) {
  const response = await fetch(url, { ...init, redirect: "manual" });
  // A browser hides where a redirect leads, so it has to follow by itself.
  return response?.type === "opaqueredirect" ? fetch(url, init) : response;
}

/**
 * Where a reply's `Location` leads, if anywhere.
 * @param {Pick<Reply, "headers">} reply
 * @param {URL} from
 */
export function targetOf({ headers }, from) {
  // Repeated headers come joined, and the first counts.
  const first = headers.get("location")?.split(/, (?=\/|\w+:)/)[0] ?? "";
  // Each character stands for one byte, which the site must get back. Only workerd reads UTF-8.
  const isText =
    globalThis.navigator?.userAgent === "Cloudflare-Workers" || /[\u0100-\uffff]/.test(first);
  /** @param {string} byte */
  const escape = (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`;
  const location = isText ? first : first.replace(/[\x80-\xff]/g, escape);
  const target = location ? parseUrl(location, from) : null;
  // `fetch` refuses a URL with a login.
  return target && Object.assign(target, { username: "", password: "" });
}

/**
 * @param {URL} from
 * @param {URL} to
 * @param {{ privateRedirects?: boolean }} client
 */
export function refusalOf(from, to, { privateRedirects }) {
  if (!isWeb(to)) return failure(Failure.REFUSED_REDIRECT, `${to} is not http or https`);
  if (privateRedirects || isPublic(to) || !isPublic(from)) return null;
  return failure(Failure.REFUSED_REDIRECT, `${to} is not at a public address`);
}

/**
 * `fetch` does not tell what a name resolves to, so any but `localhost` counts as public.
 * @param {URL} url
 * @returns {boolean}
 */
function isPublic({ hostname }) {
  const [isPublic] = call("is_public", [hostname.replace(/[[\]]/g, "")]);
  return isPublic ?? !/(^|\.)localhost\.*$/.test(hostname);
}

/**
 * @param {Reply} reply
 * @param {URL} url
 * @returns {Validators}
 */
function validatorsOf({ headers, isCors }, url) {
  // A browser would first ask leave to send them, by a request that many hosts refuse.
  if (isCors) return { url: url.href, headers: {} };
  const [tag, date] = [headers.get("etag"), headers.get("last-modified")];
  return {
    url: url.href,
    headers: { ...(tag && { "if-none-match": tag }), ...(date && { "if-modified-since": date }) },
  };
}

/** @param {URL} url */
function isWeb({ protocol }) {
  return protocol === "http:" || protocol === "https:";
}
