// The address bar. Python reads and writes the fragment; this only carries it, and never adds to history.

const DELAY = 350; // Milliseconds. Safari throws after 100 changes in 30 s.

export class Address {
  /** The set-up on screen, even while the address bar has yet to follow. */
  fragment = location.hash.slice(1);
  #timer = 0;
  #lastWritten = -Infinity;

  /** @param {(fragment: string, isReturn: boolean) => void} onEdit A return is by Back or Forward. */
  constructor(onEdit) {
    addEventListener("hashchange", (event) => {
      clearTimeout(this.#timer);
      onEdit(this.fragment = new URL(event.newURL).hash.slice(1), history.state !== null); // A new entry has none.
    });
  }

  /** @param {string} fragment */
  write(fragment) {
    this.fragment = fragment;
    clearTimeout(this.#timer);
    const wait = this.#lastWritten + DELAY - performance.now();
    if (wait > 0) this.#timer = window.setTimeout(() => this.#replace(), wait);
    else this.#replace();
  }

  #replace() {
    if (location.hash === `#${this.fragment}`) return;
    this.#lastWritten = performance.now();
    try {
      history.replaceState(history.state, "", `#${this.fragment}`);
    } catch { /* Some sandboxed frames refuse, and nobody sees a frame's address. */ }
  }
}
