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

from ...refusal import quoted
from .cells import folded, is_date, is_missing, is_missing_number, tidied, with_unit
from .grid import Grid
from .limits import MAX_CATEGORIES, MAX_CLASSES
from .marks import Notation, proven_mark, unproven_notation
from .numerals import COMMA, STRAY, is_number, read_numbers, usual_unit, written
from .progress import Steps, stage
from .sheet import BETWEEN, Column, Kind
from .wording import listed, place

ENOUGH_ROWS = 5_000  # to see that numbers are varied: sorting them all would hold up the page
SAMPLE = 100  # cells, from all over the column
_IDENTIFYING = re.compile(
    r"(?i:^(#|no\.?|nr\.?|n°|index|idx|row|key|unnamed: 0)$"
    r"|^(row|serial|sample|case|record)[ _.]?(no\.?|number)$|(^|[\W_])(id|uuid|guid)$|^id[\W_])|[a-z](Id|ID)$"
)
_NUMBERING = re.compile(r"(number|nummer|num[eé]ro|[\W_](no|nr|num)\.?)$", re.IGNORECASE)
_NAMING = re.compile(r"(^|[\W_])name$", re.IGNORECASE)


@dataclass(eq=False)
class _Raw:
    """A column's cells, and what a first look at them showed."""

    name: str
    named: bool
    leftmost: bool
    pieces: list[str]
    row_numbers: Indices
    sample: list[str]
    numeric: bool
    mark: str

    def cell(self, row: int) -> str:
        for piece in self.pieces:
            if row < (size := piece.count(BETWEEN) + 1):
                break
            row -= size
        return piece.split(BETWEEN)[row]

    def place(self, row: int) -> str:
        return place(int(self.row_numbers[row]), self.name)

    def column(self, kind: Kind, summary: str, present: Flags, **more: Any) -> Column:
        samples = tuple(tidied(cell, 60) for cell in self.pieces[0].split(BETWEEN, 5)[:5])
        return Column(self.name, kind, summary, samples, present, **more)


def understand(grid: Grid, separator: str) -> Generator[float, None, tuple[Column, ...]]:
    """Empties the grid as it goes, so that cells and numbers are not both held in full."""
    raws = yield from stage(0, 0.2, _first_look(grid))
    proven = {raw.mark for raw in raws if raw.mark}
    columns = []
    for index, raw in enumerate(raws):
        start, end = (0.2 + 0.8 * done / len(raws) for done in (index, index + 1))
        columns.append((yield from stage(start, end, _column(raw, proven, separator))))
        raw.pieces.clear()
    return tuple(columns)


def _first_look(grid: Grid) -> Steps[list[_Raw]]:
    raws: list[_Raw] = []
    taken: Counter[str] = Counter()
    for index, (name, pieces) in enumerate(zip(grid.names, grid.columns, strict=True)):
        progress = index / len(grid.names)
        sample = yield from stage(progress, progress, _sample(pieces))
        if not name and not sample:
            continue  # a margin, or a separator at the end of each row
        numeric = _is_numeric(sample)
        mark = (yield from stage(progress, progress, proven_mark(pieces))) if numeric else ""
        shown = _unique(name or f"column {index + 1}", taken)
        raws.append(_Raw(shown, bool(name), not raws, pieces, grid.row_numbers, sample, numeric, mark))
    return raws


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
        cells = filter(None, piece.split(BETWEEN))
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
    notation = (
        Notation(raw.mark) if raw.mark else (yield from unproven_notation(raw.pieces, proven, separator))
    )
    unit = usual_unit(raw.sample)
    parts = []
    for piece in raw.pieces:
        parts.append(read_numbers(piece, notation.mark, unit))
        yield None
    values = np.concatenate(parts)
    if (values == STRAY).any():
        return (yield from _with_strays(raw, values))
    raw.name = with_unit(raw.name, unit)
    column = _from_numbers(raw, values, raw.mark == COMMA)
    if not notation.doubt or column.kind is not Kind.NUMBER:
        return column
    doubt = f"{raw.place(notation.row)}: {notation.doubt}"
    if notation.settled:
        return replace(column, note=doubt)
    return replace(column, problem=doubt, summary=doubt)


def _from_numbers(raw: _Raw, values: Array, decimal_comma: bool) -> Column:
    present = np.isfinite(values)
    known = values[present]
    distinct = _distinct(known[:ENOUGH_ROWS])
    if len(distinct) <= MAX_CLASSES:
        distinct = _distinct(known)
    low, high = known.min() + 0, known.max() + 0  # adding 0 turns -0 into 0
    if len(distinct) < 2:
        return raw.column(Kind.CONSTANT, f"always {quoted(raw.sample[0])}", present)
    whole = bool((known == np.floor(known)).all())
    if whole and max(-low, high) <= 2**24:
        values = values.astype(np.float32)  # exact, and short cells are those of which a file holds most
    if whole and _identifies_rows(raw, known, len(distinct)):
        return raw.column(Kind.IDENTIFIER, "numbers that seem to identify the rows", present, numbers=values)
    digits = 15 if whole else 7
    summary = f"{'whole ' * whole}numbers from {low:.{digits}g} to {high:.{digits}g}"
    column = raw.column(
        Kind.NUMBER, summary + ", with decimal commas" * decimal_comma, present, numbers=values
    )
    if len(distinct) > MAX_CLASSES:
        return column
    codes = np.where(present, np.searchsorted(distinct, values), -1).astype(np.int8)
    return replace(column, levels=tuple(map(written, distinct)), codes=codes)


