// All that this browser keeps: texts and files under keys. app/session/kept/store.py decides what they are.
import { clear, createStore, del, get, getMany, keys, set } from "idb-keyval";
import { encode, held, hold } from "./uploads.js";

// Students who share a computer must not earn each other's scores.
const NAME = `nn-playground-store${self.courseSystem?.student ? ` ${self.courseSystem.student}` : ""}`;
const PATIENCE = 10_000;

/** @typedef {string | import("./uploads.js").HeldFile | null} Value Null is a removal. */

/** Some browsers neither open a database nor fail. @type {<T>(work: () => Promise<T>) => Promise<T>} */
export const inTime = (work) =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(reject, PATIENCE);
    Promise.resolve().then(work).then(resolve, reject).finally(() => clearTimeout(timer));
  });

export class Store {
  /** Settles when all that Python has written is stored, or cannot be. */
  written = Promise.resolve();
  /** What is not in the database, yet or at all. Reading looks here first. @type {Map<string, Value>} */
  unwritten = new Map();
  /** @type {"works" | "full" | "denied"} */
  status = "works";
  /** @type {import("idb-keyval").UseStore | undefined} */
  #opened;
  #otherTabs = new BroadcastChannel(NAME);
  /** @type {Set<string>} */
  #changedElsewhere = new Set();
  #isErased = false;
  #send;
  #onErased;

  /**
   * @param {Send} send
   * @param {() => boolean} isInView
   * @param {() => void} onErased By this tab or another.
   */
  constructor(send, isInView, onErased) {
    this.#send = send;
    this.#onErased = onErased;
    this.#otherTabs.onmessage = ({ data }) => {
      if (data === null) return this.#stop();
      for (const key of data) this.#changedElsewhere.add(key);
      if (isInView()) this.reportChanges();
    };
    this.#keys().catch(() => this.#note("denied"));
  }

  get #database() {
    return this.#opened ??= createStore(NAME, "records");
  }

  /** The texts whose keys begin with any of these. @param {string[]} prefixes */
  async read(prefixes) {
    const isWanted = (/** @type {string} */ key) => prefixes.some((prefix) => key.startsWith(prefix));
    const pending = [...this.unwritten]; // They may be stored, and gone from there, before the reading ends.
    const found = (await this.#keys().catch(() => [])).filter(isWanted);
    const texts = found.length ? await inTime(() => getMany(found, this.#database)).catch(() => []) : [];
    const all = new Map([...texts.entries()].map(([index, text]) => [found[index], text]));
    for (const [key, text] of [...pending, ...this.unwritten]) if (isWanted(key)) all.set(key, text);
    return Object.fromEntries([...all].filter(([, text]) => typeof text === "string"));
  }

  /** As an upload, or null if it is gone. @param {string} key */
  async readFile(key) {
    const file = held.get(key) ?? this.unwritten.get(`file ${key}`) ??
      await inTime(() => get(`file ${key}`, this.#database)).catch(() => null);
    return file ? await encode(key, file) : null;
  }

  /**
   * @param {Record<string, string | null>} texts
   * @param {(string | [string, string, string])[]} files Uploads, or the keys of files that are held.
   */
  write(texts, files = []) {
    if (this.#isErased) return;
    for (const key of files.map((file) => typeof file === "string" ? file : hold(file))) {
      if (held.has(key)) this.unwritten.set(`file ${key}`, held.get(key) ?? null);
    }
    for (const [key, text] of Object.entries(texts)) this.unwritten.set(key, text);
    this.written = this.written.then(() => this.#flush());
  }

  async erase() {
    this.#isErased = true;
    await this.written;
    await inTime(() => clear(this.#database)).catch(() => {}); // Then nothing could be stored either.
    this.#otherTabs.postMessage(null);
    this.#stop();
  }

  /** A tab or a frame that is out of view is told only once it matters, so that it can rest. */
  reportChanges() {
    if (this.#changedElsewhere.size) this.#send("stored", [...this.#changedElsewhere]);
    this.#changedElsewhere.clear();
  }

  #stop() {
    this.#isErased = true;
    this.unwritten.clear();
    this.#onErased();
  }

  #keys() {
    return /** @type {Promise<string[]>} */ (inTime(() => keys(this.#database)));
  }

  /** Each record goes alone, so that one that is too large holds up no other. Removals make room first. */
  async #flush() {
    if (this.#isErased || !this.unwritten.size) return;
    const changes = [...this.unwritten].sort(([, a], [, b]) => Number(a !== null) - Number(b !== null));
    const outcomes = await Promise.allSettled(changes.map(async ([key, value]) => {
      if (value === null) await inTime(() => del(key, this.#database));
      else if (typeof value === "string" || !(await this.#keys()).includes(key)) { // A file never changes.
        await inTime(() => set(key, value, this.#database));
      }
      if (this.unwritten.get(key) === value) this.unwritten.delete(key);
      return key;
    }));
    const stored = outcomes.flatMap((each) => each.status === "fulfilled" ? [each.value] : []);
    const failure = outcomes.find((each) => each.status === "rejected");
    this.#otherTabs.postMessage(stored);
    this.#note(!failure ? "works" : failure.reason?.name === "QuotaExceededError" ? "full" : "denied");
  }

  /** @param {Store["status"]} status */
  #note(status) {
    if (status !== this.status) this.#send("storage", this.status = status);
  }
}
