// The worker in which Python runs, seen from the page.

const SECONDS_WITHOUT_ANSWER = 30;
const SECONDS_WITHOUT_PROGRESS = 120;

/** @param {string} url */
function startWorker(url) {
  // A frame sandboxed without allow-same-origin may not start a worker from a URL, but may import one.
  const source = self.origin === "null"
    ? `data:text/javascript,import ${encodeURIComponent(JSON.stringify(url))}`
    : url;
  return new Worker(source, { type: "module" });
}

export class Connection {
  /** @type {(frame: Frame) => void} */
  onFrame = () => {};
  /** @type {(name: string, failure: string) => void} */
  onExtra = () => {};
  /** How many requests have no answer yet. */
  unanswered = 0;
  #worker;
  #patience = SECONDS_WITHOUT_PROGRESS; // Seconds left for the worker to speak; endless if it owes nothing.
  #watchdog;

  /**
   * @param {{python: object, worker: string}} manifest
   * @param {(report: import("../worker/progress.js").Report) => void} onProgress
   */
  constructor(manifest, onProgress) {
    const base = new URL(".", location.href).href;
    const url = new URL(manifest.worker, base).href;
    const worker = this.#worker = startWorker(url);
    /** @type {(reason: string) => void} */
    let stop;
    /** Resolves with the reason if Python stops. @type {Promise<string>} */
    this.stopped = new Promise((resolve) => stop = resolve).finally(() => this.close());
    /** @type {Promise<void>} */
    this.booted = new Promise((resolve, reject) => {
      this.stopped.then((reason) => reject(new Error(`Python could not start: ${reason}. Try again.`)));
      worker.onerror = (event) => {
        event.preventDefault();
        reject(
          new Error(
            `Could not start ${url.split("/").pop()}. It is missing, has the wrong MIME type, or is blocked.`,
          ),
        );
        stop(event.message ?? "the worker failed");
      };
      worker.onmessage = ({ data }) => {
        if ("text" in data) {
          this.#patience = --this.unanswered ? SECONDS_WITHOUT_ANSWER : Infinity;
          this.onFrame({ ...JSON.parse(data.text), buffer: data.buffer });
        } else if ("extra" in data) this.onExtra(data.extra, data.failure);
        else if ("progress" in data) {
          this.#patience = SECONDS_WITHOUT_PROGRESS;
          onProgress(data);
        } else if ("failed" in data) reject(new Error(data.failed));
        else if ("crashed" in data) stop(data.crashed);
        else {
          this.#patience = Infinity;
          // The worker holds this lock for as long as it lives. A browser gives no other sign of its end.
          if (data.lock) navigator.locks.request(data.lock, () => stop("the browser ended it"));
          resolve();
        }
      };
    });
    // Counting ticks, not time, forgives a laptop that was asleep.
    this.#watchdog = setInterval(() => {
      if (--this.#patience < 0) stop("it did not answer");
    }, 1000);
    worker.postMessage({ boot: { ...manifest.python, base } });
  }

  /**
   * @param {object} request
   * @param {boolean} first Whether it goes before any that the worker has not begun.
   */
  ask(request, first) {
    this.unanswered++;
    this.#patience = SECONDS_WITHOUT_ANSWER;
    this.#worker.postMessage({ text: JSON.stringify(request), first });
  }

  /** @param {string} extra */
  fetch(extra) {
    this.#worker.postMessage({ extra });
  }

  /** Let the worker begin its large downloads, if it needs any. */
  freeLine() {
    this.#worker.postMessage({ lineIsFree: true });
  }

  /** Have the worker fetch the small extras now, and keep them in memory. */
  holdExtras() {
    this.#worker.postMessage({ holdExtras: true });
  }

  close() {
    clearInterval(this.#watchdog);
    this.#worker.terminate();
  }
}
