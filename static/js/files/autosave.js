// Keeps the student's work through a reload or a restart of Python: see app/session/autosave.py.
//
// The work lies in IndexedDB. A bookmark in sessionStorage, which belongs to this tab alone, says which
// work is this page's. The history entry names the bookmark, so a link that is opened afresh has none.
import { findVersion1 } from "./autosave-version-1.js";
import { checkStore, readFile, readWork, writeWork } from "./old-store.js";
import { encode, held, holdOnly, newKey } from "./uploads.js";

/**
 * @typedef {object} Bookmark
 * @property {string} id Of the work in the store.
 * @property {boolean} inUse Whether a page is writing under that id. A duplicated tab finds it so.
 * @property {boolean} [own] Whether there is more than a frame's link and its host would put there again.
 * @property {string} [link] One that was opened after the last save.
 * @property {boolean} [usesPreview] Whether "Use this table" was pressed after the last save.
 * @property {import("./old-store.js").Saved} [unwritten] What was still on its way when the page went.
 */

/** Tells apart the frames of one page, which share its sessionStorage. */
function place() {
  const indices = [];
  for (let inner = /** @type {Window} */ (window); inner !== inner.parent; inner = inner.parent) {
    indices.push(
      Array.from({ length: inner.parent.length }).findIndex((_, index) => inner.parent[index] === inner),
    );
  }
  return `${location.pathname} [${indices}]`;
}

const LATEST = `nn-playground-latest ${location.pathname}`; // In localStorage: the id of the work saved last.

export class Autosave {
  /** Settles when all that Python has saved is stored, or cannot be. */
  written = Promise.resolve();
  // A frame comes back with its first address, and no history, when its host is reloaded.
  #visit = history.state?.playground ?? (shell.framed ? location.hash : newKey());
  #name = `nn-playground-work ${place()} ${this.#visit}`;
  /** @type {Bookmark} */
  #bookmark = { id: newKey(), inUse: true };
  /** @type {Promise<import("./old-store.js").Saved | undefined>} */
  #saved = Promise.resolve(undefined);
  /** @type {import("./old-store.js").Saved | undefined} */
  #unwritten;
  /** @type {string | undefined} */
  #storedFiles;
  #works = { bookmark: true, store: true };
  #send;
  /** @type {Promise<import("./old-store.js").Saved | undefined> | undefined} */
  #earlier;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    try {
      this.#findWork();
    } catch { /* Writing the bookmark fails too, and reports it. */ }
    this.#mark({ inUse: true });
    checkStore().catch(() => this.#note("store", false));
    addEventListener("pagehide", () => this.#mark({ inUse: false, unwritten: this.#unwritten }));
    addEventListener("pageshow", () => this.#mark({ inUse: true }));
    // Another tab deletes work that has not been written for a week.
    document.addEventListener("visibilitychange", async () => {
      const saved = !document.hidden && await this.#saved;
      if (saved) this.#write(saved, true);
    });
  }

  #findWork() {
    /** @type {Bookmark | null} */
    const found = JSON.parse(sessionStorage.getItem(this.#name) ?? "null");
    const latest = !found && !shell.framed && !location.hash && localStorage.getItem(LATEST);
    if (latest) this.#earlier = readWork(latest).catch(() => undefined);
    if (!found) this.#saved = findVersion1(`nn-playground ${place()} `);
    else if (found.own || !shell.framed) {
      this.#saved = Promise.resolve(found.unwritten ?? readWork(found.id).catch(() => undefined));
      this.#bookmark = { ...found, id: found.inUse ? newKey() : found.id };
    }
  }

  /**
   * The events that bring Python to where the student was.
   * @param {string} link
   * @returns {Promise<{saved?: unknown[], link?: string}>}
   */
  async recall(link) {
    const saved = await this.#saved;
    if (!saved) return { link };
    const uploads = await Promise.all(saved.files.map(async (key) => {
      const file = held.get(key) ?? await readFile(key).catch(() => undefined);
      return file ? [await encode(key, file)] : [];
    }));
    this.#write(saved, true); // The id may be new.
    return {
      saved: [link, saved.text, uploads.flat(), !!this.#bookmark.usesPreview],
      link: this.#bookmark.link,
    };
  }

  /**
   * @param {string} text
   * @param {string[]} files The keys of the files that the work needs.
   * @param {string[]} undoable Those that Undo could need again.
   * @param {boolean} own
   */
  save(text, files, undoable, own) {
    const saved = { text, files };
    this.#saved = Promise.resolve(saved);
    holdOnly([...files, ...undoable]);
    this.#write(saved, String(files) !== this.#storedFiles);
    if (own !== this.#bookmark.own || "link" in this.#bookmark) {
      delete this.#bookmark.link;
      this.#mark({ own });
    }
    try {
      if (own && !shell.framed) localStorage.setItem(LATEST, this.#bookmark.id);
    } catch { /* Only the offer to go on is lost. */ }
  }

  /** A new tab at the plain address offers the work that was saved last, as its own tab may be closed. */
  async offerEarlier() {
    if (await this.#earlier && !await this.#saved) this.#send("earlier-work");
  }

  /** With a copy of that work, because its tab may also be open still. */
  async goOn() {
    const saved = await this.#earlier;
    if (!saved) return;
    this.#write(saved, true);
    await this.written;
    location.reload();
  }

  /** Python has yet to hear of this, and a reload may come first. @param {Partial<Bookmark>} news */
  expect(news) {
    this.#mark(news);
  }

  /** For work that Python could not survive reading. */
  forget() {
    this.#saved = Promise.resolve(undefined);
    this.#bookmark = { id: newKey(), inUse: true };
    this.#mark({});
  }

  report() {
    this.#send("storage", this.#works.bookmark && this.#works.store ? "works" : "denied");
  }

  /** @type {(saved: import("./old-store.js").Saved, withFiles: boolean) => void} */
  #write = (saved, withFiles) => {
    this.#unwritten = saved;
    if (withFiles) this.#storedFiles = undefined;
    this.written = this.written.then(async () => {
      if (this.#unwritten !== saved) return; // A newer one is waiting.
      await writeWork(this.#bookmark.id, saved, this.#storedFiles === undefined ? held : undefined);
      if (this.#unwritten === saved) [this.#unwritten, this.#storedFiles] = [undefined, String(saved.files)];
      if (this.#bookmark.unwritten) this.#mark({ unwritten: undefined });
      this.#note("store", true);
    }).catch(() => this.#note("store", false));
  };

  /** @param {Partial<Bookmark>} news */
  #mark(news) {
    Object.assign(this.#bookmark, news);
    try {
      if (history.state?.playground !== this.#visit) history.replaceState({ playground: this.#visit }, "");
      sessionStorage.setItem(this.#name, JSON.stringify(this.#bookmark));
      this.#note("bookmark", true);
    } catch {
      if (!this.#bookmark.unwritten) this.#note("bookmark", false);
      else this.#mark({ unwritten: undefined }); // It was too large. The store has the save before it.
    }
  }

  /** @type {(part: "bookmark" | "store", works: boolean) => void} */
  #note = (part, works) => {
    if (this.#works[part] === works) return;
    this.#works[part] = works;
    this.report();
  };
}
