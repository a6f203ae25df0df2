// The page's side of the worker.

/** @import { Reply, Requests } from "./types.js" */
/* global WORKER_SOURCE */

const BROKEN = "the engine did not start";

export class Engine {
  // A page that was opened from a file may start a worker only from a blob.
  #worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })));

  /** Those who wait for a reply, in the order that they asked. @type {((reply: Reply<any>) => void)[]} */
  #waiting = [];

  #isBroken = false;

  constructor() {
    this.#worker.onmessage = ({ data }) => this.#waiting.shift()?.(data);
    this.#worker.onerror = () => {
      this.#isBroken = true;
      for (const settle of this.#waiting.splice(0)) settle({ Err: BROKEN });
    };
  }

  /**
   * @template {keyof Requests} Kind
   * @param {Kind} kind
   * @param {Requests[Kind][0] & { dialect?: string }} question
   * @param {Uint8Array} file
   * @param {Uint8Array} old The file to compare it with.
   * @returns {Promise<Requests[Kind][1]>}
   */
  ask(kind, { dialect = "auto", ...details }, file, old = new Uint8Array()) {
    return new Promise((resolve, reject) => {
      if (this.#isBroken) throw new Error(BROKEN);
      this.#waiting.push((reply) =>
        "Ok" in reply ? resolve(reply.Ok) : reject(new Error(reply.Err)),
      );
      this.#worker.postMessage({ file, old, question: { dialect, request: { [kind]: details } } });
    });
  }
}
