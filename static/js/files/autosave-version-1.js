// Work that release 0.1.0 kept: a record in sessionStorage, and a table's file in a database of its own.
import { createStore, delMany, get, keys } from "idb-keyval";
import { inTime, LONGEST_KEPT } from "./old-store.js";
import { held } from "./uploads.js";

const files = () => createStore("nn-playground", "files");

/**
 * @param {string} prefix What the names of this page's records begin with.
 * @returns {Promise<import("./old-store.js").Saved | undefined>}
 */
export async function findVersion1(prefix) {
  try {
    const hash = location.hash.slice(1);
    for (const name of Object.keys(sessionStorage).filter((name) => name.startsWith(prefix))) {
      const { link, shown, work } = JSON.parse(sessionStorage[name]);
      if (link !== hash && shown !== hash && !(shell.framed && work.own && name === prefix + hash)) continue;
      const file = work.file && await inTime(() => get(work.file, files())).catch(() => undefined);
      if (file) held.set(work.file, file);
      return { text: JSON.stringify({ version: 1, link, ...work }), files: file ? [work.file] : [] };
    }
    dropOldFiles().catch(() => {});
  } catch { /* There is no storage, or nothing readable in it. */ }
}

/** That release deleted its files after a week, and nothing else will. */
async function dropOldFiles() {
  if (!(await indexedDB.databases()).some(({ name }) => name === "nn-playground")) return;
  const old = (await keys(files())).filter((key) => Date.now() - parseInt(String(key)) > LONGEST_KEPT);
  await delMany(old, files());
}
