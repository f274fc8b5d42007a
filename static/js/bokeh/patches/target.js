// How a patch reaches into a library. Assigning to a member that an upgrade has renamed would do nothing,
// and nobody would notice, so these functions throw instead.

export class PatchError extends Error {}

export const nothing = () => {};

/** @type {(owner: any, name: string) => void} */
function mustHave(owner, name) {
  if (owner && name in owner) return;
  throw new PatchError(`BokehJS or Panel no longer has ${name}: update static/js/bokeh/patches/.`);
}

/** @type {(owner: any, name: string) => any} */
export function member(owner, name) {
  mustHave(owner, name);
  return owner[name];
}

/** @type {(module: string, name: string) => any} */
export const prototypeOf = (module, name) => member(Bokeh.require(module), name).prototype;

/**
 * Replace methods and getters, each of which must exist.
 * @param {any} owner
 * @param {Record<string, unknown> & ThisType<any>} members
 */
export function override(owner, members) {
  for (const name of Object.keys(members)) mustHave(owner, name);
  Object.defineProperties(owner, Object.getOwnPropertyDescriptors(members));
}
