// Dragging, nudging and typing a weight, on the diagram or in a matrix. Python knows which by `data-weight`.
import { byId } from "./slots.js";

const SLACK = 4; // Pixels that a click may move.
/** In hundredths. @type {Record<string, number>} */
const NUDGES = { ArrowUp: 10, ArrowRight: 10, ArrowDown: -10, ArrowLeft: -10 };

const editor = /** @type {HTMLInputElement} */ (byId("weight-editor"));

/** @type {(target: EventTarget | null) => HTMLElement | null} */
const weightAt = (target) => target instanceof Element ? target.closest("[data-weight]") : null;

/**
 * @param {PointerEvent} press
 * @param {string} weight
 * @param {Send} send
 */
function drag(press, weight, send) {
  const root = document.documentElement, done = new AbortController(), { signal } = done;
  let started = false;
  root.addEventListener("pointermove", ({ pointerId, clientX }) => {
    const distance = clientX - press.clientX;
    if (pointerId !== press.pointerId || (!started && Math.abs(distance) < SLACK)) return;
    if (!started) {
      root.setPointerCapture(pointerId); // So that no click follows.
      send("weights:grab", weight);
    }
    started = true;
    send("weights:drag", distance);
  }, { signal });
  for (const end of ["pointerup", "pointercancel"]) {
    root.addEventListener(end, () => done.abort(), { signal });
  }
}

/**
 * Lays a field over a number on the diagram.
 * @param {HTMLElement} number
 * @param {Send} send
 */
function edit(number, send) {
  const { left, top, width, height } = number.getBoundingClientRect(), { weight } = number.dataset;
  const before = number.getAttribute("aria-valuenow") ?? "";
  Object.assign(editor, { hidden: false, value: before });
  editor.style.left = `${Math.max(editor.offsetWidth / 2, left + width / 2)}px`;
  editor.style.top = `${top + height / 2}px`;
  editor.focus({ preventScroll: true });
  editor.select();
  editor.onblur = () => {
    editor.onblur = null;
    editor.hidden = true;
    if (editor.value.trim() && editor.value !== before) send("weights:type", weight, editor.value);
  };
  editor.onkeydown = (event) => {
    if (event.key === "Escape") editor.value = before;
    else if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    editor.blur();
    number.focus();
  };
}

/**
 * After Enter, the next character starts a new number. Selecting the text is not enough for that,
 * because the selection is lost when Python writes the value back.
 */
function retypeAfterEnter() {
  /** @type {HTMLInputElement | null} */
  let entered = null;
  document.addEventListener("pointerdown", () => entered = null);
  document.addEventListener("keydown", (event) => {
    const [field] = event.composedPath();
    if (!(field instanceof HTMLInputElement) || event.key === "Shift") return;
    const holdsOneNumber = document.activeElement?.closest(".field:not(.wide):not([data-root=hidden])");
    const enters = ["Enter", "ArrowUp", "ArrowDown"].includes(event.key);
    if (holdsOneNumber && (event.key === "Enter" || (field === entered && event.key.length === 1))) {
      field.select();
    }
    entered = holdsOneNumber && enters ? field : null;
  });
}

/** @param {Send} send */
export function listenToWeights(send) {
  retypeAfterEnter();
  document.addEventListener("pointerdown", (event) => {
    const number = weightAt(event.target);
    if (number && event.button === 0 && !number.hasAttribute("aria-readonly")) {
      drag(event, number.dataset.weight ?? "", send);
    }
  });
  document.addEventListener("click", ({ target, detail }) => {
    const number = weightAt(target);
    if (!number?.matches("[role=slider]")) return;
    send("weights:choose", number.dataset.weight);
    const isSecondClick = "chosen" in number.dataset || detail > 1;
    if (isSecondClick && !number.hasAttribute("aria-readonly")) edit(number, send);
  });
  document.addEventListener("keydown", (event) => {
    const { key, shiftKey, target } = event, number = weightAt(target);
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
    const onDiagram = number?.matches("[role=slider]:not([aria-readonly])");
    const inField = target.closest("[data-root=parameter-value]") && /Up|Down/.test(key);
    // In a matrix the bare arrows move from cell to cell.
    if (key in NUDGES && (onDiagram || inField || (number?.matches("button") && shiftKey))) {
      const isFine = shiftKey && !number?.matches("button");
      send("weights:nudge", number?.dataset.weight ?? "", NUDGES[key] / (isFine ? 10 : 1));
      event.preventDefault();
    } else if (number && onDiagram && /^(Enter|[-\d.,+])$/.test(key)) {
      if (key === "Enter") event.preventDefault();
      edit(number, send); // Any other key goes on into the field.
    }
  }, { capture: true });
}
