import { member, override } from "./target.js";

/** Each time that it changes, Panel's button adds two listeners for a tooltip. Ours have no tooltips. */
export function patchButton() {
  const button = Bokeh.require("base").default_resolver.get("panel.models.widgets.Button");
  const view = button.prototype.default_view.prototype;
  override(view, { render: member(Object.getPrototypeOf(view), "render") });
}
