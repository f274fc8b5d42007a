"""One training step on a batch that is too large to take at once."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Indices
from ..core import Gradients, Layers, Piece, Values, backward_pass, forward_pass
from ..datasets import Examples
from ..dropout import dropout_masks
from ..layers import MOMENTUM, in_place_of_batch_norm, spread_of
from ..network import statistics_layout
from ..training import Recipe, State, apply_gradient, next_batch, take, train_step, with_penalties


def train_step_in_chunks(
    state: State, data: Examples, recipe: Recipe, size: int
) -> Generator[None, None, State]:
    """`train_step` up to rounding, but it takes `size` rows at a time and yields before each chunk.

    The gradient of a mean loss is the weighted mean of the chunks' gradients. Batch norm ties the chunks
    together, so each of its layers first needs two more passes over them: one forward, and one back.
    """
    network = state.network
    rows, waiting = next_batch(state, data.x.shape[-2], recipe)
    if rows.shape[-1] <= size:
        yield
        return train_step(state, data, recipe)
    batch, statistics = _Batch(state, data, recipe, rows, size), []
    normalized = range(len(network.sizes) - 2 if network.options.norm == "batch" else 0)
    for layer in normalized:
        statistics.append((yield from batch.measure_sums(layer)))
    for layer in reversed(normalized):
        yield from batch.measure_gradients(layer)
    total = np.zeros_like(network.parameters)
    for chunk in batch.chunks():
        yield
        _, gradients = batch.backward(chunk, 0)
        total += chunk.share * with_penalties(network.layout.join(gradients), network, recipe)
    running = statistics_layout(network.sizes).join(statistics) if statistics else None
    return apply_gradient(state, total, waiting, recipe, running)


class _NormalizeChunk(Piece):
    """`Normalize` for some of a batch's examples. It is told the four means that need all of them."""

    def forward(self, x: Array, mean: Array, variance: Array, *_: Array) -> Array:
        return (x - mean) / spread_of(variance)

    def backward(
        self, grad: Array, x: Array, mean: Array, variance: Array, mean_grad: Array, mean_product: Array
    ) -> Gradients:
        # Those two are of each example's own loss, whereas `grad` is of the chunk's mean loss.
        indirect = (mean_grad + self.forward(x, mean, variance) * mean_product) / x.shape[-2]
        return (grad - indirect) / spread_of(variance), None, None, None, None


_MEANS = ("batch mean", "batch variance", "mean gradient", "mean product")
_NORMALIZE_CHUNK = _NormalizeChunk("normalized", ("sum", *_MEANS))


@dataclass(frozen=True)
class _Chunk:
    examples: Examples
    masks: list[Array]
    share: float  # of the batch


class _Batch:
    """Nothing of a chunk is kept from one pass to the next, so memory does not grow with the batch."""

    def __init__(self, state: State, data: Examples, recipe: Recipe, rows: Indices, size: int) -> None:
        network = self._network = state.network
        self._data, self._rows, self._size = data, rows, size
        self._seed, self._step = recipe.seed, state.step
        self._named = [values | dict.fromkeys(_MEANS, np.zeros(1)) for values in network.named()]
        self._layers = [in_place_of_batch_norm(_NORMALIZE_CHUNK, plan.pieces) for plan in network.plans]

    def chunks(self) -> Iterator[_Chunk]:
        for first in range(0, self._rows.shape[-1], self._size):
            rows = self._rows[..., first : first + self._size]
            masks = dropout_masks(self._network, self._seed, self._step, rows.shape[-1], first)
            examples = Examples(take(self._data.x, rows), take(self._data.y, rows))
            yield _Chunk(examples, masks, rows.shape[-1] / self._rows.shape[-1])

    def forward(self, chunk: _Chunk, layers: Layers) -> list[Values]:
        for values, mask in zip(self._named, chunk.masks, strict=False):
            values["mask"] = mask
        return forward_pass(layers, self._named[: len(layers)], chunk.examples.x)

    def backward(self, chunk: _Chunk, layer: int) -> tuple[list[Values], list[Values]]:
        """The trace and its gradients, from this layer on."""
        trace = self.forward(chunk, self._layers)[layer:]
        error = self._network.head.error(trace[-1]["sum"], chunk.examples.y)
        return trace, backward_pass(self._layers[layer:], trace, error)

    def measure_sums(self, layer: int) -> Generator[None, None, Values]:
        """Needs those of the earlier layers. Gives the layer's new running statistics."""
        mean, variance, seen = np.zeros(1), np.zeros(1), 0.0
        for chunk in self.chunks():
            yield
            sums = self.forward(chunk, [*self._layers[:layer], self._layers[layer][:1]])[-1]["sum"]
            # Merging variances keeps the digits that a mean of squares would lose.
            seen += chunk.share
            part, offset = chunk.share / seen, sums.mean(axis=-2, keepdims=True) - mean
            mean = mean + part * offset
            variance = (1 - part) * (variance + part * offset**2) + part * sums.var(axis=-2, keepdims=True)
        values, count = self._named[layer], self._rows.shape[-1]
        values |= {"batch mean": mean, "batch variance": variance}
        measured = {"mean": mean, "variance": variance * count / (count - 1)}
        return {name: (1 - MOMENTUM) * values[name] + MOMENTUM * measured[name] for name in measured}

    def measure_gradients(self, layer: int) -> Generator[None, None, None]:
        """Needs those of the later layers."""
        mean_grad = mean_product = np.zeros(1)
        for chunk in self.chunks():
            yield
            trace, gradients = self.backward(chunk, layer)
            grad = chunk.share * gradients[0]["normalized"]
            mean_grad = mean_grad + grad.sum(axis=-2, keepdims=True)
            mean_product = mean_product + (grad * trace[0]["normalized"]).sum(axis=-2, keepdims=True)
        self._named[layer] |= {"mean gradient": mean_grad, "mean product": mean_product}
