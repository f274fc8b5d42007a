// When BokehJS paints.
import { member, override } from "./patches/target.js";

/** Paints the plots when the page's frame loop says so. Bokeh's own timer drops up to a quarter of the frames. */
export class Painter {
  /** @type {Set<any>} */
  #stale = new Set();
  #booked = false;
  /** Whether anything but data may have changed. Checking the layout means measuring every tick label. */
  mustCheckLayout = true;

  /** @param {any} plot */
  adopt(plot) {
    const markStale = () => {
      this.#stale.add(plot);
      if (!this.#booked) {
        this.#booked = true; // For when no frame follows, as after a resize.
        requestAnimationFrame(() => {
          this.#booked = false;
          this.paint();
        });
      }
      return Promise.resolve();
    };
    override(plot, { throttled_paint: Object.assign(markStale, { stop: () => this.#stale.delete(plot) }) });
  }

  paint() {
    const plots = [...this.#stale];
    this.#stale.clear();
    for (const plot of plots) {
      if (this.mustCheckLayout || member(plot, "_needs_layout")) plot.repaint();
      else plot.paint();
    }
    if (plots.length) this.mustCheckLayout = false;
  }
}
