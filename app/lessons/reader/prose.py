"""Markdown to HTML, with no way for a lesson to add markup of its own."""

import html
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from ...glossary import TERMS
from ...jobs import Job, finish
from ...refusal import Refusal, quoted
from ..own import MAX_BYTES
from .direction import contained, without_controls
from .fields import one_of
from .formulas import TOO_LONG, Formulas
from .limits import MAX_EXPANDED, MAX_FORMULA
from .markdown import BOX, MARKDOWN, ONLY_FORMULAS
from .mistake import Findings, Mistake
from .pictures import is_in_the_folder, picture_name
from .tags import without_html

# What is left of a formula whose marks do not pair up. After a letter, a backslash is more likely in a path.
_RAW_TEX = re.compile(r"(?<![\w:.\\])\\[a-zA-Z]{2,}|[\^_]\{|\$\$|\$ \w+ \$|\$[a-zA-Z][\^_]\w\b")
_DIRECTIVE = re.compile(r"\{(?!code|python|r\b)[a-z][\w:-]*\}")  # of MyST
_OTHER_PROGRAM = re.compile(r"(?!https?:|mailto:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_TERMS = {term.lower().replace(" ", "-"): meaning for term, meaning in TERMS.items()}


class Title(NamedTuple):
    text: str  # for tooltips and messages, which cannot hold markup
    html: str


class Prose:
    """Reads the text of one lesson, and keeps count of how much it expands to."""

    def __init__(self, pictures: Mapping[str, str], findings: Findings, reads_html: bool) -> None:
        self._pictures, self._findings, self._reads_html = pictures, findings, reads_html
        self._formulas = Formulas()
        self._expanded = self._shown = 0

    def parse(self, text: str) -> Job[list[Token]]:
        """Tokens that are ready to be rendered. Their formulas, pictures and links have been seen to."""
        references = {normalizeReference(name): {"href": name, "title": ""} for name in self._pictures}
        tokens, lines = MARKDOWN.parse(text, {"references": references}), text.split("\n")
        for before, token in pairwise([Token("", "", 0), *tokens]):
            line, info = line_of(token), token.info.strip()
            if token.type == "inline":
                token.children = yield from self._inline(token.children or [], line)
                if before.tag in ("td", "th") and re.search(r"\$[^$ |][^$|]*\\\||\$\\\|", lines[line - 1]):
                    self._findings.remark(line, r"In a table, \| may give one bar. For two, write \Vert.")
            elif token.type in ("math_block", "amsmath") or (
                token.tag == "code" and info in ("math", "{math}")
            ):
                tex = re.sub(r"(?m)^:\w+:.*", "", token.content)  # MyST's options
                token.type, token.content = "html_block", self.formula(tex, True, line)
                yield
            elif token.type == "fence" and _DIRECTIVE.match(info):
                self._findings.remark(line, f"The block {quoted(info)} is shown as it is written.")
            elif token.type == "container_fold_open":
                token.meta["summary"] = self.header_title(re.sub(r"^\{\.?(.*?)\}", r"\1", info), line).html
        return _without_blanks(tokens)

    def header_title(self, text: str, line: int) -> Title:
        """A line of the header is not Markdown, so a * in it is a star."""
        [inline] = ONLY_FORMULAS.parseInline(text)
        for token in inline.children or []:
            if token.type == "text":
                token.content = token.content.replace("\\$", "$")
        inline.children = finish(self._inline(inline.children or [], line))
        return title_of(inline)

    def formula(self, tex: str, display: bool, line: int) -> str:
        try:
            markup = self._formulas.mathml(tex, display)
        except Refusal as reason:
            self._spend(MAX_FORMULA if str(reason) == TOO_LONG else len(tex), line)
            tex = " ".join(tex.split())
            return self._marked(tex, line, f"The formula {quoted(tex)} cannot be shown. {reason}.")
        self._spend(max(len(tex), len(markup) // 10), line)
        return markup

    def _inline(self, tokens: Sequence[Token], line: int) -> Job[list[Token]]:
        tokens = [each for each in tokens if each.type != "html_inline" or each.content[:4] != "<!--"]
        tokens = list(without_html(tokens) if self._reads_html else tokens)
        if tokens and tokens[0].type == "text" and (box := BOX.match(tokens[0].content)):
            # It is set apart, so that no mark on the answer can show it.
            tokens[:1] = (Token("text", "", 0, content=each) for each in (box[0], box.string[box.end() :]))
        link = Token("link_open", "a", 1)
        for index, token in enumerate(tokens):
            content, markup = token.content, None
            if token.type == "html_inline":
                token.type = "text"
            if token.type.startswith("math_"):
                markup = self.formula(content, _is_displayed(tokens, index), line)
                yield
            elif token.type == "text":
                markup = self._text(content, line)
            elif token.type == "unshown":
                markup = self._marked(content, line, f"The HTML element {content} cannot be shown.")
            elif token.type == "image":
                markup = self._picture(token, line)
            elif token.type == "link_open":
                self._spend(len(str(token.attrs)), line)
                with self._findings.noting():
                    _prepare_link(link := token, tokens[index + 1 : index + 4], line)
            elif token.type == "link_close":
                token.tag = link.tag
            if markup is not None:
                token.type, token.content = "html_inline", markup
            line += content.count("\n") + token.type.endswith("break")
        return tokens

    def _text(self, text: str, line: int) -> str | None:
        """Its markup, if it cannot be left as it is."""
        if re.match(r"###?[^\W\d]", text):  # As text, “###Why” would give the answer away.
            report = self._findings.remark if self._reads_html else self._findings.mistake
            report(line, "A heading needs a space after its # signs.")
        if "<!--" in text:
            return self._marked(
                text, line, "This comment is shown. Begin it on a new line, and end it with -->."
            )
        if _RAW_TEX.search(text):
            advice = "Put it between $ signs, or between lines of $$."
            return self._marked(
                text, line, f"{quoted(text.strip())} holds TeX that is shown as text. {advice}"
            )
        return None

    def _picture(self, image: Token, line: int) -> str | None:
        name = picture_name(str(image.attrs["src"]))
        if name not in self._pictures:
            return self._marked(
                f"Picture: {image.content or name}",
                line,
                f"The picture {quoted(name)} did not come with the lesson. Keep it in the lesson’s folder, "
                "drop both on the page together, or add it in the editor."
                if is_in_the_folder(name)
                else f"{quoted(name)} is not a PNG, JPEG, GIF, WebP or SVG file in the lesson’s own folder.",
            )
        self._shown += len(self._pictures[name])
        if self._shown > 3 * MAX_BYTES:
            raise Mistake(line, "The pictures are shown too often for their size.")
        image.attrs = {"src": self._pictures[name]}
        return None

    def _marked(self, text: str, line: int, reason: str) -> str:
        self._findings.remark(line, reason)
        return f'<mark title="{html.escape(without_controls(reason))}">{html.escape(text)}</mark>'

    def _spend(self, length: int, line: int) -> None:
        self._expanded += length
        if self._expanded > MAX_EXPANDED:
            raise Mistake(line, f"A lesson’s formulas and links may come to {MAX_EXPANDED:,} characters.")


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def render(tokens: Sequence[Token]) -> str:
    for token in tokens:
        if token.type == "container_fold_open":
            token.type = "html_block"
            token.content = f'<details><summary>{token.meta["summary"]}</summary><div class="prose">'
        elif token.type == "container_fold_close":
            token.type, token.content = "html_block", "</div></details>"
        elif token.tag in ("h1", "h2", "h3"):
            token.tag = "h4"  # under the step's own title
    return contained(str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})).strip())


