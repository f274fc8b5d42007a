// "More settings" opens into view. Only the sidebar scrolls: `scrollIntoView` would move the embedding page too.

export function revealSettings() {
  const more = /** @type {HTMLElement} */ (document.querySelector("[data-slot=more]"));
  if (more.getAttribute("aria-expanded") !== "true") return;
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "auto" : "smooth";
  if (document.documentElement.dataset.layout === "phone") {
    scrollBy({ top: more.getBoundingClientRect().top - innerHeight / 5, behavior });
  } else more.closest(".sidebar")?.scrollTo({ top: more.offsetTop - 8, behavior });
}
