"""Batches, epochs, and the loop that ties it all together.

A *step* is one update of the parameters, from one batch. An *epoch* is one pass through the
training set, in which every example is used exactly once.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Array, Flags, Indices
from .backprop import backprop
from .datasets import Examples
from .heads import check_targets
from .network import Network, flatten, forward
from .optimizers import OPTIMIZERS, Memory
from .randomness import stream


class Recipe(NamedTuple):
    """How to train."""

    optimizer: str = "adam"
    rate: float = 0.03
    batch: int | None = 32  # None uses the whole training set for each step
    l1: float = 0.0  # adds l1 · Σ|θ| to the loss
    l2: float = 0.0  # adds l2 · Σθ² / 2 to the loss, as PyTorch's `weight_decay` does
    seed: int = 1  # decides the order of the examples
    cut: Flags | None = None  # marks the parameters that must stay 0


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


def next_batch(state: State, examples: int, recipe: Recipe) -> tuple[Indices, Indices]:
    """The rows of the coming step, and those still waiting after it. Each epoch shuffles anew."""
    size, waiting = recipe.batch or examples, state.waiting
    if size >= examples:  # a full batch stays full, even if it is asked for in mid-epoch
        return np.arange(examples), np.arange(0)
    if len(waiting) == 0:
        waiting = stream(recipe.seed, "shuffle", state.epoch).permutation(examples)
    return waiting[:size], waiting[size:]


def gradient(network: Network, x: Array, y: Array, recipe: Recipe) -> Array:
    """The gradient of the loss plus the penalties, as one vector like `network.parameters`."""
    total = flatten(backprop(network, forward(network, x), y))
    if recipe.l1:
        total = total + recipe.l1 * np.sign(network.parameters)
    if recipe.l2:
        total = total + recipe.l2 * network.parameters
    return total


def apply_gradient(state: State, g: Array, waiting: Indices, recipe: Recipe) -> State:
    """Let the optimizer move the parameters. `waiting` is what `next_batch` left for later."""
    # One optimizer's memory means something else to another, so a new one starts with none.
    memory = state.memory if state.optimizer in (None, recipe.optimizer) else Memory()
    change, memory = OPTIMIZERS[recipe.optimizer].update(g, memory, recipe.rate)
    parameters = state.network.parameters + change
    if recipe.cut is not None:
        parameters = np.where(recipe.cut, 0.0, parameters)
    network, epoch = state.network.with_parameters(parameters), state.epoch + (len(waiting) == 0)
    return State(network, memory, state.step + 1, epoch, waiting, recipe.optimizer)


def train_step(state: State, data: Examples, recipe: Recipe) -> State:
    """Take a batch, find the gradient, and move the parameters."""
    rows, waiting = next_batch(state, len(data.x), recipe)
    g = gradient(state.network, data.x.take(rows, axis=0), data.y.take(rows, axis=0), recipe)
    return apply_gradient(state, g, waiting, recipe)


def train(state: State, data: Examples, recipe: Recipe, steps: int) -> State:
    for _ in range(steps):
        state = train_step(state, data, recipe)
    return state


def score(network: Network, logits: Array, y: Array) -> Score:
    check_targets(logits, y)
    head = network.head
    accuracy = float(head.correct(logits, y).mean()) if head.correct else None
    return Score(head.loss(logits, y), accuracy)


def evaluate(network: Network, data: Examples) -> Score:
    """The mean loss and the accuracy over all of `data`."""
    return score(network, forward(network, data.x).logits, data.y)
