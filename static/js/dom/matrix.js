// Getting about in the matrices of the Parameters tab.

const PAGE = 8; // Rows.

/** How far each key moves, in rows and columns. @type {Record<string, [number, number]>} */
export const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE, 0],
  PageDown: [PAGE, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** The first row and the first column are headings. @type {(index: number, all: {length: number}) => number} */
const within = (index, all) => Math.max(1, Math.min(index, all.length - 1));

/**
 * @param {HTMLElement} button
 * @param {string} key
 */
export function moveInMatrix(button, key) {
  const [down, across] = MOVES[key], { rows } = /** @type {HTMLTableElement} */ (button.closest("table"));
  const { cells } = rows[within((button.closest("tr")?.rowIndex ?? 0) + down, rows)];
  visit(cells[within((button.closest("td")?.cellIndex ?? 0) + across, cells)].querySelector("button"));
}

/** @returns {HTMLElement | null} */
const chosen = () => document.querySelector('.matrix [aria-pressed="true"]');

export const returnToChosen = () => visit(chosen());
export const revealChosen = () => reveal(chosen());

/** @param {HTMLElement | null} button */
function visit(button) {
  reveal(button);
  button?.focus();
}

/**
 * Scrolls the panel alone, until the button is clear of the sticky headings.
 * `scrollIntoView` would move the embedding page too.
 * @param {HTMLElement | null} button
 */
function reveal(button) {
  const panel = button?.closest("[role=tabpanel]");
  if (!button || !panel) return;
  /** @type {(element?: Element | null) => DOMRect} */
  const box = (element) => /** @type {Element} */ (element).getBoundingClientRect();
  const { bottom, right } = box(panel), margin = box(button).height;
  panel.scrollBy(
    Math.max(0, box(button).right + margin - right),
    Math.max(0, box(button).bottom + margin - bottom),
  );
  // Going back, a heading that has left with its table comes back only after the first scroll.
  panel.scrollBy(0, Math.min(0, box(button).top - box(panel.querySelector(".sticky")).bottom));
  const above = box(button.closest("table")?.tHead).bottom;
  const beside = box(button.closest("tr")?.querySelector("th")).right;
  panel.scrollBy(Math.min(0, box(button).left - beside), Math.min(0, box(button).top - above));
}
