// "Open full size": the way out of a frame, or out of the compact layout.
//
// A browser gives another site's frame storage of its own. So the new tab asks the frame for its work.
import { newKey, prepare } from "../files/uploads.js";
import { byId } from "./slots.js";

const NAME = "nn-playground full size ";
const PATIENCE = 20_000;

/**
 * @param {{fragment: string}} address
 * @param {Send} send
 * @returns {(text: string) => void} Takes the work file that Python writes for the new tab.
 */
export function offerFullSize(address, send) {
  const link = /** @type {HTMLAnchorElement} */ (byId("full-size"));
  /** @type {((text: string) => void)[]} */
  const waiting = [];
  link.target = shell.framed ? "_blank" : "";
  link.onclick = link.onauxclick = (event) => {
    if (event.button > 1) return; // The middle button opens a tab too.
    if (document.documentElement.dataset.status !== "ready") {
      const rest = address.fragment.split("&").filter((field) => !field.startsWith("layout=")).join("&");
      link.hash = `${rest}&layout=${shell.framed ? "auto" : "full"}`; // Python has written none yet.
    }
    if (!shell.framed) return;
    event.preventDefault(); // Unlike a link, open() tells when a sandbox forbids new tabs.
    const tab = open(link.href, NAME + newKey());
    if (tab) return handOver(tab, new Promise((resolve) => waiting.push(resolve)), send);
    send("address:not-carried");
    import("../files/downloads.js").then(({ show }) =>
      show("This frame may not open a tab. Copy its address into a new one.", link.href)
    );
  };
  return (text) => waiting.splice(0).forEach((resolve) => resolve(text));
}

/** Only to that tab, and only while it shows this site. @type {(tab: Window, work: Promise<string>, send: Send) => void} */
function handOver(tab, work, send) {
  const site = new URL(location.href).origin, timer = setTimeout(() => send("address:not-carried"), PATIENCE);
  addEventListener("message", async function answer({ source, origin }) {
    if (source !== tab || origin !== site) return;
    removeEventListener("message", answer);
    clearTimeout(timer);
    tab.postMessage(await work, site);
  });
  /** @type {Promise<void>} */ (playground.ready).then(() => send("address:full-size"), () => {});
}

/** In the new tab: the frame's work as an upload, or null. */
export async function workFromFrame() {
  if (!window.opener || !window.name.startsWith(NAME)) return null;
  window.name = ""; // A reload must not ask again.
  const text = await new Promise((resolve) => {
    // A sandboxed frame has no origin. The worst that a stranger's could do is to add to My work.
    addEventListener("message", ({ source, origin, data }) => {
      if (source === window.opener && [location.origin, "null"].includes(origin)) resolve(String(data));
    });
    window.opener.postMessage("nn-playground wants the work", "*");
    setTimeout(resolve, PATIENCE);
  });
  return text ? await prepare(new File([text], "work"), "work") : null;
}
