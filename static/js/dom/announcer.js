// What a screen reader is to say, in order and without a flood.
import { byId } from "./slots.js";

const GATHER = 100; // Milliseconds. A key that is held repeats sooner, so only its last news is spoken.
const QUIET = 700; // Milliseconds without a key, after which an afterthought is spoken.
const KEPT = 10_000; // Milliseconds. Old news must not lie about for a reader to come upon.

/** @type {string[]} */
let waiting = [];
let timer = 0, afterthoughtTimer = 0;

/**
 * @param {string} text
 * @param {boolean} isAfterthought It gives way to any key, and to the next afterthought.
 */
export function announce(text, isAfterthought = false) {
  if (isAfterthought) {
    clearTimeout(afterthoughtTimer);
    afterthoughtTimer = window.setTimeout(() => announce(text), QUIET);
  } else if (text) {
    waiting.push(text);
    clearTimeout(timer);
    timer = window.setTimeout(speak, GATHER);
  }
}

/** A new element is spoken even if its words are those of the last one. */
function speak() {
  const news = Object.assign(document.createElement("p"), { textContent: waiting.splice(0).join(" ") });
  byId("announcer").append(news);
  setTimeout(() => news.remove(), KEPT);
}

addEventListener("keydown", ({ repeat }) => {
  clearTimeout(afterthoughtTimer);
  byId("announcer").replaceChildren();
  if (!repeat) return;
  clearTimeout(timer);
  waiting = [];
}, { capture: true });

/** All that is outside a modal dialog is silent. @param {HTMLDialogElement} dialog */
export function announceIn(dialog) {
  const announcer = byId("announcer");
  announcer.replaceChildren();
  dialog.append(announcer);
  dialog.onclose = () => {
    announcer.replaceChildren();
    (document.querySelector("dialog[open]") ?? document.body).append(announcer);
  };
}
