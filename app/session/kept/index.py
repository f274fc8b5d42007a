"""What the page knows about kept work without opening it."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from ...dates import LATEST
from ...files.json_reader import JsonValue
from ...lessons.progress import Progress

VERSION = 1
MAX_NAME = 100
# What the keys in the store begin with. A run is its entry, its work, and the files of its tables.
ENTRY, WORK, FILE, PROGRESS = "entry ", "work ", "file ", "progress "


class Entry(NamedTuple):
    """One kept run."""

    title: str  # from its data
    detail: str
    picture: str
    time: float
    size: int
    files: tuple[str, ...]
    is_listed: bool  # If not, nobody touched it, and it is kept only so that a reload can resume.
    name: str = ""  # as the visitor renamed it


@dataclass(frozen=True)
class Kept:
    runs: dict[str, Entry] = field(default_factory=dict)
    other_progress: tuple[Progress, ...] = ()  # set aside, or of another site on this host
    touched: frozenset[str] = frozenset()  # the runs that the visitor has changed since opening them
    chosen: frozenset[str] = frozenset()  # those that were opened from My work

    def is_listed(self, key: str) -> bool:
        return key in self.touched or (key in self.runs and self.runs[key].is_listed)

    def is_protected(self, key: str) -> bool:
        """Whether its maker cared for it, so that a restart makes a new run beside it."""
        return key in self.chosen or (key in self.runs and bool(self.runs[key].name))


def write_entry(entry: Entry) -> str:
    return json.dumps({"version": VERSION, **entry._asdict()})


def read_entry(text: str) -> Entry:
    """Raises ValueError if the text is damaged."""
    saved = JsonValue(json.loads(text), "kept run")
    saved["version"].whole(1, VERSION)
    return Entry(
        saved["title"].text(),
        saved["detail"].text(),
        saved["picture"].text(),
        saved["time"].number(0, LATEST),
        saved["size"].whole(0, 10**10),
        tuple(each.text(200) for each in saved["files"].items(0, 3)),  # a table, its copy, and a preview
        bool(saved["is_listed"].value),
        saved["name"].text(MAX_NAME),
    )
