"""Changing the shape of a network by one number."""

from nnlib.layers import Options
from nnlib.network import count_parameters

from .schema import DEFAULTS, MAX_WIDTH

USUAL_WIDTH = DEFAULTS.hidden[0]


def with_depth(hidden: tuple[int, ...], depth: int, width: int = USUAL_WIDTH) -> tuple[int, ...]:
    """New layers copy the last one, or have this `width` if there is none."""
    return (hidden + (hidden[-1] if hidden else width,) * depth)[:depth]


def with_width(hidden: tuple[int, ...], width: int) -> tuple[int, ...]:
    return (width,) * max(1, len(hidden))


def matched(parameters: int, inputs: int, depth: int, outputs: int, options: Options) -> tuple[int, ...]:
    """The hidden layers of this depth whose network comes closest to a number of parameters."""
    candidates = [(width,) * depth for width in range(1, MAX_WIDTH + 1)]
    return min(
        candidates, key=lambda hidden: abs(count_parameters((inputs, *hidden, outputs), options) - parameters)
    )
