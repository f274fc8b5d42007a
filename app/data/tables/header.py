"""Finding where the table starts, and whether its first row holds names."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from ...refusal import Refusal
from .cells import folded, is_date, is_missing_number, tidied, with_unit
from .numerals import is_number, is_quantity, usual_unit
from .reading import NONE, Reading
from .source import Row, Source
from .wording import rows_named

JUDGED = 30  # columns: more would take longer and tell no more

_USUAL_NAMES = frozenset({"text", "message", "label", "class", "category", "target", "review", "sentence"})
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%°$€£]|°[CF]|([kcmµnd]?[mgls]|h|min|K|[kM]?(W|Pa|Hz|J|N|V)|in|ft|lbs?)[²³23]?(/\w+)?"
    r"|years?|days?|EUR|USD"
)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each column; empty where the file gives none
    header: Row | None
    start: int  # how many of the first rows come before the data
    first: int  # the leftmost column in use
    length: int  # how many cells a row usually has, empty ones included
    starts_with_numbers: bool
    notes: list[str]


class _Evidence:
    """What the first rows say about the columns, against which each row is judged."""

    def __init__(self, rows: list[Row]) -> None:
        several = [row for row in rows if row.filled > 1]
        if not several:
            raise Refusal(
                "Only one column was found. A table needs at least two, an input and a target. "
                "Choose another separator or header row, or paste the cells from a spreadsheet."
            )
        self.body = several[len(several) // 2 :] if len(several) > 6 else several[1:] or several
        self.filled = median_high(row.filled for row in self.body)
        self.extent = median_high(row.extent for row in self.body)
        self.length = median_high(len(row.cells) for row in self.body)
        used = [index for index in range(self.extent) if any(row.cell(index) for row in self.body)]
        self.first = used[0]
        judged = used if len(used) <= JUDGED else used[: JUDGED - 5] + used[-5:]
        numeric = filter(self._is_numeric, judged)
        self.numeric = {index: usual_unit(row.cell(index) for row in self.body[-5:]) for index in numeric}
        distinct = [row for row in several if row is several[0] or row.cells != several[0].cells]
        self.counts = {
            index: Counter(folded(row.cell(index)[:100]) for row in distinct if row.cell(index))
            for index in judged
            if index not in self.numeric
        }

    def _is_numeric(self, index: int) -> bool:
        cells = [row.cell(index) for row in self.body[-20:] if not is_missing_number(row.cell(index))]
        return 2 * sum(is_number(cell) or is_date(cell) for cell in cells) > len(cells)

    def is_wide(self, row: Row) -> bool:
        """Unlike a title. A header may leave the column of row numbers unnamed."""
        if row.filled == 1:
            return self.filled == 2 and row.extent == self.extent and not row.cell(self.first)
        return 2 * row.filled > self.filled

    def values(self, row: Row) -> list[str]:
        """The numbers and dates in their columns. `2nd` is a name, unless the column is in `nd`."""
        cells = [(row.cell(index), unit) for index, unit in self.numeric.items()]
        return [cell for cell, unit in cells if is_quantity(cell, unit) or is_date(cell)]

    def _recurs(self, row: Row) -> list[bool]:
        """For each column of categories, whether this row's cell is one of them."""
        repeating = {index: counts for index, counts in self.counts.items() if len(counts) < counts.total()}
        return [counts[folded(row.cell(index)[:100])] > 1 for index, counts in repeating.items()]

    def has_usual_name(self, row: Row) -> bool:
        cells = {index: folded(row.cell(index)[:100]) for index in self.counts}
        return any(cell in _USUAL_NAMES and self.counts[index][cell] == 1 for index, cell in cells.items())

    def holds_names(self, row: Row) -> bool:
        recurs = self._recurs(row)
        if not self.numeric:
            return self.has_usual_name(row) or 4 * sum(recurs) <= len(recurs)
        values = self.values(row)
        words = sum(not is_missing_number(row.cell(index)) for index in self.numeric) - len(values)
        if words > len(values):
            return words > 1 or not any(recurs) or self.has_usual_name(row)
        if any(recurs):
            return False
        if not values:  # only the column of row numbers is numeric, and it has no name
            return bool(recurs) and not any(map(row.cell, self.numeric))
        # Names can be numbers too: years, or 0, 1, 2 from a data frame without names.
        if not all(value.isdecimal() for value in values):
            return False
        numbers = [int(value) for value in values]
        if words:
            rising = all(a < b for a, b in pairwise(numbers))
            return rising and (len(numbers) > 1 or bool(recurs) or numbers[0] > 1900)
        return self._counts_columns(row, numbers)

    def _counts_columns(self, row: Row, numbers: list[int]) -> bool:
        run = numbers[: JUDGED - 5]
        if self.counts and row.cell(max(self.counts)) == str(max(self.counts)) == str(len(run)):
            run.append(len(run))  # the labels' column is numbered too
        steps = {b - a for a, b in pairwise(run)}
        rising = len(run) > 5 and min(steps) > 0 and run[-1] < 2100
        if 1900 < run[0] < 2100 and (steps == {1} or rising):  # years
            return True
        if steps != {1} or run[0] != 0:
            return False
        unlike_data = not all(value.isdecimal() for other in self.body for value in self.values(other))
        return len(run) > 3 or (unlike_data and (len(run) > 2 or bool(self._recurs(row))))

    def holds_units(self, row: Row) -> bool:
        units = [cell for cell in row.cells if cell]
        return any(map(row.cell, self.numeric)) and all(_UNIT.fullmatch(cell) for cell in units)


