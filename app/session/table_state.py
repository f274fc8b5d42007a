"""Where the loaded table came from, and the file that is being looked at before it is used."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ..keys import new_key

if TYPE_CHECKING:
    from ..data.tables.choices import Choices
    from ..data.tables.reading import Found, Reading
    from ..data.tables.sheet import Sheet
    from ..data.tables.table import Table

LESSONS = "lesson-"  # what the key of a lesson's table begins with
# The sheet that each table was made from. After a reload, it is read only when the dialog opens.
SHEETS: "WeakKeyDictionary[Table, Sheet | None]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class TableSource:
    """A table from a run file has no choices, and needs no copy."""

    key: str  # under which the page holds the file's bytes
    table: "Table"
    data: bytes = b""
    choices: "Choices | None" = None
    by_host: bool = False  # the embedding page sent it, and so may see it
    copy: str = field(default_factory=new_key)  # the key of the table as it was read
    stored_choices: object = None  # as the browser gave them back, perhaps in an earlier version

    @staticmethod
    def of_lesson(table: "Table") -> "TableSource":
        """It has no file but its copy, which lets a run outlast the lesson."""
        return TableSource(LESSONS + table.digest, table, copy=LESSONS + table.digest)

    @property
    def stored(self) -> list[object]:
        """All that it takes to have the same table again."""
        choices = self.stored_choices or (self.choices and _choices_json(self.choices))
        return [self.key, choices, self.by_host, self.copy]

    @property
    def files(self) -> tuple[str, ...]:
        return (self.key, self.copy) if self.choices else (self.key,)


@dataclass(frozen=True, eq=False)
class Preview:
    """What the table dialog shows. Each part is None until it has been worked out."""

    key: str = ""
    name: str = ""
    sheet: "Sheet | None" = None
    choices: "Choices | None" = None  # None with a sheet, while the dialog asks for the target
    table: "Table | None" = None
    error: str = ""
    data: bytes = b""
    reading: "Reading | None" = None  # as asked for. The sheet is an earlier one until it has been read so.
    found: "Found | None" = None

    @staticmethod
    def of(source: TableSource | None) -> "Preview":
        if source is None:
            return Preview()
        sheet, table, choices = SHEETS.get(source.table), source.table, source.choices
        if not (sheet and choices):
            return Preview(source.key, table.name, None, choices, table)
        fits = max(choices.target, choices.split or 0, *choices.inputs) < len(sheet.columns)
        file = source.data, sheet.reading, sheet.found
        return Preview(source.key, table.name, sheet, choices if fits else None, table, "", *file)

    @property
    def is_read(self) -> bool:
        return self.sheet is not None and self.sheet.reading == self.reading

    @property
    def stored(self) -> list[object] | None:
        return [self.key, _choices_json(self.choices), False] if self.table and self.choices else None


def _choices_json(choices: "Choices") -> object:
    from ..files.table_choices import write_choices

    return write_choices(choices)
