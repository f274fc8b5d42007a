// Files on their way to Python: what kind each is, and the form in which it travels.
import { byId } from "../dom/slots.js";

const LATEST_HELD = 2; // Python may not have heard of these yet.
const GRADEBOOK = /SIS Login ID|Last Name\W+First Name\W+Username|^\W*Identifier\W+Full name/;

/** @typedef {"table" | "run" | "lesson" | "grades" | "gradebook" | "work"} Kind Its picker knows its limit. */
/** @typedef {{name: string, bytes: ArrayBuffer}} HeldFile */
/** The files that Python may ask to have stored. @type {Map<string, HeldFile>} */
export const held = new Map();

export const newKey = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

/** @param {Kind} kind */
export const limitOf = (kind) => Number(byId(`${kind}-picker`).dataset.limit);

/** @param {string[]} keys */
export function holdOnly(keys) {
  for (const key of [...held.keys()].slice(0, -LATEST_HELD)) if (!keys.includes(key)) held.delete(key);
}

/** @type {(blob: Blob) => Promise<string>} */
export const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(String(reader.result).split(",")[1] ?? ""),
      onerror: () => reject(reader.error),
    });
    reader.readAsDataURL(new Blob([blob]));
  });

/**
 * The parts of an Upload in app/session/uploads.py.
 * @param {string} key
 * @param {HeldFile} file
 * @returns {Promise<[string, string, string]>}
 */
export async function encode(key, file) {
  held.set(key, file);
  return [key, file.name, await base64(new Blob([file.bytes]))];
}

/** @param {string} content In base 64. */
export function bytesOf(content) {
  const text = atob(content), bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** The reverse of `encode`. @type {(upload: [string, string, string]) => string} */
export function hold([key, name, content]) {
  held.set(key, { name, bytes: bytesOf(content).buffer });
  return key;
}

/**
 * A file beyond the limit is not read: Python gets its name alone, and refuses it.
 * @param {File} file
 * @param {Kind} kind
 */
export async function prepare(file, kind) {
  if (file.size > limitOf(kind)) return ["", file.name, null];
  if (kind !== "table" && kind !== "run") return ["", file.name, await base64(file)];
  return await encode(newKey(), { name: file.name, bytes: await file.arrayBuffer() });
}

/** @param {File} file */
export const isZip = (file) => /\.zip$/i.test(file.name);

/** @type {(file: File) => Promise<Kind>} */
export async function kindOf(file) {
  const start = await file.slice(0, 300).text();
  if (/\.hand-in\b/.test(file.name) || start.includes('"nn-playground-hand-in"')) return "grades";
  // A zip lists its files' names at its end.
  if (isZip(file) && /\.hand-in\b|_assignsubmission_/.test(await file.slice(-100_000).text())) {
    return "grades";
  }
  if (start.includes('"nn-playground-marks"') || GRADEBOOK.test(start.replaceAll("\0", ""))) {
    return "gradebook";
  }
  if (start.includes('"nn-playground-work"')) return "work";
  if (/^\s*\{\s*"/.test(start)) return "run";
  if (/\.([qr]?md|markdown)$/i.test(file.name) || /^\s*---\s+[\w-]+\s*:/.test(start)) return "lesson";
  const saysNothing = /^[^.]*$|\.txt$/i.test(file.name);
  return saysNothing && isMarkdown(await file.slice(0, 20_000).text()) ? "lesson" : "table";
}

/**
 * Whether it has Markdown's marks, and is not mostly rows. A table may have a title, or comments after a #.
 * @param {string} text
 */
function isMarkdown(text) {
  if (text.includes("\0")) return false; // The bytes of a workbook or an archive can look like anything.
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() && !line.startsWith("#"));
  const counts = [",", ";", "\t", "|"].map((sign) =>
    lines.filter((line) => line.includes(sign) && !/[.:?!]\s*$|, \S+ \S+ /.test(line)).length
  );
  const numbers = lines.filter((line) => /(^|\s)-?[\d.]*\d\s+\S+\s*$|(^|\s)-?[\d.]*\d\s*$/.test(line)).length;
  const hasMarks = /^(#{1,6} \S|```|={3,}\s*$)|\$\$|\\\(|\$[a-z\\][^$\n]*\$|\*\*\w|\]\(/im.test(text);
  return hasMarks && Math.max(...counts, numbers) < 0.6 * lines.length;
}

/** The arguments of playground.load, as Python takes them. @param {any[]} args */
export async function loadArguments([name, bytes, options]) {
  const isBytes = ArrayBuffer.isView(bytes) ||
    Object.prototype.toString.call(bytes) === "[object ArrayBuffer]";
  if (typeof name !== "string" || !isBytes || typeof (options ?? {}) !== "object") {
    throw new Error("load() takes a name, a Uint8Array and, if you wish, {target}.");
  }
  const file = new File([bytes], name), kind = await kindOf(file) === "lesson" ? "lesson" : "table";
  return [await prepare(file, kind), options?.target ?? null, kind];
}
