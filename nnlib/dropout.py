"""Which units dropout drops. The masks depend on the seed and the step alone, so a replay repeats them."""

from itertools import accumulate, pairwise

from .arrays import Array, Flags
from .network import Network
from .randomness import Seed, for_each_seed, stream


def dropout_masks(network: Network, seed: Seed, step: int, examples: int, first: int = 0) -> list[Array]:
    """For each hidden layer, (examples, units) with 0 for a dropped unit and 1 for a kept one.

    `step` counts the steps before this one. `first` skips that many examples of the batch.
    """
    if not network.options.dropout:
        return []
    edges = [0, *accumulate(network.sizes[1:-1])]

    def draw(seed: int) -> Array:
        rng = stream(seed, "dropout", step)
        rng.bit_generator.advance(first * edges[-1])  # type: ignore[attr-defined]
        return rng.random((examples, edges[-1]))

    kept = (for_each_seed(seed, draw) >= network.options.dropout).astype(float)
    return [kept[..., start:end] for start, end in pairwise(edges)]


def dropped_units(network: Network, seed: int, step: int, example: int = 0) -> list[Flags]:
    """The units that a step drops for one example of its batch. Each example has its own."""
    return [mask[0] == 0 for mask in dropout_masks(network, seed, step, 1, first=example)]
