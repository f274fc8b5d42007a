"""Reading a file into a `Sheet`. This is the only way in to the libraries that read files."""

from collections.abc import Generator

from ...refusal import Refusal
from .archives import ZIP, unpacked
from .cells import tidied
from .columns import understand
from .delimited import open_text
from .grid import gather
from .limits import FILE_TOO_LARGE, MAX_BYTES
from .progress import stage
from .reading import GUESS_ALL, Reading, Unreadable
from .sheet import Sheet

WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")


def read_sheet(name: str, data: bytes, reading: Reading = GUESS_ALL) -> Generator[float, None, Sheet]:
    """A job that yields its progress from 0 to 1. The content decides the format, never the name."""
    data = unpacked(data)
    if not 0 < len(data) <= MAX_BYTES:
        raise Refusal(FILE_TOO_LARGE if data else "This file is empty.")
    if data.startswith(WORKBOOKS):
        from .workbook import open_workbook  # its library is slow to start

        source = yield from open_workbook(data, reading)
    else:
        source = yield from open_text(data, reading)
    try:
        grid = yield from stage(0, 0.5, gather(source, reading))
        columns = yield from stage(0.5, 1, understand(grid, source, reading))
        if len(columns) < 2:
            raise Refusal("A table needs at least two columns, an input and a target.")
    except Refusal as reason:
        raise Unreadable(str(reason), source.found) from None
    notes = (*source.notes, *grid.notes)
    return Sheet(tidied(name), columns, grid.row_numbers, notes, reading, source.found, source.target)
