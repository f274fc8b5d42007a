// Dragging, nudging and typing a weight, on the diagram or in a matrix. Python knows which by `data-weight`.
import { byId, ensure } from "./slots.js";

const SLACK = 4; // Pixels that a click may move.
/** In hundredths. @type {Record<string, number>} */
const NUDGES = { ArrowUp: 10, ArrowRight: 10, ArrowDown: -10, ArrowLeft: -10 };
const DIAGRAM_KEYS = ["w", "W", "d", "+", "-", "PageUp", "PageDown", "Home", "End"];
const REPEAT = 700; // Milliseconds between the clicks of one burst.

let following = 0; // The request that moves the field next.
const editor = /** @type {HTMLInputElement} */ (byId("weight-editor"));

/** @type {(target: EventTarget | null) => HTMLElement | null} */
const weightAt = (target) => target instanceof Element ? target.closest("[data-weight]") : null;
/** @type {(figure: Element) => Element | null} */
const chosenOn = (figure) => figure.parentElement?.querySelector("[data-chosen]") ?? null;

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
 * Keeps the field over its number, which a scroll or a new layout may move. It closes once that is out of sight.
 * @param {() => Element | null} find
 */
function follow(find) {
  const number = find(), { left = 0, top = 0, width = 0, height = 0 } = number?.getBoundingClientRect() ?? {};
  const [x, y] = [left + width / 2, top + height / 2];
  const beneath = document.elementsFromPoint(x, y).find((each) => each !== editor);
  if (!number || !beneath?.closest(".diagram")) {
    editor.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    return;
  }
  editor.style.left = `${Math.max(editor.offsetWidth / 2, x)}px`;
  editor.style.top = `${y}px`;
  ensure(editor, "aria-label", `New value. ${number.getAttribute("aria-label")}`);
  following = requestAnimationFrame(() => follow(find));
}

/**
 * Lays a field over a number on the diagram.
 * @param {HTMLElement} origin The number, or else the diagram, for whichever weight is chosen there.
 * @param {Send} send
 */
function edit(origin, send) {
  const { weight = "" } = origin.dataset;
  const find = () => weight ? origin : chosenOn(origin);
  const before = find()?.getAttribute("aria-valuenow") ?? "";
  find()?.scrollIntoView({ block: "nearest" }); // Or the field would close at once.
  Object.assign(editor, { hidden: false, value: before });
  editor.onblur = () => {
    cancelAnimationFrame(following);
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
    origin.focus({ preventScroll: true });
  };
  editor.focus({ preventScroll: true });
  editor.select();
  follow(find);
}

/** The keys that walk through a network, besides the arrows that every plot has. @param {Send} send */
function listenOnDiagrams(send) {
  for (
    const figure of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".diagram > .figure"))
  ) {
    figure.addEventListener("keydown", (event) => {
      const letter = event.key.toLowerCase(), chosen = chosenOn(figure);
      const key = { w: event.shiftKey ? "W" : "w", d: "d", "=": "+", enter: "w" }[letter] ?? event.key;
      if (event.ctrlKey || event.metaKey || event.altKey || !DIAGRAM_KEYS.includes(key)) return;
      event.preventDefault();
      event.stopPropagation();
      if (letter === "enter" && chosen && !chosen.hasAttribute("aria-readonly")) edit(figure, send);
      else send(`${figure.dataset.region}:key`, key);
    });
  }
}

/**
 * When a layer goes, other buttons take the place of its own. Clicks that go on in that spot are not for them.
 */
function guardRemoval() {
  /** @type {MouseEvent | null} */
  let last = null;
  document.addEventListener("click", (event) => {
    const isRepeat = last && event.timeStamp - last.timeStamp < REPEAT &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < 3 * SLACK;
    if (isRepeat) event.stopImmediatePropagation();
    const removes = event.target instanceof Element && event.target.matches(".overlay [data-removes]");
    last = isRepeat || (removes && event.detail) ? event : null;
  }, { capture: true });
}

/** Several numbers go into a whole matrix: from its dialog, or when pasted on one of its cells. @param {Send} send */
function listenForMatrices(send) {
  const area = /** @type {HTMLTextAreaElement} */ (byId("paste-text"));
  // With `autofocus`, a frame on another site would log an error.
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.matches("[data-open=paste]"))) return;
    area.focus();
    area.select();
  });
  byId("paste-use").addEventListener("click", () => send("parameters:paste", area.value));
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "", place = document.activeElement;
    const cell = place?.matches(".matrix [data-weight]") ? weightAt(place) : null;
    const isMatrix = /[[\t\n;]|\d,?\s+[-−+]?\d/.test(text.trim());
    if (!isMatrix || !(cell || place?.closest("[data-root=parameter-value]"))) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // Elsewhere, pasted rows are a table to learn from.
    area.value = text;
    send("parameters:paste", text, ...cell?.dataset.weight?.split(" ").slice(1) ?? []);
  }, { capture: true });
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
  listenOnDiagrams(send);
  guardRemoval();
  listenForMatrices(send);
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
