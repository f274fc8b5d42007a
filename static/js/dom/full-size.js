// "Open full size": the way out of a frame, or out of the compact layout.
import { byId } from "./slots.js";

/**
 * @param {{fragment: string}} address
 * @param {Send} send
 */
export function offerFullSize(address, send) {
  const link = /** @type {HTMLAnchorElement} */ (byId("full-size"));
  link.target = shell.framed ? "_blank" : "";
  link.addEventListener("click", (event) => {
    if (document.documentElement.dataset.status !== "ready") {
      const rest = address.fragment.split("&").filter((field) => !field.startsWith("layout=")).join("&");
      link.hash = `${rest}&layout=${shell.framed ? "auto" : "full"}`; // Python has written none yet.
    }
    if (!shell.framed) return;
    event.preventDefault(); // Unlike a link, open() tells when a sandbox forbids new tabs.
    send("address:full-size");
    if (open(link.href)) return;
    import("../files/downloads.js").then(({ show }) =>
      show("This frame may not open a tab. Copy its address into a new one.", link.href)
    );
  });
}
