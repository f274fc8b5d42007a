// On a machine with much memory, Chromium lets 200 MB of discarded nodes and layouts pile up before it
// collects them. It counts a buffer's size towards that, though one that is never touched takes no room.

const MILLISECONDS_BETWEEN = 1500;
const isLazy = (/** @type {{deviceMemory?: number}} */ (navigator).deviceMemory ?? 0) >= 8;
let last = 0;

/** Call after work that leaves much garbage. */
export function urgeCollection() {
  if (!isLazy || performance.now() - last < MILLISECONDS_BETWEEN) return;
  last = performance.now();
  new ArrayBuffer(2 ** 27);
}
