// Files that lie beside the page, such as an instructor's lessons and tables.
import { base64, limitOf } from "./uploads.js";

const PATIENCE = 30_000;

/**
 * In base 64. Empty if it cannot be had, and null if it is too large.
 * @param {string} path
 * @param {import("./uploads.js").Kind} kind
 */
export async function siteFile(path, kind = "lesson") {
  try {
    const url = new URL(path, location.href);
    if (url.origin !== new URL(location.href).origin) return "";
    // A redirect could lead to another host.
    const signal = AbortSignal.timeout(PATIENCE);
    const response = await fetch(url, { cache: "no-cache", redirect: "error", signal });
    if (!response.ok) return "";
    const isTooLarge = (/** @type {unknown} */ size) => Number(size) > limitOf(kind);
    if (isTooLarge(response.headers.get("Content-Length"))) return null;
    const blob = await response.blob();
    return isTooLarge(blob.size) ? null : await base64(blob);
  } catch {
    return "";
  }
}
