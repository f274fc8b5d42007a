// What a lesson needs of the page: focus, scrolling, and a word to the embedding page.
import { byId } from "./slots.js";

/** Scrolls the panel alone. `scrollIntoView` would move the embedding page too. @param {HTMLElement} part */
function scrollTo(part) {
  const body = byId("lesson-body");
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const task = byId("lesson-try").offsetHeight; // It stays in sight, above the part.
  const top = part.offsetTop + Math.min(-task, part.offsetHeight + 16 - body.clientHeight) - 8;
  if (top > body.scrollTop) body.scrollTo({ top, behavior: calm ? "auto" : "smooth" });
}

/** @type {Record<string, () => void>} */
const moves = {
  top() {
    const step = /** @type {HTMLElement | null} */ (document.querySelector(".dots [aria-current]"));
    step?.parentElement?.scrollTo(
      step.offsetLeft - step.parentElement.clientWidth / 2 + step.offsetWidth / 2,
      0,
    );
    for (const part of document.querySelectorAll("#lesson-body, [role=tabpanel]")) part.scrollTo(0, 0);
  },
  focus: () => byId("lesson-heading").focus(),
  id: () => byId("student-id-field")?.focus(),
  left() {
    const ways =
      /** @type {HTMLElement[]} */ ([...document.querySelectorAll('.resume, [data-open="lessons"], #menu')]);
    ways.find((button) => button.offsetWidth)?.focus();
  },
  hinted: () => scrollTo(/** @type {HTMLElement} */ (byId("exercise-hints").parentElement)),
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

// The task stays in sight, and so may lie over the question.
byId("lesson-to-question").addEventListener("click", () => {
  const body = byId("lesson-body"),
    question = /** @type {HTMLElement} */ (byId("lesson-question").parentElement);
  body.scrollTo(0, question.offsetTop - 8);
  question.querySelector("button")?.focus({ preventScroll: true });
});

export const lessonCommands = {
  /** @param {string} move */
  lesson: (move) => moves[move](),
  /** To any origin: it says where the student is in a lesson, or holds what they chose to send. @param {object} message */
  post: (message) => shell.framed && parent.postMessage(message, "*"),
};

/** A clicker sends Page Down and Page Up, whichever slider or menu was last touched. @param {Send} send */
export function listenToClicker(send) {
  addEventListener("keydown", (event) => {
    const by = { PageDown: 1, PageUp: -1 }[event.key];
    const isTaken = document.querySelector(
      "dialog[open], .matrix button:focus-visible, .code-box :focus, textarea:focus",
    );
    if (!by || byId("lesson").hidden || isTaken || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) send("lesson:turn", by);
  }, { capture: true });
}
