"""How a gradient becomes an update. The rules and their constants are PyTorch's.

Each rule takes the gradient g, its memory and the learning rate. It returns the change to add to
the parameters, and its new memory. Every parameter is treated on its own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Array

EPSILON = 1e-8  # keeps a zero gradient from being divided by zero


class Memory(NamedTuple):
    """What an optimizer keeps from one step to the next. It starts at zero."""

    m: Array | float = 0.0  # a running total or average of g
    v: Array | float = 0.0  # a running average of g²
    t: int = 0  # how many steps the averages cover


@dataclass(frozen=True)
class Optimizer:
    name: str
    label: str
    update: Callable[[Array, Memory, float], tuple[Array, Memory]]
    torch: str


def sgd(g: Array, memory: Memory, rate: float) -> tuple[Array, Memory]:
    """Step downhill, further where it is steeper."""
    return -rate * g, memory


def momentum(g: Array, memory: Memory, rate: float) -> tuple[Array, Memory]:
    """Keep most of the last step's velocity, like a ball rolling downhill."""
    m = 0.9 * memory.m + g
    return -rate * m, Memory(m=m)


def rmsprop(g: Array, memory: Memory, rate: float) -> tuple[Array, Memory]:
    """Divide each gradient by its recent size, so that all parameters move at a similar pace."""
    v = 0.99 * memory.v + 0.01 * g * g
    return -rate * g / (np.sqrt(v) + EPSILON), Memory(v=v)


def adam(g: Array, memory: Memory, rate: float) -> tuple[Array, Memory]:
    """Momentum and RMSProp together."""
    t = memory.t + 1
    m = 0.9 * memory.m + 0.1 * g
    v = 0.999 * memory.v + 0.001 * g * g
    # Both averages started at zero, so early on they are too small by exactly these factors.
    m_corrected = m / (1 - 0.9**t)
    v_corrected = v / (1 - 0.999**t)
    return -rate * m_corrected / (np.sqrt(v_corrected) + EPSILON), Memory(m, v, t)


_ALL = [
    Optimizer("sgd", "SGD", sgd, "torch.optim.SGD({})"),
    Optimizer("momentum", "Momentum", momentum, "torch.optim.SGD({}, momentum=0.9)"),
    Optimizer("rmsprop", "RMSProp", rmsprop, "torch.optim.RMSprop({})"),
    Optimizer("adam", "Adam", adam, "torch.optim.Adam({})"),
]

OPTIMIZERS = {optimizer.name: optimizer for optimizer in _ALL}
