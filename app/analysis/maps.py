"""What every unit computes across the plotted window, sampled on a grid."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnlib import Layer
from nnlib.arrays import Array

from ..data.problem import Problem
from ..training.run import Run

# (most parameters, grid points along a side while training, and at rest). The cells along a side
# have many divisors, so that small tiles can take every second or third point and keep both edges.
_SIDES = ((200, 49, 145), (1000, 37, 121), (5000, 33, 97), (12_000, 29, 73), (np.inf, 25, 61))
_POINTS_ON_A_LINE = 193


@dataclass(frozen=True, eq=False)
class Grid:
    """Points in rows from the bottom of the window up, each row from left to right."""

    problem: Problem
    axes: tuple[int, ...]  # the one or two columns that vary
    side: int

    @cached_property
    def ticks(self) -> list[Array]:
        low, high = self.problem.window
        return [np.linspace(low[axis], high[axis], self.side) for axis in self.axes]

    def place(self, coordinates: Array) -> Array:
        """Whole rows in real units, given only the coordinates along the axes."""
        if len(self.axes) == len(self.problem.real.inputs):
            return coordinates
        rows = np.tile(self.problem.centre, (len(coordinates), 1))
        rows[:, self.axes] = coordinates
        return rows

    @cached_property
    def real(self) -> Array:
        return self.place(np.column_stack([mesh.ravel() for mesh in np.meshgrid(*self.ticks)]))

    @cached_property
    def inputs(self) -> Array:
        return self.problem.encode(self.real)

    def shaped(self, values: Array) -> Array:
        """From (points, units) to (units, rows, columns), or to (units, points) along a line."""
        return values.T.reshape(-1, *[self.side] * len(self.axes))


@dataclass(frozen=True, eq=False)
class Maps:
    run: Run
    grid: Grid

    @cached_property
    def inputs(self) -> list[Array]:
        """What each layer receives. The sums in between are not kept: they would double the memory."""
        network, inputs = self.run.network, [self.grid.inputs]
        for layer in network.layers[:-1]:
            inputs.append(network.activation.value(_sums(layer, inputs[-1])))
        return inputs

    @property
    def post(self) -> list[Array]:
        return self.inputs[1:]

    def unit_pre(self, layer: int, unit: int) -> Array:
        """One unit's sums, as a column."""
        weights, biases = self.run.network.layers[layer]
        return _sums(Layer(weights[[unit]], biases[[unit]]), self.inputs[layer])

    @cached_property
    def logits(self) -> Array:
        return _sums(self.run.network.layers[-1], self.inputs[-1])

    @cached_property
    def predictions(self) -> Array:
        return self.run.network.head.predict(self.logits)


def _sums(layer: Layer, inputs: Array) -> Array:
    sums: Array = inputs @ layer.weights.T
    sums += layer.biases
    return sums


def slice_axes(problem: Problem, wanted: tuple[int, ...]) -> tuple[int, ...]:
    columns = len(problem.real.inputs)
    if columns <= 2:
        return tuple(range(columns))
    across, up = (min(number, columns) - 1 for number in wanted)
    return across, (up if up != across else (across + 1) % columns)


@lru_cache(maxsize=4)
def _grid(problem: Problem, axes: tuple[int, ...], side: int) -> Grid:
    return Grid(problem, axes, side)


def grid_for(run: Run, wanted_axes: tuple[int, ...], sharp: bool) -> Grid:
    axes = slice_axes(run.problem, wanted_axes)
    count = len(run.network.parameters)
    _, moving, resting = next(row for row in _SIDES if count <= row[0])
    return _grid(run.problem, axes, _POINTS_ON_A_LINE if len(axes) == 1 else resting if sharp else moving)


def is_cheap(run: Run) -> bool:
    """Whether even the sharp grid takes so little time that nobody would notice waiting for it."""
    return len(run.network.parameters) <= _SIDES[0][0]
