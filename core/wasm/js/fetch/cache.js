// The rules of many origins, kept for as long as they hold and as room allows.

import { checkNotNegative, toSettings, withDefaults } from "../arguments.js";
import { fileOf, Robots, withResult } from "../robots.js";
import { toNames } from "../rules.js";
import { engine } from "../start.js";
import { call } from "./core.js";
import { fetchRobots, toWebUrl } from "./request.js";
import { Terms } from "./terms.js";

/** @import { Dialect, Outcome, Verdict } from "../index.js" */
/** @import { Agent, Rules } from "../rules.js" */
/** @import { State } from "./core.js" */
/** @import { Client, Validators } from "./request.js" */

/**
 * Times are in seconds.
 * @typedef {object} CacheOptions
 * @property {string} [userAgent] The `User-Agent` header, which is the same for every agent.
 * @property {number} [timeout] For one whole fetch, with redirects and body; 30 by default.
 * @property {number} [maxBytes] About how much memory the cache may take; 64 MiB by default.
 * @property {(url: string, init: RequestInit) => Promise<Response>} [fetch] Makes each request.
 * @property {() => number} [clock] Gives the seconds since 1970.
 * @property {Dialect} [dialect] Whose reading of the files to follow.
 * @property {number} [sizeLimit] How many bytes of a file count.
 * @property {boolean} [privateRedirects] Let a public site redirect to a private address.
 * @property {boolean} [status429AsUnavailable] Read 429 like any other 4xx, as RFC 9309 does.
 * @property {boolean} [status5xxAsUnavailable] Read 5xx as 404.
 * @property {boolean} [longMaxAge] Let a site have its file kept for over 24 hours.
 * @property {boolean} [googleSchedule] Follow Google's schedule for an unreachable site.
 */

/**
 * @typedef {object} Grounds
 * @property {string} url The URL as `fetch` will request it, which is how it was judged.
 * @property {Outcome} outcome What the fetches of this origin's robots.txt have come to.
 * @property {number | null} status The HTTP status that ended the latest, unless it failed.
 * @property {string | null} cause Why the latest brought no rules, in words.
 * @property {number | null} delay The seconds that the site asks for between requests.
 * @property {number} expiresIn The seconds until robots.txt is fetched again.
 * @property {Robots} robots The file, for its sitemaps. It is empty if none applies.
 * @property {Rules} rules The agent's, for more URLs of this origin.
 * @property {Terms} terms The agent's content signals.
 */

/**
 * Whether a URL may be fetched, why, and how long to wait.
 * @typedef {Verdict & Grounds} Answer
 */

/**
 * What the latest fetch left behind, and the rules of the agents that have asked since.
 * @typedef {object} Entry
 * @property {State} state
 * @property {number | null} status
 * @property {Uint8Array | null} copy The last good copy, kept through an outage.
 * @property {Validators | null} validators Those of the copy.
 * @property {Robots} robots
 * @property {Map<string, { rules: Rules, terms: Terms }>} agents
 * @property {number} bytes
 */

/** About what the objects of an entry, and of each agent in it, take beside the file's bytes. */
const OBJECT_BYTES = 1536;

const DEFAULTS = {
  userAgent: "robotgate",
  timeout: 30,
  maxBytes: 64 * 2 ** 20,
  /** @type {Client["fetch"]} */
  fetch: (url, init) => fetch(url, init),
  clock: () => Date.now() / 1000,
  ...toSettings(undefined),
  privateRedirects: false,
  status429AsUnavailable: false,
  status5xxAsUnavailable: false,
  longMaxAge: false,
  googleSchedule: false,
};

/**
 * Fetches each origin's robots.txt when it is due, and judges URLs by it.
 *
 * One copy serves every agent, and callers that need one origin at once share one fetch.
 *
 * @example
 * const cache = new Cache({ userAgent: "ExampleBot/1.0 (+https://example.com/bot)" });
 * const { allowed } = await cache.check("ExampleBot", "https://example.com/cart");
 */
export class Cache {
  /** @type {Client} */
  #client;
  #maxBytes;
  #bytes = 0;

  /** The least recently used is first. @type {Map<string, Entry>} */
  #entries = new Map();

  /** @type {Map<string, { entry: Promise<Entry>, endsAt: number }>} */
  #fetches = new Map();

  /** @param {CacheOptions} [options] */
  constructor(options = {}) {
    const { maxBytes, dialect, sizeLimit, ...it } = withDefaults(options, DEFAULTS);
    checkNotNegative("maxBytes", maxBytes);
    checkNotNegative("timeout", it.timeout);
    // A header that cannot be sent is refused now, or every site would seem unreachable.
    new Headers({ "user-agent": it.userAgent });
    const policy = [
      it.status429AsUnavailable,
      it.status5xxAsUnavailable,
      it.longMaxAge,
      it.googleSchedule,
    ];
    this.#client = { ...it, policy, settings: toSettings({ dialect, sizeLimit }) };
    this.#maxBytes = maxBytes;
  }

