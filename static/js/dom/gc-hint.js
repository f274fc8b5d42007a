// On a machine with much memory, Chromium lets 200 MB of old frames, nodes and layouts pile up before it
// collects them. It counts a buffer's size towards that, though one that is never touched takes no room.

const MILLISECONDS_BETWEEN = 2000;
const MOST_CHARACTERS = 200_000; // Parsing markup leaves far more garbage than its own size.
const isLazy = (/** @type {{deviceMemory?: number}} */ (navigator).deviceMemory ?? 0) >= 8;
let timer = 0, characters = 0;

function collect() {
  clearTimeout(timer);
  timer = characters = 0;
  new ArrayBuffer(2 ** 27);
}

/** Call for each frame that is put on the page. @param {Frame} frame */
export function hintAtGarbage({ slots }) {
  if (!isLazy) return;
  for (const [, , value] of slots) characters += String(value).length;
  if (characters > MOST_CHARACTERS) collect();
  else timer ||= window.setTimeout(collect, MILLISECONDS_BETWEEN);
}
