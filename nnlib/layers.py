"""More pieces, and the hidden layer that is built from them:

    linear → norm → activation → times the gate → dropout → plus its input

Every piece but the linear one and the activation is off unless `Options` turns it on.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .activations import Activation
from .arrays import Array
from .core import Activate, Gradients, Linear, Parameter, Piece, Values

NORMS = {"none": None, "batch": -2, "layer": -1}  # the axis along which each takes its mean

# Both are PyTorch's.
EPSILON = 1e-5  # keeps equal numbers from being divided by zero
MOMENTUM = 0.1  # how much of a running statistic each batch replaces


class Add(Piece):
    """A skip connection. The gradient passes to both sides unchanged, so it cannot fade on the way."""

    def forward(self, a: Array, b: Array) -> Array:
        return a + b

    def backward(self, grad: Array, a: Array, b: Array) -> Gradients:
        return grad, grad


class Multiply(Piece):
    """A gate. Each factor decides how much of the other gets through, forwards and backwards."""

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


@dataclass(frozen=True, eq=False)
class Normalize(Piece):
    """Gives mean 0 and variance 1: over the examples in batch norm, and over the units in layer norm."""

    axis: int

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


class NormalizeWithStatistics(Piece):
    """Batch norm outside training: it uses the running mean and variance of earlier batches."""

    def forward(self, x: Array, mean: Array, variance: Array) -> Array:
        return (x - mean) / spread_of(variance)

    def backward(self, grad: Array, x: Array, mean: Array, variance: Array) -> Gradients:
        return grad / spread_of(variance), None, None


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
    """What each hidden layer has beyond its weighted sum and its activation."""

    dropout: float = 0.0  # the chance that training drops a unit, for each example anew
    norm: str = "none"  # or "batch", or "layer"
    residual: bool = False
    gated: bool = False
    extra: tuple[Piece, ...] = ()  # pieces of your own, which follow the activation


PLAIN = Options()


def has_skip(sizes: tuple[int, ...], options: Options, layer: int) -> bool:
    """A skip joins two hidden layers of equal width, so the first and the output layer have none."""
    return bool(options.residual) and 0 < layer < len(sizes) - 2 and sizes[layer] == sizes[layer + 1]


def make_layer(
    sizes: tuple[int, ...],
    layer: int,
    activation: Activation,
    options: Options,
    training: bool,
    batched: bool,
) -> list[Piece]:
    """The pieces of one layer, in order. `batched` says that batch norm may use the batch's statistics."""
    if not 0 <= options.dropout < 1:
        raise ValueError(f"Dropout must be at least 0 and below 1, not {options.dropout}.")
    pieces: list[Piece] = [Linear("sum", ("input", "weights", "biases"), first=layer == 0)]
    if layer == len(sizes) - 2:
        return pieces  # the output layer's sums are the logits

    def latest() -> str:
        return pieces[-1].makes

    if axis := NORMS[options.norm]:
        if options.norm == "batch" and not batched:
            pieces.append(NormalizeWithStatistics("normalized", ("sum", "mean", "variance")))
        else:
            pieces.append(Normalize("normalized", ("sum",), axis))
        pieces.append(Rescale("rescaled", ("normalized", "gain", "shift")))
    pieces.append(Activate("activation", (latest(),), activation.value, activation.slope))
    pieces.extend(options.extra)
    if options.gated:
        gate = Linear("gate", ("input", "gate weights", "gate biases"), first=layer == 0)
        pieces.extend([gate, Multiply("product", (latest(), "gate"))])
    if options.dropout and training:
        pieces.append(Dropout("after dropout", (latest(), "mask"), options.dropout))
    if has_skip(sizes, options, layer):
        pieces.append(Add("with skip", (latest(), "input")))
    return pieces
