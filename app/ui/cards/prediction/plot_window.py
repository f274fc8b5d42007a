"""What part of the data the prediction plot shows, and where each point lies on it."""

import numpy as np

from nnlib import Examples
from nnlib.arrays import Array
from nnlib.heads import REGRESSION

from ....data.problem import Problem
from ...toolkit.shading import target_range


def window_of(problem: Problem, axes: tuple[int, ...]) -> list[float]:
    """Left, right, bottom and top. With one input, up is the target."""
    window = [float(bound) for axis in axes for bound in problem.window[:, axis]]
    if len(window) == 4:
        return window
    if problem.head is not REGRESSION:
        return [*window, -0.1, 1.1]
    low, high = problem.target_scaling.undo(np.array(target_range(problem)))
    return [*window, low - 0.3 * (high - low), high + 0.3 * (high - low)]


def places_of(axes: tuple[int, ...], real: Examples) -> Array:
    if len(axes) == 2:
        return real.x[:, axes]
    return np.column_stack([real.x[:, 0], real.y[:, 0] if real.y.shape[1] == 1 else np.ones(len(real.y))])
