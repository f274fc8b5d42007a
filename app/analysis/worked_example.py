"""The forward pass and the chain rule for one training point, laid out to be checked by hand.

One point is always shown in evaluation mode: no unit is dropped, and batch norm uses its running statistics.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnlib import forward
from nnlib.arrays import Array
from nnlib.backprop import backward
from nnlib.core import Values
from nnlib.dropout import dropout_masks
from nnlib.layers import spread_of
from nnlib.network import Trace
from nnlib.training import apply_gradient, gradient, next_batch

from ..training.run import Run
from ..training.selection import BIAS, GAIN, GATE_BIAS, SHIFT, column_of, is_skipped_on, place_in_layer

NUDGE = 1e-6


class Factor(NamedTuple):
    value: float
    name: str


class Term(NamedTuple):
    """One way in which a unit's output acts on the next layer: it sends back weight × error."""

    way: str  # "unit", "gate" or "skip"
    unit: int  # of the next layer
    weight: float
    error: float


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
    def gradients(self) -> list[Values]:
        """Of this point's own loss, for all that is in the trace."""
        return backward(self.run.network, self.trace, self.y)

    @cached_property
    def errors(self) -> list[Array]:
        """∂loss/∂sum of every unit."""
        return [gradients["sum"][0] for gradients in self.gradients]

    @property
    def caveat(self) -> str:
        """How a step of training would differ from what is shown, if it would."""
        options = self.run.network.options
        shown = ["no unit is dropped"] * bool(options.dropout)
        shown += ["batch norm uses its running statistics"] * (options.norm == "batch")
        return (
            f"Unlike in a step of training, {' and '.join(shown)} here."
            if shown and self.run.settings.hidden
            else ""
        )

    def is_output(self, layer: int) -> bool:
        return layer == len(self.run.network.layers) - 1

    def value_of(self, layer: int, name: str, unit: int) -> float:
        return float(self.trace.values[layer][name][0, unit])

    def input(self, layer: int, source: int) -> float:
        column = column_of(source)
        return 1.0 if column is None else self.value_of(layer, "input", column)

    def gradient(self, layer: int, unit: int, source: int) -> float:
        name, row, column = place_in_layer(unit, source)
        return float(self.gradients[layer][name][row, column])

    def arriving(self, layer: int, unit: int) -> list[Term]:
        """What the next layer sends back to a hidden unit."""
        values, gradients = self.trace.values[layer + 1], self.gradients[layer + 1]
        terms = [
            Term(way, reader, float(weight), float(error))
            for way, weights, sums in (("unit", "weights", "sum"), ("gate", "gate weights", "gate"))
            if weights in values
            for reader, (weight, error) in enumerate(
                zip(values[weights][:, unit], gradients[sums][0], strict=True)
            )
        ]
        if is_skipped_on(self.run.network, layer):
            terms.append(Term("skip", unit, 1.0, float(gradients["with skip"][0, unit])))
        return terms

    def error_factors(self, layer: int, unit: int, source: int = BIAS) -> list[Factor]:
        """Their product is ∂loss/∂(what this parameter is a term of), which is usually the unit's sum."""
        values, network = self.trace.values[layer], self.run.network
        if self.is_output(layer):
            return [Factor(self.errors[layer][unit], "output’s error")]
        arriving = Factor(float(self.gradients[layer + 1]["input"][0, unit]), "error arriving")
        if source <= GATE_BIAS:
            return [Factor(self.value_of(layer, "activation", unit), "activation"), arriving]
        factors = [Factor(float(network.activation.slope(self.trace.pre[layer])[0, unit]), "unit’s slope")]
        factors += (
            [Factor(self.value_of(layer, "gate", unit), "gate"), arriving] if "gate" in values else [arriving]
        )
        if source in (GAIN, SHIFT) or network.options.norm == "none":
            return factors
        if network.options.norm == "layer":  # it mixes all the layer's units, so this is no simple product
            return [Factor(self.errors[layer][unit], "error after layer norm")]
        return [
            Factor(float((values["gain"] / spread_of(values["variance"]))[0, unit]), "gain ÷ spread"),
            *factors,
        ]

    def chain(self, layer: int, unit: int, source: int) -> list[Factor]:
        """Their product is the parameter's gradient."""
        if source == GAIN:
            first = Factor(self.value_of(layer, "normalized", unit), "normalised sum")
        else:
            first = Factor(
                self.input(layer, source), "a bias’s input" if column_of(source) is None else "its input"
            )
        return [first, *self.error_factors(layer, unit, source)]

    def stages(self, layer: int, unit: int) -> list[Factor]:
        """What a hidden unit's sum becomes on its way out, piece by piece."""
        names = {
            "rescaled": "after the norm",
            "activation": "after the activation",
            "gate": "its gate is",
            "product": "their product is",
            "with skip": "plus the skip",
        }
        return [
            Factor(self.value_of(layer, name, unit), words)
            for name, words in names.items()
            if name in self.trace.values[layer]
        ]

    def lively_source(self, layer: int) -> int:
        """The first input of a layer that is not next to 0 for this point."""
        return _first_large(self.trace.inputs[layer][0])

    def lively_unit(self, layer: int) -> int:
        """The first unit of a layer that has an error to show. An inactive one has none."""
        return _first_large(self.errors[layer])

    def finite_difference(self, index: int) -> float:
        network, losses = self.run.network, []
        for nudge in (NUDGE, -NUDGE):
            parameters = network.parameters.copy()
            parameters[index] += nudge
            logits = forward(network.with_parameters(parameters), self.trace.inputs[0]).logits
            losses.append(network.head.loss(logits, self.y))
        return (losses[0] - losses[1]) / (2 * NUDGE)


def _first_large(values: Array) -> int:
    """Not the largest, which would keep changing during training."""
    return int((np.abs(values) >= 0.1 * np.abs(values).max()).argmax())


def next_update(run: Run, index: int) -> Update:
    (x, y), recipe, state = run.problem.train, run.recipe, run.state
    rows, waiting = next_batch(state, len(x), recipe)
    slopes = gradient(
        run.network, x[rows], y[rows], recipe, dropout_masks(run.network, recipe.seed, state.step, len(rows))
    )
    result = apply_gradient(state, slopes, waiting, recipe).network.parameters[index]
    return Update(
        rows.tolist(), float(slopes[index]), float(result - run.network.parameters[index]), float(result)
    )
