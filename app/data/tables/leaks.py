"""Inputs that give the target away, so that a perfect score would mean nothing."""

import numpy as np

from nnlib.arrays import Array, Flags
from nnlib.scaling import standardize

from ...refusal import quoted
from .cells import folded
from .limits import MAX_CLASSES
from .sheet import Column
from .wording import listed

GIVEN_AWAY = "The target is given away"
FEWEST_ROWS = 20  # among fewer, columns agree by chance, and truth tables are meant to be exact
JUDGED_ROWS = 1_000
MOST_TERMS = 100  # in a sum. Solving for more would hold up the page.
EXACT = 1e-6  # of the target's variance: what rounding leaves unexplained


def _pairs(column: Column, target: Column, most: int) -> tuple[Array, Array]:
    """From rows all over the table that have both."""
    every = slice(None, None, 1 + len(target.present) // most)
    both = column.present[every] & target.present[every]
    x, y = (each.codes if each.numbers is None else each.numbers for each in (column, target))
    return x[every][both].astype(float), y[every][both].astype(float)


def _can_compare(column: Column) -> bool:
    return column.usable and not column.problem and (column.numbers is not None or bool(column.levels))


def _decides(x: Array, y: Array, by_range: bool = False) -> bool:
    """Whether each value of x has one y, or `by_range`, each y has a stretch of x to itself."""
    order = np.argsort(x)
    new_x, new_y = np.diff(x[order]) != 0, np.diff(y[order]) != 0
    if len(x) < FEWEST_ROWS or not new_y.any() or (new_y & ~new_x).any():
        return False
    if by_range:
        stretches = int(new_y.sum()) + 1
        return stretches <= min(MAX_CLASSES, len(x) // 5) and stretches == len(set(y.tolist()))
    return bool(3 * (new_x.sum() + 1) <= len(x))


def is_copy(column: Column, target: Column) -> bool:
    """The same classes under other names, the same number in another unit, or such as its logarithm."""
    if not (_can_compare(column) and _can_compare(target)) or len(column.levels) != len(target.levels):
        return False
    # The sample rules out most columns quickly, but can miss the rows of a rare class.
    return all(_copies(column, target, *_pairs(column, target, most)) for most in (JUDGED_ROWS, 50_000))


def _copies(column: Column, target: Column, x: Array, y: Array) -> bool:
    if column.levels and _decides(x, y) and _decides(y, x):
        return True
    if column.numbers is None or target.numbers is None or len(x) < FEWEST_ROWS:
        return False
    if not (np.ptp(x) and np.ptp(y)):
        return False
    if folded(target.name) in folded(column.name) and len(target.name) > 2:
        steps = np.diff(y[np.lexsort((y, x))])
        if (steps >= 0).all():
            return True
    return bool(np.corrcoef(x, y)[0, 1] ** 2 > 1 - EXACT)


def tells_alone(column: Column, target: Column) -> bool:
    if not _can_compare(column):
        return False
    for most in (JUDGED_ROWS, len(target.present) + 1):
        x, y = _pairs(column, target, most)
        if not (_decides(x, y) or (column.numbers is not None and _decides(x, y, by_range=True))):
            return False
    return True


def exact_terms(columns: list[Column], target: Column, keep: Flags) -> list[Column]:
    """The columns of which the target is a weighted sum, if it is one."""
    terms = [(column, column.numbers) for column in columns if column.numbers is not None]
    if target.numbers is None or not 0 < len(terms) <= MOST_TERMS:
        return []
    rows = np.flatnonzero(keep)
    rows = rows[:: 1 + len(rows) // JUDGED_ROWS]
    values = np.column_stack([*(numbers[rows] for _, numbers in terms), target.numbers[rows]]).astype(float)
    values = values[np.isfinite(values).all(axis=1)]
    if len(values) < FEWEST_ROWS + len(terms):
        return []
    values = standardize(values).apply(values)
    x, y = values[:, :-1], values[:, -1]
    weights = np.linalg.lstsq(x, y)[0]
    if np.mean((x @ weights - y) ** 2) > EXACT:
        return []
    return [column for (column, _), weight in zip(terms, weights, strict=True) if abs(weight) > 1e-3]


def leak_note(alone: list[Column], terms: list[Column], target: Column) -> list[str]:
    if not (alone or terms):
        return []
    names = listed([quoted(column.name) for column in alone or terms])
    how = (
        f"{names} {'each alone tell' if len(alone) > 1 else 'alone tells'} {quoted(target.name)} in every row"
        if alone
        else f"{quoted(target.name)} can be calculated exactly from {names}"
    )
    return [f"{GIVEN_AWAY}: {how}. A perfect score then says little about the network."]
