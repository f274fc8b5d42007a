"""The lines at the top of a file: a lesson's own header, another program's front matter, or nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...refusal import quoted
from ..lesson import VERSION
from .fields import Field, Fields
from .markdown import DEFINITION
from .mistake import Findings, Mistake

FORMATS = tuple(map(str, range(1, VERSION + 1)))
HEADER_KEYS = ("format", "title", "summary", "chapter", "minutes", "order", "settings", "copy")
_FORMAT = re.compile(r"""\s*format\s*:[\s"']*(\d.*?)[\s"']*""", re.IGNORECASE)  # Quarto's is a word
_MYST_MACRO = re.compile(r"""\s+(['"]?)\\+([a-zA-Z]+)\1: *(['"]?)(.+)\3""")


class Header(NamedTuple):
    fields: Fields
    end: int  # the number of its last line
    version: int | None  # None for ordinary notes
    macros: Sequence[Field] = ()  # their definitions, in TeX

    @property
    def is_copy(self) -> bool:
        return bool(self.fields["copy"].text)


def read_header(lines: Sequence[str], findings: Findings) -> Header:
    first = next((index for index, line in enumerate(lines) if line), 0)
    ends = {"---": ("---", "..."), "+++": ("+++",)}.get(lines[first], ())
    last = next((at for at in range(first + 1, len(lines)) if lines[at] in ends), None)
    inside = lines[first + 1 : last] if ends else []
    stated = [
        Field(found[1], at) for at, text in enumerate(inside, first + 2) if (found := _FORMAT.fullmatch(text))
    ]
    if last is None and stated:
        raise Mistake(first + 1, "The header has no closing line of ---.")
    opening = next((text for text in inside if text and not text.startswith("#")), "")
    if last is None or not (
        stated or re.match(r"[\w-]+ *[:=]", opening)
    ):  # It may be a rule across the page.
        return Header(Fields([], 2, HEADER_KEYS, findings), 0, None)
    if not stated:
        if any(re.match(r"settings *:.*=", text) for text in inside):
            findings.mistake(first + 1, f"The header needs a line such as “format: {FORMATS[-1]}”.")
        return _front_matter(inside, first + 2, findings)
    if stated[0].text not in FORMATS:  # A later format may have keys that this reader would call mistakes.
        raise Mistake(
            stated[0].line, f"This version reads formats 1 to {FORMATS[-1]}, not {quoted(stated[0].text)}."
        )
    fields = Fields(inside, first + 2, HEADER_KEYS, findings)
    if not fields["title"].text:
        findings.mistake(fields["title"].line, "The header needs a line such as “title: My lesson”.")
    if fields["copy"].text not in ("", "student"):
        findings.mistake(fields["copy"].line, "Only the editor writes this line, as “copy: student”.")
    return Header(fields, last + 1, int(stated[0].text))


def _front_matter(lines: Sequence[str], first_line: int, findings: Findings) -> Header:
    """Only its title and its macros, as Pandoc and MyST write them, mean anything here."""
    title, title_line = "", first_line
    macros = []
    for line, text in enumerate(lines, first_line):
        if not title and (found := re.fullmatch(r"title *[:=] *([^|>\s].*)", text, re.IGNORECASE)):
            title, title_line = f"title: {found[1]}", line
        elif found := re.search(DEFINITION, text):
            macros.append(Field(found[0], line))
        elif found := _MYST_MACRO.fullmatch(text):
            body = found[4].replace("\\\\", "\\") if found[3] == '"' else found[4]
            count = max(re.findall(r"#(\d)", body), default=0)
            macros.append(Field(rf"\newcommand{{\{found[2]}}}[{count}]{{{body}}}", line))
    return Header(Fields([title], title_line, HEADER_KEYS, findings), first_line + len(lines), None, macros)
