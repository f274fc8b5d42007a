"""Standardising: one learning rate can suit all the inputs only if they are of similar size."""

from typing import NamedTuple

import numpy as np

from .arrays import Array


class Scaling(NamedTuple):
    """A shift and a divisor for each column."""

    mean: Array
    spread: Array

    def apply(self, real: Array) -> Array:
        return (real - self.mean) / self.spread

    def undo(self, scaled: Array) -> Array:
        return scaled * self.spread + self.mean


def standardize(train: Array) -> Scaling:
    """The scaling that gives each column mean 0 and standard deviation 1.

    Fit it on the training rows alone: nothing may be learned from the test set.
    """
    spread = train.std(axis=0)
    # Rounding can give a constant column a tiny spread, and a tiny column none. Divide by neither.
    varies = (np.ptp(train, axis=0) > 0) & (spread > 0)
    return Scaling(train.mean(axis=0), np.where(varies, spread, 1.0))


def unscaled(columns: int) -> Scaling:
    return Scaling(np.zeros(columns), np.ones(columns))
