"""Where the weights start.

They must differ, or the units of a layer stay copies of each other for ever. And their size must
fit the number of inputs, or the signal grows or fades with every layer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from .activations import ACTIVATIONS, Activation
from .core import Linear
from .heads import Head
from .layers import PLAIN, Options
from .network import Layer, Network, parameter_layout
from .randomness import stream


@dataclass(frozen=True)
class Initializer:
    name: str
    label: str
    draw: Callable[[Generator, int, int], Layer]  # given the random numbers, fan_in and fan_out


def normal(rng: Generator, fan_in: int, fan_out: int, variance: float) -> Layer:
    return Layer(rng.normal(0, np.sqrt(variance), (fan_out, fan_in)), np.zeros(fan_out))


def he(rng: Generator, fan_in: int, fan_out: int) -> Layer:
    """A ReLU silences half of its inputs, and the 2 makes up for that."""
    return normal(rng, fan_in, fan_out, variance=2 / fan_in)


def xavier(rng: Generator, fan_in: int, fan_out: int) -> Layer:
    """A compromise between keeping the signal's size forwards and the gradient's backwards."""
    return normal(rng, fan_in, fan_out, variance=2 / (fan_in + fan_out))


def pytorch(rng: Generator, fan_in: int, fan_out: int) -> Layer:
    """What `nn.Linear` does by default. Its variance is a sixth of He's."""
    limit = 1 / np.sqrt(fan_in)
    return Layer(rng.uniform(-limit, limit, (fan_out, fan_in)), rng.uniform(-limit, limit, fan_out))


def uniform(rng: Generator, fan_in: int, fan_out: int) -> Layer:
    """What TensorFlow Playground does. It ignores `fan_in`, so it suits only narrow layers."""
    return Layer(rng.uniform(-0.5, 0.5, (fan_out, fan_in)), np.full(fan_out, 0.1))


def constant(fan_in: int, fan_out: int, weight: float) -> Layer:
    return Layer(np.full((fan_out, fan_in), weight), np.zeros(fan_out))


_ALL = [
    Initializer("he", "He", he),
    Initializer("xavier", "Xavier", xavier),
    Initializer("pytorch", "PyTorch", pytorch),
    Initializer("uniform", "Uniform ±0.5", uniform),
    # The rest are here to show what goes wrong.
    Initializer("zero", "All zero", lambda rng, fan_in, fan_out: constant(fan_in, fan_out, 0.0)),
    Initializer("constant", "All 0.1", lambda rng, fan_in, fan_out: constant(fan_in, fan_out, 0.1)),
    Initializer("small", "Too small", lambda rng, fan_in, fan_out: normal(rng, fan_in, fan_out, 0.01**2)),
    Initializer("large", "Too large", lambda rng, fan_in, fan_out: normal(rng, fan_in, fan_out, 3.0**2)),
]

INITIALIZERS = {initializer.name: initializer for initializer in _ALL}


def make_network(
    sizes: Sequence[int],
    head: Head,
    activation: str | Activation | Sequence[str | Activation] = "relu",
    init: str | Sequence[str] = "auto",
    seed: int = 1,
    options: Options = PLAIN,
) -> Network:
    """An untrained network. `activation` and `init` are one for all hidden layers, or one for each.

    `init="auto"` takes the initializer that suits each activation. The output layer takes the last one.
    """
    names = [activation] if isinstance(activation, str | Activation) else activation
    chosen = tuple(ACTIVATIONS[each] if isinstance(each, str) else each for each in names)
    inits = [each.init for each in chosen] if init == "auto" else [init] if isinstance(init, str) else init
    start = parameter_layout(tuple(sizes), options).start()
    network = Network(tuple(sizes), start, chosen[0] if len(chosen) == 1 else chosen, head, options).copy()
    for index, (plan, values) in enumerate(zip(network.plans, network.named(), strict=True)):
        initializer = INITIALIZERS[inits[min(index, len(inits) - 1)]]
        # A gate has random numbers of its own, so turning it on leaves the other weights as they were.
        for _, weights, biases in (piece.reads for piece in plan.pieces if isinstance(piece, Linear)):
            rng = stream(seed, weights, index)
            values[weights][:], values[biases][:] = initializer.draw(rng, plan.inputs, plan.width)
    return network
