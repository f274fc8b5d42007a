// The parts of the page that Python writes to: elements with a `data-slot` name.
import morphdom from "morphdom";
import { holds, holdStill, keepingPlace } from "./place.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Map<string, HTMLElement>} */
const slots = new Map();
for (const element of document.querySelectorAll("[data-slot]")) {
  slots.set(element.getAttribute("data-slot") ?? "", /** @type {HTMLElement} */ (element));
}

/** How to undo the first write to each part. @type {Map<string, () => void>} */
const originals = new Map();

/** @param {Frame["slots"]} updates */
export const applySlots = (updates) => keepingPlace(() => writeAll(updates));

/** @param {Frame["slots"]} updates */
function writeAll(updates) {
  for (const [name, aspect, value] of updates) {
    const element = slots.get(name);
    if (!element) throw new Error(`The page has no slot called ${name}.`);
    const attribute = element.dataset.root && aspect.startsWith("aria-") ? `data-${aspect}` : aspect;
    const key = `${name} ${aspect}`;
    if (!originals.has(key)) {
      const isContent = aspect === "text" || aspect === "html";
      const original = isContent ? element.innerHTML : element.getAttribute(attribute) ?? false;
      originals.set(key, () => write(element, isContent ? "html" : attribute, original));
    }
    write(element, attribute, value);
  }
}

export function resetSlots() {
  for (const undo of originals.values()) undo();
}

/**
 * @param {HTMLElement} element
 * @param {string} aspect
 * @param {string | boolean} value
 */
function write(element, aspect, value) {
  if (typeof value === "boolean") element.toggleAttribute(aspect, value);
  else if (aspect === "text") writeText(element, value);
  else if (aspect !== "html") {
    if (!holds(element, aspect, value)) element.setAttribute(aspect, value);
  } else {
    // Elements that stay are kept, so a button in a table that changes on every frame can be clicked.
    const onBeforeElUpdated = (/** @type {Element} */ old, /** @type {Element} */ next) => {
      holdStill(old, next);
      return !old.matches("input:focus, textarea:focus"); // It is being typed in.
    };
    morphdom(element, Object.assign(element.cloneNode(), { innerHTML: value }), {
      childrenOnly: true,
      onBeforeElUpdated,
    });
  }
}

/**
 * A new text node, unlike new characters in the old one, has the page's styles worked out again.
 * @param {HTMLElement} element
 * @param {string} text
 */
function writeText(element, text) {
  const [first, ...rest] = element.childNodes;
  if (text && first instanceof Text && !rest.length) first.data = text;
  else element.textContent = text;
}

/**
 * Set an attribute, unless it has that value already.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
export function ensure(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}
