"""From the text of a lesson file to a lesson, or to the mistakes in it."""

import re
import unicodedata
from typing import Any

from ...jobs import Job, finish
from ...refusal import quoted
from ...settings.value_types import Number
from ..lesson import MAX_STEPS, Lesson, Step
from ..own import Reading
from .direction import direction_of, without_controls
from .fields import Field, Fields, read_settings
from .limits import check_size
from .mistake import Mistake, blaming
from .pictures import split_pictures
from .prose import Prose, words_of
from .steps import line_of, read_step, split_at

FORMATS = ("1", "2", "3", "4")
HEADER_KEYS = ("format", "title", "summary", "chapter", "minutes", "order", "settings")
_ORDER = Number(-1e6, 1e6)
_MINUTES = Number(1, 999, whole=True)
_SCENE_LINE = re.compile(r"\s*(settings|goal)\s*:", re.IGNORECASE)
_MARKS = re.compile(r"^[\s#*+>\[\]-]+")


def read_lesson(name: str, text: str) -> Lesson:
    """Raises the first mistake."""
    reading = finish(read(name, text))
    if reading.lesson is None:
        raise Mistake(*reading.mistakes[0])
    return reading.lesson


def read(name: str, text: str) -> Job[Reading]:
    """It goes on after a mistake in a step, so that an editor can show each step's."""
    steps: dict[int, Step | None] = {}
    mistakes: list[tuple[int, str]] = []
    facts: dict[str, Any] = {"title": ""}
    shared: dict[str, str] = {}
    try:
        words, pictures = split_pictures(re.sub(r"\r\n?", "\n", text))
        check_size(text, words)
        lines, prose = _lines(words), Prose(pictures)
        header, end = _header(lines)
        shared, facts = read_settings(header.settings), _facts(header, prose)
        version = int(header["format"].text.strip(" \t\"'"))
        yield
        # Blank lines stand in for the header, so that Markdown's line numbers are the file's.
        body = prose.parse("\n" * end + "\n".join([*lines[end:], ""]))
        stray, parts = split_at("h2", body)
        if stray or not parts:
            line = line_of(stray[0]) if stray else end
            raise Mistake(line, "After the header, begin the first step with “## Its title”.")
        if len(parts) > MAX_STEPS:
            raise Mistake(line_of(parts[MAX_STEPS][0]), f"A lesson has at most {MAX_STEPS} steps.")
    except Mistake as mistake:
        return Reading(None, facts["title"], shared, {}, [(mistake.line, str(mistake))])
    for heading, tokens in parts:
        yield
        before = next(filter(None, reversed(steps.values())), None)
        try:
            steps[line_of(heading)] = read_step(heading, tokens, shared, before, prose, version)
        except Mistake as mistake:
            steps[line_of(heading)] = None
            mistakes.append((mistake.line, str(mistake)))
    direction = direction_of(f"{facts['title']} {facts['summary']} {words_of(body)}")
    lesson = Lesson(id=name, direction=direction, steps=list(filter(None, steps.values())), **facts)
    return Reading(None if mistakes else lesson, lesson.title, shared, steps, mistakes)


def _facts(header: Fields, prose: Prose) -> dict[str, Any]:
    """The fields of a lesson that its header gives."""
    facts = {"order": _number(header["order"], _ORDER), "minutes": _number(header["minutes"], _MINUTES)}
    for key in ("title", "summary"):
        facts[key], facts[f"{key}_html"] = prose.header_title(*header[key])
    return facts | {"chapter": without_controls(header["chapter"].text)}


def _number(field: Field, kind: Number) -> Any:
    with blaming(field.line):
        return kind.parse(field.text) if field.text else None


def _lines(text: str) -> list[str]:
    # A word at a time, because a run of thousands of accents takes minutes.
    text = re.sub(r"\S{1,100}", lambda word: unicodedata.normalize("NFC", word[0]), text)
    # Markdown would take spaces at the end for a line break, and a no-break space after ## for a letter.
    lines = [
        _MARKS.sub(lambda marks: marks[0].replace("\xa0", " "), line.rstrip()) for line in text.split("\n")
    ]
    is_first_format = _header(lines)[0]["format"].text.strip("\"'") == "1"
    return [_from_version_1(line, is_first_format) for line in lines]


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
            raise Mistake(
                line, f"This version reads formats 1 to {FORMATS[-1]}, not {quoted(value.strip())}."
            )
    header = Fields(lines[first + 1 : last], first + 2, HEADER_KEYS)
    for key, example in (("format", FORMATS[-1]), ("title", "My lesson")):
        if not header[key].text:
            raise Mistake(header[key].line, f"The header needs a line such as “{key}: {example}”.")
    return header, last + 1
