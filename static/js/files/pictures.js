// A card's plots as one PNG for a slide: painted afresh at a high resolution, under a title, over their key.
import { paintOverlay } from "../dom/overlay.js";
import { save } from "./downloads.js";

const SLIDE = { width: 2400, height: 1500 }; // Pixels to fill, one way or the other.
const MARGIN = 16, GAP = 18, LINE = 19, SWATCH = 26; // In the page's pixels, like all lengths here.
const NARROWEST = 340;
const FIGURES = ".figure, [data-pictured] table";

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
/** @param {Node | null | undefined} node */
const words = (node) => node?.textContent?.replace(/\s+/g, " ").trim() ?? "";

/** @param {Element} card */
const figuresIn = (card) => [...card.querySelectorAll(FIGURES)].filter((figure) => figure.clientWidth > 0);

/**
 * @typedef {object} Piece A stretch of a line, which is never broken.
 * @property {number} width
 * @property {(x: number, y: number) => void} paint
 */

class Sheet {
  canvas = document.createElement("canvas");
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));

  /** @returns {Piece} */
  text(text = "", fill = colour("muted"), style = "12px") {
    const { context } = this, font = `${style} Inter, system-ui, sans-serif`;
    context.font = font;
    const paint = (/** @type {number} */ x, /** @type {number} */ y) =>
      Object.assign(context, { font, fillStyle: fill, textBaseline: "middle" }).fillText(text, x, y);
    return { width: context.measureText(text).width, paint };
  }

  /** A sentence, which may be broken between any two words. */
  prose(text = "", fill = colour("muted"), style = "12px") {
    return text.split(" ").filter(Boolean).map((word) => this.text(`${word} `, fill, style));
  }

  /** The mark that an `<i>` in a key stands for. @param {Element} mark @returns {Piece} */
  swatch(mark, length = SWATCH) {
    const { context } = this, style = getComputedStyle(mark);
    if (words(mark)) return this.text(`${words(mark)} `, style.color);
    const paint = (/** @type {number} */ x, /** @type {number} */ y) => {
      if (mark.matches(".ramp")) {
        const ramp = context.fillStyle = context.createLinearGradient(x, 0, x + SWATCH + 8, 0);
        ["negative", "zero", "positive"].forEach((name, index) => ramp.addColorStop(index / 2, colour(name)));
        return context.fillRect(x + 4, y - 4, SWATCH, 8);
      }
      const isLine = parseFloat(style.borderTopWidth) > 0,
        dashed = isLine && style.borderTopStyle !== "solid";
      Object.assign(context, {
        strokeStyle: isLine ? style.borderTopColor : style.backgroundColor,
        lineWidth: isLine ? 2 : 8,
      });
      context.setLineDash(dashed ? [4, 3] : []);
      context.stroke(new Path2D(`M${x + 3} ${y}h${length}`));
    };
    return { width: length + 8, paint };
  }

  /** One entry of a key, unbroken if it fits. @param {Element} entry @param {number} room @returns {Piece[]} */
  entry(entry, room) {
    const parts = [...entry.childNodes].map((node) =>
      node instanceof Element && node.matches("i")
        ? this.swatch(node)
        : this.text(node.textContent?.replace(/\s+/g, " "))
    );
    const width = parts.reduce((sum, part) => sum + part.width, 0);
    if (width > room && !entry.querySelector("i")) return this.prose(words(entry));
    return [{
      width: width + 14,
      paint: (x, y) => parts.reduce((left, part) => (part.paint(left, y), left + part.width), x),
    }];
  }
}

/**
 * @param {Piece[]} pieces
 * @param {number} width
 * @returns {Piece[][]}
 */
function wrap(pieces, width) {
  /** @type {Piece[][]} */
  const lines = [];
  let used = Infinity;
  for (const piece of pieces) {
    if ((used += piece.width) > width) {
      lines.push([]);
      used = piece.width;
    }
    lines[lines.length - 1].push(piece);
  }
  return lines;
}

/** @type {(lines: Piece[][], left: number, top: number) => void} */
function paintLines(lines, left, top) {
  lines.forEach((line, index) =>
    line.reduce((x, piece) => (piece.paint(x, top + (index + 0.5) * LINE), x + piece.width), left)
  );
}

/**
 * Bokeh's own export has the screen's resolution, so the plot paints itself on a finer layer.
 * @param {Element} figure
 * @param {number} scale
 * @returns {HTMLCanvasElement}
 */
function repaint(figure, scale) {
  const plot = [...Bokeh.index].find((view) => view.model.name === figure.getAttribute("data-region"));
  const layer = Object.assign(plot.canvas_view.create_layer(), { _pixel_ratio: scale });
  Object.assign(layer.canvas, { width: figure.clientWidth * scale, height: figure.clientHeight * scale });
  const context = layer.prepare();
  plot._paint_primary(context);
  plot._paint_overlays(context);
  return layer.canvas;
}

/**
 * A table is HTML, so its shaded cells, samples of lines and words are painted where the page has them.
 * @param {Sheet} sheet
 * @param {Element} table
 */
function paintTable(sheet, table) {
  const { context } = sheet, origin = table.getBoundingClientRect(), range = document.createRange();
  for (const part of table.querySelectorAll("*")) {
    const style = getComputedStyle(part), { x, y, width, height } = part.getBoundingClientRect();
    if (part.matches("i")) sheet.swatch(part, width - 6).paint(x - origin.x, y - origin.y + height / 2);
    context.fillStyle = style.backgroundColor;
    context.fillRect(x - origin.x, y - origin.y, width, height);
    for (const node of part.childNodes) {
      for (const { 0: word, index } of node instanceof Text ? node.data.matchAll(/\S+/g) : []) {
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        const box = range.getBoundingClientRect(), font = `${style.fontWeight} ${style.fontSize}`;
        if (box.width) {
          sheet.text(word, style.color, font).paint(box.x - origin.x, box.y - origin.y + box.height / 2);
        }
      }
    }
  }
}

