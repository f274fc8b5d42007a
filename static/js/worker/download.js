// Fetch the worker's files. Types are ignored and contents are checked, as file hosts cannot be relied on.
import { fileCache } from "../offline/storage.js";
import { zstdDecoder } from "./zstd.js";

/** @typedef {{url: string, size: number}} Download */

const STALL_SECONDS = 30;
const DAMAGED = "arrived incomplete or damaged";
const STALLED = "stopped arriving";

/** A failure whose message is already fit to show. */
export class DownloadError extends Error {
  /** @param {string} url @param {string} problem */
  constructor(url, problem) {
    super(`The file ${url} ${problem}. Check the connection and try again.`);
    this.stalled = problem === STALLED;
  }
}

/** Kept, so that what is held in memory can be unpacked with no network. @type {WebAssembly.Module | undefined} */
let compiledDecoder;

export class Downloader {
  #base;
  #decoderFile;
  #onBytes;
  /** @type {ReturnType<typeof zstdDecoder> | undefined} */
  #decoder;

  /**
   * @param {{base: string, files: Record<string, Download>}} manifest
   * @param {(url: string, received: number) => void} onBytes Told of each piece as it arrives.
   */
  constructor({ base, files }, onBytes = () => {}) {
    this.#base = base;
    this.#decoderFile = files.zstd;
    this.#onBytes = onBytes;
  }

  /** @param {string} url */
  script(url) {
    return import(new URL(url, this.#base).href).catch((error) => {
      console.error(error);
      throw new DownloadError(url, "is missing, damaged or of the wrong MIME type");
    });
  }

  /**
   * @param {Download} file
   * @param {Uint8Array<ArrayBuffer>} [packed] Its bytes, if they are at hand.
   * @param {boolean} keeps Whether to add it to the offline copy, once it has proved sound.
   */
  unpacked(file, packed, keeps = false) {
    const decoder = this.#decoder ??= compiledDecoder
      ? zstdDecoder(compiledDecoder)
      : this.#checked(this.#decoderFile, async (bytes) =>
        zstdDecoder(compiledDecoder = await WebAssembly.compile(bytes)));
    decoder.catch(() => {}); // It is reported below, unless the file itself fails first.
    return this.#checked(file, async (bytes) => {
      const content = (await decoder)(bytes);
      if (content && keeps) await fileCache(this.#base).add(new URL(file.url, this.#base), bytes);
      return content;
    }, packed);
  }

  /** @param {Download} file @param {RequestCache} cache */
  async packed({ url, size }, cache = "force-cache") {
    const address = new URL(url, this.#base), aborter = new AbortController();
    // Counted in ticks, not by the clock: time in which Python kept this thread busy is no stall.
    let quietTicks = 0, received = 0;
    const watchdog = setInterval(() => ++quietTicks >= STALL_SECONDS && aborter.abort(), 1000);
    const bytes = new Uint8Array(size);
    try {
      // Not every browser lets a service worker take over a worker that is already running.
      const response = await fileCache(this.#base).match(address) ??
        await fetch(address, { cache, signal: aborter.signal });
      if (!response.ok || !response.body) {
        throw new DownloadError(url, `could not be downloaded: the server answered ${response.status}`);
      }
      const reader = response.body.getReader();
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        if (received + piece.value.length > size) throw new DownloadError(url, DAMAGED);
        bytes.set(piece.value, received);
        quietTicks = 0;
        this.#onBytes(url, received += piece.value.length);
      }
    } catch (error) {
      if (error instanceof DownloadError) throw error;
      throw new DownloadError(url, aborter.signal.aborted ? STALLED : "could not be downloaded");
    } finally {
      clearInterval(watchdog);
    }
    if (received < size) throw new DownloadError(url, DAMAGED);
    return bytes;
  }

  /**
   * The browser may have kept a bad copy, which would fail every time, so a failure goes to the server once.
   * @template T
   * @param {Download} file
   * @param {(bytes: Uint8Array<ArrayBuffer>) => Promise<T | null>} read
   * @param {Uint8Array<ArrayBuffer>} [packed]
   */
  async #checked(file, read, packed) {
    const kept = packed ??
      await this.packed(file).catch((error) => error.stalled ? Promise.reject(error) : null);
    const content = (kept && await read(kept)) ?? await read(await this.packed(file, "reload"));
    if (!content) throw new DownloadError(file.url, DAMAGED);
    return content;
  }
}