def title_of(inline: Token) -> Title:
    """Only its words and formulas, because a title also goes on buttons."""
    parts = (
        each.content if each.type == "html_inline" else html.escape(each.content)
        for each in inline.children or []
    )
    markup = "".join(parts).strip()
    text = html.unescape(
        re.sub("<[^>]*>|[\u2061-\u2064\u200b\ufe00\ufe01]", "", markup)
    )  # MathML's unseen signs
    text = text.replace("‾", "¯")  # as in release 0.2.0, because progress is kept by title
    return Title(without_controls(text), contained(markup))


def words_of(tokens: Sequence[Token]) -> str:
    """Without formulas and code, and without the section headings, which are English in every lesson."""
    inline = (token for before, token in pairwise(tokens) if before.tag != "h3")
    return " ".join(each.content for token in inline for each in token.children or [] if each.type == "text")


def _is_displayed(tokens: Sequence[Token], at: int) -> bool:
    """Between double dollars, it is only if it has lines of its own."""
    if tokens[at].type != "math_inline_double":
        return tokens[at].type == "math_display"
    beside = [*tokens[:at][-1:], *tokens[at + 1 : at + 2]]
    return "\n" in tokens[at].content or all(
        each.type.endswith("break") or (each.type == "text" and not each.content.strip(" .,"))
        for each in beside
    )


def _without_blanks(tokens: Sequence[Token]) -> list[Token]:
    """Comments, definitions of macros and bare tags leave nothing behind, not even an empty paragraph."""
    kept: list[Token] = []
    for before, token in pairwise([Token("", "", 0), *tokens]):
        if token.type == "paragraph_close" and not any(
            each.type == "image" or each.content.strip() for each in kept[-1].children or []
        ):
            del kept[-2:]
        elif (before.type, token.type) == ("comment", "bullet_list_open") and kept and kept[-1].tag == "ul":
            kept.pop()  # The list goes on.
        elif token.type != "comment" and (token.type != "html_block" or token.content):
            kept.append(token)
    return kept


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
