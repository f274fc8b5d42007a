// Get ready for the network to go, once the page has settled.
import { claimFiles } from "./claims.js";

const SETTLING = 3000; // Milliseconds.

claimFiles(); // At once, since a frame that has not started will need its files too.

/** Resolves with whether a service worker now holds the whole site. */
async function register() {
  try {
    const { installing, active } = await navigator.serviceWorker.register("service-worker.js");
    active?.postMessage("Delete the unused files.");
    if (!installing) return true;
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
