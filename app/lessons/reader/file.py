"""From the text of a lesson file to a lesson, or to the mistakes in it."""

import re
import unicodedata
from typing import Any

from ...files.lesson_table import LABEL, read_lesson_table
from ...jobs import Job, finish
from ...settings.value_types import Number
from ..lesson import Lesson, Step
from ..own import Reading
from .direction import direction_of, without_controls
from .header import Header, read_header
from .limits import check_size
from .mistake import NOT_UTF_8, Findings, Mistake
from .outline import split_steps
from .pictures import split_pictures
from .prose import Prose, Title, line_of, title_of, words_of
from .steps import StepReader

_ORDER = Number(-1e6, 1e6)
_MINUTES = Number(1, 999, whole=True)
_MOST_FINDINGS = 100  # of each kind
_SCENE_LINE = re.compile(r"\s*(settings|goal)\s*:", re.IGNORECASE)
_MARKS = re.compile(r"^[\s#*+>\[\]-]+")


def read_lesson(name: str, text: str) -> Lesson:
    """Raises the first mistake."""
    reading = finish(read(name, text))
    if reading.lesson is None:
        raise Mistake(*reading.mistakes[0])
    return reading.lesson


def read(name: str, text: str) -> Job[Reading]:
    findings = Findings()
    reading = Reading(None, "", {}, {}, [], [])
    with findings.noting():
        reading = yield from _read(name, text, findings)
    mistakes, remarks = (
        sorted(dict.fromkeys(each), key=lambda finding: finding[0])[:_MOST_FINDINGS]
        for each in (findings.mistakes, findings.remarks)
    )
    return reading._replace(lesson=None if mistakes else reading.lesson, mistakes=mistakes, remarks=remarks)


def _read(name: str, text: str, findings: Findings) -> Job[Reading]:
    """Raises a mistake only if nothing can be read after it."""
    words, pictures = split_pictures(re.sub(r"\r\n?", "\n", text))
    check_size(text, words)
    lines = lines_of(words)
    header = read_header(lines, Findings())
    lines = [_from_version_1(line, header.version == 1) for line in lines]
    header = read_header(lines, findings)
    is_notes, shared = header.version is None, header.fields.read_settings()
    if is_notes and "\0" in words:
        raise Mistake(1, NOT_UTF_8)
    table = None
    if LABEL in pictures:
        with findings.noting(text[: text.find(f"[{LABEL}]:")].count("\n") + 1):
            table = read_lesson_table(pictures.pop(LABEL))
    reader = StepReader(shared, header, findings, table)
    prose = Prose(pictures, findings, reads_html=is_notes)
    for tex, line in header.macros:
        prose.formula(tex, False, line)
        yield
    # Blank lines stand in for the header, so that Markdown's line numbers are the file's.
    body = yield from prose.parse("\n" * header.end + "\n".join([*lines[header.end :], ""]))
    heading, opening, parts = split_steps(body, reader.sections, findings, is_notes)
    titled = [(line_of(each), title_of(each), tokens) for each, tokens in parts]
    titles = [prose.header_title(*header.fields["title"]), *([title_of(heading)] if heading else [])]
    titles += [
        *(each for _, each, _ in titled),
        prose.header_title(" ".join(re.findall(r"\w[^\s,.:]*", words_of(body))[:6]), 1),
    ]
    title = next((each for each in titles if each.text), Title("Notes", "Notes"))
    if opening:
        start = (line_of(heading), title_of(heading)) if heading else (line_of(opening[0]) - 1, title)
        titled.insert(0, (*start, opening))
    if not titled:
        raise Mistake(max(header.end, 1), "There is no text yet. Begin a step with “## Its title”.")
    steps: dict[int, Step | None] = {}
    for line, step_title, tokens in titled:
        yield
        steps[line] = reader.read(line, title if is_notes and not step_title.text else step_title, tokens)
    facts = _facts(header, title, prose)
    direction = direction_of(f"{title.text} {facts['summary']} {words_of(body)}")
    sound = list(filter(None, steps.values()))
    facts |= {"version": reader.version, "is_copy": header.is_copy}
    facts["is_personal"] = any(step.is_personal for step in sound)
    lesson = Lesson(id=name, direction=direction, steps=sound, **facts)
    return Reading(lesson, title.text, shared, steps, [], [])


def _facts(header: Header, title: Title, prose: Prose) -> dict[str, Any]:
    """The fields of a lesson that its header gives."""
    fields = header.fields
    facts = {"order": fields.number("order", _ORDER), "minutes": fields.number("minutes", _MINUTES)}
    facts["title"], facts["title_html"] = title
    facts["summary"], facts["summary_html"] = prose.header_title(*fields["summary"])
    return facts | {"chapter": without_controls(fields["chapter"].text)}


def lines_of(text: str) -> list[str]:
    # A word at a time, because a run of thousands of accents takes minutes.
    text = re.sub(r"\S{1,100}", lambda word: unicodedata.normalize("NFC", word[0]), text)
    # Markdown would take spaces at the end for a line break, and a no-break space after ## for a letter.
    return [
        _MARKS.sub(lambda marks: marks[0].replace("\xa0", " "), line.rstrip()) for line in text.split("\n")
    ]


def _from_version_1(line: str, is_first_format: bool) -> str:
    """In format 1, and in a pasted link of version 1, `standardize=0` still standardised the target."""
    version = re.search(r"\bv=(\d)", line)
    if not _SCENE_LINE.match(line) or not (version[1] == "1" if version else is_first_format):
        return line
    return re.sub(r"(?i)(standardize\s*(?:!?=|:|%3A)\s*)(?:0|false)\b", r"\1target", line)
