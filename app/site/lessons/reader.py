"""From the bytes of a lesson file to a lesson, or to the first mistake in it."""

import re
import unicodedata

from ...lessons.lesson import Lesson, Step
from ...refusal import quoted
from ...settings.value_types import Number
from .direction import direction_of
from .fields import Fields, read_settings
from .mistake import Mistake, blaming
from .prose import MARKDOWN, header_title, words_of
from .steps import line_of, read_step, split_at

FORMATS = ("1", "2")
HEADER_KEYS = ("format", "title", "summary", "order", "settings")
MAX_STEPS = 30
_ORDER = Number(-1e6, 1e6)
_SCENE_LINE = re.compile(r"\s*(settings|goal)\s*:", re.IGNORECASE)
_MARKS = re.compile(r"^[\s#*+>\[\]-]+")


def read_lesson(name: str, content: bytes) -> Lesson:
    lines = _lines(content)
    is_first_format = _header(lines)[0]["format"].text.strip("\"'") == "1"
    lines = [_from_version_1(line, is_first_format) for line in lines]
    header, end = _header(lines)
    shared = read_settings(header.settings)
    # Blank lines stand in for the header, so that Markdown's line numbers are the file's.
    body = MARKDOWN.parse("\n" * end + "\n".join([*lines[end:], ""]))
    stray, parts = split_at("h2", body)
    if stray or not parts:
        line = line_of(stray[0]) if stray else end
        raise Mistake(line, "After the header, begin the first step with “## Its title”.")
    if len(parts) > MAX_STEPS:
        raise Mistake(line_of(parts[MAX_STEPS][0]), f"A lesson has at most {MAX_STEPS} steps.")
    steps: list[Step] = []
    for heading, tokens in parts:
        steps.append(read_step(heading, tokens, shared, steps[-1] if steps else None))
    with blaming(header["order"].line):
        order = _ORDER.parse(header["order"].text) if header["order"].text else None
    title, summary = header_title(*header["title"]), header_title(*header["summary"])
    direction = direction_of(f"{title.text} {summary.text} {words_of(body)}")
    return Lesson(name, title.text, title.html, summary.text, summary.html, direction, order, steps)


def _lines(content: bytes) -> list[str]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Mistake(line, "This is not UTF-8 text. Save the file again with the encoding UTF-8.") from None
    # Markdown would take spaces at the end for a line break, and a no-break space after ## for a letter.
    lines = re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text))
    return [_MARKS.sub(lambda marks: marks[0].replace("\xa0", " "), line.rstrip()) for line in lines]


def _from_version_1(line: str, is_first_format: bool) -> str:
    """In format 1, and in a pasted link of version 1, `standardize=0` still standardised the target."""
    version = re.search(r"\bv=(\d)", line)
    if not _SCENE_LINE.match(line) or not (version[1] == "1" if version else is_first_format):
        return line
    return re.sub(r"(?i)(standardize\s*(?:!?=|:|%3A)\s*)(?:0|false)\b", r"\1target", line)


def _header(lines: list[str]) -> tuple[Fields, int]:
    """Its fields, and the number of its last line."""
    first = next((index for index, line in enumerate(lines) if line), 0)
    if lines[first] != "---":
        raise Mistake(first + 1, "A lesson is UTF-8 text that begins with a header between two lines of ---.")
    if "---" not in lines[first + 1 :]:
        raise Mistake(first + 1, "The header has no closing line of ---.")
    last = lines.index("---", first + 1)
    # The format comes first: a later one may have keys that this reader would call mistakes.
    for line, text in enumerate(lines[first + 1 : last], first + 2):
        key, _, value = text.partition(":")
        if key.strip().lower() == "format" and value.strip(" \t\"'") not in FORMATS:
            raise Mistake(line, f"This version reads formats 1 and 2, not {quoted(value.strip())}.")
    header = Fields(lines[first + 1 : last], first + 2, HEADER_KEYS)
    for key, example in (("format", FORMATS[-1]), ("title", "My lesson")):
        if not header[key].text:
            raise Mistake(header[key].line, f"The header needs a line such as “{key}: {example}”.")
    return header, last + 1
