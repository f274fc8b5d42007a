// The worker. docs/building.md lists the messages that it hears and posts.
import { boot, BRIDGE } from "./boot.js";
import { DownloadError } from "./download.js";
import { Extras } from "./extras.js";
import { fallAsleep, wake } from "./sleep.js";
import { SnapshotStore } from "./snapshot-store.js";

const LONGEST_REASON = 300; // Characters.

/**
 * The line of a traceback that names the exception, which may be followed by notes.
 * @param {any} error
 */
function lastLine(error) {
  const lines = String(error?.message ?? error).trim().split("\n");
  const named = lines.filter((line) => line.startsWith(`${error?.type}:`)).pop() ?? lines.pop();
  return named?.replace(/\[Errno \d+\] /, "").slice(0, LONGEST_REASON);
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof DownloadError) return error.message;
  if (/Content.Security.Policy|\bCSP\b/i.test(String(error))) {
    return "This host's Content-Security-Policy forbids WebAssembly: its script-src needs 'wasm-unsafe-eval'.";
  }
  return "Python could not start. Reload the page, or try an up-to-date Chrome, Edge, Firefox or Safari. " +
    `(${lastLine(error)})`;
}

/**
 * @param {(text: string) => any} handle The Python function, which returns a tuple (str, bytes).
 * @param {string} request
 */
function answer(handle, request) {
  let reply, bytes;
  try {
    reply = handle(request);
    bytes = reply.get(1);
    const { buffer } = bytes.toJs(); // One copy, out of Python's memory.
    self.postMessage({ text: reply.get(0), buffer }, { transfer: [buffer] });
  } catch (error) {
    console.error(error);
    self.postMessage({ crashed: lastLine(error) });
  } finally {
    bytes?.destroy?.();
    reply?.destroy?.();
  }
}

/**
 * Answers each request in a task of its own, so that one marked `first` can overtake those that wait.
 * @param {(text: string) => any} handle
 * @returns {(request: {text: string, first?: boolean}) => void}
 */
function inbox(handle) {
  /** @type {string[]} */
  const waiting = [];
  const { port1, port2 } = new MessageChannel();
  const next = () => port2.postMessage(null);
  port1.onmessage = () => {
    answer(handle, waiting[0]);
    waiting.shift();
    if (waiting.length) next();
  };
  return ({ text, first }) => {
    if ((first ? waiting.unshift(text) : waiting.push(text)) === 1) next();
  };
}

/**
 * Hold a lock for life, so that the page can tell when this worker has been ended.
 * @returns {Promise<string | null>} Its name, or null where there are no locks: plain http, or a sandbox.
 */
function holdLock() {
  if (!navigator.locks || self.origin === "null") return Promise.resolve(null);
  const name = crypto.randomUUID();
  return new Promise((resolve) => {
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(null));
  });
}

/**
 * @param {import("./boot.js").Manifest} manifest
 * @param {ArrayBuffer} [sleeper] From an earlier worker of this page.
 */
async function start(manifest, sleeper) {
  /** @type {MessageEvent[]} */
  const early = [];
  const lineIsFree = new Promise((resolve) => {
    self.onmessage = (event) => event.data.lineIsFree ? resolve(null) : early.push(event);
  });
  let failed = false;
  try {
    const python = await (sleeper ? wake(manifest, sleeper) : boot(manifest, lineIsFree, (report) => {
      if (!failed) self.postMessage(report);
    }));
    sleeper = undefined;
    const { pyodide } = python;
    // After a crash of the interpreter itself, the next start should owe nothing to this one.
    pyodide._api.on_fatal = () => new SnapshotStore(manifest).discard();
    self.postMessage({ booted: true, restored: python.restored, lock: await holdLock() });
    const receive = inbox(pyodide.pyimport(BRIDGE).handle);
    const extras = new Extras(manifest, pyodide.FS, (extra, error) => {
      self.postMessage({ extra, failure: error ? lastLine(error) : "" });
    }, (...arriving) => self.postMessage({ arriving }));
    await extras.restore();
    /** @param {MessageEvent} event */
    const hear = ({ data }) => {
      if ("text" in data) receive(data);
      else if (data.extra) extras.install(data.extra);
      else if (data.holdExtras) extras.hold();
      else if (data.sleep && !extras.busy) {
        // If it fails, as for want of memory, Python stays awake.
        fallAsleep(python).then(
          (asleep) => self.postMessage({ asleep, attempt: data.sleep }, { transfer: [asleep] }),
          console.warn,
        );
      }
    };
    self.onmessage = hear;
    early.forEach(hear);
  } catch (error) {
    failed = true;
    console.error(error);
    self.postMessage({ failed: explain(error) });
  }
}

self.onmessage = ({ data }) => start(data.boot, data.sleeper);
