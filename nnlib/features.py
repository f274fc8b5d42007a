"""Inputs made by hand. With the right ones, even a network without hidden layers can draw a curve."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Array


@dataclass(frozen=True)
class Feature:
    name: str
    label: str
    value: Callable[[Array, Array], Array]  # given x1 and x2
    degree: int  # stretching the plane by s multiplies the feature by s ** degree


_ALL = [
    Feature("x1", "x1", lambda x1, x2: x1, degree=1),
    Feature("x2", "x2", lambda x1, x2: x2, degree=1),
    Feature("x1-squared", "x1²", lambda x1, x2: x1 * x1, degree=2),
    Feature("x2-squared", "x2²", lambda x1, x2: x2 * x2, degree=2),
    Feature("product", "x1·x2", lambda x1, x2: x1 * x2, degree=2),
    Feature("sin-x1", "sin 5x1", lambda x1, x2: np.sin(5 * x1), degree=0),
    Feature("sin-x2", "sin 5x2", lambda x1, x2: np.sin(5 * x2), degree=0),
]

FEATURES = {feature.name: feature for feature in _ALL}


def expand(x: Array, names: Sequence[str], scale: float = 1.0) -> Array:
    """One column for each named feature of the points `x`, of shape (examples, 2).

    `scale` stretches the plane, as if it were measured in smaller units. The waves stretch with it.
    """
    features = [FEATURES[name] for name in names]
    return np.column_stack([scale**feature.degree * feature.value(*x.T) for feature in features])
