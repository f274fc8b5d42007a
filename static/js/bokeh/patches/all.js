// Drops BokehJS's and Panel's work for features that this page does not use. Nothing here changes what is
// drawn. The patches reach into private parts, so both versions are pinned.
import { patchAxes } from "./axes.js";
import { patchButton } from "./button.js";
import { patchCanvas } from "./canvas.js";
import { patchIndices } from "./data-source.js";
import { patchCurves, patchRenderers, patchText } from "./glyphs.js";
import { patchStyles } from "./styles.js";

/** Call once, before any plot or widget is built. */
export function patchBokeh() {
  patchStyles();
  patchIndices();
  patchRenderers();
  patchCurves();
  patchText();
  patchAxes();
  patchCanvas();
  patchButton();
}
