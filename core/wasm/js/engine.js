// The WebAssembly instance, and the calls that src/lib.rs exports.

import { DIALECTS, toUrl } from "./arguments.js";
import { toStr } from "./load.js";

/** @import { Input, Names, Settings } from "./arguments.js" */
/** @import { Reason, Selection, Verdict } from "./index.js" */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => number} workspace
 * @property {(namesLen: number, exact: boolean) => void} validate_agent
 * @property {(textLen: number, dialect: number, sizeLimit: number) => number} list_sitemaps
 * @property {(textLen: number, dialect: number, sizeLimit: number, namesLen: number,
 *   exact: boolean, ignoreStar: boolean) => number} parse
 * @property {(rulesLen: number, dialect: number, skipped: number, urlLen: number,
 *   explain: boolean) => number} check
 */

/**
 * @typedef {{ selection: Selection, ruleCount: number, crawlDelay: number | null,
 *   truncated: boolean }} Summary
 * @typedef {{ utf8Write(text: string, at: number, room: number): number }} Utf8Writer
 * @typedef {(memory: ArrayBuffer, start: number) => Utf8Writer} ToBuffer
 * @typedef {{ packed: Uint8Array, dialect: number, summary: Summary }} Parsed
 */

const PAGE = 65_536;
const MAX_URL_LEN = 16_384;
const MAX_CHARACTER_LEN = 4;

const encoder = new TextEncoder();

export class Engine {
  #exports;
  #start;
  #workspace = new Uint8Array();
  #toBuffer;
  /** The workspace again, where the runtime has such a view. @type {Utf8Writer | undefined} */
  #buffer;

  /** The rules that are in the workspace, and need no copying. @type {Uint8Array | null} */
  #resident = null;

  /** @type {Map<number, string>} */
  #constants = new Map();

  // What the module last handed over.
  /** @type {string | null} */
  #refusal = null;
  /** @type {string[]} */
  #sitemaps = [];
  #summary = /** @type {Summary} */ ({});
  #explanation = /** @type {Omit<Verdict, "allowed">} */ ({});

