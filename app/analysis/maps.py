"""What every unit computes across the plotted window, sampled on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from nnlib.arrays import Array
from nnlib.core import Piece, Values, forward_pass
from nnlib.network import Trace, predict

from ..data.problem import Problem
from ..training.metrics import Metrics, metrics_of, trace_of
from ..training.readings import Own, Pass, Points
from ..training.run import Run

# (most parameters, grid points along a side while training, and at rest). The cells along a side
# have many divisors, so that small tiles can take every second or third point and keep both edges.
_SIDES: tuple[tuple[float, int, int], ...] = (
    (200, 49, 145),
    (1000, 37, 121),
    (5000, 33, 97),
    (12_000, 29, 73),
    (20_000, 25, 61),
)
_SIDES += ((40_000, 19, 61), (150_000, 17, 41), (np.inf, 13, 25))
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


@dataclass(frozen=True)
class Picture:
    """One image, which stands where other data have a grid."""

    problem: Problem
    pixels: tuple[float, ...]

    @staticmethod
    def of(run: Run, image: Array) -> "Picture":
        return Picture(run.problem, tuple(image.tolist()))

    @property
    def inputs(self) -> Array:
        return self.problem.encode(np.array([self.pixels]))


@dataclass(frozen=True, eq=False)
class Maps:
    run: Run
    grid: Grid

    @cached_property
    def outputs(self) -> list[Array]:
        """The inputs, and then what each layer puts out. A whole trace is up to seven times as large."""
        if self.run.own & Own.FORWARD:
            trace = trace_at(self.run, self.grid)
            return [*trace.inputs, trace.logits]
        outputs = [self.grid.inputs]
        for pieces, parameters in self._layers:
            outputs.append(forward_pass([pieces], [parameters], outputs[-1])[0][pieces[-1].makes])
        return outputs

    def inside(self, layer: int) -> Trace:
        """All that one layer computes, worked out again."""
        pieces, parameters = self._layers[layer]
        return Trace([pieces], forward_pass([pieces], [parameters], self.outputs[layer]))

    @property
    def _layers(self) -> list[tuple[Sequence[Piece], Values]]:
        network = self.run.network
        return [(plan.evaluated, each) for plan, each in zip(network.plans, network.named(), strict=True)]

    @property
    def post(self) -> list[Array]:
        return self.outputs[1:-1]

    @property
    def logits(self) -> Array:
        return self.outputs[-1]

    def prediction_at(self, place: Array) -> tuple[Array, Array]:
        """A whole row in real units, and the prediction. A student's code has answered only on the grid."""
        if self.run.own & Own.FORWARD:
            nearest = np.abs(self.grid.real[:, self.grid.axes] - place).sum(axis=1).argmin()
            return self.grid.real[nearest], self.predictions[nearest]
        rows = self.grid.place(place[None])
        return rows[0], predict(self.run.network, self.run.problem.encode(rows))[0]

    def has_hidden_unit(self, layer: int, unit: int) -> bool:
        sizes = self.run.network.sizes
        return layer < len(sizes) - 2 and unit < sizes[layer + 1]

    @cached_property
    def predictions(self) -> Array:
        return self.run.network.head.predict(self.logits)


def slice_axes(problem: Problem, wanted: tuple[int, ...]) -> tuple[int, ...]:
    columns = len(problem.real.inputs)
    if columns <= 2:
        return tuple(range(columns))
    across, up = (min(number, columns) - 1 for number in wanted)
    return across, (up if up != across else (across + 1) % columns)


@lru_cache(maxsize=4)
def _grid(problem: Problem, axes: tuple[int, ...], side: int) -> Grid:
    return Grid(problem, axes, side)


_MAPS = WeakKeyDictionary[Metrics, Maps]()  # As large as a run's metrics, so they go when those do.


def grid_of(run: Run, wanted_axes: tuple[int, ...], paused: bool, at_rest: bool) -> Grid:
    """Coarse while the run changes, and sharp when there is time."""
    axes, count = slice_axes(run.problem, wanted_axes), len(run.network.parameters)
    _, coarse, sharp = next(row for row in _SIDES if count <= row[0])
    # A small network need not wait for a rest, except after a restart, which a moving slider repeats.
    has_time = paused and (at_rest or (count <= _SIDES[0][0] and run.state.step > 0))
    side = _POINTS_ON_A_LINE if len(axes) == 1 else sharp if has_time else coarse
    return _grid(run.problem, axes, side)


def maps_of(run: Run, wanted_axes: tuple[int, ...], paused: bool, at_rest: bool) -> Maps:
    metrics, grid = metrics_of(run), grid_of(run, wanted_axes, paused, at_rest)
    if metrics.reading and isinstance(read := metrics.reading.wants.points, Grid) and covers(read, grid):
        grid = read  # A student's code has given its answers for this one only.
    known = _MAPS.get(metrics)
    if known is None or not covers(known.grid, grid, is_sharp=True):
        known = _MAPS[metrics] = Maps(run, grid)
    return known


def covers(points: Points | None, wanted: Points, is_sharp: bool = False) -> bool:
    if isinstance(points, Grid) and isinstance(wanted, Grid):
        return points.axes == wanted.axes and (points.side >= wanted.side or not is_sharp)
    return points == wanted


def trace_at(run: Run, points: Points) -> Trace:
    reading = metrics_of(run).reading
    return trace_of(
        run, points.inputs, reading.points if reading and reading.wants.points == points else Pass()
    )
