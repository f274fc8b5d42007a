"""What the runs of “Many seeds” say together: error against a value, and bias against variance."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnlib import make_dataset
from nnlib.arrays import Array
from nnlib.heads import REGRESSION

from ..data.problem import make_problem
from ..training.sweep import Row, Sweep

_POINTS = 2000  # drawn to find what noise leaves of a dataset


class Parts(NamedTuple):
    """The mean squared distance of the fits from the true curve is the sum of the two."""

    squared_bias: float
    variance: float


def best_possible(row: Row) -> float | None:
    """About the highest test score that the noise leaves to any model. Only generated data tell."""
    settings = row.settings
    if not settings.applies("noise"):
        return None
    if not settings.noise:
        return 1.0
    if (truth := true_values(row)) is not None:
        return float(truth.var() / max(truth.var() + settings.noise**2, 1e-300))
    return _best_on_points(settings.dataset, settings.classes, settings.noise)


@lru_cache(maxsize=32)
def _best_on_points(name: str, classes: int, noise: float) -> float:
    clean, noisy = (make_dataset(name, _POINTS, _POINTS // 4, each, classes) for each in (0, noise))
    if clean.head is REGRESSION:
        return float(1 - (noisy.train.y - clean.train.y).var() / noisy.train.y.var())
    # Bayes' rule: the best answer is the one from whose clean points the noise most likely came.
    _, answers = np.unique(clean.train.y, axis=0, return_inverse=True)
    certainties = []
    for x in noisy.test.x:
        distances = np.square(clean.train.x - x).sum(axis=1)
        likelihoods = np.exp((distances.min() - distances) / max(2 * noise**2, 1e-12))
        certainties.append(np.bincount(answers.ravel(), likelihoods).max() / likelihoods.sum())
    return float(np.mean(certainties))


def true_values(row: Row) -> Array | None:
    if not row.settings.applies("noise"):  # a table has no true curve, and is slow to prepare
        return None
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
    rows = sweep.begun
    values = [len(make_problem(row.settings).train.x) if row.value == "full" else row.value for row in rows]
    if len(rows) < 2 or not all(type(value) in (int, float) for value in values):
        return []
    return sorted(zip(values, rows, strict=True), key=lambda pair: pair[0])


def final_losses(row: Row) -> Array:
    """The lower quartile, the median and the upper quartile; a column for train and one for test."""
    losses = np.minimum([[outcome.train_loss, outcome.losses[-1]] for outcome in row.outcomes], 1e30)
    return np.asarray(np.percentile(losses, [25, 50, 75], axis=0))
