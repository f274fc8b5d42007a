"""What text files and workbooks have in common: numbered rows of cells."""

from collections.abc import Iterator
from typing import NamedTuple

from .reading import Found


class Row(NamedTuple):
    number: int  # counted from 1
    cells: list[str]  # without spaces around them
    progress: float  # how much of the file has been read

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def extent(self) -> int:
        """The number of cells up to the last that holds something."""
        return next((len(self.cells) - back for back, cell in enumerate(reversed(self.cells)) if cell), 0)

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Source(NamedTuple):
    rows: Iterator[Row]
    separator: str  # empty for a workbook
    notes: tuple[str, ...]
    found: Found
    header: str = ""  # the row of names, if the format itself tells
    formulas: frozenset[int] = frozenset()  # the columns with formulas whose values were not saved
