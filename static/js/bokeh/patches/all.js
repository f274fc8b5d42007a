// Drops BokehJS's and Panel's work for features that this page does not use. Nothing here changes what is
// drawn. The patches reach into private parts, so both versions are pinned.
import { patchIndices } from "./data-source.js";
import { patchCurves, patchRenderers, patchText } from "./glyphs.js";
import { member, nothing, override, prototypeOf } from "./target.js";

/** Call once, before any plot or widget is built. */
export function patchBokeh() {
  patchIndices();
  patchRenderers();
  patchCurves();
  patchText();

  // Each colour and width is first looked up as a CSS variable, which forces the page's styles to be redone.
  override(prototypeOf("core/visuals/visual", "VisualProperties"), { _get_css_value: () => "" });
  // And every paint rewrites the style sheets that would hold a model's own variables.
  override(prototypeOf("core/dom_view", "DOMComponentView"), { _update_css_variables: nothing });
  // Each kind of mark, grid and axis has an empty element for menus, moved in the same way on every paint.
  override(prototypeOf("models/renderers/renderer", "RendererView"), { update_position: nothing });

  // An axis makes a model and a view for each label, and keeps them for ever. Python words every tick.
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

  // Canvases are shifted by half a pixel. That leaves a rim uncleared, blurs every tile, and makes each
  // clip an anti-aliased one, which is slow.
  override(prototypeOf("core/util/canvas", "CanvasLayer"), {
    clear() {
      this.ctx.translate(-0.5, -0.5);
      this.ctx.clearRect(0, 0, this.bbox.width, this.bbox.height);
    },
  });

  // Each time that it changes, Panel's button adds two listeners for a tooltip. Ours have no tooltips.
  const button = Bokeh.require("base").default_resolver.get("panel.models.widgets.Button");
  const view = button.prototype.default_view.prototype;
  override(view, { render: member(Object.getPrototypeOf(view), "render") });
}
