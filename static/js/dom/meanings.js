// The meaning of a technical term, or of a control, on hover, focus or tap. It is in `data-meaning`.
import { byId } from "./slots.js";

const HOVER_DELAY = 300; // Milliseconds, so that a pointer on its way elsewhere raises nothing.
const GAP = 6;

const bubble = byId("meaning");
let timer = 0;

function hide() {
  clearTimeout(timer);
  bubble.hidden = true;
}

/** @param {HTMLElement} term */
function show(term) {
  clearTimeout(timer);
  bubble.textContent = term.dataset.meaning ?? "";
  (term.closest("dialog") ?? document.body).append(bubble); // A modal dialog lies above all else.
  bubble.hidden = false;
  // Above the whole row, so that it covers neither the term nor its control.
  const { top, bottom } = (term.closest(".row") ?? term).getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const left = Math.min(
    term.getBoundingClientRect().left,
    document.documentElement.clientWidth - width - GAP,
  );
  bubble.style.left = `${Math.max(GAP, left)}px`;
  bubble.style.top = `${top > height + 2 * GAP ? top - height - GAP : bottom + GAP}px`;
}

/** @type {(target: EventTarget | null) => HTMLElement | null} */
const termAt = (target) => target instanceof Element ? target.closest("[data-meaning]") : null;

export function explainTerms() {
  document.addEventListener("pointerover", ({ target, pointerType, buttons }) => {
    if (pointerType === "touch") return;
    clearTimeout(timer);
    if (target === bubble) return;
    const term = termAt(target);
    if (term && !buttons) timer = window.setTimeout(() => show(term), HOVER_DELAY);
    else if (!bubble.hidden) timer = window.setTimeout(hide, HOVER_DELAY / 2); // Time to reach the bubble.
  });
  // Not "click", which iOS keeps from text that is no control.
  document.addEventListener("pointerdown", hide);
  document.addEventListener("pointerup", ({ target }) => {
    const term = termAt(target);
    if (term) show(term);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !bubble.hidden && termAt(event.target)) event.stopPropagation();
    hide();
  }, { capture: true });
  // A row's label is no stop for the Tab key: arriving at its control explains it.
  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Tab" || !(target instanceof Element)) return;
    const term = termAt(target) ?? termAt(target.closest(".row")?.querySelector("[data-meaning]") ?? null);
    if (term) show(term);
  });
  document.addEventListener("wheel", hide, { passive: true });
}
