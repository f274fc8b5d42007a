"""Reading a file into a `Sheet`. This is the only way in to the libraries that read files."""

from collections.abc import Generator

from ...refusal import Refusal
from .cells import tidied
from .columns import understand
from .delimited import open_text
from .grid import gather
from .limits import MAX_BYTES, MEGABYTE
from .progress import stage
from .sheet import Sheet
from .workbook import open_workbook

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_sheet(name: str, data: bytes) -> Generator[float, None, Sheet]:
    """A job that yields its progress from 0 to 1. The content decides the format, never the name."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"This file is larger than {MAX_BYTES // MEGABYTE} MB, the limit. Load a part of it.")
    if not data:
        raise Refusal("This file is empty.")
    if data.startswith(_OLD_OFFICE):
        raise Refusal(
            "This is an old .xls workbook, or one with a password. Save it as CSV or as plain .xlsx."
        )
    source = yield from (open_workbook if data.startswith(_ZIP) else open_text)(data)
    middle = 0.5 if source.separator else 0.9
    grid = yield from stage(0, middle, gather(source))
    columns = yield from stage(middle, 1, understand(grid, source.separator))
    if len(columns) < 2:
        raise Refusal("A table needs at least two columns, an input and a target.")
    return Sheet(tidied(name), columns, grid.row_numbers, (*source.notes, *grid.notes))
