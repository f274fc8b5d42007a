"""The kind of Markdown that lessons are written in, with the ways in which other programs mark a formula."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_block
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.texmath.index import make_block_func, make_inline_func

DEFINITION = r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)\b[^\n]*\}"
BOX = re.compile(r"\[([ xX]?)\]\s+")  # before an answer
_BAR = "\ufdd0"  # no character, so it can stand in for a bar while a table's row is cut into cells
_LABEL = r"(?: *(?:\((?:eq|[a-z]+[:_-])[\w:.-]*\)|\{#[^}\n]*\}))?"  # of MyST or Quarto
# Two formulas' ends never enclose a heading or a block of code.
_TEX = r"((?:(?!\n#|\n```|\$\$|(?<!\\)\\[\[\]]).){1,9999}+)"
# Each has the type of its token, how it begins, and its pattern.
_BLOCKS = [
    ("comment", "<!--", r"<!--((?:(?!<!--|-->).)*+)-->$"),
    ("math_block", "$$", rf"\$\${_TEX}\$\${_LABEL}$"),
    ("math_block", "\\[", rf"\\\[(?!(?:\d|\w\w)[\w ,.-]*\\\]){_TEX}\\\]{_LABEL}$"),
]
_IN_A_LINE = [
    ("math_inline", "$`", r"\$`([^`]+)`\$"),
    ("math_inline", "{math}`", r"\{math\}`([^`]+)`"),
    # Markdown also writes plain brackets so: \(see above\) and \[1\].
    ("math_inline", "\\", r"\\\\?\((?![a-zA-Z]{3}[a-zA-Z ,.]*\\\))((?:(?!\\\().){1,5000}?)\\\\?\)"),
    ("math_display", "\\", r"\\\\?\[(?!(?:\d|\w\w)[\w ,.-]*\\\])((?:(?!(?<!\\)\\\[).){1,5000}?)\\\\?\]"),
    ("math_display", "\\begin", r"(\\begin\{(\w+\*?)\}(?:(?!\\begin\{\2\}).){0,5000}?\\end\{\2\})"),
    ("math_inline", "\\", f"({DEFINITION})"),
]
_TIGHT_DOLLARS = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
_ANY_DOLLARS = math_inline_dollar(allow_double=True)
_NO_FORMULA = re.compile(
    r"""\$\ ?\d[^$\\^]*\$\d          # $5 and $10
      | \$\d[^$\\^_=]*[\s(]\$        # $5, or $x$
      | \$\ \d[^$\\^_=]*\$\ \d       # $ 5 + $ 10
      | \$[,.;)][^$\\^]*\$           # 5$, or $x$
      | (?<=\d)\$[^$\\^]*\d\$        # 5$ or 10$
      | (?<=\d\ )\$\ [^$\\^]*\d\ \$  # 5 $ or 10 $
      | \$(?=[^$]*(?:[^\W\d]{3}(?![\w(])|[^\W\d]{2}\ [^\W\d]))[^$\\^_={<>+]*\$  # words, with no sign of TeX
    """,
    re.VERBOSE,
)
_IN_A_CELL = re.compile(r"(\$\$?)(?!\d[^$\\]*\$\d)[^$]+\1|\\\(.{1,500}?\\\)|`[^`]+`")


def _dollars(state: StateInline, silent: bool) -> bool:
    """With a space inside them or a digit beside them, they may be money."""
    if _TIGHT_DOLLARS(state, silent):
        return True
    return not _NO_FORMULA.match(state.src, state.pos) and _ANY_DOLLARS(state, silent)


def _block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """texmath leaves out the lines that a block is on."""
    found = any(rule(state, line, end, silent) for rule in _BLOCK_RULES)
    if found and not silent:
        state.tokens[-1].map = [line, state.line]
    return found


def _ends_a_paragraph(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """A formula or a comment may begin right under text, unless its $$ ends one that began there."""
    start = state.bMarks[line] + state.tShift[line]
    if not silent or not state.src.startswith(("$$\n", "\\[\n", "<!--"), start):
        return False
    is_open = state.src.count("$$", state.bMarks[state.line], start) % 2
    return not is_open and _block(state, line, state.lineMax, True)


def _hide_bars(state: StateCore) -> None:
    """Only in a row that would have too many cells, so that a table of prices stays as it is."""

    def cells(row: str) -> int:
        return len(re.findall(r"(?<!\\)\|", row.strip(" >").strip("|"))) + 1

    lines, columns = state.src.split("\n"), 0
    for at, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if "|" in below and "-" in below and not below.strip(" \t|:>-"):
            columns = cells(below)
        columns = columns if line else 0
        if 0 < columns < cells(line):
            lines[at] = _IN_A_CELL.sub(lambda found: found[0].replace("|", _BAR), line)
    state.src = "\n".join(lines)


def _show_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_BAR, "|")


def _rule(name: str, start: str, pattern: str) -> Any:
    """In the form that texmath takes. With a `post`, it leaves a quotation to the inline rules."""
    rex = re.compile(pattern, re.DOTALL | re.MULTILINE)
    return {"name": name, "tag": start, "rex": rex, "post": lambda *_: True}


def _with_formulas(markdown: MarkdownIt) -> MarkdownIt:
    for each in _IN_A_LINE:
        markdown.inline.ruler.before("escape", each[0], make_inline_func(_rule(*each)))
    markdown.inline.ruler.before("escape", "dollars", _dollars)
    return markdown


ONLY_FORMULAS = _with_formulas(MarkdownIt("zero"))
# HTML is found only tag by tag, so that the Markdown between the tags is still read.
MARKDOWN = _with_formulas(MarkdownIt("commonmark").enable("table").disable("html_block"))
MARKDOWN.use(container_plugin, "fold", validate=lambda title, _: bool(title.strip()))
_BLOCK_RULES = [make_block_func(_rule(*each)) for each in _BLOCKS]
MARKDOWN.block.ruler.before("table", "formula or comment", _block)
MARKDOWN.block.ruler.before("table", "amsmath", amsmath_block)
MARKDOWN.block.ruler.before("table", "under text", _ends_a_paragraph, {"alt": ["paragraph"]})
MARKDOWN.core.ruler.before("block", "hide bars", _hide_bars)
MARKDOWN.core.ruler.after("block", "show bars", _show_bars)