  /**
   * Whether an agent may fetch a URL. A fetch that fails is an answer, and not an error.
   * @param {string | Agent} agent
   * @param {string | URL} url A whole http or https URL.
   * @returns {Promise<Answer>}
   */
  async check(agent, url) {
    const { names, exact, ignoreStar } = toNames(agent);
    const { origin, href } = toWebUrl(url);
    const entry = this.#fresh(origin) ?? (await this.#refresh(origin, names, exact));
    const { state, status, robots, agents } = entry;
    const key = `${exact} ${ignoreStar} ${names}`;
    const { rules, terms } = agents.get(key) ?? this.#addAgent(origin, entry, key, agent);
    const now = this.#client.clock();
    return {
      url: href,
      ...rules.check(href),
      outcome: robots.outcome,
      status,
      cause: robots.cause,
      delay: terms.delayAt(now),
      expiresIn: Math.max(state.dueAt - Math.floor(now), 0),
      robots,
      rules,
      terms,
    };
  }

  /**
   * Drops all that is known of a URL's origin, so that the next check fetches afresh.
   * @param {string | URL} url
   */
  forget(url) {
    const { origin } = toWebUrl(url);
    this.#fetches.delete(origin);
    this.#remove(origin);
  }

  /** @param {string} origin */
  #fresh(origin) {
    const entry = this.#entries.get(origin);
    if (entry === undefined || call("is_due", [entry.state.bytes], this.#client.clock())[0]) {
      return undefined;
    }
    this.#keep(origin, entry);
    return entry;
  }

  /**
   * @param {string} origin
   * @param {string} names
   * @param {boolean} exact
   */
  async #refresh(origin, names, exact) {
    engine().validateAgent(names, exact);
    // An edge worker abandons a fetch when its own request is cancelled, so one may never end.
    const shared = this.#fetches.get(origin);
    if (shared !== undefined && Date.now() <= shared.endsAt) return shared.entry;

    const mine = {
      entry: nextEntry(origin, this.#entries.get(origin), this.#client),
      endsAt: Date.now() + 1000 * this.#client.timeout,
    };
    this.#fetches.set(origin, mine);
    try {
      const entry = await mine.entry;
      if (this.#fetches.get(origin) === mine) this.#keep(origin, entry);
      return entry;
    } finally {
      if (this.#fetches.get(origin) === mine) this.#fetches.delete(origin);
    }
  }

  /**
   * @param {string} origin
   * @param {Entry} entry
   * @param {string} key
   * @param {string | Agent} agent
   */
  #addAgent(origin, entry, key, agent) {
    const added = { rules: entry.robots.forAgent(agent), terms: new Terms(entry.robots, agent) };
    const wasKept = this.#entries.get(origin) === entry;
    if (wasKept) this.#remove(origin);
    entry.agents.set(key, added);
    // The patterns take no more than the file, and each rule takes 8 bytes more.
    const { ruleCount } = added.rules;
    entry.bytes += OBJECT_BYTES + (ruleCount && 8 * ruleCount + (entry.copy?.length ?? 0));
    if (wasKept) this.#keep(origin, entry);
    return added;
  }

  /**
   * @param {string} origin
   * @param {Entry} entry
   */
  #keep(origin, entry) {
    this.#remove(origin);
    if (entry.bytes > this.#maxBytes) return;
    this.#entries.set(origin, entry);
    this.#bytes += entry.bytes;
    if (this.#bytes <= this.#maxBytes) return;
    for (const oldest of this.#entries.keys()) {
      this.#remove(oldest);
      if (this.#bytes <= this.#maxBytes) return;
    }
  }

  /** @param {string} origin */
  #remove(origin) {
    this.#bytes -= this.#entries.get(origin)?.bytes ?? 0;
    this.#entries.delete(origin);
  }
}

/**
 * @param {string} origin
 * @param {Entry | undefined} before
 * @param {Client} client
 * @returns {Promise<Entry>}
 */
async function nextEntry(origin, before, client) {
  const { state, reply, ...latest } = await fetchRobots(origin, before, client);
  const kept = state.hasCopy ? before : undefined;
  const text = state.allowed === null ? (reply.body ?? kept?.copy) : null;
  const robots = new Robots(text ?? "", client.settings);
  const { copy = null, validators = null } =
    reply.body === null ? (kept ?? {}) : { copy: fileOf(robots).text, ...latest };
  const cause = reply.detail === null ? state.cause : `${state.cause} (${reply.detail})`;
  withResult(robots, { ...state, cause });
  const texts = [origin, cause ?? "", JSON.stringify(validators), ...robots.sitemaps];
  const bytes = texts.reduce((sum, it) => sum + 32 + it.length, OBJECT_BYTES + (copy?.length ?? 0));
  const status = reply.detail === null ? reply.status : null;
  return { state, status, copy, validators, robots, agents: new Map(), bytes };
}
