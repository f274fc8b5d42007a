// Start Pyodide from files in memory, either afresh or from a snapshot. This relies on its private options.
import { ENVIRONMENT, members, unpack, writeFiles } from "./python.js";
import { putBack } from "./snapshot.js";
import { mustAvoidWasmGc } from "./wasm-gc.js";

/**
 * @typedef {object} Ingredients
 * @property {Promise<any[]> | any[]} scripts From `importPyodide`.
 * @property {Promise<Uint8Array<ArrayBuffer>> | Uint8Array<ArrayBuffer>} wasm
 * @property {Promise<Uint8Array> | Uint8Array} extensions The archive of compiled modules.
 * @property {Promise<Uint8Array>} [stdlib] To start afresh.
 * @property {import("./snapshot.js").Snapshot} [snapshot] Or else to start from this.
 * @property {object} [globals] What Python finds in its module `js`.
 */

/**
 * @param {Pick<import("./boot.js").Manifest, "scripts">} manifest
 * @param {{script: (url: string) => Promise<any>}} downloader
 */
export function importPyodide({ scripts }, downloader) {
  Object.assign(globalThis, { withoutWasmGc: mustAvoidWasmGc(navigator.userAgent) }); // See app/site/vendor.py.
  return Promise.all([downloader.script(scripts.loader), downloader.script(scripts.glue)]);
}

/** Emscripten compiles a tiny module for each of hundreds of its functions, though only a few of them differ. */
function reusingTinyModules() {
  /** @type {Map<string, WebAssembly.Module>} */
  const compiled = new Map();
  return new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      if (bytes.length > 100) return new Module(bytes);
      const key = bytes.join(), module = compiled.get(key) ?? new Module(bytes);
      compiled.set(key, module);
      return module;
    },
  });
}

/**
 * A snapshot holds memory but no code. Linked before Python starts, and always in one order, the extensions get
 * the same addresses and the same places in the table of functions every time.
 * @param {any} emscripten
 * @param {Uint8Array} archive
 * @returns {string} Where everything now lies. A snapshot is good only where this is the same.
 */
function link(emscripten, archive) {
  const places = [...members(archive)].map(([path, content]) => {
    writeFiles(emscripten.FS, [[path, content]]);
    emscripten.loadDynamicLibrary(path, { global: false, nodelete: true, allowUndefined: true }, {});
    emscripten.FS.truncate(path, 0); // Python only looks for the file. It would copy all of it into its heap.
    const { exports } = emscripten.LDSO.loadedLibsByName[path];
    const address = Object.values(exports).find((value) => value instanceof WebAssembly.Global)?.value;
    const next = emscripten._malloc(4096);
    emscripten._free(next);
    return [address, next, emscripten.wasmTable.length];
  });
  return JSON.stringify(places);
}

/**
 * @param {Pick<import("./boot.js").Manifest, "base" | "lock">} manifest
 * @param {Ingredients} ingredients
 * @returns {Promise<{pyodide: any, layout: string}>}
 */
export async function startPyodide(manifest, { scripts, wasm, extensions, stdlib, snapshot, globals }) {
  const [[loader, glue], compiled] = await Promise.all([
    scripts,
    Promise.resolve(wasm).then((bytes) => WebAssembly.compile(bytes)),
  ]);
  const { fetch } = globalThis, { instantiateStreaming, Module } = WebAssembly;
  /** @type {Uint8Array} */
  let archive;
  let layout = "";
  return new Promise((resolve, reject) => {
    // Pyodide fetches its binary and its library under fixed names, and waits for ever if the binary
    // fails. It has no option for either, so it is handed empty files and the module compiled above.
    const indexURL = `${manifest.base}not-fetched/`;
    globalThis.fetch = (url, options) =>
      String(url).startsWith(indexURL) ? Promise.resolve(new Response()) : fetch(url, options);
    WebAssembly.instantiateStreaming = (_, imports) => {
      const started = WebAssembly.instantiate(compiled, imports);
      started.catch(reject);
      return started.then((instance) => ({ instance, module: compiled }));
    };
    WebAssembly.Module = reusingTinyModules();
    loader.loadPyodide({
      indexURL,
      lockFileContents: manifest.lock,
      env: { ...ENVIRONMENT },
      jsglobals: globals ?? globalThis,
      _sysExecutable: "python",
      _makeSnapshot: true,
      _loadSnapshot: snapshot?.header.slice(),
      /** @param {unknown} fileSystem */
      async fsInit(fileSystem) {
        try {
          archive = await extensions;
          if (stdlib) unpack(fileSystem, await stdlib);
        } catch (error) {
          reject(error);
          await new Promise(() => {}); // Pyodide would carry on regardless.
        }
      },
      /** @param {any} emscripten Its settings, which it turns into its module. */
      createPyodideModule(emscripten) {
        emscripten.onRuntimeInitialized = () => {
          try {
            layout = link(emscripten, archive);
            if (snapshot) putBack(emscripten, layout, snapshot);
          } catch (error) {
            emscripten.noInitialRun = true;
            reject(error);
          }
        };
        return glue.default(emscripten);
      },
    }).then((/** @type {any} */ pyodide) => resolve({ pyodide, layout }), reject);
  }).finally(() => {
    globalThis.fetch = fetch;
    Object.assign(WebAssembly, { instantiateStreaming, Module });
    // Pyodide keeps the functions above for life, and they would keep all this.
    extensions = archive = new Uint8Array();
    stdlib = snapshot = undefined;
  });
}
