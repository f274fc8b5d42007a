"""Sums that add up in the digits that are shown."""

import math
from collections.abc import Sequence

from .markup import number

_DIGITS = 4
_MOST_DIGITS = 15  # of a float


def rounded_sum(terms: Sequence[float], smallest: float | None = None) -> list[str]:
    """The terms and then their total, all rounded at the same decimal place.

    The place is chosen so that `smallest`, by default the total, keeps its leading digits.
    Each term is rounded up or down, whichever makes the total come out.
    """
    total = math.fsum(terms)
    largest = max(map(abs, [*terms, total]))
    if not 1e-290 < largest < math.inf:
        return [number(value, _DIGITS) for value in (*terms, total)]
    top = math.floor(math.log10(largest))
    focus = math.floor(math.log10(abs(total if smallest is None else smallest) or largest))
    place = max(min(top, focus) - (_DIGITS - 1), top - (_MOST_DIGITS - 1))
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
    return f"{'-' * (units < 0)}{digits}{f'e{exponent}' if exponent and units else ''}".replace("-", "−")
