"""Sums and formulas that come out in the digits that are shown."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nnlib.arrays import Array

from .markup import number

_DIGITS = 4
_MOST_DIGITS = 15  # of a float

Spell = Callable[[float], str]


def enough_digits(values: Sequence[float], suffices: Callable[[Array], bool], spell: Spell) -> list[str]:
    """The values as `spell` writes them, or with as many more digits as it takes."""
    texts = list(map(spell, values))
    if not all(map(math.isfinite, values)):
        return texts
    for digits in range(3, _MOST_DIGITS + 1):
        if suffices(np.array(list(map(_read, texts)))):
            break
        texts = [_closer(value, text, digits) for value, text in zip(values, texts, strict=True)]
    return texts


def operands(
    values: Sequence[float], formula: Callable[[Array], Any], result: float, spell: Spell
) -> list[str]:
    """With so many digits that a reader who puts them into the formula gets the result as it is spelt."""
    return enough_digits(values, lambda shown: spell(float(formula(shown))) == spell(result), spell)


def _closer(value: float, text: str, digits: int) -> str:
    longer = re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", number(value, digits))  # without trailing zeros
    return longer if abs(_read(longer) - value) < abs(_read(text) - value) else text


def _read(text: str) -> float:
    return float(text.replace("−", "-").replace(",", ""))


def last_place(terms: Sequence[float], smallest: float | None = None) -> int:
    """The power of ten at which to round a sum, so that `smallest`, or else the total, keeps its digits."""
    total = math.fsum(terms)
    largest = max(map(abs, [*terms, total]))
    if not 1e-290 < largest < math.inf:
        return 0
    top = math.floor(math.log10(largest))
    focus = math.floor(math.log10(abs(total if smallest is None else smallest) or largest))
    return max(min(top, focus) - (_DIGITS - 1), top - (_MOST_DIGITS - 1))


def rounded_shares(shares: Sequence[float]) -> list[str]:
    """Probabilities and then their total, in three decimals that add up."""
    return [f"{_read(text):.3f}" for text in rounded_sum(shares, -3)]


def rounded_sum(terms: Sequence[float], place: int | None = None) -> list[str]:
    """The terms and then their total, all rounded at the same place.

    Each term is rounded up or down, whichever makes the total come out.
    """
    total = math.fsum(terms)
    largest = max(map(abs, [*terms, total]))
    if not 1e-290 < largest < math.inf:
        return [number(value, _DIGITS) for value in (*terms, total)]
    top, place = math.floor(math.log10(largest)), last_place(terms) if place is None else place
    scaled = [term / 10.0**place for term in terms]
    units, whole = [round(each) for each in scaled], round(total / 10.0**place)
    while gap := whole - sum(units):
        step = 1 if gap > 0 else -1
        units[max(range(len(units)), key=lambda index: step * (scaled[index] - units[index]))] += step
    return [_written(each, place, 0 if -5 < top < 6 else top) for each in (*units, whole)]


def _written(units: int, place: int, exponent: int) -> str:
    """units × 10 ** place, with the exponent that all numbers of the sum share."""
    decimals = exponent - place
    whole, fraction = divmod(abs(units) * 10 ** max(0, -decimals), 10 ** max(0, decimals))
    digits = f"{whole:,}.{fraction:0{max(1, decimals)}}".rstrip("0").rstrip(".")
    return f"{'-' if units < 0 else ''}{digits}{f'e{exponent}' if exponent and units else ''}".replace(
        "-", "−"
    )
