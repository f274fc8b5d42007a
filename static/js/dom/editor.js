// The text box of the lesson editor. Python hears of its text and its cursor, and can put text into it.
import { byId } from "./slots.js";

const DELAY = 200; // Milliseconds without a key before Python hears.

const box = /** @type {HTMLTextAreaElement} */ (byId("editor-text"));

/** @param {number} line From 1. */
const startOf = (line) =>
  Math.min(box.value.length, box.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0));

/** @type {(start: number, end?: number) => void} */
function select(start, end = start) {
  // A browser scrolls to the cursor only when the box gets the focus.
  box.blur();
  box.setSelectionRange(start, start);
  box.focus();
  box.setSelectionRange(start, end);
}

/** @type {Record<string, (...args: any[]) => void>} */
const changes = {
  set(text) {
    box.value = text;
    select(0);
  },
  select: (line) => select(startOf(line), Math.max(startOf(line), startOf(line + 1) - 1)),
  /** Before a line. */
  insert(line, text) {
    const start = startOf(line);
    select(start);
    // Unlike a new value, this can be undone. It needs the focus, which a closed editor cannot have.
    if (document.activeElement === box) document.execCommand("insertText", false, text);
    else box.setRangeText(text);
    select(start + text.search(/\S/));
  },
};

/** @param {Send} send */
export function listenToEditor(send) {
  let timer = 0;
  const report = () => {
    if (!timer) return;
    clearTimeout(timer);
    timer = 0;
    send("editor:typed", box.value, box.value.slice(0, box.selectionStart).split("\n").length);
  };
  const reportSoon = () => {
    clearTimeout(timer);
    timer = window.setTimeout(report, DELAY);
  };
  for (const name of ["input", "keyup", "pointerup", "focus"]) box.addEventListener(name, reportSoon);
  box.addEventListener("blur", report);
  byId("editor-preview").addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest('a[href^="#"]')) event.preventDefault();
  });
  return {
    /** @type {(change: string, ...args: unknown[]) => void} */
    editor: (change, ...args) => changes[change](...args),
  };
}
