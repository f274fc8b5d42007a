import { override, prototypeOf } from "./target.js";

/**
 * Canvases are shifted by half a pixel. That leaves a rim uncleared, blurs every tile, and makes each
 * clip an anti-aliased one, which is slow.
 */
export function patchCanvas() {
  override(prototypeOf("core/util/canvas", "CanvasLayer"), {
    clear() {
      this.ctx.translate(-0.5, -0.5);
      this.ctx.clearRect(0, 0, this.bbox.width, this.bbox.height);
    },
  });
}
