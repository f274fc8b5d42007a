"""Understanding each column: numbers, categories, free text, or something to leave out."""

import math
import re
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from typing import Any

import numpy as np

from nnlib.arrays import Array, Flags, Indices

from ...grammar import plural
from ...refusal import quoted
from .categories import find_categories
from .cells import is_date, is_missing, is_missing_number, tidied, with_unit, words_of
from .grid import Grid
from .limits import FEW_CLASSES, MAX_CATEGORIES, MAX_CLASSES
from .marks import Notation, proven_mark, unproven_notation
from .numerals import COMMA, POINT, STRAY, is_number, read_either, read_number, read_numbers, usual_unit
from .progress import Steps, stage
from .reading import OPTIONS, Reading
from .sheet import BETWEEN, Column, Kind
from .source import Source
from .wording import listed

ENOUGH_ROWS = 5_000  # to see that numbers are varied: sorting them all would hold up the page
SAMPLE = 100  # cells, from all over the column
_IDENTIFYING = re.compile(
    r"(?i:^(#|no\.?|nr\.?|n°|index|idx|row|rownames|key|level_0|unnamed: [\d.]+)$"
    r"|^(row|serial|sample|case|record)[ _.]?(no\.?|number)$|(^|[\W_])(id|uuid|guid)$|^id[\W_])|[a-z](Id|ID)$"
)
_ENDS_IN_ID = re.compile(r"(?<!ac|um|lu|qu|ol|al|gr|br|ap|ip|ov)(?<![ao])(?<!\b[bkm])id$")  # but not “acid”
_DATING = re.compile(
    r"(?<!candi)(?<!up)(?<!to )date\b|\b(datum|fecha|timestamp|dob|birthday)\b"
    r"|^(day|born|(created|opened|closed|hired|joined|updated)( at| on)?)$"
)
_NUMBERING = re.compile(r"(number|nummer|num[eé]ro|[\W_](no|nr|num)\.?)$", re.IGNORECASE)
_FILLED = re.compile(f"[^{BETWEEN}]+")
_UNCALCULATED = (
    "formulas that were never calculated. Open the workbook in a spreadsheet, recalculate it "
    "(Ctrl+Shift+F9 in LibreOffice), and save it again"
)
_NAMING = re.compile(r"(^|[\W_])name$", re.IGNORECASE)


@dataclass(eq=False)
class _Raw:
    """A column's cells, and what a first look at them showed."""

    name: str
    named: bool
    leftmost: bool
    under_header: bool
    pieces: list[str]
    row_numbers: Indices
    sample: list[str]
    numeric: bool
    mark: str
    reading: Reading
    kind: str  # if one was chosen
    formulas: bool
    note: str  # on the cells that are also missing

    def cell(self, row: int) -> str:
        for piece in self.pieces:
            if row < (size := piece.count(BETWEEN) + 1):
                break
            row -= size
        return piece.split(BETWEEN)[row]

    def place(self, row: int) -> str:
        return f"Row {self.row_numbers[row]}, column {quoted(self.name)}"

    def column(self, kind: Kind, summary: str, present: Flags, **more: Any) -> Column:
        samples = tuple(tidied(cell, 60) for cell in self.pieces[0].split(BETWEEN, 5)[:5])
        return Column(self.name, kind, summary, samples, present, **more)


def understand(grid: Grid, source: Source, reading: Reading) -> Generator[float, None, tuple[Column, ...]]:
    """Empties the grid as it goes, so that cells and numbers are not both held in full."""
    raws = yield from stage(0, 0.2, first_look(grid, source, reading))
    proven = {raw.mark for raw in raws if raw.mark}
    columns = []
    for index, raw in enumerate(raws):
        start, end = (0.2 + 0.8 * done / len(raws) for done in (index, index + 1))
        column = yield from stage(start, end, _column(raw, proven, source.separator))
        if raw.formulas and column.kind in (Kind.EMPTY, Kind.CONSTANT):
            column = replace(column, kind=Kind.EMPTY, summary=_UNCALCULATED, numbers=None)
        elif raw.formulas:
            raw.note += f" Column {quoted(raw.name)} seems to hold {_UNCALCULATED}."
        columns.append(replace(column, note=f"{raw.note} {column.note}".strip()))
        raw.pieces.clear()
    marks = {raw.mark for raw in raws if raw.mark}
    by_case = any(len({*map(str.casefold, column.levels)}) < len(column.levels) for column in columns)
    source.found.words.update(
        mark="Both" if len(marks) > 1 else OPTIONS["mark"][min(marks, default=POINT)],
        missing="Empty, null" if any("NA" in column.levels for column in columns) else "Empty, NA",
        case="Matters in part" if by_case else "Ignored",
    )
    return tuple(columns)


