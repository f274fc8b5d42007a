// The page pulls frames from Python, and asks for another only as it paints one. So a slow device gets
// fewer frames, never a backlog, and a page that nobody can see does no work.
import { hintAtGarbage } from "../dom/gc-hint.js";
import { applySlots } from "../dom/slots.js";

const REST = 120; // Milliseconds of quiet after which Python may sharpen its maps.
const AHEAD = 2; // Frames asked for but not yet painted. With one in hand, a late answer misses no tick.

export class FrameLoop {
  /** @type {unknown[][]} */
  #events = [];
  /** @type {Frame[]} */
  #arrived = [];
  /** @type {Frame[]} */
  #applied = [];
  /** @type {(() => void)[]} */
  #whenDrained = [];
  /** @type {Frame["again"]} */
  #again = null;
  #telling = false; // Whether an unanswered question carries events.
  #scheduled = false;
  #stopped = false;
  #restTimer = 0;
  #connection;
  #bokeh;
  #environment;
  /** @type {Record<string, (...args: any[]) => void>} */
  #commands;

  /**
   * @param {import("./connection.js").Connection} connection
   * @param {import("../bokeh/document.js").BokehDocument} bokeh
   * @param {{visible: boolean}} environment
   * @param {Record<string, (...args: any[]) => void>} commands
   */
  constructor(connection, bokeh, environment, commands) {
    this.#connection = connection;
    this.#bokeh = bokeh;
    this.#environment = environment;
    this.#commands = {
      ...commands,
      focus: (/** @type {string} */ slot) => bokeh.focus(slot),
    };
    connection.onLateExtra = () => this.send("archive-came-late");
    connection.onArriving = (...progress) => this.send("archive-arriving", ...progress);
    connection.onFrame = (frame) => this.#receive(frame);
  }

  /** @type {Send} */
  send(name, ...args) {
    const event = [name, ...args], last = this.#events.at(-1);
    if (last && supersedes(event, last)) this.#events.pop();
    this.#events.push(event);
    queueMicrotask(() => this.#ask());
  }

  /** Resolves when everything sent so far is on screen. @returns {Promise<void>} */
  drained() {
    return new Promise((resolve) => this.#whenDrained.push(resolve));
  }

  /** The page came into view, or left it, where animation frames stop coming. */
  wake() {
    this.#scheduled = false;
    this.#schedule();
  }

  stop() {
    this.#stopped = true;
  }

  /** Events go one batch at a time, and the first of them does not wait for room. */
  #ask() {
    if (this.#stopped) return;
    const hasRoom = () => this.#connection.unanswered + this.#arrived.length < AHEAD;
    if (this.#events.length && !this.#telling && (hasRoom() || !this.#arrived.some(({ heard }) => heard))) {
      this.#question(this.#events.splice(0));
    }
    while (this.#wantsFrame && hasRoom()) this.#question([]);
  }

  /** @param {unknown[][]} events */
  #question(events, rested = false) {
    clearTimeout(this.#restTimer);
    this.#telling ||= events.length > 0;
    this.#connection.ask({ events, tick: this.#wantsFrame, rested }, events.length > 0);
  }

  /** Training goes on only in view. Unseen, only a call from a script keeps Python busy. */
  get #wantsFrame() {
    return this.#again === "soon" && this.#environment.visible;
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.#telling &&= !frame.heard;
    this.#again = frame.again;
    // The sandbox has nothing to do with the picture, so its questions need not wait for the paint.
    for (const [name, ...args] of frame.commands.filter(isForSandbox)) this.#commands[name](...args);
    frame.commands = frame.commands.filter((command) => !isForSandbox(command));
    this.#arrived.push(frame);
    this.#ask();
    this.#schedule();
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    if (this.#environment.visible) {
      // BokehJS takes in new data over several microtasks, which run between these two callbacks.
      requestAnimationFrame(() => this.#apply());
      requestAnimationFrame(() => this.#paint());
    } else {
      queueMicrotask(() => {
        this.#apply();
        this.#finish();
      });
    }
  }

  #apply() {
    this.#scheduled = false;
    if (this.#stopped) return;
    const frames = this.#arrived.splice(
      0,
      1 + Math.max(0, this.#arrived.findLastIndex(({ urgent }) => urgent)),
    );
    this.#ask(); // Python computes while the page paints.
    for (const frame of frames) {
      applySlots(frame.slots);
      this.#bokeh.apply(frame);
      this.#applied.push(frame);
      hintAtGarbage(frame);
    }
    // Booked now, or an answer that comes during this paint would miss the next display tick.
    if (this.#arrived.length || (this.#connection.unanswered && this.#environment.visible)) this.#schedule();
  }

  #paint() {
    this.#bokeh.paint();
    this.#finish();
  }

  async #finish() {
    const frames = this.#applied.splice(0);
    if (!frames.length) return;
    await this.#bokeh.mounted;
    if (this.#stopped) return;
    for (const [name, ...args] of frames.flatMap((frame) => frame.commands)) this.#commands[name](...args);
    if (this.#connection.unanswered || this.#arrived.length) {
      if (this.#again !== "soon") return;
    } else if (this.#again === "after a rest") {
      this.#restTimer = window.setTimeout(() => this.#question([], true), REST);
    } else if (frames.at(-1)?.unanswered) {
      this.#question([], true);
    }
    for (const resolve of this.#whenDrained.splice(0)) resolve();
  }
}

/** @param {Frame["commands"][number]} command */
const isForSandbox = ([name, , question]) => name === "question" && question === "sandbox";

/**
 * Whether only the newer of two events matters: a slider's next value, or the pointer's next place.
 * @param {unknown[]} newer
 * @param {unknown[]} older
 */
function supersedes(newer, older) {
  const fleeting = (newer[0] === "patch" && newer[1] !== "") || newer[1] === "hover";
  return fleeting && newer[0] === older[0] && newer[1] === older[1];
}
