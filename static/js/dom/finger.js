// Tells a finger that drags from one that scrolls. Nothing on the page hears a finger move until it is a drag.
//
// The browser decides only after the first moves, so those must not edit. The style sheets say what a finger can
// drag: under `touch-action: pan-y` it must start sideways, and under `none` it may go in any direction.

const REACH = 12; // Pixels that a finger goes before its direction counts.
const SIDEWAYS = 1.5; // Times as far across as up or down. Browsers scroll up to about 1.

/** @type {{press: PointerEvent, canDrag: boolean, is: "resting" | "dragging" | "scrolling"} | null} */
let finger = null;

/** Whether this press is a finger that may yet turn out to scroll. @param {PointerEvent} event */
export const mayScroll = (event) => finger?.press === event && finger.is === "resting";

/** Whether the last press turned out to be neither a tap nor a drag. */
export const hasScrolled = () => finger?.is === "scrolling";

/** @param {Send} send */
export function watchFingers(send) {
  /** Python takes back a drag that the browser or a second finger cuts short. @param {"dragging" | "scrolling"} is */
  function become(is) {
    if (!finger) return;
    if (is === "dragging") send("transport:touch");
    else if (finger.is === "dragging") send("transport:touch-cancelled");
    finger.is = is;
  }

  /** @param {Event} event @param {{clientX: number, clientY: number}} place */
  function move(event, { clientX, clientY }) {
    if (!finger) return;
    const across = Math.abs(clientX - finger.press.clientX), down = Math.abs(clientY - finger.press.clientY);
    if (finger.is === "resting" && Math.hypot(across, down) >= REACH) {
      become(finger.canDrag && across > SIDEWAYS * down ? "dragging" : "scrolling");
    }
    if (finger.is !== "dragging") event.stopImmediatePropagation();
  }

  const early = { capture: true, passive: true };
  addEventListener("pointerdown", (press) => {
    if (press.pointerType === "touch" && !press.isPrimary) {
      become("scrolling");
      return press.stopImmediatePropagation();
    }
    const actions = press.composedPath().filter((each) => each instanceof Element)
      .map((each) => getComputedStyle(each).touchAction);
    const canDrag = actions.some((action) => action.startsWith("pan-y"));
    finger = press.pointerType === "mouse" ? null : { press, canDrag, is: "resting" };
    if (actions.includes("none")) become("dragging");
  }, early);
  addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" && event.buttons) move(event, event);
  }, early);
  addEventListener("touchmove", (event) => move(event, event.touches[0]), early); // Sliders listen to these.
  addEventListener("pointercancel", () => become("scrolling"), early);
}
