// Deno's side of pyodide.py: unpack in.tar into Pyodide, run one job, and copy /out to out/.
import { pathToFileURL } from "node:url";

const [workerModule, pyodideFolder, job, libraries] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`).href);
/** @type {typeof import("../../../static/js/worker/python.js")} */
const { ENVIRONMENT, unpack } = await import(workerModule);

await Deno.writeFile("empty.zip", new Uint8Array());
const pyodide = await loadPyodide({
  indexURL: pyodideFolder,
  stdLibURL: libraries && "empty.zip",
  env: { ...ENVIRONMENT },
  /** @param {any} fileSystem */
  fsInit(fileSystem) {
    if (libraries) unpack(fileSystem, Deno.readFileSync(libraries));
    unpack(fileSystem, Deno.readFileSync("in.tar"));
  },
});

/** @param {string} folder */
function copyOut(folder) {
  Deno.mkdirSync(folder);
  for (const name of pyodide.FS.readdir(`/${folder}`)) {
    if (name === "." || name === "..") continue;
    const path = `${folder}/${name}`;
    if (pyodide.FS.isDir(pyodide.FS.stat(`/${path}`).mode)) copyOut(path);
    else Deno.writeFileSync(path, pyodide.FS.readFile(`/${path}`));
  }
}

try {
  pyodide.pyimport(`guest.${job}`).main();
} catch (error) {
  console.error(/** @type {Error} */ (error).message ?? error); // Python's traceback, without Deno's.
  Deno.exit(1);
}
copyOut("out");
Deno.exit(0);
