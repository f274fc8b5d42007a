// The page's side of the sandbox: a frame with no origin, whose policy forbids every request. This script is
// fetched only when code is about to run.
import { Downloader, DownloadError } from "../worker/download.js";

const POLICY = "default-src 'none'; script-src data: 'wasm-unsafe-eval'; worker-src data:";
const SCRIPTS = ["sandbox-frame", "sandbox-worker", "pyodide-loader", "pyodide-glue"];
const EMPTY_SCRIPT = String("data:text/javascript,"); // As a plain string, the bundler would drop its import.
// WebKit gives Cache Storage even to a worker with no origin. A further worker would have it again.
const WITHOUT_STORAGE = `for (let scope = self; scope; scope = Object.getPrototypeOf(scope)) {
  for (const name of ["caches", "indexedDB", "BroadcastChannel", "Worker"]) Reflect.deleteProperty(scope, name);
}
`;
const SECONDS_TO_GREET = 60;
const NEEDS =
  "If this site sends a Content-Security-Policy, it must allow data: in script-src and in worker-src.";

/** @param {Uint8Array<ArrayBuffer>} script @returns {Promise<string>} */
function dataAddress(script, first = "") {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.readAsDataURL(new Blob([first, script], { type: "text/javascript" }));
  });
}

/** @param {any} manifest The page's. */
async function download({ files, lock, sandbox }) {
  const downloader = new Downloader({ base: new URL(".", location.href).href, files });
  const [frame, worker, loader, glue] = await Promise.all(
    SCRIPTS.map(async (name) =>
      dataAddress(
        await downloader.packed(sandbox[`${name}.js`]),
        name === "sandbox-worker" ? WITHOUT_STORAGE : "",
      )
    ),
  );
  /** @type {Record<string, Uint8Array>} */
  const archives = { guest: await downloader.packed(sandbox["sandbox-guest.bin"]) };
  for (const name of ["pyodide-wasm", "stdlib", "extensions", "numpy"]) {
    archives[name] = await downloader.unpacked(files[name]);
  }
  return { frame, worker, scripts: { loader, glue, lock }, archives };
}

export class Sandbox {
  #frame = document.createElement("iframe");
  /** @type {Map<number, (answer: any) => void>} */
  #waiting = new Map();
  #count = 0;
  /** @type {Promise<MessagePort> | undefined} */
  #port;
  #manifest;

  /** @param {object} manifest */
  constructor(manifest) {
    this.#manifest = manifest;
    this.#frame.hidden = true;
    this.#frame.setAttribute("sandbox", "allow-scripts");
  }

  /** pool.js lists the orders. @param {any} order */
  async answer(order) {
    if (!this.#port && (order.stop || "end" in order)) return {};
    const opening = this.#port ??= this.#open(), number = this.#count++;
    try {
      const port = await opening;
      const answer = await new Promise((resolve) => {
        this.#waiting.set(number, resolve);
        port.postMessage([number, order]);
      });
      if (answer.failed) throw new Error(answer.failed);
      return answer;
    } catch (error) {
      if (this.#port === opening) this.close(); // The next order tries again.
      const { message } = /** @type {Error} */ (error);
      if (error instanceof DownloadError) return { refused: message };
      return { refused: `Your code cannot run, because its sandbox could not start (${message}). ${NEEDS}` };
    } finally {
      this.#waiting.delete(number);
    }
  }

  close() {
    this.#frame.remove();
    this.#port = undefined;
    for (const hear of this.#waiting.values()) hear({ failed: "it was closed" });
  }

  async #open() {
    // The frame inherits this page's policy, and would give no sign that its script is forbidden.
    await import(EMPTY_SCRIPT).catch(() => Promise.reject(new Error("its script is forbidden")));
    const { frame: script, ...parts } = await download(this.#manifest), frame = this.#frame;
    frame.srcdoc =
      `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script type="module" src="${script}"></script>`;
    const listening = new AbortController();
    await new Promise((resolve, reject) => {
      addEventListener("message", ({ source }) => source === frame.contentWindow && resolve(null), {
        signal: listening.signal,
      });
      setTimeout(() => reject(new Error("its script did not run")), 1000 * SECONDS_TO_GREET);
      document.body.append(frame);
    }).finally(() => listening.abort());
    const { port1, port2 } = new MessageChannel();
    const buffers = Object.values(parts.archives).map(({ buffer }) => buffer);
    frame.contentWindow?.postMessage(parts, "*", [port2, ...buffers]);
    port1.onmessage = ({ data: [number, answer] }) => this.#waiting.get(number)?.(answer);
    return port1;
  }
}
