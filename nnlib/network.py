"""The parameters of a network, and the forward pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .activations import Activation
from .arrays import Array
from .heads import Head


class Layer(NamedTuple):
    weights: Array  # (out, in): row i holds the weights into unit i
    biases: Array  # (out,)


@dataclass(frozen=True, eq=False)
class Network:
    """A stack of layers. The hidden ones share an activation; the last one feeds the head.

    All weights and biases lie end to end in one vector, the θ of the textbooks, because an
    optimizer treats them all alike. `layers` shows the same numbers as matrices.
    """

    sizes: tuple[int, ...]  # units in each layer: inputs, hidden layers, outputs
    parameters: Array
    activation: Activation
    head: Head

    @cached_property
    def layers(self) -> list[Layer]:
        return unflatten(self.parameters, self.sizes)

    def with_parameters(self, parameters: Array) -> "Network":
        return Network(self.sizes, parameters, self.activation, self.head)


class Trace(NamedTuple):
    """All that a forward pass computed. Each array has one row per example."""

    inputs: list[Array]  # what each layer received: first the data, then the layer before's `post`
    pre: list[Array]  # each layer's weighted sums

    @property
    def post(self) -> list[Array]:
        """What each hidden layer put out."""
        return self.inputs[1:]

    @property
    def logits(self) -> Array:
        return self.pre[-1]


def forward(network: Network, x: Array) -> Trace:
    """Pass the examples `x`, of shape (examples, inputs), through every layer."""
    *hidden, output = network.layers
    inputs = [x]
    pre: list[Array] = []
    for layer in hidden:
        pre.append(inputs[-1] @ layer.weights.T + layer.biases)
        inputs.append(network.activation.value(pre[-1]))
    pre.append(inputs[-1] @ output.weights.T + output.biases)
    return Trace(inputs, pre)


def predict(network: Network, x: Array) -> Array:
    """Probabilities, or values for regression, of shape (examples, outputs)."""
    return network.head.predict(forward(network, x).logits)


def count_parameters(sizes: Sequence[int]) -> int:
    """Each unit has one weight for every input to its layer, and a bias."""
    return sum(fan_out * (fan_in + 1) for fan_in, fan_out in pairwise(sizes))


def flatten(layers: Iterable[Layer]) -> Array:
    """The layers as one vector: the first one's weights row by row, its biases, and so on."""
    return np.concatenate([part for layer in layers for part in layer], axis=None)


def unflatten(vector: Array, sizes: Sequence[int]) -> list[Layer]:
    """The reverse of `flatten`. The layers are views of the vector: nothing is copied."""
    layers, start = [], 0
    for fan_in, fan_out in pairwise(sizes):
        middle = start + fan_out * fan_in
        end = middle + fan_out
        layers.append(Layer(vector[start:middle].reshape(fan_out, fan_in), vector[middle:end]))
        start = end
    return layers
