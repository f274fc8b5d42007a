"""Rows at the foot of a table that sum it up, and are not examples."""

import math
import re

from .cells import is_missing_number
from .numerals import COMMA, POINT, is_number, read_either, read_number
from .sheet import BETWEEN

LABEL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|totale|totaal|average|avg\.?|mean|median|mittelwert|durchschnitt"
    r"|moyenne|min|max|minimum|maximum|count|std\.?|std\.? ?dev\.?|sd|standard deviation):?",
    re.IGNORECASE,
)
_NAMES = {"min": min, "max": max}  # of people too
_FEWEST_ROWS = 5  # among fewer, a row can be the sum of the others by chance
_MOST_CELLS = 20_000  # a larger table was not summed by hand, and checking it would hold up the page


def ends_with_summary(rows: list[list[str]], earlier: list[list[str]]) -> bool:
    """`earlier` has the rows before these: for each column, its cells in pieces."""
    *above, last = rows
    label = next(filter(None, last), "")
    if LABEL.fullmatch(label):
        index = last.index(label)
        in_use = any(row[index] == label for row in above) or any(label in piece for piece in earlier[index])
        return not (in_use or _is_example(last, index, above))
    count = len(above) + sum(piece.count(BETWEEN) + 1 for piece in earlier[0])
    if count < _FEWEST_ROWS or count * len(last) > _MOST_CELLS:
        return False
    columns = (BETWEEN.join([*old, *new]).split(BETWEEN) for old, *new in zip(earlier, *above, strict=True))
    totals = [(total, cells) for total, cells in zip(last, columns, strict=True) if total]
    is_new = any(total not in cells for total, cells in totals)
    return len(totals) > 1 and is_new and all(_is_sum(total, cells) for total, cells in totals)


def _is_example(last: list[str], at: int, above: list[list[str]]) -> bool:
    """Whether a row that starts like a summary is in fact one like the others, such as a pupil called Max."""
    rows = [cells for cells in above if not LABEL.fullmatch(cells[at])]
    if any(is_number(cells[at]) for cells in rows):
        return False
    extreme = _NAMES.get(last[at].lower())
    for index, cell in enumerate(last):
        own = read_either(cell)
        if not own and not is_missing_number(cell) and any(cells[index] == cell for cells in rows):
            return True
        others = [found[0] for cells in rows if (found := read_either(cells[index]))]
        if extreme and own and extreme([own[0], *others]) != own[0]:
            return True
    return False


def _is_sum(total: str, cells: list[str]) -> bool:
    for mark in (POINT, COMMA):
        if claimed := read_number(total, mark):
            values = [found[0] for cell in cells if (found := read_number(cell, mark))]
            if values and math.isclose(claimed[0], sum(values), rel_tol=1e-3):
                return True
    return False