def first_look(grid: Grid, source: Source, reading: Reading) -> Steps[list[_Raw]]:
    raws: list[_Raw] = []
    taken: Counter[str] = Counter()
    kinds, under_header = dict(reading.kinds), any(grid.names)
    for index, (name, pieces) in enumerate(zip(grid.names, grid.columns, strict=True)):
        progress = index / len(grid.names)
        note = ""
        if values := dict(reading.also_missing).get(len(raws)):
            count = yield from stage(progress, progress, _empty_cells(pieces, values.split(), reading.mark))
            where = quoted(name or f"column {index + 1}")
            note = f"In {where}, {quoted(values)} matched {plural(count, 'cell')}, now counted as missing."
        sample = yield from stage(progress, progress, _sample(pieces))
        if not (name or sample or note) and index not in source.formulas:
            continue  # a margin, or a separator at the end of each row
        kind = kinds.get(len(raws), Kind.CATEGORY if index in source.categories else "")
        numeric = kind == Kind.NUMBER if kind else _is_numeric(sample)
        mark = (yield from stage(progress, progress, proven_mark(pieces))) if numeric else ""
        if numeric and reading.mark and (source.separator or mark != POINT):  # stored numbers have points
            mark = reading.mark
        shown = _unique(name or f"column {index + 1}", taken)
        place = (shown, bool(name), not raws, under_header, pieces, grid.row_numbers)
        raws.append(_Raw(*place, sample, numeric, mark, reading, kind, index in source.formulas, note))
    return raws


def _empty_cells(pieces: list[str], values: list[str], mark: str) -> Steps[int]:
    """Returns how many had one of these values. Numbers are compared as numbers."""
    mark = mark or (yield from proven_mark(pieces)) or POINT
    numbers = {found[0] for value in values if (found := read_number(value, mark) or read_either(value))}
    count = 0
    for index, piece in enumerate(pieces):
        cells = piece.split(BETWEEN)
        gone = {cell for cell in set(cells) if (found := read_number(cell, mark)) and found[0] in numbers}
        gone.update(values)
        count += sum(cell in gone for cell in cells)
        pieces[index] = BETWEEN.join(["" if cell in gone else cell for cell in cells])
        yield None
    return count


def _unique(name: str, taken: Counter[str]) -> str:
    unique = name
    while taken[unique]:
        taken[name] += 1
        unique = f"{name} ({taken[name]})"
    taken[unique] += 1
    return unique


