"""What the runs of “Many seeds” say together: error against a value, and bias against variance."""

from typing import NamedTuple

import numpy as np

from nnlib.arrays import Array

from ..data.problem import make_problem
from ..training.sweep import Row, Sweep


class Parts(NamedTuple):
    """The mean squared distance of the fits from the true curve is the sum of the two."""

    squared_bias: float
    variance: float


def true_values(row: Row) -> Array | None:
    problem = make_problem(row.settings)
    return problem.truth(problem.even_inputs)[:, 0] if problem.truth else None


def fits_of(row: Row) -> Array:
    """A row for each run that did not diverge."""
    return np.array([outcome.fit for outcome in row.finished])


def bias_and_variance(row: Row) -> Parts | None:
    truth, fits = true_values(row), fits_of(row)
    if truth is None or len(fits) < 2:
        return None
    return Parts(float(np.mean((fits.mean(axis=0) - truth) ** 2)), float(fits.var(axis=0).mean()))


def rows_by_value(sweep: Sweep) -> list[tuple[float, Row]]:
    """In order, if what was varied is a number. A full batch counts as the number of training points."""
    rows = [row for row in sweep.rows if row.outcomes]
    values = [len(make_problem(row.settings).train.x) if row.value == "full" else row.value for row in rows]
    if len(rows) < 2 or not all(type(value) in (int, float) for value in values):
        return []
    return sorted(zip(values, rows, strict=True), key=lambda pair: pair[0])


def final_losses(row: Row) -> Array:
    """The lower quartile, the median and the upper quartile; a column for train and one for test."""
    losses = np.minimum([[outcome.train_loss, outcome.losses[-1]] for outcome in row.outcomes], 1e30)
    return np.asarray(np.percentile(losses, [25, 50, 75], axis=0))
