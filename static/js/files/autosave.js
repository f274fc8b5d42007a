// Keeps the student's own work through a reload or a restart of Python: see app/ui/keeper.py.
//
// A record in sessionStorage, which belongs to this tab alone, holds the values that a link may leave out.
// A table's file is too large for that, and lies in IndexedDB. Nothing of either is in the address.
import { encode, held } from "./uploads.js";

const MOST_FILES = 6;
const LONGEST_KEPT = 7 * 24 * 3600 * 1000; // Milliseconds. Nothing tells a page that its tab has closed.
const PATIENCE = 10_000;

/** @typedef {{values: object | null, file: string | null, choices: unknown, own: boolean}} Work */
/** @type {Work} */
const NO_WORK = { values: null, file: null, choices: null, own: false };

/**
 * @param {(files: IDBObjectStore) => IDBRequest} use
 * @returns {Promise<any>} The request's result, once all is written.
 */
function withFiles(use) {
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE);
    const opening = indexedDB.open("nn-playground", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = reject;
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction("files", "readwrite");
        const request = use(transaction.objectStore("files"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}

/** @param {IDBObjectStore} files */
function dropOldFiles(files) {
  const keys = files.getAllKeys();
  keys.onsuccess = () =>
    keys.result.reverse().forEach((key, rank) => {
      if (rank >= MOST_FILES || Date.now() - parseInt(String(key)) > LONGEST_KEPT) files.delete(key);
    });
}

/** Tells apart the frames of one page, which share its sessionStorage. */
function place() {
  const indices = [];
  for (let inner = /** @type {Window} */ (window); inner !== inner.parent; inner = inner.parent) {
    indices.push(
      Array.from({ length: inner.parent.length }).findIndex((_, index) => inner.parent[index] === inner),
    );
  }
  return `nn-playground ${location.pathname} [${indices}] `;
}

export class KeptWork {
  /** While true, Python shows a stand-in, and what it says about the set-up is not to be kept. */
  restoring = false;
  /** Settles when the table is stored, or cannot be. @type {Promise<unknown>} */
  written = Promise.resolve();
  #link = location.hash.slice(1);
  #name = place() + this.#link; // A frame comes back with its first address when its host is reloaded.
  #work = { ...NO_WORK };
  /** @type {import("./uploads.js").HeldFile | undefined} */
  #file;
  #works = { records: true, files: true };
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    try {
      this.#findRecord();
      sessionStorage.setItem(place(), "");
      sessionStorage.removeItem(place());
    } catch {
      this.#works.records = false;
    }
  }

  #findRecord() {
    const [navigation] =
      /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    for (const name of Object.keys(sessionStorage).filter((name) => name.startsWith(place()))) {
      const { link, shown, work } = JSON.parse(sessionStorage[name]);
      const lagged = navigation?.type === "reload" && shown === this.#link; // The address follows with a delay.
      if (link === this.#link || lagged || (shell.framed && work.own && name === this.#name)) {
        [this.#name, this.#link, this.#work] = [name, link, work];
        return;
      }
    }
  }

  /** The arguments of `restore` in Python. */
  async recall() {
    const { values, file, choices } = this.#work;
    if (file) this.#file ??= await withFiles((files) => files.get(file)).catch(() => undefined);
    return [this.#link, values, file && this.#file ? await encode(file, this.#file) : null, choices];
  }

  get hasWork() {
    return this.#work.file !== null || this.#work.values !== null;
  }

  report() {
    this.#send("storage", this.#works.records && this.#works.files);
  }

  /** @param {string} link */
  follow(link) {
    this.#link = link;
    this.#writeRecord();
  }

  /** Another link is opened. It is a whole set-up, except that a table stays loaded. @param {string} link */
  leaveFor(link) {
    this.#link = link;
    this.#work.own = this.#work.file !== null;
    this.#writeRecord({ ...this.#work, values: null });
  }

  /** @param {Work} work */
  keep(work) {
    const before = this.#work.file, key = work.file;
    this.#work = { ...work, own: work.own || this.#work.own }; // A restarted Python takes it for the link's.
    this.#writeRecord();
    if (key === before) return;
    const file = this.#file = key ? held.get(key) : undefined;
    this.written = withFiles((files) => {
      if (before) files.delete(before);
      if (key && file) files.put(file, key);
      dropOldFiles(files);
      return files.count();
    }).then(() => this.#note("files", !key || file !== undefined), () => this.#note("files", !key));
  }

  /** For work that Python could not survive reading. */
  forget() {
    this.keep(NO_WORK);
  }

  #writeRecord(work = this.#work) {
    try {
      sessionStorage.removeItem(this.#name); // A stale record would be worse than none.
      if (!this.hasWork) return;
      sessionStorage.setItem(
        this.#name,
        JSON.stringify({ link: this.#link, shown: location.hash.slice(1), work }),
      );
      this.#note("records", true);
    } catch {
      this.#note("records", false);
    }
  }

  /** @type {(part: "records" | "files", works: boolean) => void} */
  #note = (part, works) => {
    if (this.#works[part] === works) return;
    this.#works[part] = works;
    this.report();
  };
}
