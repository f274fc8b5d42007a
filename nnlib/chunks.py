"""One training step on a batch that is too large to take at once."""

from collections.abc import Generator

import numpy as np

from .datasets import Examples
from .dropout import dropout_masks
from .training import Recipe, State, apply_gradient, batch_gradient, next_batch, take, with_penalties


def train_step_in_chunks(
    state: State, data: Examples, recipe: Recipe, size: int
) -> Generator[None, None, State]:
    """Like `train_step`, but it takes `size` rows at a time and yields before each chunk.

    The gradient of a mean loss is the weighted mean of the chunks' gradients, so the step is the same
    up to rounding, with dropout too. Batch norm is the exception: it normalizes each chunk on its own,
    and its running statistics move once, towards the weighted mean of the chunks' statistics.
    """
    network = state.network
    rows, waiting = next_batch(state, data.x.shape[-2], recipe)
    count = rows.shape[-1]
    total, statistics = np.zeros_like(network.parameters), None
    for first in range(0, count, size):
        yield
        chunk = rows[..., first : first + size]
        share = chunk.shape[-1] / count
        masks = dropout_masks(network, recipe.seed, state.step, chunk.shape[-1], first)
        g, running = batch_gradient(network, take(data.x, chunk), take(data.y, chunk), masks)
        total += share * with_penalties(g, network, recipe)
        if running is not None:
            statistics = share * running if statistics is None else statistics + share * running
    return apply_gradient(state, total, waiting, recipe, statistics)
