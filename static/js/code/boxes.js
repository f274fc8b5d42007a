// Carries text between Python and the code editors. app/ui/coding/code_box.py is the other end.
import { manifest } from "../boot/loading.js";
import { byId } from "../dom/slots.js";

const DELAY = 250; // Milliseconds for which keys are gathered before Python hears of them.

/** @typedef {import("./editor.js").Editor} Editor */

export class CodeBoxes {
  /** By the name of their view. @type {Record<string, Promise<Editor>>} */
  #editors = {};
  #timer = 0;
  #focused = "";
  #send;
  #bookmark;

  /**
   * @param {Send} send
   * @param {import("../files/bookmark.js").Bookmark} bookmark It holds what was typed until Python has saved it.
   */
  constructor(send, bookmark) {
    this.#send = send;
    this.#bookmark = bookmark;
    // Python hears of the text before it hears of the button.
    for (const name of ["pointerdown", "focusin"]) {
      addEventListener(name, ({ target }) => {
        if (this.#timer) this.#report();
        this.#focused = /** @type {Element} */ (target).closest?.(".code-box")?.id.replace(/-box$/, "") ?? "";
      }, { capture: true });
    }
  }

  /** Python has started, or started again. */
  resume() {
    this.#report();
    this.#editors[this.#focused]?.then((editor) => editor.focus());
  }

  /**
   * @param {string} name
   * @param {"show" | "mark" | "focus" | "reveal" | "saved"} request
   * @param {[any, any]} args
   */
  async take(name, request, ...args) {
    const [typedIn, place, text] = this.#typed ?? [], isUnsaved = typedIn === name && place === args[0];
    if (request === "saved") {
      if (isUnsaved && text === args[1]) this.#bookmark.update({ typed: undefined });
      return;
    }
    const editor = await (this.#editors[name] ??= this.#open(name));
    if (request === "show" && isUnsaved) args[1] = text; // Python has yet to hear of it.
    Reflect.apply(editor[request], editor, args);
    // After a restart, an editor that was off the screen for a moment has lost the focus.
    if (request === "show" && name === this.#focused && document.activeElement === document.body) {
      editor.focus();
    }
  }

  get #typed() {
    return this.#bookmark.parts.typed;
  }

  #report() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const [name, ...typed] = this.#typed ?? [];
    if (name) this.#send(`${name}:typed`, ...typed);
  }

  /** @param {string} name */
  async #open(name) {
    const box = byId(`${name}-box`), [waiting, failure] = /** @type {Iterable<HTMLElement>} */ (box.children);
    /** @type {typeof import("./editor.js")} */
    let bundle;
    // A browser remembers that an address has failed, so each attempt has its own.
    for (let attempt = 0;; attempt++) {
      bundle = await import(new URL(`${manifest.editor}#${attempt}`, location.href).href).catch(() => {});
      if (bundle) break;
      [waiting.hidden, failure.hidden] = [true, false];
      await new Promise((resolve) => failure.onclick = resolve);
      [waiting.hidden, failure.hidden] = [false, true];
    }
    return new bundle.Editor(box, (place, text) => {
      this.#bookmark.update({ typed: [name, place, text] });
      this.#timer ||= window.setTimeout(() => this.#report(), DELAY);
    }, () => {
      this.#report();
      this.#send(`${name}:check`);
    });
  }
}
