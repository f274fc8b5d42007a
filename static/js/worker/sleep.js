// Python put aside whole, compressed, while its frame is out of view. It wakes in a new worker.
import { Downloader } from "./download.js";
import { importPyodide, startPyodide } from "./interpreter.js";
import { pack, unpacked } from "./packing.js";
import { take } from "./snapshot.js";

/** @type {(bytes: ArrayBuffer, stream: CompressionStream | DecompressionStream) => Promise<ArrayBuffer>} */
const through = (bytes, stream) => new Response(new Response(bytes).body?.pipeThrough(stream)).arrayBuffer();

/** @param {{pyodide: any, layout: string}} python */
export async function fallAsleep(python) {
  return await through(
    pack({ snapshot: take(python)(), clock: performance.now() }),
    new CompressionStream("gzip"),
  );
}

/**
 * @param {import("./boot.js").Manifest} manifest
 * @param {ArrayBuffer} sleeper
 */
export async function wake(manifest, sleeper) {
  const downloader = new Downloader(manifest);
  const [scripts, wasm, extensions, { snapshot, clock }] = await Promise.all([
    importPyodide(manifest, downloader),
    downloader.unpacked(manifest.files["pyodide-wasm"]),
    downloader.unpacked(manifest.files.extensions),
    through(sleeper, new DecompressionStream("gzip")).then(unpacked),
  ]);
  // Each worker's clock starts at zero, and Python's must not go back.
  const now = performance.now.bind(performance);
  performance.now = () => clock + now();
  return { ...await startPyodide(manifest, { scripts, wasm, extensions, snapshot }), restored: true };
}
