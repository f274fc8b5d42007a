"""Where the loaded table came from, and the file that is being looked at before it is used."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..data.tables.choices import Choices
    from ..data.tables.reading import Found, Reading
    from ..data.tables.sheet import Sheet
    from ..data.tables.table import Table


@dataclass(frozen=True, eq=False)
class TableSource:
    """A table from a run file has no sheet and no choices."""

    key: str  # under which the page holds the file's bytes
    table: "Table"
    sheet: "Sheet | None" = None
    choices: "Choices | None" = None
    by_host: bool = False  # the embedding page sent it, and so may see it

    @property
    def stored(self) -> list[object]:
        """All that it takes to read the same table again from the kept file."""
        return [self.key, self.choices and _choices_json(self.choices), self.by_host]


@dataclass(frozen=True, eq=False)
class Preview:
    """What the table dialog shows. Each part is None until it has been worked out."""

    key: str = ""
    name: str = ""
    sheet: "Sheet | None" = None
    choices: "Choices | None" = None
    table: "Table | None" = None
    error: str = ""
    data: bytes = b""
    reading: "Reading | None" = None  # as asked for. The sheet is an earlier one until it has been read so.
    found: "Found | None" = None

    @staticmethod
    def of(source: TableSource | None) -> "Preview":
        if source is None:
            return Preview()
        sheet = source.sheet
        file = (sheet.data, sheet.reading, sheet.found) if sheet else (b"", None, None)
        return Preview(source.key, source.table.name, sheet, source.choices, source.table, "", *file)

    @property
    def is_read(self) -> bool:
        return self.sheet is not None and self.sheet.reading == self.reading

    @property
    def stored(self) -> list[object] | None:
        return [self.key, _choices_json(self.choices), False] if self.table and self.choices else None


def _choices_json(choices: "Choices") -> object:
    from ..data.tables.stored import choices_to_json

    return choices_to_json(choices)
