// What came of one request for robots.txt. A body that is not the text of a whole file would read
// as a file with no rules, so here it becomes a failure.
//
// This is a copy of what core's `Event` decides, so that the matcher alone can read a response. The
// cases in core/tests/cases hold it to the original.

import { wrongType } from "./arguments.js";
import { readStream } from "./load.js";
import { compressionOf, hasBinary } from "./problem.js";

/** @import { Settings } from "./arguments.js" */

/**
 * @typedef {object} Reply
 * @property {number} status An HTTP status, or one of {@link Failure}.
 * @property {Headers} headers
 * @property {Uint8Array | null} body Only a 2xx has one.
 * @property {string | null} detail The client's own account of a failure.
 * @property {boolean} [isCors] Whether a browser got it from another origin.
 */

/** As `event` in fetch/src/lib.rs numbers them. */
export const Failure = {
  DNS: -1,
  CONNECTION: -2,
  TLS: -3,
  TIMEOUT: -4,
  BROKEN_BODY: -5,
  REFUSED_REDIRECT: -6,
};

/**
 * @param {number} status
 * @param {unknown} error
 * @returns {Reply}
 */
export function failure(status, error) {
  const { message = error, cause } = Object(error);
  const detail =
    cause?.message || cause?.code ? `${message}: ${cause.message || cause.code}` : message;
  return { status, headers: new Headers(), body: null, detail: String(detail) };
}

/**
 * Awaits a response, and reads as much of its body as counts.
 * @param {Response | PromiseLike<Response>} pending
 * @param {Settings} settings
 * @returns {Promise<Reply>}
 */
export async function receive(pending, settings) {
  let response;
  try {
    response = await pending;
  } catch (error) {
    return failure(failureOf(error), error);
  }
  checkResponse(response);
  const { status, headers } = response;
  // Node's streams, which node-fetch gives, can be iterated but have no reader.
  const stream =
    response.body && !response.body.getReader ? new Response(response.body).body : response.body;
  if (status < 200 || status > 299) {
    stream?.cancel().catch(() => {});
    if (isProxysOwn(response)) {
      return failure(Failure.CONNECTION, `the proxy itself answered HTTP ${status}`);
    }
    if (status === 0) return failure(Failure.CONNECTION, "the response is hidden from scripts");
    return { status, headers, body: null, detail: null };
  }
  if (response.bodyUsed) throw new TypeError("the response's body has been read already");
  try {
    const body = stream === null ? new Uint8Array() : await readText(stream, settings);
    checkWhole(response, body);
    return { status, headers, body, detail: null, isCors: response.type === "cors" };
  } catch (error) {
    return failure(Failure.BROKEN_BODY, error);
  }
}

/** @param {Response} response */
function checkResponse(response) {
  const isResponse = typeof response?.status === "number" && response.body !== undefined;
  if (!isResponse || typeof response.headers?.get !== "function") {
    throw wrongType("the response", "a Response", response);
  }
}

/**
 * Only Node says why a request failed.
 * @param {unknown} error
 */
function failureOf(error) {
  const { name, cause, code = cause?.code } = Object(error);
  if (name === "TimeoutError" || /TIME(D)?OUT/.test(code)) return Failure.TIMEOUT;
  if (/ENOTFOUND|EAI_/.test(code)) return Failure.DNS;
  return /CERT|SSL|TLS/.test(code) ? Failure.TLS : Failure.CONNECTION;
}

/**
 * `fetch` has undone the codings that were declared. This undoes a gzip that was not.
 * @param {ReadableStream<Uint8Array>} stream
 * @param {Settings} settings
 */
async function readText(stream, settings) {
  const body = await readStream(stream, settings);
  if (compressionOf(body) !== "gzip") return body;
  return readStream(
    new Blob([body]).stream().pipeThrough(new DecompressionStream("gzip")),
    settings,
  );
}

/**
 * @param {Response} response
 * @param {Uint8Array} body
 */
function checkWhole({ status, headers }, body) {
  const [, last, length] = /^bytes 0-(\d+)\/(\d+)$/.exec(headers.get("content-range") ?? "") ?? [];
  if (status === 206 && Number(last) + 1 !== Number(length)) {
    throw new Error("only a part of the file was sent (HTTP 206)");
  }
  const compression = compressionOf(body);
  if (compression !== undefined) throw new Error(`${compression} bodies are not supported`);
  // A coding that `fetch` does not know is left as it is, and may have no signature.
  const coding = headers.get("content-encoding");
  if (coding !== null && body[0] < 0xfe && hasBinary(String.fromCharCode(...body.slice(0, 64)))) {
    throw new Error(`the body, sent as ${JSON.stringify(coding)}, is not text`);
  }
}

/**
 * Whether a proxy answered in the site's place, by the marks of RFC 9209 and of Squid.
 * @param {Response} response
 */
function isProxysOwn({ status, headers }) {
  const mark = headers.get("proxy-status");
  if (status === 407 || headers.has("x-squid-error") || /;\s*error=/.test(mark ?? "")) return true;
  return status === 403 && mark !== null && !/;\s*received-status=/.test(mark);
}
