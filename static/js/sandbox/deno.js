// Deno's side of app/site/sandbox.py: one interpreter, in a process with no permissions. Each message on its input and
// output is a length of four bytes, and then that many bytes.
import { makeImage, startInterpreter } from "./python.js";

const { stdin, stdout, args: [task], exit } = Deno;
const decoder = new TextDecoder(), encoder = new TextEncoder();
// With these, Pyodide would read its files from the disk. Without them, it acts as it does in a worker.
for (const name of ["Deno", "process"]) Reflect.deleteProperty(globalThis, name);
Object.assign(globalThis, { WorkerGlobalScope: Object });

/** @param {number} size */
function readBytes(size) {
  const bytes = new Uint8Array(size);
  for (let at = 0; at < size;) at += stdin.readSync(bytes.subarray(at)) ?? exit(0);
  return bytes;
}

const read = () => readBytes(new Uint32Array(readBytes(4).buffer)[0]);
const readJson = () => JSON.parse(decoder.decode(read()));

/** @param {Uint8Array} content */
function write(content) {
  for (const bytes of [new Uint8Array(Uint32Array.of(content.length).buffer), content]) {
    for (let at = 0; at < bytes.length;) at += stdout.writeSync(bytes.subarray(at));
  }
}

const scripts = readJson();
if (task === "image") {
  const archives = Object.fromEntries(readJson().map((/** @type {string} */ name) => [name, read()]));
  write(new Uint8Array(await makeImage(scripts, /** @type {any} */ (archives))));
  exit(0);
}
const run = await startInterpreter(scripts, read().buffer);
write(new Uint8Array());
for (;;) {
  const { text, seconds } = readJson();
  write(encoder.encode(JSON.stringify(run(text, seconds))));
}
