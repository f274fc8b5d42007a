// Keeps a whole copy of the site, so that it works with no network. It answers only for the page and its files.
//
// A new build's worker adds its files beside the old ones, and the page last of all. Then, and on every visit, the
// files that neither that page nor any open tab names are deleted. The moment of activation would not do for this:
// a visit that begins as the last old tab closes can put it off, or be open already.
import { claimsOn } from "./claims.js";
import { fileCache, sha256 } from "./storage.js";

const scope = /** @type {any} */ (self);
/** The addresses of this build's files, which the builder puts at the top of this script. @type {string[]} */
const FILES = scope.SITE.files;
const BASE = new URL(".", location.href).href;
const PAGE = `${BASE}index.html`;
const PATIENCE = 2000; // Milliseconds to wait for the server's page, when there is a copy to show.
const copies = fileCache(BASE);

/** @param {string} url */
const isPage = (url) => [BASE, BASE.slice(0, -1), PAGE].includes(url.split(/[?#]/)[0]);

/** A file is kept only if it has the hash in its name: a hotel's login page must not be kept for ever. */
async function fetchWhole(/** @type {string} */ name) {
  for (const cache of /** @type {RequestCache[]} */ (["force-cache", "reload"])) {
    const response = await fetch(BASE + name, { cache }), bytes = await response.arrayBuffer();
    if (name.includes(`.${(await sha256(bytes)).slice(0, 12)}.`)) return new Response(bytes, response);
  }
  throw new Error(`${name} is missing or damaged.`);
}

async function install() {
  const cache = await copies.open();
  for (const name of FILES) {
    if (!await cache.match(BASE + name, { ignoreVary: true })) {
      await cache.put(BASE + name, await fetchWhole(name));
    }
  }
  // Some hosts add to a page, so it has no hash. It is this build's if it names all of its files.
  const page = await fetch(PAGE, { cache: "no-cache" }), text = await page.text();
  if (!FILES.every((name) => text.includes(name))) throw new Error("The page is from another build.");
  await cache.put(PAGE, new Response(text, page));
  await deleteUnused();
}

async function deleteUnused() {
  // After a hard reload, or at an address with no final slash, a tab has no service worker but may need old files.
  const clients = await scope.clients.matchAll({ includeUncontrolled: true });
  const tabs = clients.filter((/** @type {{url: string}} */ { url }) => isPage(url));
  const claims = await claimsOn(BASE), page = await copies.match(PAGE);
  if (!page || claims.length < tabs.length) return; // A tab that is still loading has yet to say what it needs.
  const cache = await copies.open(), wanted = [await page.text(), ...claims].join();
  for (const { url } of await cache.keys()) {
    if (url !== PAGE && !wanted.includes(url.slice(BASE.length))) {
      await cache.delete(url, { ignoreVary: true });
    }
  }
}

/** Any other app on this origin can delete the copy, and the browser would not install this worker again. */
async function maintain() {
  const kept = new Set((await (await copies.open()).keys()).map(({ url }) => url));
  await (kept.has(PAGE) && FILES.every((name) => kept.has(BASE + name)) ? deleteUnused() : install());
}

/** Or one build's worker could delete what another's is adding. @param {() => Promise<void>} change */
const oneAtATime = (change) => navigator.locks.request(`nn-playground changes ${BASE}`, change);

/** The server's page comes first, so that a new build shows on the next visit. @param {Request} request */
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([fresh.catch(() => {}), late]);
  return response?.status < 500 ? response : await copies.match(PAGE) ?? fresh;
}

scope.oninstall = (/** @type {any} */ event) => event.waitUntil(oneAtATime(install));
scope.onactivate = (/** @type {any} */ event) => event.waitUntil(scope.clients.claim());
scope.onmessage = (/** @type {any} */ event) => {
  const isWhole = oneAtATime(maintain).then(() => true, () => false);
  event.waitUntil(isWhole.then((answer) => event.ports[0]?.postMessage(answer)));
};
scope.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && isPage(request.url)) event.respondWith(page(request));
  else if (request.url.startsWith(`${BASE}assets/`)) {
    event.respondWith(copies.match(request.url).then((copy) => copy ?? fetch(request)));
  }
};
