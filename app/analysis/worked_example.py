"""The forward pass and the chain rule for one training point, laid out to be checked by hand."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnlib import forward, train_step
from nnlib.arrays import Array
from nnlib.backprop import layer_errors
from nnlib.network import Trace
from nnlib.training import gradient, next_batch

from ..training.run import Run
from ..training.selection import BIAS

NUDGE = 1e-6


class Update(NamedTuple):
    """What the next step does to one parameter."""

    rows: list[int]  # the training points of its batch
    gradient: float  # the mean over the batch, plus any penalty
    change: float
    result: float


@dataclass(frozen=True, eq=False)
class WorkedExample:
    run: Run
    point: int

    @property
    def y(self) -> Array:
        return self.run.problem.train.y[[self.point]]

    @cached_property
    def trace(self) -> Trace:
        return forward(self.run.network, self.run.problem.train.x[[self.point]])

    @property
    def prediction(self) -> Array:
        return np.asarray(self.run.network.head.predict(self.trace.logits)[0])

    @property
    def loss(self) -> float:
        return self.run.network.head.loss(self.trace.logits, self.y)

    @cached_property
    def errors(self) -> list[Array]:
        """∂loss/∂z of every unit, for this point's own loss."""
        return [error[0] for error in layer_errors(self.run.network, self.trace, self.y)]

    def is_output(self, layer: int) -> bool:
        return layer == len(self.run.network.layers) - 1

    def input(self, layer: int, source: int) -> float:
        return 1.0 if source == BIAS else float(self.trace.inputs[layer][0, source])

    def slope(self, layer: int, unit: int) -> float:
        return float(self.run.network.activation.slope(self.trace.pre[layer])[0, unit])

    def arriving(self, layer: int, unit: int) -> Array:
        """What each unit of the next layer sends back: its error times the weight from this unit."""
        return np.asarray(self.run.network.layers[layer + 1].weights[:, unit] * self.errors[layer + 1])

    def finite_difference(self, index: int) -> float:
        network, losses = self.run.network, []
        for nudge in (NUDGE, -NUDGE):
            parameters = network.parameters.copy()
            parameters[index] += nudge
            logits = forward(network.with_parameters(parameters), self.trace.inputs[0]).logits
            losses.append(network.head.loss(logits, self.y))
        return (losses[0] - losses[1]) / (2 * NUDGE)


def next_update(run: Run, index: int) -> Update:
    data, recipe = run.problem.train, run.recipe
    rows, _ = next_batch(run.state, len(data.x), recipe)
    slope = gradient(run.network, data.x[rows], data.y[rows], recipe)[index]
    result = train_step(run.state, data, recipe).network.parameters[index]
    return Update(rows.tolist(), float(slope), float(result - run.network.parameters[index]), float(result))
