// The Bokeh document in the page: each root mounted in its slot, kept in step with Python's.
import { Painter } from "./painting.js";
import { applySlots } from "../dom/slots.js";
import { replaceData } from "./patches/data-source.js";
import { member } from "./patches/target.js";
import { controlIn, dress } from "./widgets.js";

/**
 * @param {Frame["columns"][string][string]} column
 * @param {ArrayBuffer} buffer
 */
function unpack(column, buffer) {
  if (Array.isArray(column)) return column;
  const { dtype, shape, offset } = column;
  const end = offset + 4 * shape.reduce((product, side) => product * side);
  if (end > buffer.byteLength) throw new RangeError("The frame's arrays are cut short.");
  if (dtype === "float32" && shape.length === 1) return new Float32Array(buffer, offset, shape[0]); // No copy.
  return Bokeh.require("core/util/ndarray").ndarray(buffer.slice(offset, end), { dtype, shape });
}

export class BokehDocument {
  /** Settles when every root that has arrived is on the page. @type {Promise<unknown>} */
  mounted = Promise.resolve();
  /** @type {any} */
  #document;
  #painter = new Painter();
  /** @type {Element | null | undefined} */
  #focused;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Frame} first */
  async show(first) {
    const { ViewManager } = Bokeh.require("core/view_manager");
    Bokeh.set_log_level("warn");
    const doc = this.#document = Bokeh.require("document").Document.from_json(first.document);
    doc.views_manager = new ViewManager([], Bokeh.index);
    applySlots(first.slots);
    this.apply(first);
    doc.on_change((/** @type {any} */ event) => this.#changed(event));
    for (const root of doc.roots()) this.#mount(root);
    await this.mounted;
  }

  /** @param {Frame} frame */
  apply({ patch, columns, buffer }) {
    if (patch) {
      // A widget that changes may rebuild its insides, and lose the focus.
      this.#focused = document.activeElement?.closest("[data-root]");
      this.#document.apply_json_patch(patch);
      member(this.#document, "_new_models").clear(); // Or Python would be sent its own models back.
      this.#painter.mustCheckLayout = true;
    }
    for (const [id, packed] of Object.entries(columns)) {
      const data = Object.fromEntries(
        Object.entries(packed).map(([name, column]) => [name, unpack(column, buffer)]),
      );
      replaceData(this.#document.get_model_by_id(id), data);
    }
  }

  paint() {
    if (this.#focused && document.activeElement === document.body) controlIn(this.#focused)?.focus();
    this.#focused = null;
    this.#painter.paint();
  }

  /** @param {string} slot */
  focus(slot) {
    const control = controlIn(slotOf(slot));
    control?.focus();
    if (control instanceof HTMLInputElement) control.select(); // Typing replaces the text.
  }

  remove() {
    for (const view of this.#document.views_manager.roots) {
      Bokeh.index.delete(view);
      view.remove();
    }
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.#document), 1);
  }

  /** @param {any} root */
  #mount(root) {
    this.mounted = this.mounted.then(async () => {
      const view = await this.#document.views_manager.build_view(root), slot = slotOf(root.name);
      const isPlot = view instanceof Bokeh.require("models/plots/plot_canvas").PlotView;
      if (isPlot) this.#painter.adopt(view);
      view.build(slot);
      Bokeh.index.add(view);
      if (!isPlot) dress(view, slot);
    });
  }

  /** @param {any} event */
  #changed(event) {
    if (event.kind === "RootAdded") this.#mount(event.model);
    // Python hears only what the user did to a widget. Plots report nothing that it needs.
    const changed = event.kind === "ModelChanged" && event.sync && ["value", "active"].includes(event.attr);
    if (changed || (event.kind === "MessageSent" && event.msg_data.event_name === "button_click")) {
      const slider = changed && event.model.type.endsWith("Slider");
      this.#send("patch", slider ? event.model.id : "", this.#document.create_json_patch([event]));
    }
  }
}

/** @param {string} name */
const slotOf = (name) => /** @type {HTMLElement} */ (document.querySelector(`[data-root="${name}"]`));
