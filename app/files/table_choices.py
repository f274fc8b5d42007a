"""The choices that were made about a table's file, as the browser keeps them."""

from dataclasses import asdict
from typing import Any

from ..data.tables.choices import Choices
from ..data.tables.reading import GUESS_ALL, OPTIONS, Reading
from ..data.tables.sheet import Kind
from ..refusal import Refusal

VERSION = 3  # old_tables.py has the earlier ones
DAMAGED = "The choices that were stored with this table are damaged."


def write_choices(choices: Choices) -> dict[str, Any]:
    return {"version": VERSION, **asdict(choices)}


def is_old(stored: Any) -> bool:
    return isinstance(stored, list) or (isinstance(stored, dict) and stored.get("version") == 2)


def read_choices(stored: Any) -> Choices:
    try:
        if stored["version"] == VERSION:
            return Choices(
                int(stored["target"]),
                tuple(map(int, stored["inputs"])),
                str(stored["task"]),
                bool(stored["complete_only"]),
                None if stored["split"] is None else int(stored["split"]),
                _read_reading(stored["reading"]),
            )
    except (TypeError, ValueError, KeyError):
        raise Refusal(DAMAGED) from None
    raise Refusal("This table was stored by a newer release of the playground.")


def _read_reading(stored: Any) -> Reading:
    texts = {name: str(stored[name]) for name, value in asdict(GUESS_ALL).items() if value == ""}
    if any(texts[name] and texts[name] not in options for name, options in OPTIONS.items()):
        raise ValueError("no such option")
    kinds = tuple((int(index), Kind(kind)) for index, kind in stored["kinds"])
    also_missing = tuple((int(index), str(values)) for index, values in stored["also_missing"])
    return Reading(**texts, kinds=kinds, also_missing=also_missing)
