// One visit, as a SCORM 1.2 course system sees it. app/session/scorm.py decides what is reported.

const KEPT = ["cmi.suspend_data", "cmi.core.score.raw", "cmi.core.lesson_status", "cmi.core.lesson_location"];

/** The windows in which the course system may be, the nearest first. */
function* windowsAround() {
  const seen = new Set();
  for (let start = /** @type {Window} */ (window); start && !seen.has(start); start = start.top?.opener) {
    seen.add(start);
    for (let each = start;; each = each.parent) {
      yield each;
      if (each === each.parent) break;
    }
  }
}

/** @param {string} name @returns {any} */
export function findAround(name) {
  for (const each of windowsAround()) {
    try {
      const found = Reflect.get(each, name);
      if (found) return found;
    } catch { /* It is on another origin, but one further up may not be. */ }
  }
}

export class Session {
  #api;
  #began = Date.now();
  #hasEnded = false;
  /** What the course system has not taken yet. @type {Record<string, string>} */
  #unsent = {};

  /** @param {Record<string, (...args: string[]) => unknown>} api */
  constructor(api) {
    this.#api = api;
    this.#call("LMSInitialize", ""); // It fails if the visit is open already, which does no harm.
    /** Empty if the course system will not say, as after the end of a visit. */
    this.student = this.#call("LMSGetValue", "cmi.core.student_id").trim();
    // Without this, a course system may begin a new attempt next time, with nothing kept.
    this.#call("LMSSetValue", "cmi.core.exit", "suspend");
  }

  read() {
    return Object.fromEntries(
      KEPT.map((name) => [name, this.#hasEnded ? "" : this.#call("LMSGetValue", name)]),
    );
  }

  /** Returns whether all was taken. @param {Record<string, string>} values */
  write(values) {
    if (this.#hasEnded) return false;
    const outcomes = Object.entries(Object.assign(this.#unsent, values)).map((pair) =>
      this.#call("LMSSetValue", ...pair)
    );
    const isTaken = [...outcomes, this.#call("LMSCommit", "")].every((outcome) => outcome === "true");
    if (isTaken) this.#unsent = {};
    return isTaken;
  }

  /** Unless the page is going, a visit stays open for as long as something is unsent. */
  finish(isGoing = false) {
    if (this.#hasEnded) return true;
    const seconds = Math.round((Date.now() - this.#began) / 1000);
    const parts = [seconds / 3600, seconds / 60 % 60, seconds % 60];
    const time = parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
    if (!this.write({ "cmi.core.session_time": time }) && !isGoing) return false;
    return this.#hasEnded = this.#call("LMSFinish", "") === "true";
  }

  /** Course systems answer with texts or with booleans, and some throw. @type {(method: string, ...args: string[]) => string} */
  #call(method, ...args) {
    try {
      return String(this.#api[method](...args) ?? "");
    } catch {
      return "";
    }
  }
}
