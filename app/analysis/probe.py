"""One point on its way through the network: a training point, or any place on the prediction plot."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnlib import forward
from nnlib.arrays import Array
from nnlib.network import Trace

from ..training.run import Run
from .maps import Grid, slice_axes
from .worked_example import WorkedExample

_CURVE_POINTS = 41


@dataclass(frozen=True, eq=False)
class Probe(WorkedExample):
    """At a `place` of its own, it borrows the target of its training `point`."""

    place: Array | None = None  # a whole row, in real units

    @cached_property
    def trace(self) -> Trace:
        problem = self.run.problem
        x = problem.train.x[[self.point]] if self.place is None else problem.encode(self.place[None])
        return forward(self.run.network, x)

    def value(self, layer: int, unit: int) -> float:
        """What a unit puts out. Layer −1 is the inputs."""
        return (
            float(self.prediction[unit]) if self.is_output(layer) else self.value_of(layer + 1, "input", unit)
        )

    def losses_along(self, index: int, values: Array) -> Array:
        """This point's loss if one parameter had each of these values, and all the others stayed."""
        network = self.run.network
        stack = np.tile(network.parameters, (len(values), 1))
        stack[:, index] = values
        logits = forward(network.with_parameters(stack), self.trace.inputs[0]).logits
        return np.array([network.head.loss(each, self.y) for each in logits])

    def loss_curve(self, index: int, reach: float) -> tuple[Array, Array]:
        """From −reach to reach. The present value is among them, so that a corner never hides it."""
        values = np.sort(
            np.append(np.linspace(-reach, reach, _CURVE_POINTS), self.run.network.parameters[index])
        )
        return values, self.losses_along(index, values)


@lru_cache(maxsize=1)  # so that it stays the same object, and is not drawn again, while nothing changes
def probe_at(
    run: Run, wanted_axes: tuple[int, ...], point: int | None, place: tuple[float, ...] | None
) -> Probe | None:
    """`place` is along the plot's axes, or a whole image. It needs a training point to give it a target."""
    problem, grid = run.problem, Grid(run.problem, slice_axes(run.problem, wanted_axes), side=1)
    if not len(problem.train.x):
        return None
    if place and problem.kind == "image" and len(place) == len(problem.inputs):
        return Probe(run, int(np.square(problem.real.train.x - place).sum(axis=1).argmin()), np.array(place))
    if place is None or len(place) != len(grid.axes):
        return Probe(run, point or 0)
    axes = list(grid.axes)
    offsets = (problem.real.train.x[:, axes] - place) / np.ptp(problem.window[:, axes], axis=0)
    return Probe(run, int(np.square(offsets).sum(axis=1).argmin()), grid.place(np.array([place]))[0])
