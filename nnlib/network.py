"""A network as one value: its shape, its parameters and its head."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .activations import ACTIVATIONS, Activations
from .arrays import Array
from .core import Layers, Parameter, Piece, Values, forward_pass
from .heads import Head
from .layers import (
    PLAIN,
    WITH_STATISTICS,
    Options,
    Plan,
    in_place_of_batch_norm,
    make_plans,
    updated_statistics,
)
from .layout import Layout


class Layer(NamedTuple):
    """The parameters that every layer has."""

    weights: Array  # (out, in): row i holds the weights into unit i
    biases: Array  # (out,)


@dataclass(frozen=True, eq=False)
class Network:
    """The hidden layers share their options; the last layer feeds the head."""

    sizes: tuple[int, ...]  # units in each layer: inputs, hidden layers, outputs
    parameters: Array  # end to end in one vector; `layout` knows where each lies
    activation: Activations
    head: Head
    options: Options = PLAIN
    statistics: Array | None = None  # batch norm's running statistics in one vector; None means their start

    @property
    def plans(self) -> list[Plan]:
        """What each layer is made of, the output layer last."""
        return make_plans(self.sizes, self.activation, self.options)

    def has(self, *kinds: type[Piece]) -> bool:
        return any(plan.has(*kinds) for plan in self.plans)

    @property
    def is_plain(self) -> bool:
        """Whether every layer is only a weighted sum and its activation, in training too."""
        return all(len(plan.pieces) <= 2 for plan in self.plans)

    @property
    def layout(self) -> Layout:
        return parameter_layout(self.sizes, self.options)

    @cached_property
    def layers(self) -> list[Layer]:
        return unflatten(self.parameters, self.sizes)

    def named(self) -> list[Values]:
        """Each layer's parameters and running statistics, by name. These are views of the two vectors."""
        named = self.layout.split(self.parameters)
        if self.options.norm == "batch":
            layout = statistics_layout(self.sizes)
            running = layout.split(layout.start() if self.statistics is None else self.statistics)
            return [values | more for values, more in zip(named, running, strict=True)]
        return named

    def with_parameters(self, parameters: Array, statistics: Array | None = None) -> "Network":
        """The same network with other parameters, and with other running statistics if any are given."""
        statistics = self.statistics if statistics is None else statistics
        return Network(self.sizes, parameters, self.activation, self.head, self.options, statistics)

    def copy(self) -> "Network":
        """A copy whose `named()` arrays can all be written to."""
        statistics = statistics_layout(self.sizes).start() if self.options.norm == "batch" else None
        kept = statistics if self.statistics is None else self.statistics.copy()
        return self.with_parameters(self.parameters.copy(), kept)


class Trace(NamedTuple):
    """All that a forward pass computed. Each array that a piece made has one row per example."""

    pieces: Layers
    values: list[Values]  # for each layer, all that its pieces read and made

    @property
    def inputs(self) -> list[Array]:
        """What each layer received: first the data, then the layer before's `post`."""
        return [values["input"] for values in self.values]

    @property
    def pre(self) -> list[Array]:
        """What entered each layer's activation: the weighted sums, after the norm if there is one."""
        return [values.get("rescaled", values["sum"]) for values in self.values]

    @property
    def post(self) -> list[Array]:
        """What each hidden layer put out, after its gate and its skip if it has them."""
        return self.inputs[1:]

    @property
    def logits(self) -> Array:
        return self.values[-1]["sum"]


def forward(network: Network, x: Array) -> Trace:
    """Pass the examples `x` through every layer, in evaluation mode.

    No unit is dropped and batch norm uses its running statistics, so each example stands alone.
    """
    pieces = [plan.evaluated for plan in network.plans]
    return Trace(pieces, forward_pass(pieces, network.named(), x))


def forward_in_training(network: Network, x: Array, masks: Sequence[Array] = ()) -> Trace:
    """The same in training mode. Dropout needs a mask of 0s and 1s for each hidden layer."""
    pieces, named = [plan.pieces for plan in network.plans], network.named()
    if network.options.dropout:
        if len(masks) != len(named) - 1:
            raise ValueError("Dropout needs one mask for each hidden layer. `dropout_masks` draws them.")
        for values, mask in zip(named, masks, strict=False):
            values["mask"] = mask
    if x.shape[-2] == 1:  # one example has no variance, so it is normalized as in evaluation
        pieces = [in_place_of_batch_norm(WITH_STATISTICS, each) for each in pieces]
    return Trace(pieces, forward_pass(pieces, named, x))


def running_statistics(network: Network, trace: Trace) -> Array | None:
    """What batch norm's running statistics are once it has seen the batch in this trace."""
    if network.options.norm != "batch" or len(network.sizes) == 2:
        return None
    return statistics_layout(network.sizes).join([updated_statistics(each) for each in trace.values[:-1]])


def predict(network: Network, x: Array) -> Array:
    """Probabilities, or values for regression, of shape (examples, outputs)."""
    return network.head.predict(forward(network, x).logits)


@lru_cache(maxsize=64)  # every step asks again
def parameter_layout(sizes: tuple[int, ...], options: Options = PLAIN) -> Layout:
    return Layout([plan.parameters for plan in make_plans(sizes, ACTIVATIONS["identity"], options)])


@lru_cache(maxsize=64)
def statistics_layout(sizes: tuple[int, ...]) -> Layout:
    hidden = [{"mean": Parameter((1, n)), "variance": Parameter((1, n), start=1.0)} for n in sizes[1:-1]]
    return Layout([*hidden, {}])


def count_parameters(sizes: Sequence[int], options: Options = PLAIN) -> int:
    return parameter_layout(tuple(sizes), options).size


def flatten(layers: Iterable[Layer]) -> Array:
    """A plain network's vector: the first layer's weights row by row, its biases, and so on."""
    return np.concatenate([part for layer in layers for part in layer], axis=None)


def unflatten(vector: Array, sizes: Sequence[int]) -> list[Layer]:
    """The weights and biases in any network's vector. These are views: nothing is copied."""
    return as_layers(parameter_layout(tuple(sizes)).split(vector))


def as_layers(named: list[Values]) -> list[Layer]:
    return [Layer(values["weights"], values["biases"][..., 0, :]) for values in named]
