"""A file as it was understood, before anything is chosen from it."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from nnlib.arrays import Array, Flags, Indices

from .reading import Found, Reading

# Many cells of a column are kept as one string, a piece: a string for each would take 50 bytes more.
BETWEEN = "\0"


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    TEXT = "text"
    IDENTIFIER = "identifier"
    DATE = "date"
    CONSTANT = "constant"
    EMPTY = "empty"


CHOSEN_KINDS = {Kind.NUMBER: "numbers", Kind.CATEGORY: "categories", Kind.TEXT: "text"}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    summary: str  # one line on how it was understood
    samples: tuple[str, ...]  # its first few cells, as written
    present: Flags  # which rows have a value
    problem: str = ""  # why it cannot be used as it stands, with the row to look at
    note: str = ""  # a reading that could have gone another way
    numbers: Array | None = None  # NaN where there is none
    levels: tuple[str, ...] = ()  # the names of the categories, or of the numbers if there are few
    codes: Indices = field(default_factory=lambda: np.zeros(0, np.int16))  # each row's level, or -1
    pieces: tuple[str, ...] = ()  # the cells of free text

    @property
    def missing(self) -> int:
        return len(self.present) - int(np.count_nonzero(self.present))

    @property
    def usable(self) -> bool:
        """Whether it can be an input. A row number can, although it is not one by default."""
        return self.kind in (Kind.CATEGORY, Kind.TEXT) or (
            self.numbers is not None and self.kind is not Kind.CONSTANT
        )

    @property
    def why_left_out(self) -> str:
        """Why it is not an input unless it is chosen."""
        if self.kind is Kind.CONSTANT:
            return "the same in every row"
        if self.problem or self.kind not in CHOSEN_KINDS:
            return self.summary
        return "empty in most rows" if 2 * self.missing > len(self.present) else ""


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    columns: tuple[Column, ...]
    row_numbers: Indices  # where each row is in the file, counted from 1 as a spreadsheet does
    notes: tuple[str, ...]
    reading: Reading
    found: Found
    target: str  # the column that the file itself says is to be predicted, if any

    @property
    def row_count(self) -> int:
        return len(self.row_numbers)
