// CodeMirror, set up for Python. This is a bundle of its own, which boxes.js fetches when it is first needed.
import * as commands from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** The attributes of some lines, by line number. @typedef {[number, Record<string, string>][]} Marks */

const INDENT = "    ";
const fromPython = Annotation.define();
/** @type {import("@codemirror/state").StateEffectType<Marks>} */
const setMarks = StateEffect.define();

// The same classes as in app/ui/toolkit/source_code.py, so that both themes come from the page.
const colours = language.HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "keyword" },
  { tag: tags.string, class: "string" },
  { tag: tags.comment, class: "comment" },
]);

/** A mark follows its line, and goes when that line is edited. */
const marks = StateField.define({
  create: () => Decoration.none,
  update(old, { changes, effects, startState, newDoc }) {
    const given = effects.find((effect) => effect.is(setMarks))?.value;
    if (given) {
      const lines = /** @type {Marks} */ (given).filter(([number]) => number >= 1 && number <= newDoc.lines);
      const mark = (/** @type {Marks[0]} */ [number, attributes]) =>
        Decoration.line({ attributes }).range(newDoc.line(number).from);
      return Decoration.set(lines.map(mark), true);
    }
    const filter = (/** @type {number} */ from) =>
      !changes.touchesRange(from, startState.doc.lineAt(from).to);
    return old.update({ filter }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** @param {string} text */
const depthOf = (text) => text.search(/[^ ]|$/);

/**
 * Tab indents only at the start of a line or in a selection, and only as far as Python could want.
 * Otherwise it moves the focus, so it never traps anyone.
 * @param {EditorView} view
 * @param {boolean} deeper
 */
function indent(view, deeper) {
  const { doc, selection: { main } } = view.state, line = doc.lineAt(main.from), depth = depthOf(line.text);
  if (main.empty && main.from > line.from + depth) return false;
  if (!deeper) return depth > 0 && commands.indentLess(view);
  const above = doc.sliceString(0, line.from).trimEnd().split("\n").at(-1) ?? "";
  return depth < depthOf(above) + INDENT.length && commands.indentMore(view);
}

/** The keys under the editor, which a tablet's keyboard lacks or hides. @type {Record<string, import("@codemirror/view").Command>} */
const KEYS = { in: commands.indentMore, out: commands.indentLess, undo: commands.undo, redo: commands.redo };

export class Editor {
  #view;
  #extensions;
  #place = "";

  /**
   * @param {HTMLElement} box
   * @param {(place: string, text: string) => void} onTyped
   * @param {() => void} onCheck
   */
  constructor(box, onTyped, onCheck) {
    const { label = "", help = "", empty = "" } = box.dataset;
    let isPassingThrough = false; // After Escape, or when Tab has only just brought the focus here.
    this.#extensions = [
      pythonLanguage,
      language.indentUnit.of(INDENT),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(colours),
      commands.history(),
      lineNumbers(),
      placeholder(empty),
      marks,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": help, tabindex: "0" }),
      // Python refuses a mix of tabs and spaces, and text from a web page often has unbreakable spaces.
      EditorView.clipboardInputFilter.of((text) => text.replaceAll("\t", INDENT).replaceAll("\xa0", " ")),
      keymap.of([
        { key: "Mod-Enter", run: () => (onCheck(), true) },
        { key: "Ctrl-Enter", run: () => (onCheck(), true) },
        // CodeMirror's own way out lasts two seconds, which is less than a screen reader may take.
        { key: "Escape", run: () => isPassingThrough = true },
        {
          key: "Tab",
          run: (view) => !isPassingThrough && indent(view, true),
          shift: (view) => !isPassingThrough && indent(view, false),
        },
        ...commands.defaultKeymap,
        ...commands.historyKeymap,
      ]),
      EditorView.domEventObservers({ focus: () => isPassingThrough = true }),
      EditorView.updateListener.of(({ transactions, docChanged, state }) => {
        const isOwn = transactions.some((each) => !each.annotation(fromPython));
        if (isOwn && transactions.some((each) => each.docChanged || each.selection)) isPassingThrough = false;
        if (isOwn && docChanged) onTyped(this.#place, state.doc.toString());
      }),
    ];
    box.replaceChildren();
    const view = this.#view = new EditorView({ parent: box, extensions: this.#extensions });
    // The page has shortcuts, an Undo and a use for pasted text. None of them applies in here.
    for (const name of ["keydown", "paste"]) box.addEventListener(name, (event) => event.stopPropagation());
    for (const key of box.nextElementSibling?.querySelectorAll("button") ?? []) {
      key.onmousedown = (event) => event.preventDefault(); // The keyboard stays up.
      key.onclick = () => {
        if (key.value) KEYS[key.value](view);
        else view.dispatch(view.state.replaceSelection(key.textContent ?? ""), { userEvent: "input.type" });
        view.focus();
      };
    }
  }

  /**
   * Within one place, Undo brings back the text that this replaces.
   * @param {string} place
   * @param {string} text
   */
  show(place, text) {
    const view = this.#view, { doc } = view.state;
    if (place !== this.#place) view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    else if (text !== doc.toString()) {
      const annotations = [fromPython.of(true), commands.isolateHistory.of("full")];
      view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations });
    }
    this.#place = place;
  }

  /**
   * @param {string} text What the marks are about. They are dropped if it has been edited since.
   * @param {Marks} lines
   */
  mark(text, lines) {
    const view = this.#view;
    view.dispatch({ effects: setMarks.of(view.state.doc.eq(view.state.toText(text)) ? lines : []) });
  }

  /** Bring the feedback's start into sight. `scrollIntoView` would move an embedding page too. */
  reveal() {
    const { dom } = this.#view, panel = dom.closest("[role=tabpanel]");
    dom.closest(".exercise")?.querySelector(".results")?.scrollTo(0, 0);
    const feedback = panel?.querySelector(".feedback")?.getBoundingClientRect();
    if (!panel || !feedback) return;
    const { bottom, height } = panel.getBoundingClientRect();
    panel.scrollBy(0, Math.max(0, Math.min(feedback.bottom + 16, feedback.top + 0.6 * height) - bottom));
  }

  /** @param {number} [line] The cursor goes to its end. */
  focus(line) {
    const view = this.#view, { doc } = view.state;
    view.focus();
    if (!line) return;
    view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
  }
}
