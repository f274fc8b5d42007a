"""Markdown to HTML and TeX to MathML, with no way for a lesson to add markup of its own."""

import html
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...refusal import quoted
from .direction import contained, without_controls
from .mistake import Mistake

# Without spaces or digits beside them, so that "$5 and $10" stays money.
_DOLLARS = {"allow_labels": False, "allow_space": False, "allow_digits": False, "double_inline": True}
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, **_DOLLARS)
_ONLY_FORMULAS = MarkdownIt("zero").use(dollarmath_plugin, **_DOLLARS)

# TeX has commands that would set these others: href, style, class, id.
_ATTRIBUTES = re.compile(
    r"display(style)?|mathvariant|stretchy|fence|form|separator|accent(under)?|movablelimits|largeop"
    r"|[lr]space|m(in|ax)size|width|height|depth|linethickness|scriptlevel|(column|row)(align|spacing|lines)"
)


def mathml(tex: str, block: bool, line: int) -> str:
    unreadable = f"The formula {quoted(tex.strip())} cannot be read"
    braces = re.sub(r"\\.", "", tex)
    if braces.count("{") != braces.count("}"):
        raise Mistake(line, f"{unreadable}: its braces do not match.")
    try:
        root = convert_to_element(tex, display="block" if block else "inline")
    except Exception as error:  # The library's errors have no common base, and no message.
        raise Mistake(line, f"{unreadable} ({type(error).__name__}).") from None
    for element in root.iter():
        element.text = html.unescape(element.text or "")
        if element.tag != "mtext" and re.match(r"\\[a-zA-Z]", element.text):
            raise Mistake(line, f"{unreadable}: {element.text} is not a known command.")
        if element.tag in ("mfrac", "msub", "msup") and len(element) != 2:
            raise Mistake(line, f"{unreadable}: a fraction, subscript or power lacks a part.")
        element.attrib = {name: value for name, value in element.items() if _ATTRIBUTES.fullmatch(name)}
    _space_out_functions(root)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _space_out_functions(root: Element) -> None:
    """TeX puts a thin space in “ln p”. MathML does not."""
    for row in list(root.iter("mrow")):
        for index in range(len(row) - 1, 0, -1):
            if row[index - 1].tag == "mi" and len(row[index - 1].text or "") > 1 and row[index].tag != "mo":
                row.insert(index, Element("mspace", width="0.17em"))


def render(tokens: Sequence[Token]) -> str:
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.type == "math_block":
            token.type, token.content = "html_block", mathml(token.content, True, line)
        _prepare(token.children or [], line)
    return contained(str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})).strip())


class Title(NamedTuple):
    text: str  # for tooltips and messages, which cannot hold markup
    html: str


def title(inline: Token, line: int) -> Title:
    """Only its words and formulas, because a title also goes on buttons."""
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
            token.type, token.content = "html_inline", mathml(token.content, block, line)
