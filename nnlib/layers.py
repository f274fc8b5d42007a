"""More pieces, and the layers that are built from them:

    linear → norm → activation → times the gate → dropout → plus its input

Every piece but the linear one and the activation is off unless `Options` turns it on.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from .activations import Activation, Activations
from .arrays import Array
from .core import Activate, Gradients, Linear, Parameter, Piece, Values

# Both are PyTorch's.
EPSILON = 1e-5  # keeps equal numbers from being divided by zero
MOMENTUM = 0.1  # how much of a running statistic each batch replaces


class Add(Piece):
    """A skip connection. The gradient passes to both sides unchanged, so it cannot fade on the way."""

    def forward(self, a: Array, b: Array) -> Array:
        return a + b

    def backward(self, grad: Array, a: Array, b: Array) -> Gradients:
        return grad, grad


class Gate(Linear):
    """A second weighted sum of the layer's input, by which the activation is multiplied."""


class Multiply(Piece):
    """Each factor decides how much of the other gets through, forwards and backwards."""

    def forward(self, a: Array, b: Array) -> Array:
        return a * b

    def backward(self, grad: Array, a: Array, b: Array) -> Gradients:
        return grad * b, grad * a


@dataclass(frozen=True, eq=False)
class Dropout(Piece):
    """Silences the units whose mask is 0, and scales the rest up so that the average stays the same."""

    rate: float

    def forward(self, x: Array, mask: Array) -> Array:
        return x * mask / (1 - self.rate)

    def backward(self, grad: Array, x: Array, mask: Array) -> Gradients:
        return grad * mask / (1 - self.rate), None


def spread_of(variance: Array) -> Array:
    spread: Array = np.sqrt(variance + EPSILON)
    return spread


class Normalize(Piece):
    """Gives mean 0 and variance 1 along one axis."""

    axis: ClassVar[int]

    def forward(self, x: Array) -> Array:
        centred = x - self.mean(x)
        return centred / spread_of(self.mean(centred**2))

    def backward(self, grad: Array, x: Array) -> Gradients:
        # Each number acts in three ways: directly, through the mean, and through the spread.
        centred = x - self.mean(x)
        spread = spread_of(self.mean(centred**2))
        result = centred / spread
        return ((grad - self.mean(grad) - result * self.mean(grad * result)) / spread,)

    def mean(self, x: Array) -> Array:
        mean: Array = x.mean(axis=self.axis, keepdims=True)
        return mean


class BatchNorm(Normalize):
    axis = -2  # over the examples


class LayerNorm(Normalize):
    axis = -1  # over the units


NORMS = {"none": None, "batch": BatchNorm, "layer": LayerNorm}


class NormalizeWithStatistics(Piece):
    """Batch norm outside training: it uses the running mean and variance of earlier batches."""

    def forward(self, x: Array, mean: Array, variance: Array) -> Array:
        return (x - mean) / spread_of(variance)

    def backward(self, grad: Array, x: Array, mean: Array, variance: Array) -> Gradients:
        return grad / spread_of(variance), None, None


WITH_STATISTICS = NormalizeWithStatistics("normalized", ("sum", "mean", "variance"))


def updated_statistics(values: Values) -> Values:
    """Move one layer's running statistics a little towards those of the batch in its trace."""
    if values["sum"].shape[-2] == 1:  # one example has no variance to learn from
        return {name: np.zeros_like(values["sum"]) + values[name] for name in ("mean", "variance")}
    batch = {
        "mean": values["sum"].mean(axis=-2, keepdims=True),
        "variance": values["sum"].var(axis=-2, keepdims=True, ddof=1),
    }
    return {name: (1 - MOMENTUM) * values[name] + MOMENTUM * batch[name] for name in batch}


