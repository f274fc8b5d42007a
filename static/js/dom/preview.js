// Share's preview is the real page at its real size, scaled down to fit the dialog.
import { byId } from "./slots.js";

export function watchPreview() {
  const preview = byId("share-preview");
  new ResizeObserver(() => {
    const width = Number(preview.querySelector("iframe")?.width);
    if (width) preview.style.setProperty("--scale", String(Math.min(1, preview.clientWidth / width)));
  }).observe(preview);
}
