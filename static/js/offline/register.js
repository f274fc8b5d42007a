// Get ready for the network to go, once the page has settled.
import { claimFiles } from "./claims.js";

const SETTLING = 3000; // Milliseconds.

claimFiles(); // At once, since a frame that has not started will need its files too.

/**
 * Has it fetch what is missing from the copy, and delete what is unused.
 * @param {ServiceWorker} worker
 * @returns {Promise<boolean>} Whether the copy is whole.
 */
function maintain(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("Maintain the copy.", [port2]);
  return new Promise((resolve) => port1.onmessage = ({ data }) => resolve(data));
}

/** Resolves with whether a service worker now holds the whole site. */
async function register() {
  if (self.courseSystem) return false; // A copy would outlast the student's login, and serve nobody offline.
  try {
    const { installing, waiting, active } = await navigator.serviceWorker.register("service-worker.js");
    const isWhole = active && maintain(active);
    // The worker in charge cannot fetch an earlier build's files again, so then its successor is asked.
    if (!installing) return await isWhole || (waiting !== null && await maintain(waiting));
    await new Promise((resolve) => installing.onstatechange = resolve);
    return installing.state !== "redundant";
  } catch {
    return false; // Plain http, a sandbox, or a browser that allows this site no storage.
  }
}

/** @type {Promise<boolean> | undefined} */
let registered;

/**
 * @param {import("../bridge/connection.js").Connection} connection
 * @returns {Promise<boolean>} Whether the browser holds the whole site.
 */
export async function prepareForOffline(connection) {
  await (registered ?? new Promise((resolve) => setTimeout(resolve, SETTLING)));
  const isKept = await (registered ??= register());
  if (!isKept) connection.holdExtras();
  return isKept;
}
