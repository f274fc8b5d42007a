"""Markdown to HTML and TeX to MathML, with no way for a lesson to add markup of its own."""

import html
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from ...glossary import TERMS
from ...refusal import quoted
from ..own import MAX_BYTES
from .direction import contained, without_controls
from .fields import one_of
from .limits import MAX_EXPANDED
from .markdown import MARKDOWN, ONLY_FORMULAS
from .mistake import Mistake
from .pictures import is_in_the_folder, picture_name
from .tex.parser import is_command, mathml

# TeX that Markdown took for text: \( … \), \[ … \], or dollars with a space inside them.
_UNMARKED = re.compile(r"\\[(\[][^\^_=]{0,200}+[\^_=].{0,200}?\\[)\]]|(?<!\\)\$ [^$^_]*+[\^_][^$]* \$")
_OTHER_PROGRAM = re.compile(r"(?!https?:|mailto:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_TERMS = {term.lower().replace(" ", "-"): meaning for term, meaning in TERMS.items()}


class Title(NamedTuple):
    text: str  # for tooltips and messages, which cannot hold markup
    html: str


class Prose:
    """Renders the parts of one lesson, and keeps count of how much they expand to."""

    def __init__(self, pictures: Mapping[str, str]) -> None:
        self._pictures = pictures
        self._expanded = self._shown = 0

    def parse(self, text: str) -> list[Token]:
        references = {normalizeReference(name): {"href": name, "title": ""} for name in self._pictures}
        tokens = MARKDOWN.parse(text, {"references": references})
        _check_folds(tokens)
        return tokens

    def render(self, tokens: Sequence[Token]) -> str:
        line = 1
        for token in tokens:
            line = token.map[0] + 1 if token.map else line
            if token.type == "math_block":
                token.type, token.content = "html_block", self._formula(token.content, True, line)
            elif token.type == "container_fold_open":
                summary = self.header_title(token.info.strip(), line).html
                token.type = "html_block"
                token.content = f'<details><summary>{summary}</summary><div class="prose">'
            elif token.type == "container_fold_close":
                token.type, token.content = "html_block", "</div></details>"
            _check_for_unmarked_tex(token, line)
            self._prepare(token.children or [], line)
        return contained(str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})).strip())

    def title(self, inline: Token, line: int) -> Title:
        """Only its words and formulas, because a title also goes on buttons."""
        _check_for_unmarked_tex(inline, line)
        markup = "".join(
            self._formula(token.content, False, line)
            if token.type.startswith("math_inline")
            else html.escape(token.content)
            for token in inline.children or []
        ).strip()
        return Title(without_controls(html.unescape(re.sub("<[^>]*>", "", markup))), contained(markup))

    def header_title(self, text: str, line: int) -> Title:
        """A line of the header is not Markdown, so a * in it is a star."""
        [inline] = ONLY_FORMULAS.parseInline(text)
        for token in inline.children or []:
            if token.type == "text":
                token.content = token.content.replace("\\$", "$")
        return self.title(inline, line)

    def _prepare(self, inline: Sequence[Token], line: int) -> None:
        link = Token("link_open", "a", 1)
        for index, token in enumerate(inline):
            if token.type in ("softbreak", "hardbreak"):
                line += 1
            elif token.type == "text" and re.match(r"###?[^\W\d]", token.content):
                raise Mistake(line, "A heading needs a space after its # signs.")
            elif token.type == "image":
                token.attrs = {"src": self._picture(picture_name(str(token.attrs["src"])), line)}
            elif token.type == "link_open":
                self._spend(len(str(token.attrs)), line)
                _prepare_link(link := token, inline[index + 1 : index + 4], line)
            elif token.type == "link_close":
                token.tag = link.tag
            elif token.type.startswith("math_inline"):
                block = token.type == "math_inline_double"
                tex = token.content
                token.type, token.content = "html_inline", self._formula(tex, block, line)
                line += tex.count("\n")

    def _formula(self, tex: str, block: bool, line: int) -> str:
        return mathml(tex, block, line, lambda length: self._spend(length, line))

    def _spend(self, length: int, line: int) -> None:
        self._expanded += length
        if self._expanded > MAX_EXPANDED:
            raise Mistake(line, f"A lesson’s formulas and links may come to {MAX_EXPANDED:,} characters.")

    def _picture(self, name: str, line: int) -> str:
        if name not in self._pictures:
            raise Mistake(
                line,
                f"The picture {quoted(name)} did not come with the lesson. Keep it in the lesson’s folder, "
                "drop both on the page together, or add it in the editor."
                if is_in_the_folder(name)
                else f"{quoted(name)} is not a PNG, JPEG, GIF, WebP or SVG file in the lesson’s own folder.",
            )
        self._shown += len(self._pictures[name])
        if self._shown > 3 * MAX_BYTES:
            raise Mistake(line, "The pictures are shown too often for their size.")
        return self._pictures[name]


def _check_folds(tokens: Sequence[Token]) -> None:
    """One that is left open would swallow the sections and the steps after it."""
    lines: list[int] = []
    for token in tokens:
        if token.type == "container_fold_open":
            lines.append(token.map[0] + 1 if token.map else 1)
        is_end = token.type == "container_fold_close"
        if lines and (token.tag in ("h2", "h3") or (is_end and not token.markup.startswith(":::"))):
            raise Mistake(lines[-1], "This folded part has no closing line of :::.")
        if is_end:
            lines.pop()


def _prepare_link(link: Token, following: Sequence[Token], line: int) -> None:
    address = str(link.attrs["href"])
    if address.startswith("term:"):
        words = next((token.content for token in following if token.content), "")
        name = "-".join((unquote(address.removeprefix("term:")) or words).lower().split())
        name = name if name in _TERMS or name[:-1] not in _TERMS else name[:-1]  # a plural
        meaning = _TERMS[one_of(name, list(_TERMS), "term of the glossary", line)]
        link.tag = "span"
        link.attrs = {"class": "term", "tabindex": 0, "data-meaning": meaning, "aria-description": meaning}
    elif _OTHER_PROGRAM.match(address):
        link.tag, link.attrs = "span", {}
    elif not address.startswith("#"):
        link.attrs |= {"target": "_blank", "rel": "noopener"}  # Or the student's run would be lost.


def words_of(tokens: Sequence[Token]) -> str:
    """Without formulas and code, and without the section headings, which are English in every lesson."""
    inline = (token for before, token in pairwise(tokens) if before.tag != "h3")
    return " ".join(each.content for token in inline for each in token.children or [] if each.type == "text")


def _check_for_unmarked_tex(inline: Token, first_line: int) -> None:
    source, outside = inline.content if inline.children else "", []
    for token in inline.children or []:
        if token.type == "code_inline" or token.type.startswith("math_inline"):
            marked = r"\s*".join(map(re.escape, [token.markup, *token.content.split(), token.markup]))
            if found := re.search(marked, source):
                outside.append(source[: found.start()] + "\n" * found[0].count("\n"))
                source = source[found.end() :]
    for line, text in enumerate("".join([*outside, source]).split("\n"), first_line):
        # A backslash after a letter is more likely part of a path on Windows.
        names = re.findall(r"(?<![\w:.\\])\\[a-zA-Z]{2,}", text)
        if _UNMARKED.search(text) or any(map(is_command, names)):
            advice = "Put it between $ signs with no space inside them, or between $$ with no empty line"
            raise Mistake(line, f"{quoted(text.strip())} holds TeX that would be shown as text. {advice}.")
