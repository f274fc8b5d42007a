"""A table is kept in the browser as its file and the choices that were made about it."""

from collections.abc import Generator
from dataclasses import asdict
from typing import Any

from ...refusal import Refusal
from .choices import Choices, make_table
from .progress import stage
from .reading import GUESS_ALL, OPTIONS, Reading
from .sheet import Kind, Sheet
from .table import Table

VERSION = 2  # version 1 was the list [target, inputs, task]
_FIRST_READING = Reading(missing="usual", case="ignored", first_rules=True)


def choices_to_json(choices: Choices) -> dict[str, Any]:
    """Only numbers, texts, lists and dictionaries."""
    reading = asdict(choices.reading) | {
        "kinds": [[index, str(kind)] for index, kind in choices.reading.kinds]
    }
    return {"version": VERSION, **asdict(choices), "inputs": list(choices.inputs), "reading": reading}


def reload_table(name: str, data: bytes, stored: Any) -> Generator[float, None, tuple[Sheet, Choices, Table]]:
    """A job that makes the same table as before."""
    from .reader import read_sheet  # its libraries are fetched only when a table is loaded

    choices = _choices_from_json(stored)
    sheet = yield from stage(0, 0.8, read_sheet(name, data, choices.reading))
    return sheet, choices, (yield from stage(0.8, 1, make_table(sheet, choices)))


def _choices_from_json(stored: Any) -> Choices:
    try:
        if isinstance(stored, list):
            target, inputs, task = stored
            return Choices(int(target), tuple(map(int, inputs)), str(task), True, None, _FIRST_READING)
        if stored["version"] == VERSION:
            return Choices(
                int(stored["target"]),
                tuple(map(int, stored["inputs"])),
                str(stored["task"]),
                bool(stored["complete_only"]),
                None if stored["split"] is None else int(stored["split"]),
                _reading_from_json(stored["reading"]),
            )
    except (TypeError, ValueError, KeyError):
        raise Refusal("The choices that were stored with this table are damaged.") from None
    raise Refusal("This table was stored by a newer release of the playground.")


def _reading_from_json(stored: Any) -> Reading:
    texts = {name: str(stored[name]) for name, value in asdict(GUESS_ALL).items() if value == ""}
    if any(texts[name] and texts[name] not in options for name, options in OPTIONS.items()):
        raise ValueError("no such option")
    kinds = tuple((int(index), Kind(kind)) for index, kind in stored["kinds"])
    return Reading(**texts, kinds=kinds, first_rules=bool(stored["first_rules"]))
