import { nothing, override, prototypeOf } from "./target.js";

export function patchStyles() {
  // Each colour and width is first looked up as a CSS variable, which forces the page's styles to be redone.
  override(prototypeOf("core/visuals/visual", "VisualProperties"), { _get_css_value: () => "" });
  // And every paint rewrites the style sheets that would hold a model's own variables.
  override(prototypeOf("core/dom_view", "DOMComponentView"), { _update_css_variables: nothing });
  // Each kind of mark, grid and axis has an empty element for menus, moved in the same way on every paint.
  override(prototypeOf("models/renderers/renderer", "RendererView"), { update_position: nothing });
}
