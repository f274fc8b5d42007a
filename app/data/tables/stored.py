"""A table is kept in the browser as its file and the choices that were made about it."""

from collections.abc import Generator
from typing import Any

from ...refusal import Refusal
from .choices import Choices, make_table
from .progress import stage
from .sheet import Sheet
from .table import Table

VERSION = 2  # version 1 was the list [target, inputs, task]


def choices_to_json(choices: Choices) -> dict[str, Any]:
    return {"version": VERSION, "target": choices.target, "inputs": [*choices.inputs], "task": choices.task}


def reload_table(name: str, data: bytes, stored: Any) -> Generator[float, None, tuple[Sheet, Choices, Table]]:
    """A job that makes the same table as before."""
    from .reader import read_sheet  # its libraries are fetched only when a table is loaded

    choices = _choices_from_json(stored)
    sheet = yield from stage(0, 0.8, read_sheet(name, data))
    return sheet, choices, (yield from stage(0.8, 1, make_table(sheet, choices)))


def _choices_from_json(stored: Any) -> Choices:
    try:
        if isinstance(stored, list):
            target, inputs, task = stored
            return Choices(int(target), tuple(map(int, inputs)), str(task))
        if stored["version"] == VERSION:
            return Choices(int(stored["target"]), tuple(map(int, stored["inputs"])), str(stored["task"]))
    except (TypeError, ValueError, KeyError):
        raise Refusal("The choices that were stored with this table are damaged.") from None
    raise Refusal("This table was stored by a newer release of the playground.")
