"""Batches, epochs, and the loop that ties it all together.

A *step* is one update of the parameters, from one batch. An *epoch* is one pass through the
training set, in which every example is used exactly once.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .arrays import Array, Flags, Indices
from .backprop import backward
from .datasets import Examples
from .dropout import dropout_masks
from .heads import check_targets
from .network import Network, forward, forward_in_training, running_statistics
from .optimizers import OPTIMIZERS, Memory
from .randomness import Seed, for_each_seed, stream

FindGradient = Callable[[Network, Array, Array, Sequence[Array]], tuple[Array, Array | None]]


class Recipe(NamedTuple):
    """How to train."""

    optimizer: str = "adam"
    rate: float = 0.03
    batch: int | None = 32  # None uses the whole training set for each step
    l1: float = 0.0  # adds l1 · Σ|θ| to the loss
    l2: float = 0.0  # adds l2 · Σθ² / 2 to the loss, as PyTorch's `weight_decay` does
    seed: Seed = 1  # decides the order of the examples, and what dropout drops
    cut: Flags | None = None  # marks the parameters that must stay 0
    decay: int = 0  # the rate falls in a straight line to 0 over this many steps; 0 keeps it constant

    def rate_at(self, step: int) -> float:
        """The rate after this many steps."""
        return self.rate * max(0.0, 1 - step / self.decay) if self.decay else self.rate


class State(NamedTuple):
    """All that training needs in order to go on. `State(network)` is the start."""

    network: Network
    memory: Memory = Memory()
    step: int = 0
    epoch: int = 0  # how many are complete
    waiting: Indices = np.arange(0)  # the rows that the present epoch has yet to use
    optimizer: str | None = None  # the one that filled `memory`


class Score(NamedTuple):
    loss: float  # without any penalty
    accuracy: float | None  # None for regression


def batch_gradient(
    network: Network, x: Array, y: Array, masks: Sequence[Array] = ()
) -> tuple[Array, Array | None]:
    """Forward, then backward. Gives the loss's gradient as one vector, and the new running statistics."""
    trace = forward_in_training(network, x, masks)
    return network.layout.join(backward(network, trace, y)), running_statistics(network, trace)


def train_step(state: State, data: Examples, recipe: Recipe, find: FindGradient = batch_gradient) -> State:
    """Take a batch, find the gradient, and move the parameters."""
    network = state.network
    rows, waiting = next_batch(state, data.x.shape[-2], recipe)
    masks = dropout_masks(network, recipe.seed, state.step, rows.shape[-1])
    g, statistics = find(network, take(data.x, rows), take(data.y, rows), masks)
    return apply_gradient(state, with_penalties(g, network, recipe), waiting, recipe, statistics)


def train(state: State, data: Examples, recipe: Recipe, steps: int) -> State:
    for _ in range(steps):
        state = train_step(state, data, recipe)
    return state


def next_batch(state: State, examples: int, recipe: Recipe) -> tuple[Indices, Indices]:
    """The rows of the coming step, and those still waiting after it. Each epoch shuffles anew."""
    size, waiting = recipe.batch or examples, state.waiting
    if size >= examples:  # a full batch stays full, even if it is asked for in mid-epoch
        return np.arange(examples), np.arange(0)
    if waiting.size == 0:
        shuffle = _shuffled_before if isinstance(recipe.seed, tuple) else shuffled
        waiting = shuffle(recipe.seed, state.epoch, examples)
    return waiting[..., :size], waiting[..., size:]


def shuffled(seed: Seed, epoch: int, examples: int) -> Indices:
    return for_each_seed(seed, lambda each: stream(each, "shuffle", epoch).permutation(examples))


_shuffled_before = lru_cache(maxsize=48)(shuffled)  # one stack of seeds often follows another


def take(table: Array, rows: Indices) -> Array:
    """Those rows of the table. In a stack of tables, each seed takes its own rows from its own."""
    if table.ndim == 3:
        seeds, length, columns = table.shape
        table, rows = table.reshape(-1, columns), rows + np.arange(0, seeds * length, length)[:, None]
    return table.take(rows, axis=0)


def with_penalties(g: Array, network: Network, recipe: Recipe) -> Array:
    if recipe.l1:
        g = g + recipe.l1 * np.sign(network.parameters)
    if recipe.l2:
        g = g + recipe.l2 * network.parameters
    return g


def gradient(network: Network, x: Array, y: Array, recipe: Recipe, masks: Sequence[Array] = ()) -> Array:
    """The gradient that a step would hand to the optimizer for this batch, penalties included."""
    g, _ = batch_gradient(network, x, y, masks)
    return with_penalties(g, network, recipe)


def apply_gradient(
    state: State, g: Array, waiting: Indices, recipe: Recipe, statistics: Array | None = None
) -> State:
    """Let the optimizer move the parameters. `waiting` is what `next_batch` left for later."""
    # One optimizer's memory means something else to another, so a new one starts with none.
    memory = state.memory if state.optimizer in (None, recipe.optimizer) else Memory()
    change, memory = OPTIMIZERS[recipe.optimizer].update(g, memory, recipe.rate_at(state.step))
    parameters = state.network.parameters + change
    if frozen := state.network.options.frozen:
        for place in state.network.layout.places:
            if place.layer in frozen:
                parameters[..., place.span] = state.network.parameters[..., place.span]
    if recipe.cut is not None:
        parameters = np.where(recipe.cut, 0.0, parameters)
    network = state.network.with_parameters(parameters, statistics)
    return State(
        network, memory, state.step + 1, state.epoch + (waiting.size == 0), waiting, recipe.optimizer
    )


def score(network: Network, logits: Array, y: Array) -> Score:
    check_targets(logits, y)
    if logits.ndim != 2:
        raise ValueError("A stack has a score for each seed. Take it apart with `unstack` first.")
    head = network.head
    accuracy = float(head.correct(logits, y).mean()) if head.correct else None
    return Score(float(head.loss(logits, y)), accuracy)


def evaluate(network: Network, data: Examples) -> Score:
    """The mean loss and the accuracy over all of `data`, in evaluation mode."""
    return score(network, forward(network, data.x).logits, data.y)
