"""What text files and workbooks have in common: numbered rows of cells."""

from collections.abc import Iterator
from typing import NamedTuple

from .reading import Found


class Row(NamedTuple):
    number: int  # counted from 1
    cells: list[str]  # without spaces around them

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def extent(self) -> int:
        """The number of cells up to the last that holds something."""
        return next((len(self.cells) - back for back, cell in enumerate(reversed(self.cells)) if cell), 0)

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Block(NamedTuple):
    """Rows that follow each other. Passing them on one by one would take most of the time."""

    number: int  # of the first
    cells: list[list[str]]
    progress: float  # how much of the file has been read

    def rows(self) -> list[Row]:
        return [Row(*row) for row in enumerate(self.cells, self.number)]


class Source(NamedTuple):
    blocks: Iterator[Block]
    separator: str  # empty for a workbook
    notes: tuple[str, ...]
    found: Found
    header: str = ""  # the row of names, if the format itself tells
    target: str = ""  # the same for the column to predict
    categories: frozenset[int] = frozenset()  # and for the columns of categories
    formulas: frozenset[int] = frozenset()  # the columns whose formulas were never calculated
    numbers_rows: bool = False  # whether a first column of numbers may be row names, as R writes them
