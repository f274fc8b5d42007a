"""Markdown to HTML and TeX to MathML, with no way for a lesson to add markup of its own."""

import html
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...refusal import quoted
from .direction import contained, without_controls
from .mistake import Mistake
from .tex.parser import is_command, mathml

# Without spaces or digits beside them, so that "$5 and $10" stays money.
_DOLLARS = {"allow_labels": False, "allow_space": False, "allow_digits": False, "double_inline": True}
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, **_DOLLARS)
_ONLY_FORMULAS = MarkdownIt("zero").use(dollarmath_plugin, **_DOLLARS)

# TeX that Markdown took for text: \( … \), \[ … \], or dollars with a space inside them.
_UNMARKED = re.compile(r"\\[(\[].*[\^_=].*\\[)\]]|(?<!\\)\$ [^$]*[\^_][^$]* \$")


def render(tokens: Sequence[Token]) -> str:
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.type == "math_block":
            token.type, token.content = "html_block", mathml(token.content, True, line)
        _check_for_unmarked_tex(token, line)
        _prepare(token.children or [], line)
    return contained(str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})).strip())


class Title(NamedTuple):
    text: str  # for tooltips and messages, which cannot hold markup
    html: str


def title(inline: Token, line: int) -> Title:
    """Only its words and formulas, because a title also goes on buttons."""
    _check_for_unmarked_tex(inline, line)
    markup = "".join(
        mathml(token.content, False, line)
        if token.type.startswith("math_inline")
        else html.escape(token.content)
        for token in inline.children or []
    ).strip()
    return Title(without_controls(html.unescape(re.sub("<[^>]*>", "", markup))), contained(markup))


def header_title(text: str, line: int) -> Title:
    """A line of the header is not Markdown, so a * in it is a star."""
    [inline] = _ONLY_FORMULAS.parseInline(text)
    for token in inline.children or []:
        if token.type == "text":
            token.content = token.content.replace("\\$", "$")
    return title(inline, line)


def words_of(tokens: Sequence[Token]) -> str:
    """Without formulas and code, and without the section headings, which are English in every lesson."""
    inline = (token for before, token in pairwise(tokens) if before.tag != "h3")
    return " ".join(each.content for token in inline for each in token.children or [] if each.type == "text")


def _check_for_unmarked_tex(inline: Token, first_line: int) -> None:
    source = inline.content if inline.children else ""
    for token in inline.children or []:
        if token.type == "code_inline" or token.type.startswith("math_inline"):
            marked = r"\s*".join(map(re.escape, [token.markup, *token.content.split(), token.markup]))
            source = re.sub(marked, lambda found: "\n" * found[0].count("\n"), source, count=1)
    for line, text in enumerate(source.split("\n"), first_line):
        # A backslash after a letter is more likely part of a path on Windows.
        names = re.findall(r"(?<![\w:.\\])\\[a-zA-Z]{2,}", text)
        if _UNMARKED.search(text) or any(map(is_command, names)):
            advice = "Put it between $ signs with no space inside them, or between $$ with no empty line"
            raise Mistake(line, f"{quoted(text.strip())} holds TeX that would be shown as text. {advice}.")


def _prepare(inline: Sequence[Token], line: int) -> None:
    for token in inline:
        if token.type in ("softbreak", "hardbreak"):
            line += 1
        elif token.type == "text" and re.match(r"###?[^\W\d]", token.content):
            raise Mistake(line, "A heading needs a space after its # signs.")
        elif token.type == "image":
            raise Mistake(line, "A lesson cannot hold a picture. Link to it instead.")
        elif token.type == "link_open" and not str(token.attrs["href"]).startswith("#"):
            token.attrs |= {"target": "_blank", "rel": "noopener"}  # Or the student's run would be lost.
        elif token.type.startswith("math_inline"):
            block = token.type == "math_inline_double"
            tex = token.content
            token.type, token.content = "html_inline", mathml(tex, block, line)
            line += tex.count("\n")
