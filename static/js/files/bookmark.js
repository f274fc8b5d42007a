// What one tab remembers through a reload: a text from app/session/kept/autosave.py that names its work.
//
// It lies in sessionStorage, which belongs to this tab alone. The history entry names the bookmark, so a
// link that is opened afresh has none.
import { oldBookmark } from "./old-storage.js";
import { newKey } from "./uploads.js";

const FRESH = 60_000; // Milliseconds. Another tab may since have stored something newer than an old leftover.

/** Tells apart the frames of one page, and the students of a course, who share its sessionStorage. */
function place() {
  const indices = [];
  for (let inner = /** @type {Window} */ (window); inner !== inner.parent; inner = inner.parent) {
    indices.push(
      Array.from({ length: inner.parent.length }).findIndex((_, index) => inner.parent[index] === inner),
    );
  }
  return `${location.pathname} [${indices}]${self.courseSystem?.student ?? ""}`;
}

export class Bookmark {
  /**
   * The parts of an Arrival in app/session/kept/resuming.py, and what was `typed` in a code editor since the last save.
   * @type {{bookmark?: string, later_link?: string, uses_preview?: boolean, typed?: string[]}}
   */
  parts = {};
  works = true;
  // A frame comes back with its first address, and no history, when its host is reloaded.
  #visit = history.state?.playground ?? (shell.framed ? location.hash : newKey());
  #name = `nn-playground-work ${place()} ${this.#visit}`;

  /** @param {import("./store.js").Store} store */
  constructor(store) {
    const leftover = `nn-playground-unwritten ${place()}`;
    try {
      const found = JSON.parse(sessionStorage.getItem(this.#name) ?? "null");
      this.parts = oldBookmark(found, place()) ?? found ?? {};
      const { time, texts } = JSON.parse(sessionStorage.getItem(leftover) ?? "{}");
      sessionStorage.removeItem(leftover);
      if (Date.now() - time < FRESH) store.write(texts);
    } catch { /* Writing the bookmark fails too, and notes it. */ }
    this.update({});
    // The database may not finish what was still on its way when the page went.
    addEventListener("pagehide", () => {
      const texts = [...store.unwritten].filter(([, value]) => typeof value !== "object" || !value);
      try {
        if (!texts.length) return;
        sessionStorage.setItem(
          leftover,
          JSON.stringify({ time: Date.now(), texts: Object.fromEntries(texts) }),
        );
      } catch { /* It was too large. The database has the save before it. */ }
    });
  }

  /** @param {Bookmark["parts"]} news */
  update(news) {
    Object.assign(this.parts, news);
    try {
      if (history.state?.playground !== this.#visit) history.replaceState({ playground: this.#visit }, "");
      sessionStorage.setItem(this.#name, JSON.stringify(this.parts));
    } catch {
      this.works = false;
    }
  }

  /** Start again as a first visit does. The address can hold a drawing or weights, so that goes too. */
  startAfresh() {
    this.update = () => {};
    try {
      for (const name of Object.keys(sessionStorage)) {
        if (name.startsWith("nn-playground")) sessionStorage.removeItem(name);
      }
      history.replaceState(null, "", location.pathname + location.search + (shell.framed ? this.#visit : ""));
    } catch { /* Then nothing was stored. */ }
    location.reload();
  }
}
