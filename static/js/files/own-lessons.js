// Lessons that are not part of the site: those that this browser keeps, and those that lie beside the page.
import { createStore, del, entries, set, update } from "idb-keyval";
import { inTime } from "./store.js";
import { base64, limitOf, newKey } from "./uploads.js";

const PATIENCE = 30_000;
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const PREFIX = `${new URL(".", location.href).pathname} `; // One host may serve several courses.

/** @type {import("idb-keyval").UseStore | undefined} */
let opened;
const store = () => opened ??= createStore("nn-playground-lessons", "lessons");
/** What is not in the store, yet or at all. Null is a removal. @type {Map<string, object | null>} */
const unwritten = new Map();
/** The time of each record as this tab first read it, or last wrote it. @type {Map<string, number>} */
const known = new Map();

/** A draft that another tab has changed meanwhile stays, as a second draft. @type {(key: string, record: any) => Promise<void>} */
async function write(key, record) {
  let displaced;
  await update(PREFIX + key, (stored) => {
    if (stored?.is_draft && stored.time !== known.get(key)) displaced = stored;
    known.set(key, record.time);
    return record;
  }, store());
  if (displaced) await set(PREFIX + newKey(), displaced, store());
}

/** @type {Record<string, (argument: any) => Promise<unknown>>} */
const answers = {
  /** Each key with its record, the newest last. */
  async keptLessons() {
    const stored = await inTime(() => entries(store())).catch(() => []);
    const own = stored.filter(([key]) => String(key).startsWith(PREFIX));
    const all = new Map(own.map(([key, record]) => [String(key).slice(PREFIX.length), record]));
    for (const [key, { time }] of all) if (!known.has(key)) known.set(key, time);
    for (const [key, record] of unwritten) all.set(key, record);
    return [...all].filter(([, record]) => record).sort(([, a], [, b]) => a.time - b.time)
      .map(([key, record]) => [key, { ...record, when: DATE.format(record.time) }]);
  },
  /** In base 64. Empty if it cannot be had, and null if it is too large. @param {string} path */
  async siteFile(path) {
    try {
      const url = new URL(path, location.href);
      if (url.origin !== new URL(location.href).origin) return "";
      // A redirect could lead to another host.
      const signal = AbortSignal.timeout(PATIENCE);
      const response = await fetch(url, { cache: "no-cache", redirect: "error", signal });
      if (!response.ok) return "";
      const isTooLarge = (/** @type {unknown} */ size) => Number(size) > limitOf("lesson");
      if (isTooLarge(response.headers.get("Content-Length"))) return null;
      const blob = await response.blob();
      return isTooLarge(blob.size) ? null : await base64(blob);
    } catch {
      return "";
    }
  },
};

/** @param {Send} send */
export function ownLessonCommands(send) {
  let hasWarned = false;
  return {
    /** @type {(number: number, question: string, argument: unknown) => void} */
    question(number, question, argument) {
      answers[question](argument).then((answer) => send("answer", number, answer));
    },
    /** @type {(key: string, kept: {is_draft: boolean} | null) => void} */
    keepLesson(key, kept) {
      const record = kept && { ...kept, time: Date.now() };
      unwritten.set(key, record);
      inTime(() => record ? write(key, record) : del(PREFIX + key, store())).then(() => {
        if (unwritten.get(key) === record) unwritten.delete(key);
      }, () => {
        if (!kept?.is_draft || hasWarned) return;
        hasWarned = true;
        send("editor:not-kept");
      });
    },
  };
}
