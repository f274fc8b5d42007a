"""Many steps of training in a row."""

from collections.abc import Iterator

from nnlib import OPTIMIZERS, Examples, Recipe, State
from nnlib.training import gradient, next_batch


def sprint(state: State, data: Examples, recipe: Recipe) -> Iterator[State]:
    """The states that `train_step` gives, bit for bit, but each is valid only until the next.

    They share one private network, which is updated in place. In the browser, making a new one
    for every step takes a sixth of a small network's time.
    """
    network = state.network.with_parameters(state.network.parameters.copy())
    parameters, update = network.parameters, OPTIMIZERS[recipe.optimizer].update
    (x, y), (_, memory, step, epoch, _) = data, state
    while True:
        rows, waiting = next_batch(state, len(x), recipe)
        change, memory = update(
            gradient(network, x.take(rows, 0), y.take(rows, 0), recipe), memory, recipe.rate
        )
        parameters += change
        if recipe.cut is not None:
            parameters[recipe.cut] = 0.0
        step, epoch = step + 1, epoch + (len(waiting) == 0)
        state = State(network, memory, step, epoch, waiting)
        yield state
