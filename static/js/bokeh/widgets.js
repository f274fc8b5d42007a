// Gives Panel's widgets the page's look, and the accessible names and states that they lack.
import { byId, ensure } from "../dom/slots.js";

const CONTROL = "button, select, input, [role=slider]";

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @type {(slot: Element) => HTMLElement | null | undefined} */
export const controlIn = (slot) =>
  [...slot.children].find((child) => child.shadowRoot)?.shadowRoot?.querySelector(CONTROL);

/**
 * @param {{el: HTMLElement, model: any}} view The widget's.
 * @param {HTMLElement} slot Its `data-aria-*` attributes are kept on the control inside the widget.
 */
export function dress({ el: host, model }, slot) {
  const shadow = /** @type {ShadowRoot} */ (host.shadowRoot);
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(byId("widget-styles").textContent ?? "");
  shadow.adoptedStyleSheets = [sheet];
  host.dataset.kind = slot.className;
  // A finger on a slider's track may only be scrolling. If it was a tap, a mouse event follows.
  shadow.addEventListener("touchstart", (event) => {
    if (!/** @type {Element} */ (event.target).closest("[role=slider]")) event.stopPropagation();
  }, { capture: true, passive: true });

  // Bokeh does not tie a checkbox to its label.
  shadow.addEventListener("click", ({ target }) => {
    if (slot.classList.contains("checkbox") && !(target instanceof HTMLInputElement)) {
      shadow.querySelector("input")?.click();
    }
  });

  // A short field holds one number, which is retyped far more often than edited.
  host.addEventListener("mousedown", (event) => {
    const [field] = event.composedPath();
    if (slot.matches(".field:not(.wide)") && field instanceof HTMLInputElement && !field.matches(":focus")) {
      event.preventDefault();
      field.focus();
      field.select();
    }
  });

  // Leaving a field enters its text, so there has to be a way to take the text back.
  host.addEventListener("keydown", (event) => {
    const [field] = event.composedPath();
    if (event.key === "Escape" && field instanceof HTMLInputElement && field.type === "text") {
      field.value = model.value;
    }
  });

  function label() {
    const group = slot.classList.contains("toggles") && shadow.querySelector(".bk-btn-group");
    const control = group || shadow.querySelector(CONTROL);
    if (!control) return;
    for (const { name, value } of slot.attributes) {
      if (name.startsWith("data-aria-")) ensure(control, name.slice("data-".length), value);
    }
    if (slot.classList.contains("own-name")) ensure(control, "autocomplete", "name");
    if (control.matches("[role=slider]")) {
      const disabled = control.closest("[disabled]") !== null;
      ensure(control, "aria-disabled", String(disabled));
      ensure(control, "tabindex", disabled ? "-1" : "0");
    }
    if (!group) return;
    ensure(group, "role", "group");
    for (const button of group.children) {
      ensure(button, "aria-pressed", String(button.classList.contains("bk-active")));
    }
  }
  const observer = new MutationObserver(label);
  observer.observe(shadow, {
    subtree: true,
    childList: true,
    attributeFilter: ["class", "disabled", "aria-valuetext"],
  });
  observer.observe(slot, { attributes: true });
  label();
}
