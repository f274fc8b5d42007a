"""Files that the page hands over, and the jobs that read them."""

from base64 import b64decode
from collections.abc import Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ..data.tables.limits import MAX_BYTES, MEGABYTE
from ..refusal import Refusal
from .frame import Frame

if TYPE_CHECKING:
    from ..data.tables.choices import Choices
    from ..data.tables.sheet import Sheet
    from ..data.tables.table import Table

_PIECE = 4 * MEGABYTE  # of base 64, so a multiple of 4


class Upload(NamedTuple):
    key: str  # under which the page holds the bytes, in case it is asked to keep them
    name: str
    content: str | None  # in base 64; None if the file was too large to be read at all

    def decoded(self, too_large: str) -> Generator[float, None, bytes]:
        if self.content is None:
            raise Refusal(too_large)
        pieces = []
        for first in range(0, len(self.content), _PIECE):
            pieces.append(b64decode(self.content[first : first + _PIECE]))
            yield 0.0
        return b"".join(pieces)


@dataclass(frozen=True, eq=False)
class Loaded:
    """Where the present table came from. One from a run file has no sheet and no choices."""

    key: str
    table: "Table"
    sheet: "Sheet | None" = None
    choices: "Choices | None" = None
    by_host: bool = False  # the embedding page sent it, and so may see it


def open_sheet(frame: Frame, upload: Upload) -> Generator[Any, None, "Sheet"]:
    limit = f"This file is larger than {MAX_BYTES // MEGABYTE} MB, the limit. Load a part of it."
    data = yield from upload.decoded(limit)
    yield from frame.extras.fetch("tables")
    from ..data.tables.reader import read_sheet

    return (yield from read_sheet(upload.name, data))


def load_table(frame: Frame, upload: Upload, target: object) -> Generator[Any, None, Loaded]:
    """With the preview's default choices."""
    if not isinstance(target, str | int | None) or isinstance(target, bool):
        raise Refusal("The target must be the name of a column, or its position from 0.")
    sheet = yield from open_sheet(frame, upload)
    from ..data.tables.choices import default_choices, make_table

    choices = default_choices(sheet, target)
    return Loaded(upload.key, (yield from make_table(sheet, choices)), sheet, choices)


def reload_table(frame: Frame, upload: Upload, chosen: list[Any] | None) -> Generator[Any, None, Loaded]:
    """The same table as before, from the same file and the choices that were made then."""
    if chosen is None:
        from ..files.run_file import TOO_LARGE, read_run

        table = (yield from read_run((yield from upload.decoded(TOO_LARGE)))).settings.table
        if table is None:
            raise Refusal("Its run file holds no table.")
        return Loaded(upload.key, table)
    sheet = yield from open_sheet(frame, upload)
    from ..data.tables.choices import Choices, make_table

    target, inputs, task = chosen
    choices = Choices(target, tuple(inputs), task)
    return Loaded(upload.key, (yield from make_table(sheet, choices)), sheet, choices)
