"""The calls with which each function is tried. Dimensions differ, because square arrays hide a transpose."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nnlib.arrays import Array

from ..sandbox.interpreter import Rng
from .program import Design
from .reference import reference
from .shapes import SHAPES

HUGE = 1000.0
_RATE = 0.35  # unlike any constant of an optimizer
# Examples, then the widths of a network. No count in the first is 2, which would pass for a missing factor.
_SIZES = ((3, 4, 5, 6), (7, 4, 6, 3, 5, 2), (5, 3, 1), (1, 2, 4, 3))


class Case(NamedTuple):
    function: str  # to call: the one that is checked, or one of reference.py's that calls it
    arguments: dict[str, Any]
    is_huge: bool = False  # whether it has a logit of 1,000


def cases_of(function: str, design: Design, seed: int) -> list[Case]:
    """The first is small, has round numbers, and is the same for every seed."""
    draws = [_Draw(design, np.random.default_rng(seed if at else 0), *each) for at, each in enumerate(_SIZES)]
    draws[0].is_round = True
    if function in _SPECIAL:
        return _SPECIAL[function](draws, function)
    return [Case(function, _ARGUMENTS[function](draw)) for draw in draws]


class _Draw:
    """Random arrays for one network, in the design's convention for shapes."""

    def __init__(self, design: Design, rng: np.random.Generator, examples: int, *sizes: int) -> None:
        self.design, self.rng, self.examples, self.sizes = design, rng, examples, sizes
        self.shapes, self.is_round = SHAPES[design.shapes], False

    def numbers(self, *shape: int) -> Array:
        if self.is_round:
            tenths: Array = self.rng.integers(1, 16, shape) * self.rng.choice([-1.0, 1.0], shape)
            return tenths / 10
        return self.rng.normal(size=shape)

    def rows(self, width: int) -> Array:
        return self.shapes.examples(self.numbers(self.examples, width))

    def layer(self, inputs: int, units: int) -> tuple[Array, Array]:
        return self.shapes.weights(self.numbers(units, inputs)), self.shapes.biases(self.numbers(units))

    def targets(self, outputs: int) -> Array:
        if self.design.head == "regression":
            return self.rows(outputs)
        if self.design.head == "softmax":
            return self.shapes.examples(np.eye(outputs)[self.rng.integers(outputs, size=self.examples)])
        return (self.rows(outputs) > 0).astype(float)

    def outputs(self, wanted: int) -> int:
        return {"binary": 1, "softmax": max(2, wanted)}.get(self.design.head, wanted)

    def z(self) -> dict[str, Any]:
        z = self.rows(self.sizes[0])
        if not self.is_round:
            z *= 6
            # The corner of a ReLU; and `np.vectorize` takes the type of all results from the first.
            z.flat[:2] = abs(z.flat[0]) * (-1) ** self.sizes[0], 0
        return {"z": z}

    def linear(self) -> dict[str, Any]:
        weights, biases = self.layer(*self.sizes[:2])
        return {"x": self.rows(self.sizes[0]), "weights": weights, "biases": biases}

    def linear_backward(self) -> dict[str, Any]:
        given = self.linear()
        return {"grad": self.rows(self.sizes[1]), "x": given["x"], "weights": given["weights"]}

    def forward(self) -> dict[str, Any]:
        return {"layers": [self.layer(*pair) for pair in pairwise(self.sizes)], "x": self.rows(self.sizes[0])}

    def backward(self) -> dict[str, Any]:
        while True:
            given = self.forward()
            sums = reference(self.design)["forward"](**given)
            if not any((np.abs(each) < 1e-6).any() for each in sums):  # at a corner, either slope is right
                return given | {"sums": sums, "grad": self.rows(self.sizes[-1])}


def _of_logits(draws: list[_Draw], function: str) -> list[Case]:
    def case(logits: Array, y: Array, is_huge: bool = False) -> Case:
        return Case(function, {"logits": logits} | ({} if function == "softmax" else {"y": y}), is_huge)

    widths = [draw.outputs(width) for draw, width in zip(draws, (4, 1, 3, 2), strict=True)]
    cases = [case(draw.rows(n), draw.targets(n)) for draw, n in zip(draws, widths, strict=True)]
    first, width = draws[0], draws[0].outputs(4)
    if first.design.head == "regression" and function != "softmax":
        return cases
    # The first example is sure and wrong. The others vanish if they are shifted by its largest logit.
    logits = np.array([[HUGE, 0, -1, 2], [1, 2, 0, -1], [-HUGE, -HUGE - 1, -HUGE + 2, -HUGE]])[:, :width]
    y = np.eye(4)[[1, 2, 0]][:, :width]
    return [*cases, case(first.shapes.examples(logits), first.shapes.examples(y), is_huge=True)]


def _of_update(draws: list[_Draw], function: str) -> list[Case]:
    def steps(draw: _Draw, *shape: int, scale: Array | float = 1.0, rate: float = _RATE) -> Case:
        gradients = [draw.numbers(*shape) * scale for _ in range(4)]
        return Case("_updates", {"parameter": draw.numbers(*shape), "gradients": gradients, "rate": rate})

    first, other = draws[:2]
    once = {"parameter": first.numbers(3, 4), "gradient": first.numbers(3, 4), "memory": {}, "rate": _RATE}
    faint = np.array([1, 1e-2, 1e-4, 1e-6, 0])  # a dead unit's gradient is exactly 0
    return [
        Case(function, once),
        steps(first, 3, 4),
        steps(other, 5, 3, scale=5, rate=other.rng.uniform(0.2, 0.4)),
        steps(other, 5, scale=faint),
    ]


def _of_train_step(draws: list[_Draw], function: str) -> list[Case]:
    def batch(draw: _Draw) -> dict[str, Any]:
        draw.sizes = (*draw.sizes[:-1], draw.outputs(draw.sizes[-1]))
        given = draw.forward() | {"y": draw.targets(draw.sizes[-1])}
        # Large logits would leave gradients that are mere rounding, which Adam then magnifies.
        return given | {"layers": [(weights / 2, biases) for weights, biases in given["layers"]]}

    first = batch(draws[0])
    memories: list[Any] = [({}, {}) for _ in first["layers"]]
    once = Case(function, {"layers": first["layers"], "memories": memories} | first | {"rate": _RATE})
    rates = [_RATE, *draws[1].rng.uniform(0.01, 0.05, 3).tolist()]
    return [once, *(Case("_steps", batch(a) | {"rate": b}) for a, b in zip(draws, rates, strict=True))]


def _of_start_weights(draws: list[_Draw], function: str) -> list[Case]:
    """starting.py reads these by their places."""
    seed = int(draws[1].rng.integers(1, 2**30))
    calls = [(4, 3, 0), (4, 3, 0), (4, 3, seed), (120, 50, seed), (30, 140, seed + 1)]
    return [Case(function, {"inputs": a, "units": b, "rng": Rng(each)}) for a, b, each in calls]


_ARGUMENTS: dict[str, Callable[[_Draw], dict[str, Any]]] = {
    "activation": _Draw.z,
    "activation_slope": _Draw.z,
    "linear": _Draw.linear,
    "linear_backward": _Draw.linear_backward,
    "forward": _Draw.forward,
    "backward": _Draw.backward,
}
_SPECIAL: dict[str, Callable[[list[_Draw], str], list[Case]]] = {
    "loss": _of_logits,
    "loss_gradient": _of_logits,
    "softmax": _of_logits,
    "update": _of_update,
    "train_step": _of_train_step,
    "start_weights": _of_start_weights,
}
