"""Changing the shape of a network by one number."""

from nnlib.layers import Options
from nnlib.network import count_parameters

from .schema import DEFAULTS, MAX_WIDTH

USUAL_WIDTH = DEFAULTS.hidden[0]


def reshaped(hidden: tuple[int, ...], key: str, count: int, width: int = USUAL_WIDTH) -> tuple[int, ...]:
    """With another "width" or "depth". New layers copy the last one, or have `width` if there is none."""
    if key == "width":
        return (count,) * max(1, len(hidden))
    return (hidden + (hidden[-1] if hidden else width,) * count)[:count]


def matched(parameters: int, inputs: int, depth: int, outputs: int, options: Options) -> tuple[int, ...]:
    """The hidden layers of this depth whose network comes closest to a number of parameters."""
    candidates = [(width,) * depth for width in range(1, MAX_WIDTH + 1)]
    return min(
        candidates, key=lambda hidden: abs(count_parameters((inputs, *hidden, outputs), options) - parameters)
    )
