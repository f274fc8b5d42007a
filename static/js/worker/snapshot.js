// A copy of Python's memory, taken when the page has been built but has heard nothing. Later starts put it back
// in place of importing everything again.
import { writeFiles } from "./python.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/**
 * @typedef {object} Snapshot
 * @property {string} layout See `link` in interpreter.js.
 * @property {Bytes} wasm Pyodide's binary and the archive of extensions, which would take time to unpack again.
 * @property {Bytes} extensions
 * @property {Bytes} header Pyodide's record of the JavaScript objects that Python refers to.
 * @property {number} size Of the memory.
 * @property {[address: number, Bytes][]} memory The stretches of it that are not all zeros.
 * @property {[path: string, Bytes][]} files The modules that had not been imported yet.
 */

const PAGE = 65536;

/**
 * @param {any} fileSystem
 * @param {string} folder
 * @returns {Snapshot["files"]}
 */
function filesUnder(fileSystem, folder) {
  const names = fileSystem.readdir(folder).filter((/** @type {string} */ name) => !name.startsWith("."));
  return names.flatMap((/** @type {string} */ name) => {
    const path = `${folder}/${name}`, isFolder = fileSystem.isDir(fileSystem.stat(path).mode);
    return isFolder ? filesUnder(fileSystem, path) : [[path, fileSystem.readFile(path)]];
  });
}

/** @type {(memory: Bytes) => Snapshot["memory"]} */
function pagesInUse(memory) {
  const words = new Int32Array(memory.buffer, memory.byteOffset, memory.length / 4);
  /** @type {Snapshot["memory"]} */
  const pages = [];
  for (let address = 0; address < memory.length; address += PAGE) {
    const used = words.subarray(address / 4, (address + PAGE) / 4).some((word) => word !== 0);
    if (used) pages.push([address, memory.subarray(address, address + PAGE)]);
  }
  return pages;
}

/**
 * Only the copying is done at once. The function that is returned does the rest, when there is time.
 * @param {any} pyodide
 * @param {Pick<Snapshot, "layout" | "wasm" | "extensions">} code
 * @returns {() => Snapshot}
 */
export function take(pyodide, code) {
  const whole = pyodide.makeMemorySnapshot(), size = pyodide._module.HEAP8.length;
  const files = ["/stdlib", "/packages"].flatMap((folder) => filesUnder(pyodide.FS, folder));
  const header = whole.subarray(0, -size);
  return () => ({ ...code, header, size, files, memory: pagesInUse(whole.subarray(-size)) });
}

/**
 * Pyodide's own restoring is given only the header, so it leaves the memory as this sets it.
 * @param {any} emscripten
 * @param {string} layout
 * @param {Snapshot} snapshot
 */
export function putBack(emscripten, layout, snapshot) {
  // With any other layout, NumPy would read the wrong memory and give no sign of it.
  if (layout !== snapshot.layout) throw new Error("The snapshot was made with another layout of memory.");
  writeFiles(emscripten.FS, snapshot.files);
  const written = emscripten._sbrk(0); // Beyond this the memory is still zeros, and costs nothing until touched.
  emscripten.growMemory(snapshot.size);
  const pages = new Map(snapshot.memory);
  for (let address = 0; address < snapshot.size; address += PAGE) {
    const page = pages.get(address);
    if (page) emscripten.HEAPU8.set(page, address);
    else if (address < written) emscripten.HEAPU8.fill(0, address, address + PAGE);
  }
}
