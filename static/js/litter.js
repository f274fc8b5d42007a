// On a machine with much memory, Chromium lets 200 MB of old frames, nodes and layouts pile up before it
// collects them. It counts a buffer's size towards that, though one that is never touched takes no room.

const MILLISECONDS_BETWEEN = 2000;
const isLazy = (/** @type {{deviceMemory?: number}} */ (navigator).deviceMemory ?? 0) >= 8;
let booked = false;

/** Call after work that leaves garbage. */
export function urgeCollection() {
  if (!isLazy || booked) return;
  booked = true;
  setTimeout(() => {
    booked = false;
    new ArrayBuffer(2 ** 27);
  }, MILLISECONDS_BETWEEN);
}
