"""Gathering the rows below the header into columns, and accounting for those that are not data."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

import numpy as np

from nnlib.arrays import Indices

from ...grammar import plural
from ...refusal import Refusal, quoted
from .cells import is_missing_number
from .header import Layout, find_layout
from .limits import MAX_BYTES, MAX_CELLS, MAX_CHARACTERS, MAX_COLUMNS, MAX_LINES, MAX_ROWS, MEGABYTE
from .numerals import is_number
from .reading import NONE, Reading
from .sheet import BETWEEN
from .source import Block, Row, Source
from .totals import ends_with_summary
from .wording import rows_named

FIRST_ROWS = 100  # the header is looked for among these
_FOOT_ROWS = 8  # and totals among these


@dataclass(frozen=True, eq=False)
class Grid:
    names: list[str]
    columns: list[list[str]]  # each as a list of pieces
    row_numbers: Indices
    notes: list[str]


def gather(source: Source, reading: Reading) -> Generator[float, None, Grid]:
    blocks = _within_limits(source.blocks)
    first: list[Row] = []
    for block in blocks:
        first += [row for row in block.rows() if row.filled]
        yield block.progress
        if len(first) >= FIRST_ROWS:
            break
    if not first:
        raise Refusal("There is no table here: every row is empty.")
    layout = find_layout(first[:FIRST_ROWS], source, reading)
    source.found.words["header"] = f"Row {layout.header.number}" if layout.header else "No header"
    width = len(layout.names) if source.separator else max(row.extent for row in first[:FIRST_ROWS])
    gatherer = _Gatherer(layout, min(width, MAX_COLUMNS), source.separator, reading)
    for row in first[layout.start :]:
        gatherer.add(row)
        yield block.progress
    for block in blocks:
        gatherer.add_all(block)
        yield block.progress
    grid = gatherer.finish()
    skipped = layout.start - bool(layout.header) + sum(map(len, gatherer.skipped.values()))
    source.found.words["skip"] = plural(skipped, "row") if skipped else "None"
    return grid


def _within_limits(blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        for row in block.rows() if max(map(len, block.cells)) > MAX_COLUMNS else ():
            if row.extent > MAX_COLUMNS:
                raise Refusal(f"Row {row.number} has {row.extent:,} columns. The limit is {MAX_COLUMNS:,}.")
        if block.number > MAX_LINES:
            raise _too_many_rows()
        yield block


def _too_many_rows() -> Refusal:
    return Refusal(f"This table has more than {MAX_ROWS:,} rows, which is the limit. Load a part of it.")


class _Gatherer:
    def __init__(self, layout: Layout, width: int, separator: str, reading: Reading) -> None:
        self.layout, self.width, self.separator, self.reading = layout, width, separator, reading
        self.skips = reading.skip != NONE
        self.names = (layout.names + [""] * width)[:width]
        self.named = max((index + 1 for index, name in enumerate(self.names) if name), default=0)
        self.columns: list[list[str]] = [[] for _ in range(width)]
        self.numbers: list[int] = []
        self.block: list[list[str]] = []
        self.block_size = self.size = 0
        self.skipped: dict[str, list[int]] = defaultdict(list)  # the rows for each note
        self.ignored: list[int] = []

    def add_all(self, block: Block) -> None:
        rows, layout = block.cells, self.layout
        widths = {*map(len, rows), self.width, self.named or self.width, layout.length}
        is_full = len(widths) == 1 and all(map(itemgetter(-1), rows))
        has_header = layout.header and layout.header.cells in rows
        if is_full and not has_header and "# " not in BETWEEN.join(map(itemgetter(layout.first), rows)):
            return self._keep(block.number, rows)
        for row in block.rows():
            if row.filled:
                self.add(row)

    def add(self, row: Row) -> None:
        cells, layout = row.cells, self.layout
        if self.skips and layout.header and cells == layout.header.cells:
            self.skipped["Skipped {}, where the header is repeated."].append(row.number)
        elif self.skips and self._is_remark(row):
            self.skipped["Skipped {}: a remark, with no values beside it."].append(row.number)
        elif len(cells) > min(self.width, layout.length) and self._is_too_long(row):
            self.skipped["Skipped {}: too many values."].append(row.number)
        else:
            self._keep(row.number, [(cells + [""] * (self.width - len(cells)))[: self.width]])

    def _keep(self, number: int, rows: list[list[str]]) -> None:
        # Small enough to be worked through within a frame, but not only a few cells to a piece.
        if self.block_size > max(10_000, 200 * self.width):
            self._store_block(spare=_FOOT_ROWS)
        self.block += rows
        self.block_size += sum(map(len, chain.from_iterable(rows))) + self.width * len(rows)
        self.numbers += range(number, number + len(rows))
        if len(self.numbers) > MAX_ROWS + _FOOT_ROWS:  # the last few may yet prove to be totals
            raise _too_many_rows()

    def _is_remark(self, row: Row) -> bool:
        layout = self.layout
        text = row.cell(layout.first)
        if text.startswith("# ") and (layout.starts_with_numbers or len(row.cells) != layout.length):
            return True
        if row.cells[-1] and len(row.cells) > layout.first + 1:
            return False
        if row.filled > 1 or is_missing_number(text) or is_number(text):
            return False
        return layout.starts_with_numbers or len(row.cells) < layout.length

    def _is_too_long(self, row: Row) -> bool:
        if not self.separator:
            if row.extent > self.width:
                self.ignored.append(row.number)
            return False
        expected = self.named or self.width
        if row.extent > expected and self.reading.skip != "long":
            raise Refusal(
                f"Row {row.number} has {row.extent} values where {expected} were expected: "
                f"{quoted(row.cells[row.extent - 1])} is in column {row.extent}. "
                "Choose another separator or header row, or skip the rows with too many values."
            )
        return row.extent > expected

    def _store_block(self, spare: int = 0) -> None:
        """The last `spare` rows stay behind, where `finish` can still take them back."""
        cut = max(0, len(self.block) - spare)
        self.size += self.block_size
        if self.size > MAX_CHARACTERS or len(self.numbers) * self.width > MAX_CELLS:
            raise Refusal(f"Written out in full, this table is over the {MAX_BYTES // MEGABYTE} MB limit.")
        for pieces, cells in zip(self.columns, zip(*self.block[:cut], strict=True), strict=False):
            pieces.append(BETWEEN.join(cells))
        self.block, self.block_size = self.block[cut:], 0

    def finish(self) -> Grid:
        while self.skips and self.block and ends_with_summary(self.block, self.columns):
            self.block.pop()
            self.skipped["Skipped {}: totals or averages."].insert(0, self.numbers.pop())
        if len(self.numbers) > MAX_ROWS:
            raise _too_many_rows()
        if len(self.numbers) < 2:
            raise Refusal("A table needs at least two rows of values, one to train on and one to test.")
        self._store_block()
        notes = [note.format(rows_named(numbers)) for note, numbers in self.skipped.items()]
        if self.ignored:
            notes.append(f"Ignored cells to the right of the table, in {rows_named(self.ignored)}.")
        return Grid(self.names, self.columns, np.array(self.numbers, np.int32), self.layout.notes + notes)
