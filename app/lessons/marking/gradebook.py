"""What an export from Canvas, Moodle or Blackboard holds: its students, and the columns that take marks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...refusal import Refusal
from .cells import Cells, read_cells
from .senders import BLACKBOARD, CANVAS, MOODLE

_ID = (
    r"(?!.*(last|letzte|section|course))(?=.{2,30}$).*(\b|_|student|net|user)"
    r"(id\b|user ?name|login|e-?mail|matri[ck]|anmeldename|benutzername|number|nummer).*"
)
_NAME = (
    r"student|(student|full|first|last|given|family|sur|vor|nach|vollständiger)?[ _]?name"
    r"|pr[ée]nom|nom|nom de famille|nombre|apellidos?|apellido\(s\)|voornaam|achternaam"
)
_NUMBER = re.compile(r"-?\d{1,9}([.,]\d{1,9})?")
_PARTICIPANT = re.compile(r"\D{2,40}(\d{1,18})")
_CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)", re.DOTALL)
_BLACKBOARD_COLUMN = re.compile(r"(.*?) ?(?:\[([^][]*)\])? ?\|\d+", re.DOTALL)
_MOODLE_COLUMN = re.compile(r"[^:]{1,30}: (.*) \([^()]+\)")  # of the whole gradebook, and not the worksheet
_LATE = re.compile(r"(?i)\b(late|verspätet|zu spät|en retard|tarde|retraso|te laat|in ritardo)\b")

Rows = list[list[str]]


class Person(NamedTuple):
    row: int
    name: str
    system_id: str  # the one in the names of their files
    ids: tuple[str, ...]  # those that they may have typed
    is_late: bool = False

    @property
    def key(self) -> str:
        return self.system_id or self.ids[0]

    @property
    def label(self) -> str:
        return f"{self.name} ({self.ids[0] if self.ids else self.key})".strip()


class Column(NamedTuple):
    place: int
    heading: str
    title: str  # without what the system adds
    maximum: float | None


class Gradebook(NamedTuple):
    cells: Cells
    rows: Rows
    system: str  # empty for any other table with a column of IDs
    header: int
    people: list[Person]
    columns: list[Column]
    new_place: int | None  # for a new column. Moodle would ignore one.
    maxima: int | None = None  # Canvas's row of them

    @property
    def decimal(self) -> str:
        """The sign that its own numbers have."""
        cells = (row[each.place] for row in self.rows[self.header + 1 :] for each in self._numeric)
        signs = (match[1] for cell in cells if (match := re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", cell)))
        return next(signs, "," if self.cells.separator == ";" else ".")

    @property
    def _numeric(self) -> list[Column]:
        """Moodle's maximum stands beside its grade."""
        beside = [each._replace(place=each.place + 1) for each in self.columns if self.system == MOODLE]
        return beside + self.columns


def number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def read_gradebook(data: bytes) -> Gradebook:
    cells = read_cells(data)
    rows = cells.rows
    width = max(map(len, rows))
    if width * len(rows) > 1_000_000:
        raise Refusal("This file has too many cells. Export fewer columns.")
    rows = [row + [""] * (width - len(row)) for row in rows]
    for read in (_canvas, _moodle, _blackboard, _plain):
        for header in range(min(len(rows), 10) if width > 1 else 0):  # there may be a title above it
            if (book := read(cells, rows, header)) and book.people:
                return book
    raise Refusal(
        "This is not a gradebook: it has no students under a column such as ID, Username or Email address. "
        "Give the export from Canvas or Blackboard, or Moodle’s grading worksheet."
    )


def _canvas(cells: Cells, rows: Rows, header: int) -> Gradebook | None:
    headings = [each.casefold() for each in rows[header]]
    if "id" not in headings or not {"sis user id", "sis login id"} & {*headings}:
        return None
    own, typed = headings.index("id"), _places(headings, "sis .*|integration id")
    people = _people(rows, header, _places(headings, _NAME) or range(own), own, [*typed, own])
    people = [each for each in people if number_in(each.system_id)]
    # Points Possible is the last of the rows above the students.
    above = [at for at in range(header + 1, people[0].row if people else 0) if any(rows[at])]
    maxima = next((at for at in reversed(above) if re.search(r"(?i)\d|\(|possible", "".join(rows[at]))), None)
    columns = []
    for at, heading in enumerate(rows[header]):
        match, stated = _CANVAS_COLUMN.fullmatch(heading), rows[maxima][at] if maxima else ""
        if _maximum(stated) is not None or (match and not stated):  # any other is read only
            columns.append(Column(at, heading, match[1] if match else heading, _maximum(stated)))
    last = max([own, *typed, *(each.place for each in columns), *_places(headings, "section")])
    return Gradebook(cells, rows, CANVAS, header, people, columns, last + 1, maxima)


