// Fetch one gzipped file. Its type is ignored and its size is checked, as file hosts cannot be relied on.

/** @typedef {{url: string, size: number}} Download */

const STALL_SECONDS = 30;

/** A failure whose message is already fit to show. */
export class DownloadError extends Error {}

/**
 * @param {Download} file
 * @param {string} base The address of the page's folder.
 * @param {(bytes: number) => void} onBytes Told of each piece as it arrives.
 * @returns {Promise<Uint8Array<ArrayBuffer>>} The unpacked content.
 */
export async function download(file, base, onBytes) {
  /** @param {string} problem */
  const failure = (problem) => new DownloadError(`The file ${file.url} ${problem}`);
  const aborter = new AbortController();
  // Counted in ticks, not by the clock: time in which Python kept this thread busy is no stall.
  let quietTicks = 0;
  const watchdog = setInterval(() => ++quietTicks >= STALL_SECONDS && aborter.abort(), 1000);

  const gunzip = new DecompressionStream("gzip");
  const writer = gunzip.writable.getWriter();
  const content = new Response(gunzip.readable).arrayBuffer().catch(() => null);
  let received = 0;
  try {
    const response = await fetch(new URL(file.url, base), { signal: aborter.signal });
    if (!response.ok || !response.body) {
      throw failure(`could not be downloaded: the server answered ${response.status}. Reload the page.`);
    }
    const reader = response.body.getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      quietTicks = 0;
      received += piece.value.length;
      onBytes(piece.value.length);
      writer.write(piece.value).catch(() => {}); // Bad data is reported below, through `content`.
    }
  } catch (error) {
    if (error instanceof DownloadError) throw error;
    const problem = aborter.signal.aborted ? "stopped arriving" : "could not be downloaded";
    throw failure(`${problem}. Check your connection, then reload the page.`);
  } finally {
    clearInterval(watchdog);
  }

  writer.close().catch(() => {});
  const buffer = received === file.size && await content;
  if (!buffer) throw failure("arrived incomplete or damaged. Reload the page.");
  return new Uint8Array(buffer);
}
