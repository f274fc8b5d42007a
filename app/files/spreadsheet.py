"""CSV for a spreadsheet to open: text never becomes a formula, and numbers keep every digit."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Integral, Real

from ..jobs import Job

# Some spreadsheets skip spaces before a formula, take full-width signs, or split cells at ; or a tab.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")  # a label such as -1 is no formula
_DECIMAL = re.compile(r"[+-]?\d+\.\d+(e[+-]?\d+)?")
_FORMULA_AFTER_COMMA = re.compile(r",(?=[ \"]*[=+\-@＝＋－＠])")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')  # LibreOffice offers to split at commas and semicolons at once
_ROWS_PER_YIELD = 100


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return csv_lines([header]) + csv_lines(rows)


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    """None and NaN become empty cells."""
    text = io.StringIO()
    # Pixels come in millions, and need no call each.
    csv.writer(text).writerows([cell if type(cell) is int else _cell(cell) for cell in row] for row in rows)
    return text.getvalue()


def with_decimal_commas(text: str) -> Job[str]:
    """Our CSV as a spreadsheet expects it where a half is 0,5. It then has semicolons between its cells."""
    lines = []
    for row in csv.reader(io.StringIO(text, newline="")):
        lines.append(";".join(map(_with_comma, row)) + "\r\n")
        if len(lines) % _ROWS_PER_YIELD == 0:
            yield
    return "".join(lines)


def _with_comma(cell: str) -> str:
    cell = cell.replace(".", ",") if _DECIMAL.fullmatch(cell) else _FORMULA_AFTER_COMMA.sub(",'", cell)
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def as_text(text: str) -> str:
    return text if _PLAIN_NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0") if math.isfinite(value) else ""
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return _cell(float(value))
    return "" if value is None else _cell(str(value))
