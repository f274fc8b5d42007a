"""The table that a lesson carries, as one line of its text."""

import json
from dataclasses import replace
from hashlib import sha256
from weakref import WeakValueDictionary

from ..data.tables.table import Table
from ..jobs import finish
from ..refusal import Refusal, quoted
from .json_reader import JsonValue
from .table_json import read_table, write_table

# The line's label. Like a picture, a table stays in a lesson only while the text names it.
LABEL = "dataset=table"
MAX_NUMBERS = 100_000  # of the inputs and the target together. They take up to 1.1 MB of a lesson's 3.
_MEDIA_TYPE = "data:application/json,"

# Runs tell tables apart by identity, so equal ones must be one object, wherever each was read from.
_TABLES = WeakValueDictionary[str, Table]()


def write_lesson_table(table: Table) -> str:
    _check_size(table)
    return _MEDIA_TYPE + json.dumps(finish(write_table(table)), separators=(",", ":"))


def read_lesson_table(text: str) -> Table:
    """From a lesson's line, or from the browser's copy."""
    try:
        saved = JsonValue(json.loads(text.removeprefix(_MEDIA_TYPE)), "lesson’s table")
    except (ValueError, RecursionError):
        raise Refusal("The lesson’s table is damaged. Insert it again.") from None
    table = finish(read_table(saved))
    _check_size(table)
    digest = sha256(repr([table.name, table.target, table.head.name, table.inputs, table.outputs]).encode())
    for numbers in (table.x, table.y, table.indicators, table.is_test):
        digest.update(b"" if numbers is None else numbers.tobytes())
    table = replace(table, digest=digest.hexdigest()[:20])
    return _TABLES.setdefault(table.digest, table)


def _check_size(table: Table) -> None:
    if (numbers := table.x.size + table.y.size) > MAX_NUMBERS:
        most = MAX_NUMBERS * len(table.x) // numbers
        raise Refusal(
            f"A lesson can carry a table of up to {MAX_NUMBERS:,} numbers, and {quoted(table.name)} has "
            f"{numbers:,}. Use fewer inputs, or at most {most:,} rows."
        )
