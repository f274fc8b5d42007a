// Keeps one snapshot in the browser's Cache Storage: that of this build, in this version of this browser.
import { snapshotCache } from "../offline/storage.js";
import { pack } from "./packing.js";

const ROOM = 4; // It is stored only if it would fit this many times, so that it never crowds out anyone's work.

export class SnapshotStore {
  #cache;
  #key;

  /** @param {import("./boot.js").Manifest} manifest */
  constructor({ base, files, scripts }) {
    this.#cache = snapshotCache(base);
    const build = [import.meta.url, ...Object.values(scripts), ...Object.values(files).map(({ url }) => url)];
    const names = build.map((url) => url.split("/").pop());
    this.#key = `${base}snapshot?${encodeURIComponent([...names, navigator.userAgent].join())}`;
  }

  find() {
    return this.#cache.match(this.#key);
  }

  /** Failing to store it costs only time, so that is no error. @param {() => object} contents */
  async keep(contents) {
    try {
      if (await this.find()) return; // Another frame was quicker.
      await this.discard();
      const buffer = pack(contents());
      const { quota = Infinity, usage = 0 } = await navigator.storage?.estimate?.() ?? {};
      if (quota - usage >= ROOM * buffer.byteLength) {
        await (await this.#cache.open()).put(this.#key, new Response(buffer));
      }
    } catch { /* No room, or no storage. */ }
  }

  discard() {
    return this.#cache.delete();
  }
}
