"""The program, run in this Python to say what is right. Only our own text is ever run here."""

from collections.abc import Iterable
from copy import deepcopy
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from ..sandbox.interpreter import Result, Rng
from .program import Design, excerpt, program
from .shapes import SHAPES

# These also run in the sandbox, after the code that is checked, and save round trips.
_PROBES = """
def _updates(parameter, gradients, rate):
    memory, found = {}, []
    for gradient in gradients:
        parameter = update(parameter, gradient, memory, rate)
        found.append(np.copy(parameter))
    return found

def _steps(layers, x, y, rate):
    memories = [({}, {}) for _ in layers]
    for _ in range(3):
        layers = train_step(layers, memories, x, y, rate)
    return layers
"""
# Only checks outside an exercise need these, and loading takes much of the time of grading.
_MEASURES = '''
def _both_passes(layers, x, sums, grad):
    return backward(layers, x, forward(layers, x), grad)

def _differences(total, array, step=1e-5):
    """Central differences. They are NaN at a corner, where the two sides disagree."""
    here, left, right = total(), np.zeros(array.shape), np.zeros(array.shape)
    for place in np.ndindex(array.shape):
        kept = array[place]
        for side, move in ((left, -step), (right, step)):
            array[place] = kept + move
            side[place] = (total() - here) / move
        array[place] = kept
    return np.where(abs(right - left) < 1e-2 * (1e-2 + abs(right)), (left + right) / 2, np.nan)

def _measured_activation_slope(z):
    left, here, right = (activation(z + move) for move in (-1e-5, 0, 1e-5))
    is_smooth = abs(right - 2 * here + left) < 1e-2 * (1e-7 + abs(right - here))
    return np.where(is_smooth, (right - left) / 2e-5, np.nan)

def _measured_loss_gradient(logits, y):
    return _differences(lambda: loss(logits.copy(), y.copy()), logits)

def _measured_linear_backward(grad, x, weights):
    biases = np.zeros(np.shape(grad.sum(axis=_ACROSS, keepdims=bool(_ACROSS))))
    total = lambda: np.sum(grad * linear(x, weights, biases))
    return [_differences(total, each) for each in (x, weights, biases)]

def _measured_backward(layers, x, sums, grad):
    total = lambda: np.sum(grad * forward(layers, x)[-1])
    return [[_differences(total, each) for each in layer] for layer in layers]
'''


def probes(design: Design, measures: bool = True) -> str:
    text = _PROBES + _MEASURES if measures else _PROBES
    return f"{text}\n_ACROSS = {SHAPES[design.shapes].example_axis}\n_WITHIN = 1 - _ACROSS\n"


@lru_cache(maxsize=8)
def _compiled(design: Design) -> CodeType:
    text = program(design) + excerpt(design, ["sigmoid", "softmax"]) + probes(design)
    return compile(text, "program", "exec")


@lru_cache(maxsize=128)
def reference(design: Design, change: str = "") -> dict[str, Any]:
    """The program's names. `change` defines some of them again."""
    names: dict[str, Any] = {}
    exec(_compiled(design), names)
    exec(change, names)
    return names


@np.errstate(all="ignore")
def result_of(names: dict[str, Any], function: str, arguments: Iterable[Any]) -> Result:
    given = list(map(_as_received, arguments))
    return Result(names[function](*given), tuple(given))


def _as_received(argument: Any) -> Any:
    is_seed = isinstance(argument, Rng) and isinstance(argument.seed, int)
    return np.random.default_rng(argument.seed) if is_seed else deepcopy(argument)
