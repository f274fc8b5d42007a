import { member, override, prototypeOf } from "./target.js";

/** No rows are ever filtered out, so there is nothing to copy, and only a new length needs new indices. */
export function patchIndices() {
  const Indices = member(Bokeh.require("core/types"), "Indices"), { select } = Indices.prototype;
  override(Indices.prototype, {
    /** @param {ArrayLike<unknown>} array */
    select(array) {
      return this.count === array.length ? array : select.call(this, array);
    },
  });
  override(prototypeOf("models/sources/cds_view", "CDSViewView"), {
    compute_indices() {
      const size = this.parent.data_source.get_value().get_length() ?? 1;
      if (size === this.size) return;
      this.size = size;
      this.model.setv({ indices: Indices.all_set(size) }, { silent: true });
    },
  });
}

/**
 * Assigning to `data` would also search it for models, and make a patch that nobody wants.
 * @param {any} source
 * @param {object} data
 */
export function replaceData(source, data) {
  source._setv(new Map([[source.properties.data, data]]), { check_eq: false });
}
