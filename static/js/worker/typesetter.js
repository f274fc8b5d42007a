// TeX to MathML, with Temml. The page's worker fetches this with the lesson reader, and the builder runs it in Deno.
import temml from "temml";

const MOST_TOKENS = 20_000; // That the macros of one formula may expand to.

/**
 * As in Jupyter, a definition lasts beyond its formula, and may replace a command that exists.
 * @param {any} source Temml's stream of tokens.
 */
function define(source) {
  /** @type {(tokens: {text: string}[]) => string} */
  const written = (tokens) => tokens.map(({ text }) => text).reverse().join("").trim();
  const takeOption = () => {
    source.consumeSpaces();
    if (source.future().text !== "[") return undefined;
    source.popToken();
    return written(source.consumeArg(["]"]).tokens);
  };
  if (source.future().text === "*") source.popToken();
  const name = written(source.consumeArg().tokens), count = takeOption() ?? "0";
  if (!/^\d$/.test(count) || takeOption() !== undefined) {
    throw new Error("A command of your own takes up to 9 arguments, and none can be optional");
  }
  const texts = ["\\gdef", name, ..."#1#2#3#4#5#6#7#8#9".slice(0, 2 * Number(count))];
  return { tokens: texts.map((text) => ({ text })).reverse(), numArgs: 0 };
}

/** What MathJax or a common LaTeX package knows, and Temml does not. */
const COMMANDS = {
  "\\newcommand": define,
  "\\renewcommand": define,
  "\\providecommand": define,
  "\\DeclareMathOperator": "\\@ifstar\\@declareWithLimits\\@declare",
  "\\@declare": "\\gdef#1{\\operatorname{#2}}",
  "\\@declareWithLimits": "\\gdef#1{\\operatorname*{#2}}",
  "\\mathbbm": "\\mathbb",
  "\\mathds": "\\mathbb",
  "\\mathup": "\\mathrm",
  "\\mathbfit": "\\boldsymbol",
  "\\mit": "\\mathnormal",
  "\\scr": "\\mathscr",
  "\\mbox": "\\text",
  "\\cr": "\\\\",
  "\\slash": "/",
  "\\strut": "\\vphantom{\\big(}",
  "\\cases": "\\begin{cases}#1\\end{cases}",
  "\\pmatrix": "\\begin{pmatrix}#1\\end{pmatrix}",
  "\\eqalign": "\\begin{aligned}#1\\end{aligned}",
  "\\displaylines": "\\begin{gathered}#1\\end{gathered}",
};

/** @type {(tex: string, displayMode: boolean, macros: object) => string} */
function render(tex, displayMode, macros) {
  const known = tex
    .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
    .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}")
    .replace(/([_^])(\\(?:max|min|sup|inf|log)(?![a-zA-Z])|\\operatorname\{\w*\})/g, "$1{$2}") // As MathJax reads it.
    .replace(/(?<!\\global)\\(def|let)(?![a-zA-Z])/g, "\\global$&");
  const limits = { maxExpand: MOST_TOKENS, maxSize: /** @type {[number, number]} */ ([20, 300]) };
  return temml.renderToString(known, { displayMode, macros, throwOnError: true, wrap: "tex", ...limits });
}

/** The macros that the last list of definitions made, as the next formula most likely has the same list. */
let last = { key: "[]", macros: COMMANDS };

/**
 * It remembers nothing that matters, so several lessons can be read at once.
 * @param {string} request JSON: the formula, whether it is displayed, and the earlier ones that define macros.
 * @returns {string} JSON with either `mathml` or `error`.
 */
export function typeset(request) {
  const { tex, display, definitions } = JSON.parse(request), key = JSON.stringify(definitions);
  try {
    if (key !== last.key) {
      const macros = { ...COMMANDS };
      for (const each of definitions) render(each, true, macros);
      last = { key, macros };
    }
    const macros = { ...last.macros }, mathml = render(tex, display, macros);
    const defines = /\\([gex]?def|let|(re)?newcommand|providecommand|DeclareMathOperator)(?![a-zA-Z])/.test(
      tex,
    );
    if (defines) last = { key: JSON.stringify([...definitions, tex]), macros };
    return JSON.stringify({ mathml, defines });
  } catch (error) {
    // Any other kind is Temml stumbling, and its words would tell an author nothing.
    const isWorded = error instanceof Error && ["Error", "ParseError"].includes(error.name);
    return JSON.stringify({ error: isWorded ? error.message : "It is incomplete, or nested too deeply" });
  }
}
