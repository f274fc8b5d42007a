// Keeps the place of someone who uses the keyboard or a screen reader, while the page changes around it.

const ANSWER = 500; // Milliseconds after a key in which a change is taken for the answer to it.
const SPOKEN = ["aria-label", "aria-valuenow", "aria-valuetext"];

let lastKey = -Infinity;
/** How to bring up to date what has been held still. @type {Map<Element, Map<string, string>>} */
const held = new Map();

/**
 * A screen reader speaks each change of the element that has the focus. So while training runs, that one stands still.
 * @param {Element} element
 */
const isHushed = (element) =>
  "playing" in document.documentElement.dataset && performance.now() - lastKey > ANSWER &&
  element === document.activeElement;

/**
 * Returns whether the attribute is to be left as it is for now.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
export function holds(element, name, value) {
  if (!SPOKEN.includes(name.replace(/^data-/, ""))) return false;
  // A widget's control lies in the shadow root of its slot's child.
  const isHeld = isHushed(element) ||
    [...element.children].some((child) => child.shadowRoot && isHushed(child));
  if (isHeld) held.set(element, (held.get(element) ?? new Map()).set(name, value));
  else held.get(element)?.delete(name);
  return isHeld;
}

/**
 * The same for an element that is about to be made like another.
 * @param {Element} old
 * @param {Element} next
 */
export function holdStill(old, next) {
  if (old !== document.activeElement && !held.has(old)) return;
  for (const name of SPOKEN) {
    const [before, after] = [old.getAttribute(name), next.getAttribute(name)];
    if (before !== null && after !== null && holds(old, name, after)) next.setAttribute(name, before);
  }
}

function release() {
  for (const [element, attributes] of [...held]) {
    held.delete(element);
    for (const [name, value] of attributes) {
      if (!holds(element, name, value)) element.setAttribute(name, value);
    }
  }
}

addEventListener("keydown", ({ altKey }) => {
  if (altKey) return;
  lastKey = performance.now();
  release();
}, { capture: true });

/** It looks at no styles, which would cost time on every frame. @param {Element} element */
const isGone = (element) => !element.isConnected || element.closest("[hidden], :disabled") !== null;

/**
 * If the change takes away what has the focus, the nearest button gets it.
 * @param {() => void} change
 */
export function keepingPlace(change) {
  const focused = document.activeElement;
  /** @type {[Element, Element | null][]} Each element around it, and the child before the way down. */
  const way = [];
  for (let inner = focused; inner?.parentElement; inner = inner.parentElement) {
    way.push([inner.parentElement, inner.previousElementSibling]);
  }
  change();
  release();
  if (!(focused instanceof HTMLElement)) return;
  const same = document.getElementById(focused.id) ?? focused; // It may have been moved, or made anew.
  if (!isGone(same)) return document.activeElement === same ? undefined : same.focus({ preventScroll: true });
  for (const [around, before] of way.filter(([around]) => !isGone(around))) {
    const buttons = [...around.querySelectorAll("button")].filter(isStop);
    const follows = (/** @type {Element} */ button) =>
      !before || before.compareDocumentPosition(button) === Node.DOCUMENT_POSITION_FOLLOWING;
    const nearest = buttons.find(follows) ?? buttons.at(-1);
    if (nearest) return nearest.focus({ preventScroll: true });
  }
}

/** Whether the Tab key stops at it. @param {HTMLElement} element */
export const isStop = (element) =>
  element.tabIndex >= 0 && element.offsetWidth > 0 && !element.matches(":disabled") &&
  getComputedStyle(element).visibility === "visible";