def find_layout(rows: list[Row], source: Source, reading: Reading) -> Layout:
    """`rows` are the first of the file that are not empty."""
    chosen = reading.header or source.header
    position = next((index for index, row in enumerate(rows) if str(row.number) == chosen), None)
    if position is None and chosen not in ("", NONE):
        raise Refusal(f"Row {chosen} is empty. Choose another header row.")
    evidence = _Evidence(rows[position:])
    skip = reading.skip != NONE
    if not chosen:
        position = _header_position(rows, evidence)
    if position is None:
        header = None
        start = next(index for index, row in enumerate(rows) if not skip or _is_data(row, evidence))
        above, names = rows[:start], [""] * evidence.length
        notes = [f"There is no header, so row {rows[start].number} is data and the columns are numbered."]
    else:
        header, start, above = rows[position], position + 1, rows[:position]
        names, notes = [tidied(cell) for cell in header.cells], []
        names[0] = names[0].removeprefix("# ")
        if skip and start < len(rows) and evidence.holds_units(rows[start]):
            units = [rows[start].cell(index).strip("()[]-") for index in range(len(names))]
            names = [with_unit(name, tidied(unit)) for name, unit in zip(names, units, strict=True)]
            notes.append(f"Row {rows[start].number} was read as the columns' units.")
            start += 1
        if len(names) == evidence.extent - 1 and _has_row_names(rows[start:], source.numbers_rows):
            names.insert(0, "")
            notes.append("The header is one name short, so the first column was read as the rows’ names.")
    if above:
        notes.insert(0, f"Skipped {rows_named([row.number for row in above])}, above the table.")
    numbers_first = evidence.first in evidence.numeric
    return Layout(names, header, start, evidence.first, evidence.length, numbers_first, notes)


def _is_data(row: Row, evidence: _Evidence) -> bool:
    values = evidence.values(row)
    words = sum(not is_missing_number(row.cell(index)) for index in evidence.numeric) - len(values)
    has_number = any(map(is_number, values)) and (not words or evidence.is_wide(row))
    return has_number or row is evidence.body[-1] or (evidence.is_wide(row) and not _is_comment(row))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ")


def _header_position(rows: list[Row], evidence: _Evidence) -> int | None:
    """The last row of names before the data begin. Those above it are titles."""
    found: int | None = None
    for index, row in enumerate(rows[:-1] or rows):
        if not evidence.is_wide(row):
            continue
        if found is None:
            if evidence.holds_names(row):
                found = index
            elif row.filled >= evidence.filled and not _is_fact_above_header(rows[index:], evidence):
                break
        elif _replaces(rows[found], row, evidence):
            found = index
        elif not _is_fact_above_header(rows[index:], evidence):
            break
    return found


def _is_preamble(row: Row) -> bool:
    return _is_comment(row) or row.cells[0].endswith(":")


def _is_fact_above_header(rows: list[Row], evidence: _Evidence) -> bool:
    """Whether the first row is such as `Samples, 150`, which is as wide as a narrow table."""
    if _is_preamble(rows[0]):
        return True
    if rows[0].filled > 2 or is_number(rows[0].cells[0]) or not evidence.numeric:
        return False
    after_gaps = [row for above, row in pairwise(rows[:10]) if row.number > above.number + 1]
    return any(evidence.is_wide(row) and evidence.holds_names(row) for row in after_gaps)


def _replaces(earlier: Row, row: Row, evidence: _Evidence) -> bool:
    """Whether `row` is the header, and the earlier candidate only a title."""
    if row.cells == earlier.cells or evidence.values(row) or not evidence.holds_names(row):
        return False
    if evidence.holds_units(row) and row.number == earlier.number + 1 and earlier.filled >= evidence.filled:
        return False
    if evidence.numeric and row.filled >= earlier.filled:
        return True
    # Among words alone, a row of rare values looks like names too.
    return row.filled > earlier.filled or _is_preamble(earlier) or evidence.has_usual_name(row)


def _has_row_names(rows: list[Row], may_be_numbers: bool) -> bool:
    """R writes a header that is one short, because the first column names or numbers the rows."""
    cells = [row.cells[0] for row in rows]
    is_counted = cells == [str(number) for number in range(1, len(cells) + 1)]
    is_numbered = may_be_numbers and all(map(str.isdecimal, cells))
    return len(set(cells)) == len(cells) and (is_counted or is_numbered or not any(map(is_number, cells)))
