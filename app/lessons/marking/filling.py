"""The instructor's gradebook with the points filled in, and an account of what was and was not."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...files.spreadsheet import as_text
from ...grammar import plural
from ...refusal import Refusal, quoted
from .gradebook import Column, Gradebook, number_in
from .senders import MOODLE
from .sheet import Options, Student, lesson_of

_NO_MARK = re.compile(r"(?i)|[-–]|needs (grading|marking).*|in progress.*|ready to post")
_EXCUSED = re.compile(r"(?i)ex|excused|exempt|n/a")


class Filling(NamedTuple):
    book: Gradebook
    column: Column
    is_new: bool
    possible: float  # points of the lesson
    is_scaled: bool
    marks: dict[int, str]  # by row
    waiting: list[Student]  # some of whose answers are not marked yet
    held: list[tuple[Student, str, str]]  # whose cell has another mark: that, and ours
    unmatched: list[Student]
    absent: int

    @property
    def data(self) -> bytes:
        book, texts = self.book, dict(self.marks)
        if self.is_new:
            texts[book.header] = as_text(self.column.heading)
            texts |= {book.maxima: _written(self.possible, book.decimal)} if book.maxima else {}
        return book.cells.changed(self.column.place, texts, self.is_new)

    @property
    def differs(self) -> bool:
        """Whether the column's maximum is not the lesson's."""
        return bool(self.possible) and self.column.maximum not in (None, 0, self.possible)

    @property
    def news(self) -> str:
        column = f"{'a new column' if self.is_new else 'the column'} {quoted(self.column.title, 80)}"
        return f"The points of {plural(len(self.marks), 'student')} go into {column}."

    @property
    def scale(self) -> str:
        maxima = f"The lesson has {self.possible:g} points and the column has {self.column.maximum:g}"
        return f"{maxima}, so the points are scaled." if self.is_scaled else f"{maxima}. They are not scaled."


def filling_of(book: Gradebook, students: Sequence[Student], options: Options) -> Filling:
    title, possible = lesson_of(students).title, students[0].possible
    column = _column(book, title, options.column)
    if is_new := column is None:
        if book.new_place is None:
            raise Refusal("Moodle’s worksheet takes marks only in its own column.")
        column = Column(book.new_place, title, title, possible)
    assert column
    factor = column.maximum / possible if options.scales and column.maximum and possible else 1
    marks, waiting, held, decimal = {}, [], [], book.decimal
    matched = [(student, student.match.person) for student in students if student.match.person]
    for student, person in matched:
        points = round(student.points * factor, 2)
        old, new = "" if is_new else book.rows[person.row][column.place], _written(points, decimal)
        is_free = _NO_MARK.fullmatch(old) or (options.replaces and not _EXCUSED.fullmatch(old))
        if student.unmarked and options.waits:
            waiting.append(student)
        elif is_free or number_in(old) == points:
            marks[person.row] = old if number_in(old) == points else new
        else:
            held.append((student, old, new))
    unmatched, absent = [each for each in students if not each.match.person], len(book.people) - len(matched)
    return Filling(book, column, is_new, possible, factor != 1, marks, waiting, held, unmatched, absent)


def _column(book: Gradebook, title: str, chosen: str | None) -> Column | None:
    """None is a new one."""
    if chosen == "":
        return None
    if chosen is None and book.system == MOODLE:
        return book.columns[0]
    wanted = title if chosen is None else chosen
    fits = (
        [each for each in book.columns if each.heading == wanted]
        or [each for each in book.columns if _letters(each.title) == _letters(wanted)]
        or [each for each in book.columns if chosen is None and _is_subtitled(each.title, title)]
    )
    if len(fits) > 1 or (chosen and not fits):
        headings = ", ".join(quoted(each.heading, 80) for each in fits or book.columns) or "none"
        fault = "Several columns are" if fits else "No column is"
        raise Refusal(f"{fault} named {quoted(wanted, 80)}. Choose among these: {headings}.")
    return fits[0] if fits else None


def _is_subtitled(first: str, second: str) -> bool:
    """As are “Homework 1” and “Homework 1: gradients”."""
    short, long = sorted((first, second), key=len)
    return _letters(short) == _letters(re.split(r":| [-–—] ", long)[0])


def _letters(title: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", title.casefold()) or [title]


def _written(points: float, decimal: str) -> str:
    return f"{points:.2f}".rstrip("0").removesuffix(".").replace(".", decimal)
