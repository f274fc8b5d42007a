// A copy of Python's memory, from which another worker can carry on. Later visits start from one that was taken
// when the page had been built but had heard nothing. A frame that is long out of view sleeps in one of its own.
import { writeFiles } from "./python.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{path: string, address: number, firstFunction: number}} LaterExtension */
/**
 * @typedef {object} Snapshot
 * @property {string} layout See `link` in interpreter.js.
 * @property {LaterExtension[]} laterExtensions Those that Python linked after it had started.
 * @property {string} functions See `functionNames`.
 * @property {Bytes} header Pyodide's record of the JavaScript objects that Python refers to.
 * @property {number} size Of the memory.
 * @property {[address: number, Bytes][]} memory Its pages that are not all zeros.
 * @property {[path: string, Bytes][]} files The modules that had not been imported yet.
 */

const PAGE = 65536;
const IN_HANDLE = { address: 3, firstFunction: 5 }; // Words into Emscripten's record of an open library.
const LAST_FUNCTIONS = 500;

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
 * The end of the table of functions, into which the memory points. Empty places at the very end do not count.
 * @param {any} emscripten
 */
function functionNames({ wasmTable }) {
  let end = wasmTable.length;
  while (!wasmTable.get(end - 1)) end--;
  return `${end}: ${
    Array.from({ length: LAST_FUNCTIONS }, (_, index) => wasmTable.get(end - 1 - index)?.name)
  }`;
}

/**
 * In the order of linking. The files of those that were linked before Python started are empty.
 * @type {(emscripten: any) => Snapshot["laterExtensions"]}
 */
function laterExtensions({ FS, HEAPU32, LDSO }) {
  const libraries = Object.values(LDSO.loadedLibsByName).filter(({ name }) => name.endsWith(".so"));
  return libraries.filter(({ name }) => FS.stat(name).size).map((library) => {
    const handle = Object.keys(LDSO.loadedLibsByHandle).find((key) =>
      LDSO.loadedLibsByHandle[key] === library
    );
    const read = (/** @type {number} */ word) => HEAPU32[Number(handle) / 4 + word];
    return library.record ??
      { path: library.name, address: read(IN_HANDLE.address), firstFunction: read(IN_HANDLE.firstFunction) };
  });
}

/**
 * Only the copying is done at once. The function that is returned does the rest, when there is time.
 * @param {{pyodide: any, layout: string}} python
 * @returns {() => Snapshot}
 */
export function take({ pyodide, layout }) {
  const whole = pyodide.makeMemorySnapshot(), emscripten = pyodide._module, size = emscripten.HEAP8.length;
  const parts = {
    layout,
    laterExtensions: laterExtensions(emscripten),
    functions: functionNames(emscripten),
    header: whole.subarray(0, -size),
    size,
    files: ["/stdlib", "/packages"].flatMap((folder) => filesUnder(pyodide.FS, folder)),
  };
  return () => ({ ...parts, memory: pagesInUse(whole.subarray(-size)) });
}

/**
 * Pyodide's own restoring is given only the header, so it leaves the memory as this sets it.
 * @param {any} emscripten
 * @param {string} layout
 * @param {Snapshot} snapshot
 */
export function putBack(emscripten, layout, snapshot) {
  writeFiles(emscripten.FS, snapshot.files);
  emscripten.growMemory(snapshot.size);
  for (const record of snapshot.laterExtensions) {
    const { path, address, firstFunction } = record, { wasmTable, freeTableIndexes } = emscripten;
    // Importing ctypes takes a place in the table and gives it back.
    while (wasmTable.length < firstFunction) freeTableIndexes.push(wasmTable.grow(1));
    emscripten.loadDynamicLibrary(path, { global: false, nodelete: true, address }, {});
    emscripten.LDSO.loadedLibsByName[path].record = record; // For the next snapshot.
  }
  // With any other layout, NumPy would read the wrong memory and give no sign of it.
  if (layout !== snapshot.layout || functionNames(emscripten) !== snapshot.functions) {
    throw new Error("The snapshot was made with another layout of memory.");
  }
  // Beyond this the memory is still zeros, and it costs nothing until it is touched.
  const written = snapshot.laterExtensions.length ? snapshot.size : emscripten._sbrk(0);
  const pages = new Map(snapshot.memory);
  for (let address = 0; address < snapshot.size; address += PAGE) {
    const page = pages.get(address);
    if (page) emscripten.HEAPU8.set(page, address);
    else if (address < written) emscripten.HEAPU8.fill(0, address, address + PAGE);
  }
}