  /**
   * @param {WebAssembly.Module} module
   * @param {ToBuffer} [toBuffer]
   */
  constructor(module, toBuffer) {
    this.#toBuffer = toBuffer;
    const { exports } = new WebAssembly.Instance(module, { host: this.#host() });
    if (typeof exports.list_sitemaps !== "function") {
      throw new TypeError("the WebAssembly module is not robotgate's");
    }
    this.#exports = /** @type {Exports} */ (/** @type {unknown} */ (exports));
    this.#start = this.#exports.workspace();
    this.#view();
  }

  /**
   * @param {string} names
   * @param {boolean} exact
   */
  validateAgent(names, exact) {
    this.#exports.validate_agent(this.#writeFirst(names, Infinity), exact);
    this.#throwRefusal();
  }

  /**
   * Returns a copy of the part of a file that counts, with its sitemaps.
   * @param {Input} text
   * @param {Settings} settings
   */
  read(text, { dialect, sizeLimit }) {
    const len = this.#writeFirst(text, sizeLimit);
    const cut = this.#exports.list_sitemaps(len, DIALECTS.indexOf(dialect), sizeLimit);
    const sitemaps = Object.freeze(this.#sitemaps.splice(0));
    return { text: this.#workspace.slice(0, len), sitemaps, truncated: cut === 1 };
  }

  /**
   * @param {Input} text
   * @param {Names} agent
   * @param {Settings} settings
   * @returns {Parsed}
   */
  parse(text, { names, exact, ignoreStar }, settings) {
    const dialect = DIALECTS.indexOf(settings.dialect);
    const textLen = this.#writeFirst(text, settings.sizeLimit);
    const namesLen = this.#write(names, textLen, Infinity);
    const start = textLen + namesLen;
    let len;
    do len = this.#exports.parse(textLen, dialect, settings.sizeLimit, namesLen, exact, ignoreStar);
    while (this.#growTo(start + len));
    this.#throwRefusal();
    return { packed: this.#workspace.slice(start, start + len), dialect, summary: this.#summary };
  }

  /**
   * @param {Parsed} parsed
   * @param {Input} url
   * @param {boolean} explain
   */
  isAllowed({ packed, dialect }, url, explain = false) {
    this.#settle(packed);
    const urlLen = this.#write(url, packed.length, MAX_URL_LEN);
    return this.#exports.check(packed.length, dialect, 0, urlLen, explain) === 1;
  }

  /**
   * Starting to encode costs more than a check does, so short strings are encoded together.
   * @param {Parsed} parsed
   * @param {unknown[]} urls
   */
  areAllowed(parsed, urls) {
    const { packed, dialect } = parsed;
    const isShort = (/** @type {unknown} */ url) => typeof url === "string" && url.length <= 4096;
    const text = urls.every(isShort) ? urls.join("") : null;
    this.#settle(packed);
    // Only in ASCII is a string's length that of its bytes.
    if (text === null || this.#write(text, packed.length, Infinity) !== text.length) {
      return Array.from(urls, (url) => this.isAllowed(parsed, toUrl(url)));
    }
    const [{ check }, rulesLen] = [this.#exports, packed.length];
    const answers = [];
    for (let at = 0, skipped = 0; at < urls.length; at++) {
      const { length } = /** @type {string} */ (urls[at]);
      answers.push(check(rulesLen, dialect, skipped, length, false) === 1);
      skipped += length;
    }
    return answers;
  }

  /**
   * @param {Parsed} parsed
   * @param {Input} url
   * @returns {Verdict}
   */
  check(parsed, url) {
    return { allowed: this.isAllowed(parsed, url, true), ...this.#explanation };
  }

  /** @param {Parsed} parsed */
  forget({ packed }) {
    if (this.#resident === packed) this.#resident = null;
  }

  /**
   * The functions that src/host.rs declares.
   * @returns {Record<string, (...numbers: number[]) => void>}
   */
  #host() {
    return {
      refusal: (message, len) => (this.#refusal = this.#string(message, len)),
      sitemap: (url, len) => this.#sitemaps.push(this.#string(url, len)),
      summary: (selection, selectionLen, ruleCount, crawlDelay, truncated) => {
        this.#summary = {
          selection: /** @type {Selection} */ (this.#constant(selection, selectionLen)),
          ruleCount,
          crawlDelay: Number.isNaN(crawlDelay) ? null : crawlDelay,
          truncated: truncated === 1,
        };
      },
      explanation: (reason, reasonLen, rule, ruleLen, line) => {
        this.#explanation = {
          reason: /** @type {Reason} */ (this.#constant(reason, reasonLen)),
          line: line === 0 ? null : line,
          rule: line === 0 ? null : this.#string(rule, ruleLen),
        };
      },
    };
  }

  /** @param {Uint8Array} packed */
  #settle(packed) {
    if (this.#resident === packed) return;
    this.#writeFirst(packed, Infinity);
    this.#resident = packed;
  }

  #throwRefusal() {
    const message = this.#refusal;
    this.#refusal = null;
    if (message !== null) throw new RangeError(message);
  }

  /**
   * One of the module's fixed names, which is decoded only once.
   * @param {number} address
   * @param {number} len
   */
  #constant(address, len) {
    const [key, known] = [address * 32 + len, this.#constants];
    if (!known.has(key)) known.set(key, this.#string(address, len));
    return known.get(key);
  }

  /**
   * @param {number} address
   * @param {number} len
   */
  #string(address, len) {
    return toStr(new Uint8Array(this.#workspace.buffer, address, len));
  }

  /**
   * @param {Input} input
   * @param {number} limit
   */
  #writeFirst(input, limit) {
    this.#resident = null;
    return this.#write(input, 0, limit);
  }

  /**
   * Writes an input, or enough of it to show that it passes `limit`, and returns how many bytes.
   * @param {Input} input
   * @param {number} at
   * @param {number} limit
   */
  #write(input, at, limit) {
    const isString = typeof input === "string";
    // A UTF-16 code unit takes at most three bytes in UTF-8.
    const room = Math.min(isString ? 3 * input.length : input.length, limit + MAX_CHARACTER_LEN);
    this.#growTo(at + room);
    if (isString) {
      if (this.#buffer !== undefined) return this.#buffer.utf8Write(input, at, room);
      return encoder.encodeInto(input, this.#workspace.subarray(at, at + room)).written;
    }
    this.#workspace.set(room < input.length ? input.subarray(0, room) : input, at);
    return room;
  }

  /**
   * Returns whether the workspace had to grow.
   * @param {number} len
   */
  #growTo(len) {
    if (len <= this.#workspace.length) return false;
    this.#exports.memory.grow(Math.ceil((len - this.#workspace.length) / PAGE));
    this.#view();
    return true;
  }

  #view() {
    const { buffer } = this.#exports.memory;
    this.#workspace = new Uint8Array(buffer, this.#start);
    this.#buffer = this.#toBuffer?.(buffer, this.#start);
  }
}
