// Drops BokehJS's work for features that these plots do not use. Nothing here changes what is drawn.
// It reaches into private parts, so Bokeh's version is pinned.

const nothing = () => {};

/** Call once, before any plot is built. */
export function patchBokeh() {
  // Each colour and width is first looked up as a CSS variable, which forces the page's styles to be redone.
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
  // And every paint rewrites the style sheets that would hold a model's own variables.
  Bokeh.require("core/dom_view").DOMComponentView.prototype._update_css_variables = nothing;

  // Each kind of mark, grid and axis has an empty element for menus, moved in the same way on every paint.
  Bokeh.require("models/renderers/renderer").RendererView.prototype.update_position = nothing;

  // No rows are ever filtered out, so there is nothing to copy, and only a new length needs new indices.
  const { Indices } = Bokeh.require("core/types"), { select } = Indices.prototype;
  /** @param {ArrayLike<unknown>} array */
  Indices.prototype.select = function (array) {
    return this.count === array.length ? array : select.call(this, array);
  };
  /** @this {any} */
  Bokeh.require("models/sources/cds_view").CDSViewView.prototype.compute_indices = function () {
    const size = this.parent.data_source.get_value().get_length() ?? 1;
    if (size === this.size) return;
    this.size = size;
    this.model.setv({ indices: Indices.all_set(size) }, { silent: true });
  };

  Object.assign(Bokeh.require("models/renderers/glyph_renderer").GlyphRendererView.prototype, {
    // Each glyph has four twins, for selected, unselected, muted and panning, all kept up to date.
    /** @this {any} */
    async set_data() {
      this.all_indices = this.model.view.indices;
      // The spatial index serves Bokeh's own hit tests, and its automatic ranges.
      this.glyph.index_data = nothing;
      await this.glyph.set_data(this.model.data_source, this.all_indices);
      await this.set_visuals();
    },
    /** @this {any} */
    async set_visuals() {
      this.glyph.set_visuals(this.model.data_source, this.all_indices);
      this.glyph.after_visuals();
      await this.glyph.after_lazy_visuals();
    },
    /** @this {any} @param {CanvasRenderingContext2D} context */
    _paint(context) {
      if (!this.model.data_source.get_length()) return;
      this.glyph.map_data();
      this.glyph.paint(context, Indices.all_set(this.glyph.data_size).ones());
    },
    map_data: nothing,
    bounds: () => Bokeh.require("core/util/bbox").empty(),
    log_bounds: () => Bokeh.require("core/util/bbox").empty(),
  });
  Object.defineProperty(Bokeh.require("models/glyphs/glyph").GlyphView.prototype, "bbox", { get: nothing });

  // Bokeh sets six properties of the pen for each curve. Ours differ in colour and width alone.
  const { color2css } = Bokeh.require("core/util/color");
  /** @this {any} @param {CanvasRenderingContext2D} context @param {number[]} indices */
  Bokeh.require("models/glyphs/bezier").BezierView.prototype._paint = function (context, indices) {
    const { sx0, sy0, scx0, scy0, scx1, scy1, sx1, sy1, line_color, line_alpha, line_width } = this;
    this.visuals.line.set_vectorize(context, 0);
    for (const index of indices) {
      context.strokeStyle = color2css(line_color.get(index), line_alpha.get(index));
      context.lineWidth = line_width.get(index);
      context.beginPath();
      context.moveTo(sx0[index], sy0[index]);
      context.bezierCurveTo(scx0[index], scy0[index], scx1[index], scy1[index], sx1[index], sy1[index]);
      context.stroke();
    }
  };

  // An axis makes a model and a view for each label, and keeps them for ever. Python words every tick.
  const { GraphicsBoxes, TextBox } = Bokeh.require("core/graphics");
  const { dict } = Bokeh.require("core/util/object");
  Object.assign(Bokeh.require("models/axes/axis").AxisView.prototype, {
    _init_major_labels: nothing,
    /** @this {any} @param {number[]} ticks */
    compute_labels(ticks) {
      const labels = dict(this.model.major_label_overrides);
      return new GraphicsBoxes(ticks.map((tick) => new TextBox({ text: labels.get(tick) })));
    },
  });

  // Canvases are shifted by half a pixel. That leaves a rim uncleared, blurs every tile, and makes each
  // clip an anti-aliased one, which is slow.
  Bokeh.require("core/util/canvas").CanvasLayer.prototype.clear = function () {
    this.ctx.translate(-0.5, -0.5);
    this.ctx.clearRect(0, 0, this.bbox.width, this.bbox.height);
  };
}

/**
 * Assigning to `data` would also search it for models, and make a patch that nobody wants.
 * @param {any} source
 * @param {object} data
 */
export function replaceData(source, data) {
  source._setv(new Map([[source.properties.data, data]]), { check_eq: false });
}
