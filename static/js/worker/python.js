// How Python is set up. The builder uses this file too, so that both run the app in the same way.

export const ENVIRONMENT = {
  PYTHONPATH: "/stdlib:/packages", // Plain folders: importing from a zip file reads each module twice.
  PYTHONHASHSEED: "0", // Sets keep one order, so models are made in the same order as at build time.
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONNODEBUGRANGES: "1", // Bytecode is smaller without the columns that a traceback would underline.
  // By default these hold the visitor's language and the script's address. Their lengths move the heap.
  LANG: "C.UTF-8",
  _: "python",
};

const BLOCK = 512;
const decoder = new TextDecoder();

/**
 * The files of a ustar archive.
 * @param {Uint8Array} archive
 * @returns {Generator<[path: string, content: Uint8Array]>}
 */
export function* members(archive) {
  for (let header = 0; archive[header];) {
    /** @type {(start: number, length: number) => string} */
    const field = (start, length) =>
      decoder.decode(archive.subarray(header + start, header + start + length)).split("\0", 1)[0];
    const path = `/${field(345, 155)}/${field(0, 100)}`.replace("//", "/");
    const size = parseInt(field(124, 12), 8), start = header + BLOCK;
    yield [path, archive.subarray(start, start + size)];
    header = start + Math.ceil(size / BLOCK) * BLOCK;
  }
}

/**
 * Write files into Pyodide's file system. Each is a copy, so that it can be freed alone.
 * @param {any} fileSystem
 * @param {Iterable<[path: string, content: Uint8Array]>} files
 */
export function writeFiles(fileSystem, files) {
  let lastFolder = "";
  for (const [path, content] of files) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder !== lastFolder) fileSystem.mkdirTree(lastFolder = folder);
    fileSystem.writeFile(path, content);
  }
}

/** @type {(fileSystem: any, archive: Uint8Array) => void} */
export const unpack = (fileSystem, archive) => writeFiles(fileSystem, members(archive));
