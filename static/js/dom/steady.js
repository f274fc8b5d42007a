// A press on the diagram can end a notice above it. Its room is kept, so that the button stays under the pointer.
import { byId } from "./slots.js";

export function keepButtonsSteady() {
  const notices = byId("notices");
  addEventListener("click", ({ target }) => {
    const isOnDiagram = target instanceof Element && target.closest(".overlay button");
    notices.style.minHeight = isOnDiagram ? `${notices.getBoundingClientRect().height}px` : "";
  }, { capture: true });
  for (const diagram of document.querySelectorAll(".diagram")) {
    diagram.addEventListener("pointerleave", (event) => {
      if (event instanceof PointerEvent && event.pointerType === "mouse") notices.style.minHeight = "";
    });
  }
}