def _distinct(values: Array) -> Array:
    ordered = np.sort(values)
    return np.asarray(ordered[np.diff(ordered, prepend=-np.inf) > 0])


def _identifies_rows(raw: _Raw, known: Array, distinct: int) -> bool:
    if _IDENTIFYING.search(raw.name):
        return 2 * distinct > len(known) or distinct > MAX_CATEGORIES
    if re.search(r"[(\[]", raw.name):  # a unit, so a measurement
        return False
    # “Student number”, but not “atomic number” or “Reynolds number”.
    same_length = known.min() >= 1000 and known.max() < 10 * known.min()
    if _NUMBERING.search(raw.name) and same_length and distinct == len(known):
        return True
    # In a short table typed by hand, 1, 2, 3 under a name is more likely a measurement.
    counts_up = known[0] in (0, 1) and bool((np.diff(known) == 1).all())
    return raw.leftmost and counts_up and len(known) >= (20 if raw.named else 4)


def _with_strays(raw: _Raw, values: Array) -> Steps[Column]:
    """Numbers and other things: a slip, categories such as 1, 2 and 3+, or codes such as ticket numbers."""
    strays = np.flatnonzero(values == STRAY)
    cell, where = raw.cell(int(strays[0])), raw.place(int(strays[0]))
    words = yield from _from_words(raw)
    if words.kind is Kind.CATEGORY and len(words.levels) <= 12:
        seen = np.bincount(words.codes[strays])
        if not (seen == 1).any() and not is_missing(cell):
            note = f"{where}: {quoted(cell)} is not a number, so the column was read as categories."
            return replace(words, note=note)
    present = ~np.isnan(values)
    if len(strays) > max(10, 0.1 * np.count_nonzero(present)) and words.kind is not Kind.CATEGORY:
        summary = f"numbers mixed with text, such as {quoted(cell)} in row {raw.row_numbers[strays[0]]}"
        return words if words.kind is Kind.TEXT else replace(words, summary=summary)
    fault = (
        "has another unit or notation than the rest, or is too large"
        if is_number(cell)
        else "is not a number"
    )
    others = f" (one of {len(strays):,} such cells)" if len(strays) > 1 else ""
    problem = f"{where}: {quoted(cell)} {fault}{others}. Correct it, empty the cell, or leave the column out."
    return raw.column(Kind.NUMBER, problem, present, problem=problem, numbers=values)


def _from_words(raw: _Raw) -> Steps[Column]:
    levels, codes = yield from _categories(raw.pieces)
    present = codes >= 0
    count = int(np.count_nonzero(present))
    many = len(levels) > MAX_CATEGORIES
    if len(levels) == 1:
        return raw.column(Kind.CONSTANT, f"always {quoted(levels[0])}", present)
    if sum(map(is_date, raw.sample)) > 0.8 * len(raw.sample):
        return raw.column(Kind.DATE, "dates or times", present)
    words = sum(len(cell.split(maxsplit=20)) for cell in raw.sample) / len(raw.sample)
    varied = many or 2 * len(levels) > count
    all_differ = len(levels) == count
    says_so = _IDENTIFYING.search(raw.name) or (_NAMING.search(raw.name) and (all_differ or count > 20))
    if varied and says_so:
        return raw.column(Kind.IDENTIFIER, "names that identify the rows", present)
    if (words >= 2.5 and varied and (all_differ or len(levels) > 4)) or (
        words >= 5 and len(levels) > MAX_CLASSES
    ):
        summary = "free text, read as the presence of its most frequent words"
        return raw.column(Kind.TEXT, summary, present, pieces=tuple(raw.pieces))
    if many:
        return raw.column(Kind.IDENTIFIER, f"more than {MAX_CATEGORIES} different values", present)
    if (all_differ and count > 5) or (len(levels) > 0.8 * count and count > 20):
        return raw.column(Kind.IDENTIFIER, "a different value in almost every row", present)
    summary = f"{len(levels)} categories: {listed([quoted(level, 20) for level in levels], 4)}"
    return raw.column(Kind.CATEGORY, summary, present, levels=levels, codes=codes)


def _categories(pieces: list[str]) -> Steps[tuple[tuple[str, ...], Indices]]:
    """The levels in order, each in its usual spelling, and each row's level.

    Once there are too many levels, the codes tell only which rows have a value.
    """
    code_of: dict[str, int] = {}
    spellings: list[Counter[str]] = []
    parts = []
    for piece in pieces:
        cells = piece.split(BETWEEN)
        known = {}
        for cell, count in Counter(cells).items():
            if is_missing(cell):
                known[cell] = -1
            elif len(spellings) <= MAX_CATEGORIES:
                known[cell] = code = code_of.setdefault(folded(cell), len(code_of))
                if code == len(spellings):
                    spellings.append(Counter())
                spellings[code][tidied(cell)] += count
        parts.append(np.array([known.get(cell, 0) for cell in cells], np.int16))
        yield None
    order = [code_of[key] for key in sorted(code_of, key=_naturally)]
    rank = np.full(len(order) + 1, -1, np.int16)  # the extra one is where -1 points
    rank[order] = np.arange(len(order))
    return tuple(spellings[code].most_common(1)[0][0] for code in order), rank[np.concatenate(parts)]


def _naturally(key: str) -> tuple[str, str]:
    """Sorts `class 2` before `class 10`, and `-` before `+` so that the positive class is the second."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), key[:100]).replace("+", "~"), key
