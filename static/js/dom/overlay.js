// The headings and numbers that lie over a diagram as HTML, painted into a picture of it.

/**
 * @param {CanvasRenderingContext2D} context With its origin at the figure's top left, in the page's pixels.
 * @param {Element} figure
 */
export function paintOverlay(context, figure) {
  const origin = figure.getBoundingClientRect();
  for (const label of figure.parentElement?.querySelectorAll(".overlay > :not(button)") ?? []) {
    const { left, top, width, height } = label.getBoundingClientRect(), style = getComputedStyle(label);
    const [x, y] = [left - origin.left, top - origin.top];
    const words = [...label.childNodes].filter((node) => node.nodeName !== "BUTTON");
    context.beginPath();
    context.roundRect(x, y, width, height, height / 2);
    Object.assign(context, {
      fillStyle: style.backgroundColor,
      strokeStyle: style.borderTopColor,
      lineWidth: 1.5,
    });
    context.setLineDash([]);
    context.fill();
    if (label.matches(".weight")) context.stroke();
    const font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    Object.assign(context, { font, fillStyle: style.color, textAlign: "center", textBaseline: "middle" });
    context.fillText(words.map((node) => node.textContent).join(" "), x + width / 2, y + height / 2);
  }
}
