// Start the worker, and show on the start-up card how far it has come.
import { Connection } from "../bridge/connection.js";
import { sleepWhenUnused } from "../bridge/sleep.js";
import { byId } from "../dom/slots.js";
import { prepareForOffline } from "../offline/register.js";
import { firstScreenArrived, manifest } from "./loading.js";

/** @param {boolean} afterCrash */
export function launch(afterCrash) {
  /** @param {import("../worker/progress.js").Report} report */
  function show({ progress, stage, megabytes }) {
    if (shell.failed) return;
    /** @type {HTMLProgressElement} */ (byId("startup-progress")).value = progress;
    byId("startup-megabytes").textContent = megabytes;
    const message = `${afterCrash ? "Python stopped. " : ""}${stage}…`;
    // A screen reader would read out the same words again.
    if (byId("startup-message").textContent !== message) byId("startup-message").textContent = message;
  }
  show({ progress: 0, stage: "Loading", megabytes: "" });
  const connection = new Connection(manifest, show);
  // On a slow line, the first picture would otherwise arrive hardly sooner than Python.
  firstScreenArrived().then(() => connection.freeLine());
  const siteIsKept = connection.booted.then(() => prepareForOffline(connection), () => false);
  return { connection, wake: sleepWhenUnused(connection, siteIsKept) };
}
