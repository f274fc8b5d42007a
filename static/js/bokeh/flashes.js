// With a large learning rate, a map can swap its colours on every frame, which could cause a seizure.
// WCAG allows three flashes a second. A flash is two opposite changes of a tenth in relative luminance.

const CHANGE = 0.1;
export const PAUSE = 175; // Milliseconds between two changes, so that a second has no more than six.
const HARMLESS = 3000; // Square pixels in one frame. WCAG allows 21,824 for all plots and frames together.
const SAMPLES = 509;

const LINEAR = Array.from({ length: 256 }, (_, level) => ((level / 255 + 0.055) / 1.055) ** 2.4);

export class FlashGuard {
  // For each sample: its luminance at the end of its latest change, which way that went, and when.
  #turns = Array.from({ length: SAMPLES }, () => ({ luminance: 0, way: 0, time: -Infinity }));

  /**
   * Whether this picture may follow those that were allowed before.
   * @param {Uint8ClampedArray} rgba
   * @param {number} area On the screen, in square pixels.
   */
  allows(rgba, area) {
    const time = performance.now();
    let hasty = 0;
    const turns = this.#turns.map((turn, index) => {
      const at = 4 * Math.floor((index * 0.618034) % 1 * rgba.length / 4); // Evenly spread, in no pattern.
      const luminance = 0.2126 * LINEAR[rgba[at]] + 0.7152 * LINEAR[rgba[at + 1]] +
        0.0722 * LINEAR[rgba[at + 2]];
      const change = luminance - turn.luminance, way = Math.sign(change);
      if (way === turn.way) return { luminance, way, time: turn.time };
      if (Math.abs(change) < CHANGE) return turn;
      if (time - turn.time < PAUSE) hasty++;
      return { luminance, way, time };
    });
    if (area * hasty / SAMPLES > HARMLESS) return false;
    this.#turns = turns;
    return true;
  }
}