class Rescale(Piece):
    """Follows a norm, and lets each unit learn a spread and a mean of its own."""

    def parameters(self, fan_in: int, fan_out: int) -> dict[str, Parameter]:
        _, gain, shift = self.reads
        return {gain: Parameter((1, fan_out), start=1.0), shift: Parameter((1, fan_out))}

    def forward(self, x: Array, gain: Array, shift: Array) -> Array:
        return x * gain + shift

    def backward(self, grad: Array, x: Array, gain: Array, shift: Array) -> Gradients:
        return grad * gain, (grad * x).sum(axis=-2, keepdims=True), grad.sum(axis=-2, keepdims=True)


class Options(NamedTuple):
    """What each hidden layer has beyond its weighted sum and its activation, and which layers are frozen."""

    dropout: float = 0.0  # the chance that training drops a unit, for each example anew
    norm: str = "none"  # or "batch", or "layer"
    residual: bool = False
    gated: bool = False
    extra: tuple[Piece, ...] = ()  # pieces of your own, which follow the activation
    frozen: tuple[int, ...] = ()  # the layers that training leaves as they are, counted from 0


PLAIN = Options()


@dataclass(frozen=True, eq=False)
class Plan:
    """What one layer is made of."""

    inputs: int
    width: int
    activation: Activation | None  # the output layer has none: its sums are the logits
    pieces: list[Piece]  # in order, as in training
    evaluated: list[Piece]  # the same outside training
    frozen: bool

    def has(self, *kinds: type[Piece]) -> bool:
        return any(isinstance(piece, kinds) for piece in self.pieces)

    @property
    def is_plain(self) -> bool:
        """Whether, outside training, it is only a weighted sum and its activation."""
        return len(self.evaluated) <= 2

    @property
    def can_die(self) -> bool:
        return self.activation is not None and self.activation.can_die

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        learned = (piece.parameters(self.inputs, self.width) for piece in self.pieces)
        return {name: parameter for each in learned for name, parameter in each.items()}

    def reader(self, name: str) -> Piece:
        """The piece that a parameter or a running statistic belongs to."""
        return next(piece for piece in self.evaluated if name in piece.reads)


@lru_cache(maxsize=64)  # every step asks again
def make_plans(sizes: tuple[int, ...], activation: Activations, options: Options) -> list[Plan]:
    """`sizes` counts the inputs, and then each layer's units."""
    if not 0 <= options.dropout < 1:
        raise ValueError(f"Dropout must be at least 0 and below 1, not {options.dropout}.")
    plans, each = [], activation if isinstance(activation, tuple) else (activation,) * (len(sizes) - 2)
    if len(each) != len(sizes) - 2:
        raise ValueError(f"There are {len(sizes) - 2} hidden layers, but {len(each)} activations.")
    for layer, own in enumerate([*each, None]):
        inputs, width = sizes[layer : layer + 2]
        pieces = _pieces(own, options, layer == 0, inputs == width)
        kept = _pieces(own, options._replace(dropout=0), layer == 0, inputs == width)
        evaluated = in_place_of_batch_norm(WITH_STATISTICS, kept)
        plans.append(Plan(inputs, width, own, pieces, evaluated, layer in options.frozen))
    return plans


def _pieces(activation: Activation | None, options: Options, first: bool, is_square: bool) -> list[Piece]:
    pieces: list[Piece] = [Linear("sum", ("input", "weights", "biases"), first)]
    if activation is None:
        return pieces

    def latest() -> str:
        return pieces[-1].makes

    if norm := NORMS[options.norm]:
        pieces += [norm("normalized", ("sum",)), Rescale("rescaled", ("normalized", "gain", "shift"))]
    pieces += [Activate("activation", (latest(),), activation.value, activation.slope), *options.extra]
    if options.gated:
        gate = Gate("gate", ("input", "gate weights", "gate biases"), first)
        pieces += [gate, Multiply("product", (latest(), "gate"))]
    if options.dropout:
        pieces.append(Dropout("after dropout", (latest(), "mask"), options.dropout))
    if options.residual and is_square and not first:  # a skip joins two hidden layers of equal width
        pieces.append(Add("with skip", (latest(), "input")))
    return pieces


def in_place_of_batch_norm(other: Piece, pieces: list[Piece]) -> list[Piece]:
    return [other if isinstance(piece, BatchNorm) else piece for piece in pieces]
