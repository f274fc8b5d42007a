// Hands a file to the visitor. A page cannot ask whether it may download, and a refusal is silent. So in a
// frame the content is always shown as well, and elsewhere it is one click away.
import { announce } from "../dom/announcer.js";
import { byId } from "../dom/slots.js";
import { bytesOf } from "./uploads.js";

const MOST_SHOWN = 100_000; // Characters. A text area of megabytes would freeze the page.
const RECEIPT_TIME = 10_000;
const BLOB_TIME = 60_000;

const dialog = /** @type {HTMLDialogElement} */ (byId("copy-dialog"));
const area = /** @type {HTMLTextAreaElement} */ (byId("copy-text"));
const picture = /** @type {HTMLImageElement} */ (byId("copy-picture"));
const canvas = /** @type {HTMLCanvasElement} */ (byId("copy-canvas"));
const receipt = byId("receipt");
let wholeText = "", receiptTimer = 0;

area.addEventListener("copy", (event) => {
  if (area.selectionEnd - area.selectionStart < area.value.length) return;
  event.clipboardData?.setData("text/plain", wholeText);
  event.preventDefault();
});
byId("copy-all").addEventListener("click", () => {
  area.focus();
  area.select();
  // Unlike navigator.clipboard, this needs no permission from the embedding page.
  byId("copy-remark").textContent = document.execCommand("copy")
    ? "Copied."
    : "Selected: press Ctrl+C or ⌘C.";
});
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  area.value = wholeText = "";
  picture.removeAttribute("src");
  canvas.width = 0;
});

/**
 * @param {string} reason
 * @param {string | Blob} content Text, or a picture.
 */
export function show(reason, content) {
  const isText = typeof content === "string";
  byId("copy-reason").textContent = reason;
  area.hidden = byId("copy-tools").hidden = !isText;
  byId("copy-figure").hidden = isText;
  if (isText) {
    wholeText = content;
    area.value = content.slice(0, MOST_SHOWN);
    byId("copy-remark").textContent = content.length > MOST_SHOWN
      ? "Only the start is shown, but all is copied."
      : "";
  } else {
    const reader = new FileReader(); // WebKit refuses blob: addresses in a sandboxed frame.
    reader.onload = () => picture.src = String(reader.result);
    reader.readAsDataURL(content);
    createImageBitmap(content).then((bitmap) => {
      Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
      canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
      bitmap.close();
    });
  }
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {string} news
 * @param {(() => void) | null} wayOut
 */
function confirm(news, wayOut) {
  const [text, button] = /** @type {HTMLElement[]} */ ([...receipt.children]);
  // Outside an open dialog, nothing can be clicked.
  (document.querySelector("dialog[open] .dialog-body") ?? document.body).append(receipt);
  receipt.hidden = false;
  text.textContent = news;
  announce(news);
  Object.assign(button, { hidden: !wayOut, onclick: wayOut });
  clearTimeout(receiptTimer);
  receiptTimer = window.setTimeout(() => {
    button.onclick = null;
    receipt.hidden = true;
  }, RECEIPT_TIME);
}

/** @type {(name: string, blob: Blob) => void} */
function offer(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_TIME);
}

/**
 * @param {string} name
 * @param {Blob} blob
 * @param {string | Blob} content The same as text, unless it is a picture.
 */
export function save(name, blob, content = blob) {
  offer(name, blob);
  const remedy = typeof content === "string"
    ? "copy this text into a file of that name"
    : "right-click or long-press this picture to copy it";
  const wayOut = () =>
    show(`Embedded pages are not always allowed to download. If ${name} did not arrive, ${remedy}.`, content);
  if (shell.framed || self.origin === "null") wayOut();
  else confirm(`Downloading ${name}.`, wayOut);
}

/** @type {(name: string, type: string, content: string | {base64: string}) => void} */
export function download(name, type, content) {
  if (typeof content === "string") {
    // Without the mark, Excel reads a CSV file in the system's old encoding.
    return save(name, new Blob([type === "text/csv" ? "\ufeff" : "", content], { type }), content);
  }
  offer(name, new Blob([bytesOf(content.base64)], { type }));
  const remedy = shell.framed ? " If it does not arrive, open the playground in a tab of its own." : "";
  confirm(`Downloading ${name}.${remedy}`, null); // Bytes cannot be copied as text.
}

/** @type {(name: string, type: string, text: string) => Promise<void>} */
export async function copy(name, _type, text) {
  const byHand = () => show(`This page may not write to the clipboard by itself. Here is ${name}.`, text);
  if (shell.framed) return byHand();
  try {
    await navigator.clipboard.writeText(text);
    confirm(`Copied ${name}, with its data and weights.`, null);
  } catch {
    byHand();
  }
}
