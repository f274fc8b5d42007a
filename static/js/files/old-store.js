// Saved work and the files of its tables, in IndexedDB. A file stays for as long as some work names it.
import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";

export const LONGEST_KEPT = 7 * 24 * 3600 * 1000; // Milliseconds. Nothing tells a page that its tab has closed.
const PATIENCE = 10_000;

/** @typedef {import("./uploads.js").HeldFile} HeldFile */
/** @typedef {{text: string, files: string[]}} Saved What Python wrote, and the keys of its files. */

/** @type {import("idb-keyval").UseStore | undefined} */
let opened;
const store = () => opened ??= createStore("nn-playground-work", "work");

/** Some browsers neither open the database nor fail. @type {<T>(work: () => Promise<T>) => Promise<T>} */
export const inTime = (work) =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(reject, PATIENCE);
    Promise.resolve().then(work).then(resolve, reject).finally(() => clearTimeout(timer));
  });

export const checkStore = () => inTime(() => keys(store()));

/** @type {(id: string) => Promise<Saved | undefined>} */
export const readWork = (id) => inTime(() => get(`work ${id}`, store()));

/** @type {(key: string) => Promise<HeldFile | undefined>} */
export const readFile = (key) => inTime(() => get(`file ${key}`, store()));

/**
 * @param {string} id
 * @param {Saved} saved
 * @param {Map<string, HeldFile>} [files] If given, those that are missing are stored, and what is unused goes.
 */
export const writeWork = (id, saved, files) =>
  inTime(async () => {
    const present = files ? /** @type {string[]} */ (await keys(store())) : [];
    const missing = saved.files.filter((key) => files?.has(key) && !present.includes(`file ${key}`));
    await setMany([
      [`work ${id}`, saved],
      [`use ${id}`, { time: Date.now(), files: saved.files }],
      ...missing.map((key) => /** @type {[string, unknown]} */ ([`file ${key}`, files?.get(key)])),
    ], store());
    if (files) await dropUnused();
  });

async function dropUnused() {
  const present = /** @type {string[]} */ (await keys(store()));
  const ids = present.filter((key) => key.startsWith("use ")).map((key) => key.slice("use ".length));
  const uses = await getMany(ids.map((id) => `use ${id}`), store());
  const wanted = ids.flatMap((id, index) =>
    Date.now() - uses[index]?.time < LONGEST_KEPT
      ? [`work ${id}`, `use ${id}`, ...uses[index].files.map((/** @type {string} */ key) => `file ${key}`)]
      : []
  );
  await delMany(present.filter((key) => !wanted.includes(key)), store());
}
