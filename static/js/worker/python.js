// How Python is set up. The builder uses this file too, so that both run the app in the same way.

export const ENVIRONMENT = {
  PYTHONPATH: "/stdlib:/packages", // Plain folders: importing from a zip file reads each module twice.
  PYTHONHASHSEED: "0", // Sets keep one order, so models are made in the same order as at build time.
  PYTHONDONTWRITEBYTECODE: "1",
};

const BLOCK = 512;
const decoder = new TextDecoder();

/**
 * Write the files of a ustar archive into Pyodide's file system. Each is a copy, so that it can be freed alone.
 * @param {any} fileSystem
 * @param {Uint8Array} archive
 */
export function unpack(fileSystem, archive) {
  let lastFolder = "";
  for (let header = 0; archive[header];) {
    /** @type {(start: number, length: number) => string} */
    const field = (start, length) =>
      decoder.decode(archive.subarray(header + start, header + start + length)).split("\0", 1)[0];
    const path = `/${field(345, 155)}/${field(0, 100)}`;
    const size = parseInt(field(124, 12), 8);
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder !== lastFolder) fileSystem.mkdirTree(lastFolder = folder);
    const start = header + BLOCK;
    fileSystem.writeFile(path, archive.subarray(start, start + size));
    header = start + Math.ceil(size / BLOCK) * BLOCK;
  }
}
