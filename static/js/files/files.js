// The way to everything that the visitor takes away. Its scripts are fetched on first use.
import { byId } from "../dom/slots.js";

/** @param {string} name */
const cardOf = (name) => /** @type {Element} */ (
  document.querySelector(
    name === "inspector" ? "[role=tabpanel]:not([hidden]), .inspector[data-folded]" : `.card.${name}`,
  )
);

/**
 * @param {Send} send
 * @returns {Record<string, (name: string, type: string, text: string) => void>} Commands for Python.
 */
export function offerDownloads(send) {
  const fail = (/** @type {Error} */ error) => send("notice", `The file could not be made: ${error.message}`);
  const buttons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-picture]")]);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      import("./pictures.js").then(({ savePicture }) => savePicture(cardOf(button.dataset.picture ?? "")))
        .catch(fail);
    });
  }
  // Only some of the inspector's tabs have plots.
  new MutationObserver(() => {
    for (const button of buttons) {
      const figures = [
        ...cardOf(button.dataset.picture ?? "").querySelectorAll(".figure, [data-pictured] table"),
      ];
      button.hidden = !figures.some((figure) => figure.clientWidth > 0);
    }
  }).observe(byId("files-dialog"), { attributeFilter: ["open"] });
  return {
    download: (...file) => import("./downloads.js").then(({ download }) => download(...file)).catch(fail),
    copy: (...file) => import("./downloads.js").then(({ copy }) => copy(...file)).catch(fail),
  };
}
