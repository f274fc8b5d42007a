"""Repeatable random numbers."""

import numpy as np


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """Random numbers that depend on these three arguments and on nothing else.

    Data, weights and shuffling each ask for a stream of their own, so a wider network does not
    get other data, and more data does not give other weights.
    """
    return np.random.default_rng([seed, index, *purpose.encode()])
