// The Python that runs a stranger's code, in a worker or in Deno. It is started once and saved as an image, from
// which each interpreter begins in a worker or a process of its own.
//
// What keeps the code in is the frame's policy, or Deno's lack of permissions. The limits here only turn mistakes
// into messages.
import { importPyodide, startPyodide } from "../worker/interpreter.js";
import { pack, unpacked } from "../worker/packing.js";
import { unpack } from "../worker/python.js";
import { take } from "../worker/snapshot.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{loader: string, glue: string, lock: object}} Pyodide Its scripts as data: addresses. */
/** @typedef {Record<"pyodide-wasm" | "stdlib" | "extensions" | "numpy" | "guest", Bytes>} Archives */
/** @typedef {{text: string} | {ended: string}} Answer */

const MOST_MEMORY = 400 << 20;
const PAGE = 65536;
const READ_ONLY = 69; // Emscripten's EROFS.
const SIGINT = 2;
// Nothing else that has not been imported is kept, so the page and the command line offer the same.
const IMPORTED_ON_FIRST_USE = /^\/packages\/numpy\/(_core|lib)\//;
const PREPARE = `
import gc, importlib, sys
importlib.invalidate_caches()
import linecache, traceback, numpy.ma, nn_playground.sandbox.guest
sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__name__ != "JsFinder"]
sys.modules.pop("pyodide_js", None)
gc.freeze()
`;

/** @param {Pyodide} pyodide @param {Omit<import("../worker/interpreter.js").Ingredients, "scripts">} ingredients */
function start({ loader, glue, lock }, ingredients) {
  const scripts = importPyodide({ scripts: { loader, glue } }, { script: (address) => import(address) });
  return startPyodide({ base: "sandbox://python/", lock }, { ...ingredients, scripts, globals: {} });
}

/** @param {Pyodide} scripts @param {Archives} archives */
export async function makeImage(scripts, { "pyodide-wasm": wasm, stdlib, extensions, numpy, guest }) {
  const python = await start(scripts, { wasm, extensions, stdlib: Promise.resolve(stdlib) });
  for (const archive of [numpy, guest]) unpack(python.pyodide.FS, archive);
  python.pyodide.runPython(PREPARE);
  const snapshot = take(python)();
  snapshot.files = snapshot.files.filter(([path]) =>
    IMPORTED_ON_FIRST_USE.test(path) && !path.endsWith(".so")
  );
  return pack({ snapshot, wasm, extensions });
}

/** @param {any} fileSystem */
function limitMemory(fileSystem) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * PAGE > MOST_MEMORY) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
  fileSystem.write = fileSystem.doTruncate = () => { // Files would lie outside that memory.
    throw new fileSystem.ErrnoError(READ_ONLY);
  };
}

/**
 * @param {Pyodide} scripts
 * @param {ArrayBuffer} image
 * @returns {Promise<(text: string, seconds: number) => Answer>} After `ended`, it is of no further use.
 */
export async function startInterpreter(scripts, image) {
  const { pyodide } = await start(scripts, unpacked(image));
  const { handle } = pyodide.runPython("importlib.invalidate_caches(); nn_playground.sandbox.guest.warmed()");
  limitMemory(pyodide.FS);
  console.log = console.warn = console.error = () => {}; // What matters is in the answer.
  let deadline = Infinity;
  // Python looks here every few lines, and raises KeyboardInterrupt, whose traceback tells where it was.
  pyodide.setInterruptBuffer({
    get 0() {
      if (Date.now() < deadline) return 0;
      deadline = Infinity;
      return SIGINT;
    },
    set 0(_) {/* Python clears the signal, which the getter has done already. */},
  });
  return (text, seconds) => {
    deadline = Date.now() + 1000 * seconds;
    try {
      return { text: String(handle(text)) };
    } catch (error) {
      const { type, message = "" } = Object(error);
      if (type === "KeyboardInterrupt") return { ended: "time" };
      if (type === "MemoryError") return { ended: "memory" };
      return { ended: /call stack|recursion/i.test(message) ? "recursion" : "broken" };
    }
  };
}
