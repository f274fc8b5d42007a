// Start Python: download, compile and unpack side by side, then import the app.
import { download } from "./download.js";
import { ENVIRONMENT, unpack } from "./python.js";

/**
 * @typedef {object} Manifest
 * @property {string} base The address of the page's folder.
 * @property {Record<string, import("./download.js").Download>} files
 * @property {Record<string, import("./download.js").Download>} extras Archives that are fetched on demand.
 * @property {object} lock Pyodide's description of itself.
 */

const DOWNLOAD_SHARE = 0.6; // Of the progress bar. The stages of start-up fill the rest.

// The file system is in memory, and no module is read twice.
const DELETE_IMPORTED_FILES = `
import os, sys
for path in {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}:
    if path.endswith((".pyc", ".so")):
        os.remove(path)
`;

/**
 * Import a script from memory, where no server can give it the wrong type. WebKit refuses blob: addresses
 * in a sandboxed frame, hence data:, with a short name to stand for it in stack traces.
 * @param {Uint8Array<ArrayBuffer>} source
 */
function importSource(source) {
  const text = `${new TextDecoder().decode(source)}\n//# sourceURL=pyodide.js`;
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

/**
 * @param {Promise<Uint8Array<ArrayBuffer>>[]} runtime
 * @param {Manifest} manifest
 */
async function startPyodide([wasmFile, stdlibFile, glueFile, loaderFile], manifest) {
  const [loader, glue, wasm, stdlib] = await Promise.all([
    loaderFile.then(importSource),
    glueFile.then(importSource),
    wasmFile.then((bytes) => WebAssembly.compile(bytes)),
    stdlibFile,
  ]);
  const { fetch } = globalThis;
  return new Promise((resolve, reject) => {
    // Pyodide fetches its binary and its library under fixed names, and waits for ever if the binary
    // fails. It has no option for either, so it is handed empty files and the module compiled above.
    globalThis.fetch = () => Promise.resolve(new Response());
    WebAssembly.instantiateStreaming = (_, imports) => {
      const started = WebAssembly.instantiate(wasm, imports);
      started.catch(reject);
      return started.then((instance) => ({ instance, module: wasm }));
    };
    loader.loadPyodide({
      indexURL: manifest.base,
      lockFileContents: manifest.lock,
      createPyodideModule: glue.default,
      env: { ...ENVIRONMENT },
      fsInit: (/** @type {unknown} */ fileSystem) => unpack(fileSystem, stdlib),
    }).then(resolve, reject);
  }).finally(() => globalThis.fetch = fetch);
}

/**
 * @param {Manifest} manifest
 * @param {(progress: number, stage: string) => void} report
 * @returns {Promise<{handle: (text: string) => any, install: (extra: string) => Promise<void>}>}
 */
export async function boot(manifest, report) {
  const total = Object.values(manifest.files).reduce((sum, file) => sum + file.size, 0);
  let received = 0, started = 0, stage = "Downloading Python", lastReport = "";
  function update() {
    const progress = DOWNLOAD_SHARE * Math.min(received / total, 1) + (1 - DOWNLOAD_SHARE) * started;
    const summary = progress.toFixed(2) + stage;
    if (summary !== lastReport) report(progress, stage);
    lastReport = summary;
  }
  /** @type {(share: number, name: string) => void} */
  const reach = (share, name) => {
    [started, stage] = [share, name];
    update();
  };

  /** @param {string} name */
  const get = (name) =>
    download(manifest.files[name], manifest.base, (bytes) => {
      received += bytes;
      update();
    });

  // Python has the line to itself at first, so that it can start while the libraries are on their way.
  const runtime = ["pyodide-wasm", "stdlib", "pyodide-glue", "pyodide-loader"].map(get);
  const libraries = Promise.all(runtime).then(() => {
    reach(0, "Starting Python");
    return Promise.all(["numpy", "packages", "app"].map(get));
  });
  const python = startPyodide(runtime, manifest).then((pyodide) => {
    reach(0.3, "Loading NumPy");
    return pyodide;
  });
  const [pyodide, archives] = await Promise.all([python, libraries]);

  for (const archive of archives) unpack(pyodide.FS, archive);
  // Importing makes many objects and next to no garbage: collecting now, or them later, is wasted time.
  pyodide.runPython("import gc, importlib; gc.disable(); importlib.invalidate_caches()");
  pyodide.runPython("import numpy");
  reach(0.5, "Loading the playground");
  const bridge = pyodide.pyimport("nn_playground.ui.bridge");
  pyodide.runPython("gc.freeze(); gc.enable()");
  pyodide.runPython(DELETE_IMPORTED_FILES);
  reach(1, "Building the network");
  return {
    handle: bridge.handle,
    install: async (extra) =>
      unpack(pyodide.FS, await download(manifest.extras[extra], manifest.base, () => {})),
  };
}
