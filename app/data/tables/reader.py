"""Reading a file into a `Sheet`. This is the only way in to the libraries that read files."""

from collections.abc import Generator

from ...refusal import Refusal
from .cells import tidied
from .columns import understand
from .delimited import open_text
from .grid import gather
from .limits import FILE_TOO_LARGE, MAX_BYTES
from .progress import stage
from .reading import GUESS_ALL, Reading, Unreadable
from .sheet import Sheet
from .workbook import OLD_OFFICE, ZIP, open_workbook


def read_sheet(name: str, data: bytes, reading: Reading = GUESS_ALL) -> Generator[float, None, Sheet]:
    """A job that yields its progress from 0 to 1. The content decides the format, never the name."""
    if len(data) > MAX_BYTES:
        raise Refusal(FILE_TOO_LARGE)
    if not data:
        raise Refusal("This file is empty.")
    source = yield from (open_workbook if data.startswith((ZIP, OLD_OFFICE)) else open_text)(data, reading)
    try:
        grid = yield from stage(0, 0.5, gather(source, reading))
        columns = yield from stage(0.5, 1, understand(grid, source, reading))
        if len(columns) < 2:
            raise Refusal("A table needs at least two columns, an input and a target.")
    except Refusal as reason:
        raise Unreadable(str(reason), source.found) from None
    notes = (*source.notes, *grid.notes)
    return Sheet(tidied(name), columns, grid.row_numbers, notes, data, reading, source.found)
