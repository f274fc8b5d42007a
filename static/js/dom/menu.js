// On a phone, the top bar's tools are behind a Menu button.
import { byId } from "./slots.js";

/** @param {Send} send */
export function listenOnPhone(send) {
  const button = byId("menu");
  const isOpen = () => button.getAttribute("aria-expanded") === "true";
  function close() {
    // A dialog gives the focus back to what had it, and that must still be there.
    if (document.activeElement?.closest("header")) button.focus();
    button.setAttribute("aria-expanded", "false");
  }
  button.addEventListener("click", () => button.setAttribute("aria-expanded", String(!isOpen())));
  addEventListener("click", ({ target }) => {
    if (isOpen() && target instanceof Element && target.closest("nav button, .panes")) close();
  }, { capture: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && isOpen() && close());
  document.querySelector(".prediction")?.addEventListener("pointerup", () => send("panes:released"));
}
