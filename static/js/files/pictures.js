// A card's plots as one PNG for a slide: painted afresh at a high resolution, under a title, over their key.
import { paintOverlay } from "../dom/overlay.js";
import { save } from "./downloads.js";

const SLIDE = { width: 2400, height: 1500 }; // Pixels to fill, one way or the other.
const MARGIN = 16, GAP = 18, LINE = 19, SWATCH = 26; // In the page's pixels, like all lengths here.
const NARROWEST = 340;

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
/** @param {Node | null | undefined} node */
const words = (node) => node?.textContent?.replace(/\s+/g, " ").trim() ?? "";

/** @param {Element} card */
const figuresIn = (card) => [...card.querySelectorAll(".figure")].filter((figure) => figure.clientWidth > 0);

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
  swatch(mark) {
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
      context.stroke(new Path2D(`M${x + 3} ${y}h${SWATCH}`));
    };
    return { width: SWATCH + 8, paint };
  }

  /** One entry of a key. @param {Element} entry @returns {Piece} */
  entry(entry) {
    const parts = [...entry.childNodes].map((node) =>
      node instanceof Element && node.matches("i") ? this.swatch(node) : this.text(node.textContent ?? "")
    );
    return {
      width: parts.reduce((sum, part) => sum + part.width, 14),
      paint: (x, y) => parts.reduce((left, part) => (part.paint(left, y), left + part.width), x),
    };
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

/** @param {Element} card */
function heading(card) {
  const tab = document.getElementById(card.getAttribute("aria-labelledby") ?? "");
  const counters = words(document.querySelector(".counters")).toLowerCase();
  const about = card.matches(".network")
    ? ""
    : words(card.querySelector(".card-head small, [data-slot=unit-title]"));
  return [words(tab), [about, counters].filter(Boolean).join(" · ")];
}

/** The name and the remarks that belong to one figure alone. @type {(figure: Element, card: Element) => string} */
function caption(figure, card) {
  let box = figure;
  while (
    box.parentElement && box.parentElement !== card &&
    box.parentElement.querySelectorAll(".figure").length === 1
  ) {
    box = box.parentElement;
  }
  const parts = [...box.querySelectorAll("h3, .badge, .hint")].flatMap((part) =>
    part.matches("h3") ? [...part.childNodes] : [part]
  );
  return parts.map(words).filter(Boolean).join(" · ");
}

/** @param {Element} card */
export function savePicture(card) {
  const sheet = new Sheet(), { canvas, context } = sheet, figures = figuresIn(card);
  const plotsWidth = figures.reduce((sum, figure) => sum + figure.clientWidth + GAP, -GAP);
  const width = Math.max(plotsWidth, NARROWEST), [title, ...subtitles] = heading(card);
  const above = [
    [sheet.text(title, colour("ink"), "650 16px")],
    ...subtitles.flatMap((text) => wrap(sheet.prose(text), width)),
  ];
  const captions = figures.map((figure) =>
    wrap(sheet.prose(caption(figure, card), colour("ink")), figure.clientWidth)
  );
  const entries = [...card.querySelectorAll(".key > span")].filter((entry) =>
    !entry.closest("[hidden]") && words(entry)
  ).map((entry) => sheet.entry(entry));
  const below = [
    ...wrap(entries, width + 14),
    ...wrap(sheet.prose(words(card.querySelector(".note:not([hidden], [hidden] *)"))), width),
  ];
  const captionsTop = MARGIN + above.length * LINE + 6;
  const plotsTop = captionsTop + Math.max(...captions.map((lines) => lines.length)) * LINE;
  const keyTop = plotsTop + Math.max(...figures.map((figure) => figure.clientHeight)) + 6;
  const whole = { width: width + 2 * MARGIN, height: keyTop + below.length * LINE + MARGIN };
  const scale = Math.max(2, Math.round(Math.min(SLIDE.width / whole.width, SLIDE.height / whole.height)));

  Object.assign(canvas, { width: Math.ceil(whole.width) * scale, height: Math.ceil(whole.height) * scale });
  context.fillStyle = colour("card");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  paintLines(above, MARGIN, MARGIN - 3);
  let left = MARGIN + Math.round((width - plotsWidth) / 2);
  figures.forEach((figure, index) => {
    paintLines(captions[index], left, captionsTop - 3);
    const plot = repaint(figure, scale);
    context.drawImage(plot, left, plotsTop, figure.clientWidth, figure.clientHeight);
    context.save();
    context.translate(left, plotsTop);
    paintOverlay(context, figure);
    context.restore();
    plot.width = 0; // Frees its megabytes now.
    left += figure.clientWidth + GAP;
  });
  paintLines(below, MARGIN, keyTop);
  const name = `${card.classList[0].replace("-panel", "")}.png`;
  canvas.toBlob((blob) => blob && save(name, blob));
  canvas.width = 0; // The blob is made from a snapshot.
}
