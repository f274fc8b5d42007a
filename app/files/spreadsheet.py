"""CSV for a spreadsheet to open: text never becomes a formula, and numbers keep every digit."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Integral, Real

# Some spreadsheets skip spaces before a formula, take full-width signs, or split cells at ; or a tab.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")  # a label such as -1 is no formula


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return csv_lines([header]) + csv_lines(rows)


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    """None and NaN become empty cells."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return value if _PLAIN_NUMBER.fullmatch(value) else _FORMULA.sub(r"\1'", value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0") if math.isfinite(value) else ""
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return _cell(float(value))
    return "" if value is None else _cell(str(value))
