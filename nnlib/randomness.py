"""Repeatable random numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Seed = int | tuple[int, ...]  # a tuple gives one seed to each network of a stack


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """Random numbers that depend on these three arguments and on nothing else.

    Data, weights and shuffling each ask for a stream of their own, so a wider network does not
    get other data, and more data does not give other weights.
    """
    return np.random.default_rng([seed, index, *purpose.encode()])


def for_each_seed(seed: Seed, draw: Callable[[int], NDArray[Any]]) -> NDArray[Any]:
    """What `draw` gives for the seed, or a stack of what it gives for each."""
    return np.array([draw(each) for each in seed]) if isinstance(seed, tuple) else draw(seed)
