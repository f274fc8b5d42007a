// The archives that most visits never need, such as the lessons.
import { Downloader } from "./download.js";
import { unpack } from "./python.js";

export class Extras {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  #held = new Map();
  #manifest;
  #fileSystem;

  /** @param {import("./boot.js").Manifest} manifest @param {any} fileSystem */
  constructor(manifest, fileSystem) {
    this.#manifest = manifest;
    this.#fileSystem = fileSystem;
  }

  /** @param {string} name */
  async install(name) {
    const packed = this.#held.get(name);
    this.#held.delete(name);
    unpack(
      this.#fileSystem,
      await new Downloader(this.#manifest).unpacked(this.#manifest.extras[name], packed),
    );
  }

  /** For a page with no service worker: keep them in memory, in case the network goes. */
  async hold() {
    for (const [name, file] of Object.entries(this.#manifest.extras)) {
      await new Downloader(this.#manifest).packed(file).then(
        (bytes) => this.#held.set(name, bytes),
        () => {},
      );
    }
  }
}
