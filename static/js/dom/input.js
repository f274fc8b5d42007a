// Clicks, keys and pointers outside Panel's widgets, passed on to Python as named events.
import { moveInMatrix, MOVES, returnToChosen } from "./matrix.js";
import { byId } from "./slots.js";

/** @type {Record<string, string>} */
const SHORTCUTS = { " ": "play", p: "play", s: "step", r: "reset", n: "seed", "[": "back", "]": "forward" };
const PLOT_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Escape"];

/** @param {string} name */
export function openDialog(name) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`));
  for (const other of document.querySelectorAll("dialog")) if (other !== dialog) other.close();
  if (dialog.open) return;
  dialog.showModal();
  // All that is outside a modal dialog is silent.
  const announcer = byId("announcer");
  announcer.textContent = "";
  dialog.append(announcer);
  dialog.onclose = () => (document.querySelector("dialog[open]") ?? document.body).append(announcer);
}

/**
 * The text is selected too, because a frame often has no right to the clipboard.
 * @param {string} id
 * @param {HTMLElement} button
 */
async function copyText(id, button) {
  const area = /** @type {HTMLTextAreaElement} */ (byId(id)), label = /** @type {Node} */ (button.firstChild);
  area.select();
  try {
    await navigator.clipboard.writeText(area.value);
    label.textContent = "Copied";
  } catch {
    label.textContent = "Selected: press Ctrl+C or ⌘C";
  }
  byId("announcer").textContent = label.textContent;
  setTimeout(() => label.textContent = "Copy", 3000);
}

/** @param {Send} send */
export function listenForInput(send) {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    if (target instanceof HTMLDialogElement) target.close(); // Its backdrop was clicked.
    const { action, open, close, copy } =
      /** @type {HTMLElement | null} */ (target.closest("button"))?.dataset ?? {};
    if (action) send(.../** @type {[string]} */ (action.split(" ")));
    if (copy) copyText(copy, /** @type {HTMLElement} */ (target.closest("button")));
    if (open) openDialog(open);
    if (close !== undefined) target.closest("dialog")?.close();
  });
  document.addEventListener("keydown", (event) => pressKey(event, send));
  for (const figure of document.querySelectorAll("[data-interactive]")) {
    followPointer(/** @type {HTMLElement} */ (figure), send);
  }
}

/**
 * @param {KeyboardEvent} event
 * @param {Send} send
 */
function pressKey(event, send) {
  const [target] = /** @type {HTMLElement[]} */ (event.composedPath());
  if (event.altKey || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && document.activeElement?.closest("[data-root=parameter-value]")) {
    returnToChosen();
  }
  if (target.matches("input:not([type=checkbox]), textarea, select")) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "z" && document.querySelector("[data-drawing]")) send("undo");
    return;
  }
  if (event.key === " " && target.matches("button, input, summary, a")) return; // Space is theirs.
  const shortcut = SHORTCUTS[event.key.toLowerCase()];
  const paints = event.key === "Enter" && target.matches("[data-drawing]");
  if (paints || (target.matches("[data-interactive]") && PLOT_KEYS.includes(event.key))) {
    send(`${target.dataset.region}-key`, event.key);
  } else if (target.matches("[role=tab]") && /^Arrow(Left|Right)$/.test(event.key)) {
    const tabs =
      /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]:enabled:not([hidden])")]);
    const next = tabs.at((tabs.indexOf(target) + (event.key === "ArrowLeft" ? -1 : 1)) % tabs.length);
    next?.focus();
    next?.click();
  } else if (target.matches(".matrix button") && event.key in MOVES) {
    moveInMatrix(target, event.key);
  } else if (event.key === "?") {
    openDialog("help");
  } else if (shortcut === "play" && document.documentElement.dataset.status === "loading") {
    byId("early-play").click();
  } else if (shortcut) {
    if (!event.repeat || shortcut !== "play") send("shortcut", shortcut);
  } else return;
  event.preventDefault();
}

/**
 * @param {HTMLElement} figure
 * @param {Send} send
 */
function followPointer(figure, send) {
  /** @type {(phase: string, event: MouseEvent) => void} */
  const report = (phase, { clientX, clientY }) => {
    const { left, top } = figure.getBoundingClientRect();
    send(`${figure.dataset.region}-pointer`, phase, clientX - left, clientY - top);
  };
  figure.addEventListener("pointermove", (event) => report(event.buttons ? "move" : "hover", event));
  figure.addEventListener("pointerdown", (event) => event.button === 0 && report("down", event));
  figure.addEventListener("pointerup", (event) => report("up", event));
  figure.addEventListener("pointerleave", (event) => report("leave", event));
  figure.addEventListener("click", (event) => report("click", event));
  figure.addEventListener("blur", () => send(`${figure.dataset.region}-pointer`, "leave", 0, 0));
}
