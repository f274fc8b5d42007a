"""A tiny picture of a run, by which its maker can tell it from others."""

import numpy as np

from nnlib import predict
from nnlib.arrays import Array

from ..data.problem import Problem
from ..training.metrics import READINGS
from ..training.readings import Own, Reading
from ..training.run import Run
from .maps import Grid, slice_axes

SIDE = 24
# A picture is a square of these letters, row by row from the top. Each stands for the colour of a class.
PALE, STRONG, BLANK = "abcdefghij", "ABCDEFGHIJ", "."
_MOST_POINTS = 80


@np.errstate(all="ignore")
def thumbnail(run: Run, wanted_axes: tuple[int, ...]) -> str:
    """The prediction with some of the training points, or else the first training image."""
    problem = run.problem
    x, y = (each[:_MOST_POINTS] for each in problem.real.train)
    if problem.kind == "image":
        return "".join(np.where(x[0] > x.max() / 2, STRONG[1], BLANK))
    grid = Grid(problem, slice_axes(problem, wanted_axes), SIDE)
    predictions = _predictions(run, grid)
    y, (low, high) = problem.target_scaling.apply(y), problem.window[:, grid.axes]
    places = _cells(x[:, grid.axes], low, high)
    cells = np.full((SIDE, SIDE), BLANK)
    if len(grid.axes) == 1:
        ends = y.min(initial=0), y.max(initial=1)
        cells[_cells(y[:, 0], *ends), places[:, 0]] = PALE[5]
        if predictions is not None:
            cells[_cells(predictions[:, 0], *ends), np.arange(SIDE)] = STRONG[1]
    else:
        if predictions is not None:
            cells = np.array(list(PALE))[_classes(problem, predictions, y)].reshape(SIDE, SIDE)
        cells[places[:, 1], places[:, 0]] = np.array(list(STRONG))[_classes(problem, y, y)]
    return "".join(cells[::-1].ravel())


def _predictions(run: Run, grid: Grid) -> Array | None:
    """None while a student's code has not given them."""
    if not run.own & Own.FORWARD:
        return None if run.awaits_start else predict(run.network, grid.inputs)
    reading = READINGS.get(run, Reading())
    read, logits = reading.wants.points, reading.points.logits
    if logits is None or not isinstance(read, Grid) or read.axes != grid.axes:
        return None
    nearest = np.linspace(0, read.side - 1, SIDE).round().astype(int)
    rows = nearest if len(grid.axes) == 1 else (read.side * nearest[:, None] + nearest).ravel()
    return run.network.head.predict(logits[rows])


def _cells(values: Array, low: Array, high: Array) -> np.ndarray:
    return np.nan_to_num((values - low) / (high - low) * (SIDE - 1) + 0.5).clip(0, SIDE - 1).astype(int)


def _classes(problem: Problem, values: Array, targets: Array) -> np.ndarray:
    """A number to predict has two colours too: below its mean, and above."""
    if values.shape[1] > 1:
        return np.asarray(values.argmax(axis=1) % len(PALE))
    return np.asarray(values[:, 0] > (0.5 if problem.head.correct else targets.mean()), int)
