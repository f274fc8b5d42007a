"""What a hidden unit does to its weighted sum.

The sum z is the unit's *pre*-activation, and the result is its *post*-activation. Each function
stands beside its derivative. At a kink, the slope is the one that PyTorch uses.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .gaussian import normal_cdf, normal_pdf


@dataclass(frozen=True, eq=False)
class Activation:
    name: str
    label: str
    formula: str
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    torch: str | None  # the same function in PyTorch, if it has a module for it
    init: str  # the initializer that suits it
    bounds: tuple[float, float] | None = None  # the lowest and highest output, if both exist
    can_die: bool = False  # whether value and slope are both exactly 0 for every z ≤ 0, and only there


Activations = Activation | tuple[Activation, ...]  # one for all hidden layers, or one for each


def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(-z)), written with tanh so that a large z cannot overflow."""
    centred: Array = np.tanh(0.5 * z)
    return 0.5 + 0.5 * centred


def softplus(z: Array) -> Array:
    """log(1 + exp(z)), rearranged so that a large z cannot overflow."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def elu(z: Array, alpha: float = 1.0) -> Array:
    return np.maximum(z, 0) + alpha * np.expm1(np.minimum(z, 0))


def elu_slope(z: Array, alpha: float = 1.0) -> Array:
    return np.where(z > 0, 1.0, alpha * np.exp(np.minimum(z, 0)))


def mish_slope(z: Array) -> Array:
    gate: Array = np.tanh(softplus(z))
    return gate + z * (1 - gate**2) * sigmoid(z)


LEAK = 0.01

# With these two constants, SELU layers keep their outputs near mean 0 and variance 1.
SELU_SCALE = 1.0507009873554805
SELU_ALPHA = 1.6732632423543772

_ALL = [
    Activation(
        "identity",
        "Identity",
        formula="z",
        value=lambda z: z,
        slope=np.ones_like,
        torch="nn.Identity()",
        init="xavier",
    ),
    Activation(
        "step",
        "Step",
        formula="1 if z > 0, else 0",
        value=lambda z: np.heaviside(z, 0),
        slope=np.zeros_like,  # flat wherever it has a slope, so no gradient gets through
        torch=None,
        init="xavier",
        bounds=(0, 1),
    ),
    Activation(
        "sigmoid",
        "Sigmoid",
        formula="1 / (1 + exp(−z))",
        value=sigmoid,
        slope=lambda z: sigmoid(z) * sigmoid(-z),
        torch="nn.Sigmoid()",
        init="xavier",
        bounds=(0, 1),
    ),
    Activation(
        "tanh",
        "Tanh",
        formula="tanh(z)",
        value=np.tanh,
        slope=lambda z: 1 - np.tanh(z) ** 2,
        torch="nn.Tanh()",
        init="xavier",
        bounds=(-1, 1),
    ),
    Activation(
        "hard-tanh",
        "Hard tanh",
        formula="max(−1, min(1, z))",
        value=lambda z: np.clip(z, -1, 1),
        slope=lambda z: (np.abs(z) < 1).astype(float),
        torch="nn.Hardtanh()",
        init="xavier",
        bounds=(-1, 1),
    ),
    Activation(
        "relu",
        "ReLU",
        formula="max(0, z)",
        value=lambda z: np.maximum(z, 0.0),
        slope=lambda z: np.heaviside(z, 0.0),  # 1 if z > 0, else 0
        torch="nn.ReLU()",
        init="he",
        can_die=True,
    ),
    Activation(
        "leaky-relu",
        "Leaky ReLU",
        formula="max(0.01 z, z)",
        value=lambda z: np.maximum(LEAK * z, z),
        slope=lambda z: np.where(z > 0, 1.0, LEAK),
        torch="nn.LeakyReLU()",
        init="he",
    ),
    Activation(
        "softplus",
        "Softplus",
        formula="ln(1 + exp(z))",
        value=softplus,
        slope=sigmoid,
        torch="nn.Softplus()",
        init="he",
    ),
    Activation(
        "gelu",
        "GELU",
        formula="z (1 + erf(z / √2)) / 2",
        value=lambda z: z * normal_cdf(z),
        slope=lambda z: normal_cdf(z) + z * normal_pdf(z),
        torch="nn.GELU()",
        init="he",
    ),
    Activation(
        "elu",
        "ELU",
        formula="z if z > 0, else exp(z) − 1",
        value=elu,
        slope=elu_slope,
        torch="nn.ELU()",
        init="he",
    ),
    Activation(
        "selu",
        "SELU",
        formula="1.05 z if z > 0, else 1.76 (exp(z) − 1)",
        value=lambda z: SELU_SCALE * elu(z, SELU_ALPHA),
        slope=lambda z: SELU_SCALE * elu_slope(z, SELU_ALPHA),
        torch="nn.SELU()",
        init="xavier",
    ),
    Activation(
        "swish",
        "Swish",
        formula="z · sigmoid(z)",
        value=lambda z: z * sigmoid(z),
        slope=lambda z: sigmoid(z) * (1 + z * sigmoid(-z)),
        torch="nn.SiLU()",
        init="he",
    ),
    Activation(
        "mish",
        "Mish",
        formula="z · tanh(softplus(z))",
        value=lambda z: z * np.tanh(softplus(z)),
        slope=mish_slope,
        torch="nn.Mish()",
        init="he",
    ),
    Activation(
        "abs",
        "Absolute",
        formula="|z|",
        value=np.abs,
        slope=np.sign,
        torch=None,
        init="he",
    ),
]

ACTIVATIONS = {activation.name: activation for activation in _ALL}