/** @param {Element} card */
function heading(card) {
  const tab = document.getElementById(card.getAttribute("aria-labelledby") ?? "");
  const counters = card.matches(".seeds-panel")
    ? ""
    : words(document.querySelector(".counters")).toLowerCase();
  const about = card.matches(".network")
    ? ""
    : words(card.querySelector(".card-head small, [data-slot=unit-title]"));
  return [words(tab), [about, counters].filter(Boolean).join(" · ")];
}

/** The part of the card that belongs to one figure alone. @type {(figure: Element, card: Element) => Element} */
function boxOf(figure, card) {
  let box = figure;
  while (
    box.parentElement && box.parentElement !== card &&
    box.parentElement.querySelectorAll(FIGURES).length === 1
  ) {
    box = box.parentElement;
  }
  return box;
}

/** @type {(box: Element, selector: string) => Element[]} */
const shownIn = (box, selector) =>
  [...box.querySelectorAll(selector)].filter((part) => !part.closest("[hidden]") && words(part));

/** The figures in rows, as they stand on the page. @param {Element[]} figures */
function inRows(figures) {
  /** @type {Element[][]} */
  const rows = [];
  for (const figure of figures) {
    const row = rows.at(-1), { top } = figure.getBoundingClientRect();
    if (row?.some((other) => top < other.getBoundingClientRect().bottom - 1)) row.push(figure);
    else rows.push([figure]);
  }
  return rows;
}

/**
 * One figure, under its name and remarks, and over its own key.
 * @param {Sheet} sheet
 * @param {Element} figure
 * @param {Element} box
 */
function captioned(sheet, figure, box) {
  const width = figure.clientWidth, height = figure.clientHeight;
  const parts = shownIn(box, "h3, .badge, .hint:not(.note)")
    .flatMap((part) => part.matches("h3") ? [...part.childNodes] : [part]);
  const caption = wrap(sheet.prose(parts.map(words).filter(Boolean).join(" · "), colour("ink")), width);
  const key = wrap(shownIn(box, ".key > span").flatMap((entry) => sheet.entry(entry, width)), width + 14);
  return { figure, width, height, caption, key };
}

/** @type {(sheet: Sheet, figure: Element, scale: number) => void} */
function paintFigure(sheet, figure, scale) {
  if (figure.matches("table")) return paintTable(sheet, figure);
  const plot = repaint(figure, scale);
  sheet.context.drawImage(plot, 0, 0, figure.clientWidth, figure.clientHeight);
  plot.width = 0; // Frees its megabytes now.
  paintOverlay(sheet.context, figure);
}

/** @param {Element} card */
export function savePicture(card) {
  const sheet = new Sheet(), { canvas, context } = sheet, figures = figuresIn(card);
  const boxes = figures.map((figure) => boxOf(figure, card));
  const rows = inRows(figures).map((row) => {
    const parts = row.map((figure) => captioned(sheet, figure, boxes[figures.indexOf(figure)]));
    const captions = Math.max(...parts.map(({ caption }) => caption.length)) * LINE;
    const height = captions + Math.max(...parts.map(({ height, key }) => height + key.length * LINE)) + 8;
    return { parts, captions, height, width: parts.reduce((sum, part) => sum + part.width + GAP, -GAP) };
  });
  const width = Math.max(...rows.map((row) => row.width), NARROWEST), [title, ...subtitles] = heading(card);
  const above = [
    [sheet.text(title, colour("ink"), "650 16px")],
    ...subtitles.flatMap((text) => wrap(sheet.prose(text), width)),
  ];
  const shared = shownIn(card, ".key > span").filter((entry) => !boxes.some((box) => box.contains(entry)));
  const below = [
    ...wrap(shared.flatMap((entry) => sheet.entry(entry, width)), width + 14),
    ...wrap(sheet.prose(words(shownIn(card, ".note")[0])), width),
  ];
  let top = MARGIN + above.length * LINE + 6;
  const height = rows.reduce((sum, row) => sum + row.height, top) + below.length * LINE + MARGIN;
  const whole = { width: width + 2 * MARGIN, height };
  const scale = Math.max(2, Math.round(Math.min(SLIDE.width / whole.width, SLIDE.height / whole.height)));

  Object.assign(canvas, { width: Math.ceil(whole.width) * scale, height: Math.ceil(whole.height) * scale });
  context.fillStyle = colour("card");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  paintLines(above, MARGIN, MARGIN - 3);
  for (const row of rows) {
    let left = MARGIN + Math.round((width - row.width) / 2);
    for (const part of row.parts) {
      paintLines(part.caption, left, top - 3);
      paintLines(part.key, left, top + row.captions + part.height + 3);
      context.save();
      context.translate(left, top + row.captions);
      paintFigure(sheet, part.figure, scale);
      context.restore();
      left += part.width + GAP;
    }
    top += row.height;
  }
  paintLines(below, MARGIN, top);
  const name = `${card.classList[0].replace("-panel", "")}.png`;
  canvas.toBlob((blob) => blob && save(name, blob));
  canvas.width = 0; // The blob is made from a snapshot.
}
