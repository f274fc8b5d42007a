// What the site keeps in the browser's Cache Storage. Names hold the site's folder, as one host may serve several.

/** @param {string} name */
function cache(name) {
  /** @type {<T>(work: () => Promise<T>) => Promise<T | undefined>} */
  const unlessDenied = (work) => Promise.resolve().then(work).catch(() => undefined); // Plain http, or a sandbox.
  return {
    open: () => caches.open(name),
    delete: () => unlessDenied(() => caches.delete(name)),
    /** Unless it is there already, or there is no room. @param {URL} url @param {BodyInit} content */
    add: (url, content) =>
      unlessDenied(async () => {
        const kept = await caches.open(name);
        if (!await kept.match(url, { ignoreVary: true })) await kept.put(url, new Response(content));
      }),
    match: (/** @type {RequestInfo | URL} */ request) =>
      unlessDenied(() => caches.match(request, { cacheName: name, ignoreVary: true })),
  };
}

/** The site's own files. The service worker writes them, and Python's worker adds the images. @param {string} base */
export const fileCache = (base) => cache(`nn-playground files ${base}`);

/** @param {string} base */
export const snapshotCache = (base) => cache(`nn-playground snapshot ${base}`);

/** @param {BufferSource} bytes */
export async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
