// What has been opened under "More settings" comes into view. Only the sidebar scrolls, and no further than it must:
// `scrollIntoView` would move the embedding page too.

/** @param {string} slot The button that opened it. */
export function revealSettings(slot) {
  const button = /** @type {HTMLElement} */ (document.querySelector(`[data-slot="${slot}"]`));
  const sidebar = /** @type {HTMLElement} */ (button.closest(".sidebar"));
  const opened = document.getElementById(button.getAttribute("aria-controls") ?? "");
  if (!opened || button.getAttribute("aria-expanded") !== "true") return;
  const { top, bottom } = sidebar.getBoundingClientRect();
  const by = Math.min(
    opened.getBoundingClientRect().bottom - bottom + 8,
    button.getBoundingClientRect().top - top - 4,
  );
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "auto" : "smooth";
  if (by > 0) sidebar.scrollBy({ top: by, behavior });
}
