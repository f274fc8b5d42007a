"""The forward pass and backpropagation of `mlp`, for layers of any kind.

A network is a list of layers, and a layer is a list of *pieces*. A piece is one small function. It
reads some arrays by name, and makes a new one. A plain hidden layer has two:

    sum        = Linear(input, weights, biases)
    activation = Activate(sum)

What a layer's last piece makes is the next layer's `input`.

Each example is a row, so `input` has shape (examples, fan_in) and `sum` (examples, fan_out). The
*gradient* of an array is ∂loss/∂array: how the loss changes with each number in it. It has the
shape of that array. Axes are counted from the end (−2 for examples, −1 for units), which lets the
same code train a whole stack of networks along one more axis in front.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .arrays import Array
from .products import matmul  # matmul(a, b) is a @ b

Values = dict[str, Array]  # the arrays of one layer, by name
Gradients = tuple[Array | None, ...]  # one for each array that a piece reads; None if nothing needs it


class Parameter(NamedTuple):
    """An array that is learned."""

    shape: tuple[int, int]
    start: float = 0.0  # an initializer replaces the weights and the biases


@dataclass(frozen=True, eq=False)
class Piece:
    """One step of a layer. It keeps nothing between calls: all that it needs is passed in."""

    makes: str
    reads: tuple[str, ...]

    def parameters(self, fan_in: int, fan_out: int) -> dict[str, Parameter]:
        """Those of the arrays that it reads which are learned."""
        return {}

    def forward(self, *arrays: Any) -> Array:
        """The result, given the arrays that it reads."""
        raise NotImplementedError

    def backward(self, *arrays: Any) -> Gradients:
        """The gradient of each array that it reads, given the result's gradient and those arrays."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Linear(Piece):
    """Each unit multiplies the inputs by its own row of weights, adds them up, and adds its bias."""

    first: bool = False  # the first layer reads the data, whose gradient nothing needs

    def parameters(self, fan_in: int, fan_out: int) -> dict[str, Parameter]:
        _, weights, biases = self.reads
        return {weights: Parameter((fan_out, fan_in)), biases: Parameter((1, fan_out))}

    def forward(self, x: Array, weights: Array, biases: Array) -> Array:
        return matmul(x, weights.mT) + biases  # .mT is the transpose

    def backward(self, grad: Array, x: Array, weights: Array, biases: Array) -> Gradients:
        return (
            None if self.first else matmul(grad, weights),  # an input acts on each unit through a weight
            matmul(grad.mT, x),  # a weight acts through the input that it multiplies, in every example
            grad.sum(axis=-2, keepdims=True),  # a bias is a weight whose input is always 1
        )


@dataclass(frozen=True, eq=False)
class Activate(Piece):
    """Bends each number on its own. Without a bend, any number of layers would add up to one."""

    function: Callable[[Array], Array]
    slope: Callable[[Array], Array]

    def forward(self, z: Array) -> Array:
        return self.function(z)

    def backward(self, grad: Array, z: Array) -> Gradients:
        return (grad * self.slope(z),)


Layers = Sequence[Sequence[Piece]]


def forward_pass(layers: Layers, parameters: list[Values], x: Array) -> list[Values]:
    """Run every piece in order. The result is a *trace*: all that each layer read and made."""
    trace = []
    for pieces, given in zip(layers, parameters, strict=True):
        values = {"input": x, **given}
        for piece in pieces:
            values[piece.makes] = piece.forward(*[values[name] for name in piece.reads])
        trace.append(values)
        x = values[pieces[-1].makes]
    return trace


def backward_pass(layers: Layers, trace: list[Values], grad: Array) -> list[Values]:
    """Backpropagation: given the gradient of the last result, find that of everything in the trace."""
    gradients: list[Values] = []
    for pieces, values in zip(reversed(layers), reversed(trace), strict=True):
        grads = {pieces[-1].makes: grad}
        for piece in reversed(pieces):
            shares = piece.backward(grads[piece.makes], *[values[name] for name in piece.reads])
            for name, share in zip(piece.reads, shares, strict=True):
                if share is not None:
                    # An array that two pieces read acts on the loss in two ways, and they add up.
                    grads[name] = grads[name] + share if name in grads else share
        gradients.insert(0, grads)
        if "input" in grads:  # it is the last result of the layer before
            grad = grads["input"]
    return gradients
