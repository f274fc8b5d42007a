// How far the student has come in each lesson. It belongs to the device, so all tabs share it.

// Each site has its own, as two courses on one host may give different lessons the same id.
const PREFIX = `nn-playground-progress ${new URL(".", location.href).pathname} `;
const FULL =
  "This browser has no room left for your progress. Hand in this lesson before you close the page.";

export class LessonProgress {
  /** What Python wrote, by lesson. Kept here too, for a restart where nothing can be stored. @type {Map<string, string>} */
  #texts = new Map();
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    this.#read();
    addEventListener("storage", ({ key }) => {
      if (key !== null && !key.startsWith(PREFIX)) return;
      this.#read();
      this.report();
    });
  }

  report() {
    this.#send("progress", Object.fromEntries(this.#texts));
  }

  /** @param {Record<string, string | null>} texts Null clears a lesson. */
  save(texts) {
    for (const [lesson, text] of Object.entries(texts)) {
      if (text) this.#texts.set(lesson, text);
      else this.#texts.delete(lesson);
      try {
        if (text) localStorage.setItem(PREFIX + lesson, text);
        else localStorage.removeItem(PREFIX + lesson);
      } catch (error) {
        // After any other error autosave fails too, and says so.
        if (Object(error).name === "QuotaExceededError") this.#send("notice", FULL);
      }
    }
  }

  #read() {
    try {
      const own = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
      this.#texts = new Map(own.map(([key, text]) => [key.slice(PREFIX.length), text]));
    } catch { /* As above. */ }
  }
}