def _moodle(cells: Cells, rows: Rows, header: int) -> Gradebook | None:
    """Its headings are in the site's language, so it is known by its shape."""
    body = [row for row in rows[header + 1 :] if _PARTICIPANT.fullmatch(row[0])]
    if not body or body[0] is not rows[header + 1] or _PARTICIPANT.fullmatch(rows[header][0]):
        return None
    constant = [at for at in range(3, len(body[0])) if len({row[at] for row in body}) == 1]
    maxima = [at for at in constant if number_in(body[0][at]) and any(rows[header][at + 2 :])]
    if not maxima or not re.search(r"\D{5}", body[0][0]) or _places(rows[header][:1], ".*(name|login)"):
        return None
    grade, headings = maxima[-1] - 1, rows[header]
    ids = {*_places(headings, _ID)}
    typed = [at for at in range(1, grade) if at in ids or "@" in body[0][at]]
    names = [1] if len({row[1] for row in body}) > len(body) / 2 and 1 not in typed else []  # it may be blind
    people = [
        each._replace(system_id=match[1], is_late=any(map(_LATE.search, rows[each.row][2:grade][-3:])))
        for each in _people(rows, header, names, 0, typed)
        if (match := _PARTICIPANT.fullmatch(each.system_id))
    ]
    column = Column(grade, headings[grade], headings[grade], number_in(body[0][grade + 1]))
    return Gradebook(cells, rows, MOODLE, header, people, [column], None)


def _blackboard(cells: Cells, rows: Rows, header: int) -> Gradebook | None:
    """In any language, the username comes third, and the student's ID after it."""
    headings, columns, marked = rows[header], [], []
    for at, heading in enumerate(headings):
        if match := _BLACKBOARD_COLUMN.fullmatch(heading[:300]):
            marked.append(at)
            if "up to" not in (points := match[2] or "").lower():  # which Blackboard works out itself
                found = _NUMBER.search(points)
                columns.append(Column(at, heading, match[1], number_in(found[0]) if found else None))
    named = _places(headings, "username")
    if not (named and (marked or _places(headings, "last name|last access"))) and min(marked, default=0) < 3:
        return None
    own = named[0] if named else 2
    typed = [own, *(_places(headings, _ID) if named else {3} - {*marked})]
    people = _people(rows, header, _places(headings, _NAME) or range(2), own, list(dict.fromkeys(typed)))
    people = [each for each in people if each.system_id]
    return Gradebook(cells, rows, BLACKBOARD, header, people, columns, len(cells.written[header]))


def _plain(cells: Cells, rows: Rows, header: int) -> Gradebook | None:
    headings = rows[header]
    if sum(map(bool, headings)) < 2:
        return None
    if _places(headings, "grade can be changed"):
        raise Refusal(
            "This Moodle worksheet has no maximum beside its grade. Give it as it was downloaded, "
            "from an assignment that is graded in points."
        )
    typed, names = _places(headings, _ID), _places(headings, _NAME)
    columns = [
        Column(at, heading, match[1] if (match := _MOODLE_COLUMN.fullmatch(heading[:300])) else heading, None)
        for at, heading in enumerate(headings)
        if heading and at not in typed + names
    ]
    people = _people(rows, header, names, None, typed)
    return Gradebook(cells, rows, "", header, people, columns, len(cells.written[header]))


def _people(
    rows: Rows, header: int, names: Sequence[int], own: int | None, typed: Sequence[int]
) -> list[Person]:
    people = (
        Person(
            index,
            " ".join(row[at] for at in names).strip(),
            "" if own is None else row[own],
            tuple(row[at] for at in typed if row[at]),
        )
        for index, row in enumerate(rows)
        if index > header and row != rows[header]
    )
    return [each for each in people if each.system_id or each.ids]


def _places(headings: Sequence[str], pattern: str) -> list[int]:
    return [at for at, heading in enumerate(headings) if re.fullmatch(pattern, heading[:100], re.IGNORECASE)]


def _maximum(cell: str) -> float | None:
    """Canvas writes a thousand as 1,000.00 or 1.000,00."""
    return number_in(re.sub(r"[.,\s](?=\d{3}[.,]\d)", "", cell))
