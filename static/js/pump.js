// The page pulls frames from Python, one question at a time. So a slow device gets fewer frames, never
// a backlog, and a page that nobody can see does no work.
import { applySlots } from "./slots.js";

const REST = 120; // Milliseconds of quiet after which Python may sharpen its maps.
const SLOW_ANSWER = 11; // Milliseconds. A slower Python works on the next frame while this one waits.

export class Pump {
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
  #askedAt = 0; // 0 while no question is open.
  #scheduled = false;
  #stopped = false;
  #restTimer = 0;
  #connection;
  #scene;
  #surroundings;
  /** @type {Record<string, (...args: any[]) => void>} */
  #commands;

  /**
   * @param {import("./connection.js").Connection} connection
   * @param {import("./scene.js").Scene} scene
   * @param {{visible: boolean}} surroundings
   * @param {Record<string, (...args: any[]) => void>} commands
   */
  constructor(connection, scene, surroundings, commands) {
    this.#connection = connection;
    this.#scene = scene;
    this.#surroundings = surroundings;
    this.#commands = {
      ...commands,
      focus: (/** @type {string} */ slot) => scene.focus(slot),
      fetch: (/** @type {string} */ name) => connection.fetch(name),
    };
    connection.onExtra = (name, failure) => this.send("fetched", name, failure);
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

  #ask(tick = false, rested = false) {
    if (this.#stopped || this.#askedAt || !(tick || rested || this.#events.length)) return;
    clearTimeout(this.#restTimer);
    this.#askedAt = performance.now();
    this.#connection.ask({ events: this.#events.splice(0), tick, rested });
  }

  /** Training goes on only in view. Unseen, only a call from a script keeps Python busy. */
  get #wantsFrame() {
    return this.#again === "soon" && this.#surroundings.visible;
  }

  /** @param {Frame} frame */
  #receive(frame) {
    const slow = performance.now() - this.#askedAt > SLOW_ANSWER;
    this.#askedAt = 0;
    this.#again = frame.again;
    this.#arrived.push(frame);
    if (this.#arrived.length === 1 && (slow || !this.#wantsFrame)) this.#ask(this.#wantsFrame);
    this.#schedule();
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    if (this.#surroundings.visible) {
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
    const frame = this.#arrived.shift();
    if (!this.#arrived.length) this.#ask(this.#wantsFrame); // Python computes while the page paints.
    if (frame) {
      applySlots(frame.slots);
      this.#scene.apply(frame);
      this.#applied.push(frame);
    }
    // Booked now, or an answer that comes during this paint would miss the next display tick.
    if (this.#arrived.length || (this.#askedAt && this.#surroundings.visible)) this.#schedule();
  }

  #paint() {
    this.#scene.paint();
    this.#finish();
  }

  async #finish() {
    const frames = this.#applied.splice(0);
    if (!frames.length) return;
    await this.#scene.mounted;
    if (this.#stopped) return;
    for (const [name, ...args] of frames.flatMap((frame) => frame.commands)) this.#commands[name](...args);
    if (this.#askedAt || this.#arrived.length) {
      if (this.#again !== "soon") return;
    } else if (this.#again === "after a rest") {
      this.#restTimer = window.setTimeout(() => this.#ask(false, true), REST);
    } else if (frames.at(-1)?.unanswered) {
      this.#ask(false, true);
    }
    for (const resolve of this.#whenDrained.splice(0)) resolve();
  }
}

/**
 * Whether only the newer of two events matters: a slider's next value, or the pointer's next place.
 * @param {unknown[]} newer
 * @param {unknown[]} older
 */
function supersedes(newer, older) {
  const fleeting = (newer[0] === "patch" && newer[1] !== "") || newer[1] === "hover";
  return fleeting && newer[0] === older[0] && newer[1] === older[1];
}
