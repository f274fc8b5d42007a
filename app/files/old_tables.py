"""Tables that releases 0.1.0 and 0.2.0 kept as only a file and some choices.

Today's reader does the work, and each step here takes back something that those releases did not do.
"""

import re
from collections import Counter
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from ..data.tables.cells import is_missing_number, tidied
from ..data.tables.choices import Choices, make_table
from ..data.tables.columns import first_look, understand
from ..data.tables.delimited import open_text
from ..data.tables.grid import Grid, gather
from ..data.tables.numerals import ACCOUNTING, COMMA, POINT, is_number
from ..data.tables.reader import WORKBOOKS
from ..data.tables.reading import NONE, Reading
from ..data.tables.sheet import BETWEEN, Sheet
from ..data.tables.source import Block, Source
from ..data.tables.table import Table
from ..data.tables.totals import LABEL
from ..data.tables.workbook import open_workbook
from ..jobs import Job
from ..refusal import Refusal
from .table_choices import DAMAGED, VERSION, read_choices

_INVISIBLE = "\u202c"  # after a number, it makes the cell a text, and it is dropped from every name


def read_old_table(name: str, data: bytes, stored: Any) -> Job[Table]:
    choices, is_first = old_choices(stored), isinstance(stored, list)
    reading = replace(choices.reading, also_missing=())
    source, grid = yield from _gather(data, reading)
    if changes := _first_layout(data, source, grid) if is_first else _second_layout(source):
        reading = replace(reading, **changes)
        source, grid = yield from _gather(data, reading)
    if is_first:
        grid = _without_labelled_foot(grid)
        if all(column.mark != COMMA for column in (yield from first_look(grid, source, reading))):
            reading = replace(reading, mark=POINT)  # 2.078 was a decimal even beside 831
    elif values := str(stored["reading"]["also_missing"]).split():  # compared as text, in every column
        gone = {*values, *(f"{value}.0" for value in values)}
        for pieces in grid.columns:
            cells = (piece.split(BETWEEN) for piece in pieces)
            pieces[:] = [BETWEEN.join("" if cell in gone else cell for cell in each) for each in cells]
            yield
    columns = yield from understand(grid, source, reading)
    notes = (*source.notes, *grid.notes)
    sheet = Sheet(tidied(name), columns, grid.row_numbers, notes, reading, source.found, "")
    return (yield from make_table(sheet, choices, may_be_pictures=False))


def old_choices(stored: Any) -> Choices:
    """The nearest among today's. Version 1 was the list [target, inputs, task]."""
    try:
        if isinstance(stored, list):
            target, inputs, task = stored
            reading = Reading(missing="usual", case="ignored")
            stored = asdict(Choices(target, inputs, task, complete_only=True, reading=reading))
        values, used = stored["reading"]["also_missing"], sorted({stored["target"], *stored["inputs"]})
        also_missing = {"also_missing": [(index, values) for index in used if values]}
        return read_choices(stored | {"version": VERSION, "reading": stored["reading"] | also_missing})
    except (TypeError, ValueError, KeyError):
        raise Refusal(DAMAGED) from None


def _gather(data: bytes, reading: Reading) -> Job[tuple[Source, Grid]]:
    """Without merged cells, declared categories or accounting amounts, and one row at a time."""
    is_workbook = data.startswith(WORKBOOKS)
    source = (
        yield from open_workbook(data, reading, merges=False) if is_workbook else open_text(data, reading)
    )
    blocks = (
        Block(row.number, [list(map(_without_accounting, row.cells))], block.progress)
        for block in source.blocks
        for row in block.rows()
    )
    source = source._replace(blocks=blocks, categories=frozenset())
    return source, (yield from gather(source, reading))


def _without_accounting(cell: str) -> str:
    return cell + _INVISIBLE if ACCOUNTING.fullmatch(cell) else cell


def _second_layout(source: Source) -> dict[str, Any]:
    """Markdown was any text with bars."""
    return {"separator": "|"} if source.found.words.get("separator") == "Markdown" else {}


def _first_layout(data: bytes, source: Source, grid: Grid) -> dict[str, Any]:
    """ARFF was any text with commas, tabs went before spaces, and two kinds of first row were misjudged."""
    if source.found.words.get("separator") == "ARFF":
        return {"separator": ","}
    tabs = Counter(line.count(b"\t") for line in data[:100_000].splitlines()[:100] if line)
    if source.separator == " " and any(each and rows > 0.4 * tabs.total() for each, rows in tabs.items()):
        return {"separator": "\t"}
    heads = [pieces[0].split(BETWEEN) for pieces in grid.columns]
    numeric = [index for index, cells in enumerate(heads) if any(map(is_number, cells))]
    names = [grid.names[index] for index in numeric]
    if len(names) > 5 and all(re.fullmatch(r"(19|20)\d\d", name) for name in names):
        return {"header": NONE} if any(int(b) != int(a) + 1 for a, b in pairwise(names[:25])) else {}
    repeating = [cells for at, cells in enumerate(heads) if at not in numeric and len({*cells}) < len(cells)]
    is_odd = repeating and all(cells[0] not in cells[1:] for cells in repeating)
    if is_odd and numeric and not any(grid.names) and all(is_missing_number(heads[at][0]) for at in numeric):
        return {"header": str(grid.row_numbers[0])}
    return _second_layout(source)


def _without_labelled_foot(grid: Grid) -> Grid:
    """A last row that began with a word such as Max was a summary, whatever else it held."""
    columns = [BETWEEN.join(pieces[-2:]).split(BETWEEN) for pieces in grid.columns]
    count = len(columns[0])
    while count > 2:
        cells = next((cells[:count] for cells in columns if cells[count - 1]), [""])
        if not LABEL.fullmatch(cells[-1]) or cells[-1] in cells[:-1]:
            break
        count -= 1
    if not (lost := len(columns[0]) - count):
        return grid
    for pieces, cells in zip(grid.columns, columns, strict=True):
        pieces[-2:] = [BETWEEN.join(cells[:count])]
    return replace(grid, row_numbers=grid.row_numbers[:-lost])
