// The worker. After {boot}, it answers each {text} with one {text, buffer} or one {crashed},
// and each {extra} by fetching that archive.
import { boot } from "./boot.js";
import { DownloadError } from "./download.js";

/**
 * The line of a traceback that names the exception, which may be followed by notes.
 * @param {any} error
 */
function lastLine(error) {
  const lines = String(error?.message ?? error).trim().split("\n");
  return lines.filter((line) => line.startsWith(`${error?.type}:`)).pop() ?? lines.pop();
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof DownloadError) return error.message;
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

/** @param {import("./boot.js").Manifest} manifest */
async function start(manifest) {
  /** @type {{text: string}[]} */
  const early = [];
  self.onmessage = ({ data }) => early.push(data);
  let failed = false;
  try {
    const { handle, install } = await boot(manifest, (progress, stage) => {
      if (!failed) self.postMessage({ progress, stage });
    });
    self.postMessage({ booted: true, lock: await holdLock() });
    const receive = inbox(handle);
    self.onmessage = ({ data }) => {
      if (!data.extra) return receive(data);
      const outcome = install(data.extra).then(() => "", lastLine);
      outcome.then((failure) => self.postMessage({ extra: data.extra, failure }));
    };
    early.forEach(receive);
  } catch (error) {
    failed = true;
    console.error(error);
    self.postMessage({ failed: explain(error) });
  }
}

self.onmessage = ({ data }) => start(data.boot);
