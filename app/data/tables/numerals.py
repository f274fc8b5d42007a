"""Numbers as people write them: with either decimal mark, thousands separators, signs and units."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from nnlib.arrays import Array

from .cells import is_missing_number
from .sheet import BETWEEN

POINT, COMMA = ".", ","
STRAY = math.inf  # stands for a cell that is neither a number nor missing
LARGEST = 1e100  # beyond this, the squares in a standard deviation come close to overflowing

_SIGNS = "$€£¥₹₩₽₺"
_CURRENCY = rf"(?:R|US|[AC])?[{_SIGNS}]|USD|EUR|GBP|CHF"
_SPACERS = " '’\u00a0\u202f\u2009"
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type
_OTHER = {POINT: COMMA, COMMA: POINT}


def _grammar(mark: str) -> re.Pattern[str]:
    spacer = f"[{_OTHER[mark]}{_SPACERS}]"
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{spacer}\d{{3}})+|(?:,\d\d)+,\d{{3}})"  # the second as in India
    return re.compile(
        rf"(?P<sign>[-+−–]?)\s?(?:(?P<currency>{_CURRENCY})\s?(?P<inner>[-−]?))?"
        rf"(?=[{mark}]?\d)(?P<whole>{grouped}|\d*)(?:[{mark}](?P<fraction>\d*))?(?:[eE](?P<power>[-+−]?\d+))?"
        rf"(?P<trailing>-?)\s?(?P<unit>[%‰{_SIGNS}]|°?[^\W\d_]{{1,5}}(?:/[^\W\d_]{{1,3}})?[²³]?|°)?"
    )


def _proof(mark: str) -> re.Pattern[str]:
    """Digits around this mark that a thousands separator could not have, or the other mark grouping."""
    m, other = f"[{mark}]", f"[{_OTHER[mark]}]"
    return re.compile(
        rf"{m}(?:\d\d?(?![\d.,])|\d{{4}}|\d+[eE][-+]?\d|(?<!\d.)\d|(?<=0.)(?<!\d0.)\d|(?<=\d{{4}}.)\d"
        rf"|(?<=\d[{_SPACERS}]\d{{3}}.)\d)|{other}\d{{2,3}}[.,]\d"
    )


_GRAMMAR = {mark: _grammar(mark) for mark in _OTHER}
PROOF = {mark: _proof(mark) for mark in _OTHER}
_GROUPED = {
    mark: re.compile(rf"(?:-?(?:[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+|\d*)(?:[{mark}]\d+)?{BETWEEN})*+")
    for mark, other in _OTHER.items()
}
# A spreadsheet's Accounting format keeps the currency apart from the amount, and writes 0 as a dash.
ACCOUNTING = re.compile(
    rf"(?:(?P<before>{_CURRENCY})\s*)?(?:\((?P<owed>[\d.,{_SPACERS}]+)\)|[-–])(?(before)|\s*(?P<after>{_CURRENCY}))"
)
_GAP = re.compile(rf"(?<![^{BETWEEN}])(?:NA|NaN|N/A|\?)(?![^{BETWEEN}])")
_NOT_DIGIT = re.compile(r"\D")
EITHER_WAY = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,])")  # 1.234 or 1,234


def read_number(cell: str, mark: str) -> tuple[float, str] | None:
    """The value and the unit, given the decimal mark."""
    if len(cell) < 100 and cell.replace(mark, "", 1).isdecimal():  # the usual case, without the grammar
        return float(cell.replace(mark, POINT)), ""
    cell = cell if cell.isascii() else cell.translate(_FULL_WIDTH)
    if not cell[-1:].isdigit() and (amount := ACCOUNTING.fullmatch(cell)):
        currency = amount["before"] or amount["after"]
        cell = f"({currency}{amount['owed']})" if amount["owed"] else f"{currency}0"
    in_brackets = cell.startswith("(") and cell.endswith(")")  # an accountant's minus
    found = len(cell) < 100 and _GRAMMAR[mark].fullmatch(cell[1:-1] if in_brackets else cell)
    if not found:
        return None
    sign, currency, inner, whole, fraction, power, trailing, unit = found.groups("")
    minuses = in_brackets + (sign not in "+") + bool(inner) + bool(trailing)
    if minuses > 1 or (currency and unit) or (unit.isalpha() and f"{mark} " in cell):  # `1. Male` is a name
        return None
    digits = whole if whole.isdecimal() else _NOT_DIGIT.sub("", whole)
    value = float(f"{digits}.{fraction}e{power.replace('−', '-') or 0}")
    return -value if minuses else value, currency or unit


def read_either(cell: str) -> tuple[float, str] | None:
    return read_number(cell, POINT) or read_number(cell, COMMA)


def is_number(cell: str) -> bool:
    return read_either(cell) is not None


def is_quantity(cell: str, unit: str) -> bool:
    """A number with no letters after it other than this unit."""
    found = read_either(cell)
    return found is not None and (found[1] == unit or not found[1].isalpha())


def usual_unit(cells: Iterable[str]) -> str:
    units = Counter(found[1] for found in map(read_either, cells) if found)
    return units.most_common(1)[0][0] if units else ""


def read_numbers(piece: str, mark: str, unit: str) -> Array:
    """A value for each cell: NaN where it is missing, and STRAY where it is something else."""
    values = None
    # Most files, and several times as fast as going through the grammar.
    piece = _GAP.sub("", piece) if "N" in piece or "?" in piece else piece
    is_plain = not piece.encode().translate(None, f"-+0123456789eE{mark}{BETWEEN}".encode())
    if _is_money_or_bare(unit) and (is_plain or _GROUPED[mark].fullmatch(piece + BETWEEN)):
        cells = piece.replace(_OTHER[mark], "").replace(mark, POINT).split(BETWEEN)
        with suppress(ValueError):
            values = np.array(cells if all(cells) else [cell or "nan" for cell in cells], float)
    if values is None:
        cells = piece.split(BETWEEN)
        known = {cell: _value(cell, mark, unit) for cell in set(cells)}
        values = np.array([known[cell] for cell in cells])
    values[np.abs(values) > LARGEST] = STRAY
    return values


def _is_money_or_bare(unit: str) -> bool:
    return not unit or unit[-1] in _SIGNS


def _value(cell: str, mark: str, unit: str) -> float:
    found = read_number(cell, mark)
    if found is None:
        return math.nan if is_missing_number(cell) else STRAY
    # 5 among $4 and $6 is plain enough. 0.5 among 40% and 60% is not.
    return found[0] if found[1] == unit or (not found[1] and _is_money_or_bare(unit)) else STRAY
