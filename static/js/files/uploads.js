// Files on their way to Python: picked, dropped, pasted, or given to playground.load.
import { byId } from "../dom/slots.js";

const LATEST_HELD = 2; // Python may not have heard of these yet.

/** @typedef {{name: string, bytes: ArrayBuffer}} HeldFile */
/** The files that Python may ask to have stored. @type {Map<string, HeldFile>} */
export const held = new Map();

export const newKey = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

/** @param {string[]} keys */
export function holdOnly(keys) {
  for (const key of [...held.keys()].slice(0, -LATEST_HELD)) if (!keys.includes(key)) held.delete(key);
}

/**
 * The parts of an Upload in app/session/uploads.py.
 * @param {string} key
 * @param {HeldFile} file
 * @returns {Promise<[string, string, string]>}
 */
export function encode(key, file) {
  held.set(key, file);
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve([key, file.name, String(reader.result).split(",")[1] ?? ""]),
      onerror: () => reject(reader.error),
    });
    reader.readAsDataURL(new Blob([file.bytes]));
  });
}

/**
 * A file beyond the limit is not read: Python gets its name alone, and refuses it.
 * @param {File} file
 * @param {"table" | "run"} kind
 */
async function prepare(file, kind) {
  if (file.size > Number(byId(`${kind}-picker`).dataset.limit)) return ["", file.name, null];
  return await encode(newKey(), { name: file.name, bytes: await file.arrayBuffer() });
}

/** The arguments of playground.load, as Python takes them. @param {any[]} args */
export async function loadArguments([name, bytes, options]) {
  const isBytes = ArrayBuffer.isView(bytes) ||
    Object.prototype.toString.call(bytes) === "[object ArrayBuffer]";
  if (typeof name !== "string" || !isBytes || typeof (options ?? {}) !== "object") {
    throw new Error("load() takes a name, a Uint8Array and, if you wish, {target}.");
  }
  return [await prepare(new File([bytes], name), "table"), options?.target ?? null];
}

/** Whether the page is up, and its link neither hides nor locks files. */
const accepting = () =>
  document.documentElement.dataset.status === "ready" &&
  document.querySelector("[data-slot=files-button]:enabled:not([hidden])") !== null;

/** @param {Send} send */
export function listenForFiles(send) {
  /** @type {(file: File, kind?: "table" | "run") => Promise<void>} */
  const offer = async (file, kind) => {
    if (!accepting()) return;
    try {
      kind ??= /^\s*\{\s*"/.test(await file.slice(0, 200).text()) ? "run" : "table";
      send(kind === "run" ? "files:run-file" : "table:file", ...await prepare(file, kind));
    } catch {
      send("notice", "That could not be read. It may be a folder, or a file that has since been moved.");
    }
  };
  for (const kind of /** @type {const} */ (["table", "run"])) {
    const picker = /** @type {HTMLInputElement} */ (byId(`${kind}-picker`));
    document.querySelector(`[data-pick=${picker.id}]`)?.addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      if (picker.files?.length) offer(picker.files[0], kind);
      picker.value = ""; // Or the same file, once mended, could not be chosen again.
    });
  }
  for (const name of ["table", "files", "share"]) {
    const dialog = /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`));
    dialog.addEventListener("close", () => dialog.open || send(`${name}:closed`));
  }
  listenForDrops(offer);
  listenForPastes(offer);
}

/** @param {(file: File) => void} offer */
function listenForDrops(offer) {
  const veil = byId("drop-veil");
  let timer = 0;
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault(); // Even where files are locked: the browser would leave the page for the file.
    event.dataTransfer.dropEffect = accepting() ? "copy" : "none";
    veil.hidden = !accepting();
    clearTimeout(timer);
    timer = window.setTimeout(() => veil.hidden = true, 400); // A drag that is given up does not always say so.
  });
  document.addEventListener("drop", (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    offer(event.dataTransfer.files[0]);
  });
}

/** @param {(file: File) => void} offer */
function listenForPastes(offer) {
  const box = /** @type {HTMLTextAreaElement} */ (byId("table-paste"));
  /** @param {string} text */
  const offerText = (text) => offer(new File([text], "Pasted text"));
  document.addEventListener("paste", (event) => {
    const [target] = event.composedPath();
    if (target !== box && target instanceof Element && target.matches("input, textarea")) return;
    // Cells copied from a spreadsheet come with a picture of themselves, so text goes first.
    const text = event.clipboardData?.getData("text/plain") ?? "", file = event.clipboardData?.files[0];
    const link = /^https?:\S*?(#\S*\w=\S*)$/.exec(text.trim());
    if (link && !shell.framed && accepting()) location.hash = link[1];
    else if (/[\r\n]|^\{"/.test(text.trim())) offerText(text);
    else if (file && !file.type.startsWith("image/")) offer(file);
    else if (target === box) offerText(text);
    else return;
    event.preventDefault();
  });
  // Some phone keyboards insert the clipboard with no paste event.
  box.addEventListener("input", (event) => {
    if (
      /** @type {InputEvent} */ (event).inputType === "insertLineBreak" || !box.value.trim().includes("\n")
    ) return;
    offerText(box.value);
    box.value = "";
  });
}
