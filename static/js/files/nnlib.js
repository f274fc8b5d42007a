// The engine as a zip file, for a student who has only this site and wants to run an exported script.
import { byId } from "../dom/slots.js";
import { base64 } from "./uploads.js";

/** @param {Send} send */
export function offerNnlib(send) {
  const button = byId("code-nnlib");
  // A plain link would be simpler, but a link's download passes by the service worker.
  button.addEventListener("click", async () => {
    const response = await fetch(button.dataset.file ?? "").catch(() => null);
    const zip = response?.ok && await response.blob().catch(() => null);
    if (!zip) return send("notice", "nnlib.zip could not be downloaded. Check the connection and try again.");
    const { download, show } = await import("./downloads.js");
    download("nnlib.zip", "application/zip", { base64: await base64(zip) });
    if (!shell.framed) return;
    const reason =
      "Embedded pages are not always allowed to download. If nnlib.zip did not arrive, open this address.";
    show(reason, new URL(button.dataset.file ?? "", location.href).href);
  });
}
