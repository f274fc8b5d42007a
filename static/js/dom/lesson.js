// What a lesson needs of the page: focus, scrolling, and a word to the embedding page.
import { byId } from "./slots.js";

/** Scrolls the panel alone. `scrollIntoView` would move the embedding page too. @param {HTMLElement} part */
function scrollTo(part) {
  const body = byId("lesson-body");
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const top = part.offsetTop + Math.min(0, part.offsetHeight + 16 - body.clientHeight) - 8;
  if (top > body.scrollTop) body.scrollTo({ top, behavior: calm ? "auto" : "smooth" });
}

/** @type {Record<string, () => void>} */
const moves = {
  top() {
    for (const part of document.querySelectorAll("#lesson-body, [role=tabpanel]")) part.scrollTo(0, 0);
    const tab = document.querySelector("[role=tab][aria-selected=true]");
    const tabs = tab?.parentElement;
    tabs?.scrollBy((tab?.getBoundingClientRect().left ?? 0) - tabs.getBoundingClientRect().left - 40, 0);
  },
  focus: () => byId("lesson-heading").focus(),
  left: () => /** @type {HTMLElement} */ (document.querySelector('[data-open="lessons"]')).focus(),
  explained() {
    const why = byId("lesson-why");
    if (why.hidden) return;
    // "Show why" has just gone, and the focus with it.
    if (askedWhy) why.focus({ preventScroll: true });
    askedWhy = false;
    scrollTo(why);
  },
};

let askedWhy = false;
byId("lesson-explain").addEventListener("click", () => askedWhy = true);

export const lessonCommands = {
  /** @param {string} move */
  lesson: (move) => moves[move](),
  /** To any origin: it says only where the student is in a public lesson. @param {object} message */
  post: (message) => shell.framed && parent.postMessage(message, "*"),
};
