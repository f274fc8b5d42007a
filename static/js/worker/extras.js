// The archives that most visits never need, such as the lessons.
import { Downloader } from "./download.js";
import { unpack } from "./python.js";

const READER = "/packages/markdown_it";
const FIRST_WAIT = 2000, LONGEST_WAIT = 15_000; // Milliseconds before a failed download is tried again.

export class Extras {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  #held = new Map();
  /** Those that are asked for and have not arrived, each with its timer if it failed. @type {Map<string, number>} */
  #wanted = new Map();
  #failedImports = 0;
  #manifest;
  #fileSystem;
  #report;
  #onProgress;

  /**
   * @param {import("./boot.js").Manifest} manifest
   * @param {any} fileSystem
   * @param {(name: string, error?: unknown) => void} report
   * @param {(name: string, share: number, size: number) => void} onProgress Of a set of images.
   */
  constructor(manifest, fileSystem, report, onProgress) {
    this.#manifest = manifest;
    this.#fileSystem = fileSystem;
    this.#report = report;
    this.#onProgress = onProgress;
  }

  get busy() {
    return this.#wanted.size > 0;
  }

  /** A failure is reported once. After that the download is tried quietly until it works. @param {string} name */
  async install(name, waited = 0) {
    if (name in this.#manifest.images) return await this.#installImages(name);
    if (!(name in this.#manifest.extras)) return this.#report(name, "This package was made without it.");
    const packed = this.#held.get(name);
    this.#held.delete(name);
    clearTimeout(this.#wanted.get(name));
    this.#wanted.set(name, 0);
    try {
      const archive = await new Downloader(this.#manifest).unpacked(this.#manifest.extras[name], packed);
      if (name === "reader") await this.#importTypesetter();
      unpack(this.#fileSystem, archive);
      clearTimeout(this.#wanted.get(name));
      this.#wanted.delete(name);
      this.#report(name);
    } catch (error) {
      if (!waited) this.#report(name, error);
      if (!this.#wanted.has(name)) return; // Another try has worked meanwhile.
      const wait = Math.min(2 * waited || FIRST_WAIT, LONGEST_WAIT);
      clearTimeout(this.#wanted.get(name));
      this.#wanted.set(name, Number(setTimeout(() => this.install(name, wait), wait)));
    }
  }

  /** These are too large to be fetched unasked, so a failure is not followed by more tries. @param {string} name */
  async #installImages(name) {
    const file = this.#manifest.images[name];
    let told = 0;
    const downloader = new Downloader(this.#manifest, (url, received) => {
      const tenths = Math.floor(10 * received / file.size);
      if (url === file.url && tenths !== told) this.#onProgress(name, (told = tenths) / 10, file.size);
    });
    this.#wanted.set(name, 0);
    this.#onProgress(name, 0, file.size);
    try {
      unpack(this.#fileSystem, await downloader.unpacked(file, undefined, true));
      this.#report(name);
    } catch (error) {
      this.#report(name, error);
    } finally {
      this.#wanted.delete(name);
    }
  }

  /** For a page with no service worker: keep them in memory, in case the network goes. */
  async hold() {
    for (const [name, file] of Object.entries(this.#manifest.extras)) {
      await new Downloader(this.#manifest).packed(file).then(
        (bytes) => this.#held.set(name, bytes),
        () => {},
      );
    }
    await this.#importTypesetter().catch(() => {});
  }

  /** A Python that has slept still has the lesson reader, but this worker lacks the reader's script. */
  async restore() {
    if (this.#fileSystem.analyzePath(READER).exists) await this.#importTypesetter();
  }

  /** Python finds it in its module `js`. A browser remembers a failed import, unless the address differs. */
  async #importTypesetter() {
    const retry = this.#failedImports ? `#${this.#failedImports}` : "";
    try {
      const { typeset } = await new Downloader(this.#manifest).script(
        this.#manifest.typesetter + retry,
      );
      Object.assign(globalThis, { typeset });
    } catch (error) {
      this.#failedImports++;
      throw error;
    }
  }
}
