import { nothing, override, prototypeOf } from "./target.js";

/** An axis makes a model and a view for each label, and keeps them for ever. Python words every tick. */
export function patchAxes() {
  const { GraphicsBoxes, TextBox } = Bokeh.require("core/graphics");
  const { dict } = Bokeh.require("core/util/object");
  override(prototypeOf("models/axes/axis", "AxisView"), {
    _init_major_labels: nothing,
    /** @param {number[]} ticks */
    compute_labels(ticks) {
      const labels = dict(this.model.major_label_overrides);
      return new GraphicsBoxes(ticks.map((tick) => new TextBox({ text: labels.get(tick) })));
    },
  });
}
