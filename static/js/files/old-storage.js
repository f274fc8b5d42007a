// Finds what releases 0.1.0 and 0.2.0 stored. app/session/kept/migration.py reads it.
import { createStore, delMany, entries, get } from "idb-keyval";
import { inTime } from "./store.js";
import { held } from "./uploads.js";

const PROGRESS = "nn-playground-progress ";
/** Each database with its one object store. The first is of 0.1.0. */
const STORES = { "nn-playground": "files", "nn-playground-work": "work", "nn-playground-lessons": "lessons" };

/** Looking into a database would make it. @param {keyof STORES} name */
async function existing(name) {
  if (self.origin === "null") return undefined; // It has none, and asking makes Chromium log an error.
  const all = await inTime(() => indexedDB.databases()).catch(() => []);
  return all.some((each) => each.name === name) ? createStore(name, STORES[name]) : undefined;
}

/** @param {keyof STORES} name @returns {Promise<[any, any][]>} */
async function recordsOf(name) {
  const store = await existing(name);
  return store ? await inTime(() => entries(store)).catch(() => []) : [];
}

/** @param {string} prefix */
function localKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/** What this tab still had on its way to the database of 0.2.0. @type {[string, string, number][]} */
const unwritten = [];
/** The key of the table that this tab had under 0.1.0. */
let firstFile = "";
/** @type {Partial<Record<keyof STORES, string[]>>} */
const taken = {};

/**
 * @param {any} found What lies under the name that bookmarks have had since 0.2.0.
 * @param {string} place
 * @returns {import("./bookmark.js").Bookmark["parts"] | undefined}
 */
export function oldBookmark(found, place) {
  if (found?.id) {
    if (found.unwritten) unwritten.push([found.id, found.unwritten.text, Date.now()]);
    if (!found.unwritten && found.own === undefined) return {}; // It had saved nothing.
    return { bookmark: JSON.stringify({ version: 2, id: found.id, own: found.own }), later_link: found.link };
  }
  const hash = location.hash.slice(1), prefix = `nn-playground ${place} `;
  for (const name of found ? [] : Object.keys(sessionStorage).filter((name) => name.startsWith(prefix))) {
    const { link, shown, work } = JSON.parse(sessionStorage[name]);
    if (link !== hash && shown !== hash && !(shell.framed && work.own && name === prefix + hash)) continue;
    firstFile = work.file;
    return { bookmark: JSON.stringify({ version: 1, link, ...work }) };
  }
}

/** Null if there are none. Their files are held, for Python to have stored. */
export async function oldRecords() {
  if (self.courseSystem) return null; // They may be another student's.
  const first = firstFile && await existing("nn-playground");
  const file = first && await inTime(() => get(firstFile, first)).catch(() => undefined);
  if (file) held.set(firstFile, file);
  const [stored, lessons] = await Promise.all([
    recordsOf("nn-playground-work"),
    recordsOf("nn-playground-lessons"),
  ]);
  const records = new Map(stored), progress = localKeys(PROGRESS);
  /** @param {string} kind @returns {[string, any][]} */
  const all = (kind) =>
    stored.filter(([key]) => key.startsWith(kind)).map(([key, each]) => [key.slice(kind.length), each]);
  for (const [key, each] of all("file ")) held.set(key, each);
  Object.assign(taken, {
    "nn-playground-work": [...records.keys()],
    "nn-playground-lessons": lessons.map(([key]) => key),
  });
  if (!stored.length && !lessons.length && !progress.length && !unwritten.length) return null;
  return {
    works: [
      ...all("work ").map(([id, { text }]) => [id, text, records.get(`use ${id}`)?.time ?? 0]),
      ...unwritten.splice(0),
    ],
    files: Object.fromEntries(all("file ").map(([key, { name }]) => [key, name])),
    progress: progress.map((key) => [...key.slice(PROGRESS.length).split(" ", 2), localStorage[key]]),
    lessons,
  };
}

/** Those that `oldRecords` gave. */
export async function dropOldRecords() {
  for (const key of [...localKeys(PROGRESS), ...localKeys("nn-playground-latest ")]) {
    localStorage.removeItem(key);
  }
  for (const [name, keys] of Object.entries(taken)) {
    if (keys.length) await delMany(keys, await existing(/** @type {keyof STORES} */ (name)));
  }
}

export async function eraseOldRecords() {
  for (const name of /** @type {(keyof STORES)[]} */ (Object.keys(STORES))) {
    taken[name] = (await recordsOf(name)).map(([key]) => key);
  }
  await dropOldRecords();
}