def _sample(pieces: list[str]) -> Steps[list[str]]:
    sample: list[str] = []
    for piece in pieces:
        cells = (found[0] for found in _FILLED.finditer(piece))
        sample += islice(filterfalse(is_missing, cells), math.ceil(SAMPLE / len(pieces)))
        yield None
    return sample[:: max(1, len(sample) // SAMPLE)]


def _is_numeric(sample: list[str]) -> bool:
    cells = list(filterfalse(is_missing_number, sample))
    numbers = sum(map(is_number, cells))
    return numbers > 0 and 2 * numbers >= len(cells)


def _column(raw: _Raw, proven: set[str], separator: str) -> Steps[Column]:
    if not raw.sample:
        return raw.column(Kind.EMPTY, "no values", np.zeros(len(raw.row_numbers), bool))
    if not raw.numeric:
        return (yield from _from_words(raw))
    notation = Notation(raw.mark)
    if not raw.mark:
        notation = yield from unproven_notation(raw.pieces, proven, separator)
        raw.mark = notation.mark if notation.doubt and notation.settled else ""
    unit = usual_unit(raw.sample)
    parts = []
    for piece in raw.pieces:
        parts.append(read_numbers(piece, notation.mark, unit))
        yield None
    values = np.concatenate(parts)
    strays = np.flatnonzero(values == STRAY)
    if len(strays) and raw.kind and not np.isfinite(values).any():
        return raw.column(Kind.EMPTY, "no numbers", np.zeros(len(values), bool))
    if len(strays) and not raw.kind:
        return (yield from _with_strays(raw, values, strays))
    values[strays] = np.nan
    raw.name = with_unit(raw.name, unit)
    column = _from_numbers(raw, values)
    if len(strays):
        return replace(column, note=f"{_stray(raw, strays)}, so it counts as missing.")
    if not notation.doubt or column.kind is Kind.CONSTANT:
        return column
    doubt = f"{raw.place(notation.row)}: {notation.doubt}"
    if notation.settled:
        return replace(column, note=doubt)
    return replace(column, problem=f"{doubt}. Choose the decimal mark.", summary="an unclear decimal mark")


def _from_numbers(raw: _Raw, values: Array) -> Column:
    present = np.isfinite(values)
    known = values[present]
    distinct = _distinct(known[:ENOUGH_ROWS])
    if len(distinct) <= MAX_CLASSES:
        distinct = _distinct(known)
    low, high = known.min() + 0, known.max() + 0  # adding 0 turns -0 into 0
    whole = bool((known == np.floor(known)).all())
    if whole and max(-low, high) <= 2**24:
        values = values.astype(np.float32)  # exact, and short cells are those of which a file holds most
    if len(distinct) < 2:
        return raw.column(Kind.CONSTANT, f"always {quoted(raw.sample[0])}", present, numbers=values)
    if whole:
        summary = f"whole numbers from {low:.15g} to {high:.15g}"
    else:
        summary = (
            f"numbers from {low:.7g} to {high:.7g}{', with decimal commas' if raw.mark == COMMA else ''}"
        )
    kind = Kind.NUMBER
    if not raw.kind and low > 3000 and _DATING.search(words_of(raw.name)):
        kind, summary = Kind.DATE, "numbers that seem to stand for dates"
    elif not raw.kind and whole and _identifies_rows(raw, known, len(distinct)):
        kind, summary = Kind.IDENTIFIER, "numbers that seem to identify the rows"
    column = raw.column(kind, summary, present, numbers=values)
    if len(distinct) > MAX_CLASSES:
        return column
    codes = np.where(present, np.searchsorted(distinct, values), -1).astype(np.int8)
    return replace(column, levels=tuple(f"{value + 0.0:.15g}" for value in distinct), codes=codes)


def _distinct(values: Array) -> Array:
    ordered = np.sort(values)
    return np.asarray(ordered[np.diff(ordered, prepend=-np.inf) > 0])


def _identifies_rows(raw: _Raw, known: Array, distinct: int) -> bool:
    rows = min(len(known), ENOUGH_ROWS)  # those of which the distinct values were counted
    is_index = raw.leftmost and raw.under_header and not raw.named  # as pandas and R write one
    if is_index or _IDENTIFYING.search(raw.name) or _ENDS_IN_ID.search(words_of(raw.name)):
        return 2 * distinct > rows or distinct > MAX_CATEGORIES
    if re.search(r"[(\[]", raw.name):  # a unit, so a measurement
        return False
    # “Student number”, but not “atomic number” or “Reynolds number”.
    same_length = known.min() >= 1000 and known.max() < 10 * known.min()
    if _NUMBERING.search(raw.name) and same_length and distinct == rows:
        return True
    if raw.leftmost and not raw.named and known.min() >= 10_000 and distinct > 0.9 * rows >= 9:
        return True
    # In a short table typed by hand, 1, 2, 3 under a name is more likely a measurement.
    counts_rows = known.min() in (0, 1) and distinct == rows and np.ptp(known) == len(known) - 1
    in_order = bool((np.diff(known) == 1).all())
    if raw.leftmost and in_order and len(known) >= 20 and not 1500 < known[-1] < 2200:  # but not years
        return True
    return bool(raw.leftmost and counts_rows and len(known) >= (4 if in_order and not raw.named else 20))


def _stray(raw: _Raw, strays: Indices) -> str:
    cell = raw.cell(int(strays[0]))
    fault = "is unlike the other numbers" if is_number(cell) else "is not a number"
    others = f" (one of {len(strays):,} such cells)" if len(strays) > 1 else ""
    return f"{raw.place(int(strays[0]))}: {quoted(cell)} {fault}{others}"


def _with_strays(raw: _Raw, values: Array, strays: Indices) -> Steps[Column]:
    """Numbers and other things: a slip, categories such as 1, 2 and 3+, or codes such as ticket numbers."""
    cell, present = raw.cell(int(strays[0])), ~np.isnan(values)
    summary = f"numbers mixed with text, such as {quoted(cell)} in row {raw.row_numbers[strays[0]]}"
    words = yield from _from_words(raw)
    if words.kind is Kind.CATEGORY and len(words.levels) <= 12:
        codes = words.codes[strays]
        if codes.min() >= 0 and not (np.bincount(codes) == 1).any():
            return replace(words, note=f"{_stray(raw, strays)}, so the column was read as categories.")
    if len(strays) > max(10, 0.1 * np.count_nonzero(present)) and words.kind is not Kind.CATEGORY:
        return words if words.kind is Kind.TEXT else replace(words, summary=summary)
    problem = f"{_stray(raw, strays)}. Read the column as numbers to count such cells as missing."
    return raw.column(Kind.NUMBER, "numbers mixed with text", present, problem=problem, numbers=values)


def _from_words(raw: _Raw) -> Steps[Column]:
    levels, codes, note = yield from find_categories(raw.pieces, raw.reading)
    present = codes >= 0
    kind, summary = _kind_of_words(raw, levels, int(np.count_nonzero(present)))
    if kind is Kind.TEXT:
        return raw.column(kind, summary, present, pieces=tuple(raw.pieces))
    if kind is not Kind.CATEGORY:
        return raw.column(kind, summary, present)
    note = note and f"Column {quoted(raw.name)}: {note}"
    return raw.column(kind, summary, present, note=note, levels=levels, codes=codes)


def _kind_of_words(raw: _Raw, levels: tuple[str, ...], count: int) -> tuple[Kind, str]:
    text = Kind.TEXT, "free text, read as the presence of its most frequent words"
    too_many = Kind.IDENTIFIER, f"more than {MAX_CATEGORIES} different values"
    alone = listed([quoted(level) for level in levels[:1]])
    categories = Kind.CATEGORY, f"{len(levels)} categories" if levels[1:] else f"{alone} or nothing"
    many = len(levels) > MAX_CATEGORIES
    if raw.kind:
        return text if raw.kind == Kind.TEXT else too_many if many else categories
    if len(levels) == 1 and count == len(raw.row_numbers):
        return Kind.CONSTANT, f"always {quoted(levels[0])}"
    if sum(map(is_date, raw.sample)) > 0.8 * len(raw.sample):
        return Kind.DATE, "dates or times"
    words = sum(len(cell.split(maxsplit=20)) for cell in raw.sample) / len(raw.sample)
    varied = len(levels) > 1 and (many or 2 * len(levels) > count)
    all_differ = len(levels) == count
    are_names = _NAMING.search(raw.name) and (all_differ or count > 20)
    if varied and (are_names or _IDENTIFYING.search(raw.name)):
        return Kind.IDENTIFIER, "names that identify the rows"
    if (words >= 2.5 and varied and (all_differ or len(levels) > 4)) or (
        words >= 5 and len(levels) > (MAX_CLASSES if count >= 5 * len(levels) else FEW_CLASSES)
    ):
        return text
    if many:
        return too_many
    if (all_differ and count > 5) or (len(levels) > 0.8 * count and count > 20):
        return Kind.IDENTIFIER, "a different value in almost every row"
    return categories
