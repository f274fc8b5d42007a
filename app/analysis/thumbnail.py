"""A tiny picture of a run, by which its maker can tell it from others."""

import numpy as np

from nnlib import forward
from nnlib.arrays import Array

from ..data.problem import Problem
from ..training.readings import Own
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
    predictions = problem.head.predict(forward(run.network, grid.inputs).logits)
    y, (low, high) = problem.target_scaling.apply(y), problem.window[:, grid.axes]
    places = _cells(x[:, grid.axes], low, high)
    cells, is_known = np.full((SIDE, SIDE), BLANK), not (run.own & Own.FORWARD or run.awaits_start)
    if len(grid.axes) == 1:
        ends = y.min(initial=0), y.max(initial=1)
        cells[_cells(y[:, 0], *ends), places[:, 0]] = PALE[5]
        if is_known:
            cells[_cells(predictions[:, 0], *ends), np.arange(SIDE)] = STRONG[1]
    else:
        if is_known:
            cells = np.array(list(PALE))[_classes(problem, predictions, y)].reshape(SIDE, SIDE)
        cells[places[:, 1], places[:, 0]] = np.array(list(STRONG))[_classes(problem, y, y)]
    return "".join(cells[::-1].ravel())


def _cells(values: Array, low: Array, high: Array) -> np.ndarray:
    return np.nan_to_num((values - low) / (high - low) * (SIDE - 1) + 0.5).clip(0, SIDE - 1).astype(int)


def _classes(problem: Problem, values: Array, targets: Array) -> np.ndarray:
    """A number to predict has two colours too: below its mean, and above."""
    if values.shape[1] > 1:
        return np.asarray(values.argmax(axis=1) % len(PALE))
    return np.asarray(values[:, 0] > (0.5 if problem.head.correct else targets.mean()), int)
