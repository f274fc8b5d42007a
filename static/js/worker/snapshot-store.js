// Keeps one snapshot in the browser's Cache Storage: that of this build, in this version of this browser.
//
// It is stored as its arrays of bytes, end to end, followed by the rest as JSON with each array's length in its place.
import { snapshotCache } from "../offline/storage.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

const ROOM = 4; // It is stored only if it would fit this many times, so that it never crowds out anyone's work.

/** This finds damage in a fifth of the time that SHA-256 takes. @param {ArrayBuffer} buffer */
function checksum(buffer) {
  const words = new Int32Array(buffer);
  let sum = words.length;
  for (let index = 0; index < words.length; index++) {
    sum = Math.imul((sum << 5 | sum >>> 27) ^ words[index], 16777619);
  }
  return String(sum);
}

/** @param {Snapshot} snapshot */
function write(snapshot) {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const arrays = [];
  const index = new TextEncoder().encode(
    JSON.stringify(snapshot, (_, value) => {
      if (!(value instanceof Uint8Array)) return value;
      arrays.push(/** @type {Uint8Array<ArrayBuffer>} */ (value));
      return { bytes: value.length };
    }),
  );
  const start = arrays.reduce((sum, array) => sum + array.length, 0);
  const whole = new Uint8Array(4 * Math.ceil((start + index.length) / 4)).fill(32, start); // Padded with spaces.
  let offset = 0;
  for (const array of [...arrays, index]) {
    whole.set(array, offset);
    offset += array.length;
  }
  const headers = { "Index-Start": String(start), "Checksum": checksum(whole.buffer) };
  return { size: whole.length, response: new Response(whole, { headers }) };
}

/** @type {(response: Response) => Promise<Snapshot>} */
export async function read(response) {
  const buffer = await response.arrayBuffer();
  performance.mark("read");
  if (checksum(buffer) !== response.headers.get("Checksum")) throw new Error("The snapshot is damaged.");
  performance.mark("checked");
  const index = new TextDecoder().decode(buffer.slice(Number(response.headers.get("Index-Start"))));
  let offset = 0;
  return JSON.parse(index, (_, value) => {
    if (value.bytes === undefined) return value;
    offset += value.bytes;
    return new Uint8Array(buffer, offset - value.bytes, value.bytes);
  });
}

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

  /** Failing to store it costs only time, so that is no error. @param {() => Snapshot} snapshot */
  async keep(snapshot) {
    try {
      if (await this.find()) return; // Another frame was quicker.
      await this.discard();
      const { size, response } = write(snapshot());
      const { quota = Infinity, usage = 0 } = await navigator.storage?.estimate?.() ?? {};
      if (quota - usage >= ROOM * size) await (await this.#cache.open()).put(this.#key, response);
    } catch { /* No room, or no storage. */ }
  }

  discard() {
    return this.#cache.delete();
  }
}
