// Calls of the page API on their way to Python, and the promises that wait for its answers.
import { loadArguments } from "../files/uploads.js";

const LARGEST_CALL = 2_000_000; // Characters and items: room for every weight of two of the largest networks.
const DEEPEST_CALL = 8;

export class Calls {
  /** @type {Map<number, {resolve: (result: unknown) => void, reject: (error: Error) => void, rows?: any}>} */
  #open = new Map();
  #count = 0;
  #running = Promise.resolve();
  #resume = () => {};
  #abandoned = "";
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /** @type {Caller} */
  make(method, args, fromHost) {
    // One chain keeps the calls in order, although preparing a file takes time.
    const prepared = this.#running.then(() => method === "load" ? loadArguments(args) : asJson(args));
    this.#running = prepared.then(() => {}, () => {});
    return prepared.then((json) => this.#makeNow(method, json, fromHost));
  }

  /** @type {Caller} */
  #makeNow(method, args, fromHost) {
    return new Promise((resolve, reject) => {
      if (this.#abandoned) return reject(new Error(this.#abandoned));
      this.#open.set(++this.#count, { resolve, reject });
      this.#send("call", this.#count, method, args, fromHost);
    });
  }

  /**
   * @param {number} id
   * @param {unknown} result
   * @param {string | null} error
   */
  settle(id, result, error) {
    const call = this.#open.get(id);
    if (error) call?.reject(new Error(error));
    else call?.resolve(call.rows ? Object.assign(Object(result), call.rows) : result ?? undefined);
    this.#open.delete(id);
  }

  /**
   * The rows of `data()` come a few at a time, ahead of its answer.
   * @param {number} id
   * @param {string} split
   * @param {number[][]} x
   * @param {number[][]} y
   */
  addRows(id, split, x, y) {
    const call = this.#open.get(id);
    if (!call) return;
    const rows = (call.rows ??= {})[split] ??= { x: [], y: [] };
    rows.x.push(...x);
    rows.y.push(...y);
  }

  /** Fail the calls under way, and hold new ones until `resume`. @param {string} reason */
  suspend(reason) {
    for (const id of [...this.#open.keys()]) this.settle(id, null, reason);
    this.#running = new Promise((resolve) => this.#resume = resolve);
  }

  resume() {
    this.#resume();
  }

  /** @param {string} reason */
  abandon(reason) {
    this.#abandoned = reason;
    this.resume();
  }
}

/**
 * Throws here, for the caller, what could not be sent. NaN goes as a word, so that it is refused by name.
 * @param {unknown[]} args
 */
function asJson(args) {
  let size = 0;
  /** @type {(value: any, depth: number) => void} */
  const measure = (value, depth) => {
    size += 1 + (Number.isInteger(value?.length) ? Math.abs(value.length) : 0);
    if (size > LARGEST_CALL || depth > DEEPEST_CALL) throw new Error("These arguments are too large.");
    if (typeof value !== "object") return;
    for (const entry of Object.entries(value ?? {})) for (const part of entry) measure(part, depth + 1);
  };
  measure(args, 0);
  return JSON.parse(
    JSON.stringify(args, (_, value) => typeof value === "number" && !isFinite(value) ? String(value) : value),
  );
}
