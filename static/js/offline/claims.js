// Each open tab says which of the site's files it needs, in the name of a Web Lock. The browser drops the lock
// when the tab goes, even in a crash.

/** @param {string} base */
const prefix = (base) => `nn-playground needs ${base} `;

/** The page names every file of its build. */
export function claimFiles() {
  const files = new Set(document.documentElement.outerHTML.match(/assets\/[\w.-]+/g));
  const name = prefix(new URL(".", location.href).href) + [...files];
  // Plain http has no locks and a sandbox refuses them, but neither has a copy of the site.
  navigator.locks?.request(name, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
}

/** One text for each tab, with the names of its files in it. @param {string} base */
export async function claimsOn(base) {
  const { held = [] } = await navigator.locks.query();
  return held.map(({ name = "" }) => name).filter((name) => name.startsWith(prefix(base)));
}
