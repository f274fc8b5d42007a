"""The same update, in fewer passes over a large network's arrays. Skip this on a first reading.

Adam divides whole arrays by plain numbers, and with 100,000 parameters each such pass costs as much as a
small layer. So its memory is swapped for stand-ins that only note those numbers, and multiply them in once.
The result differs only in its rounding.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ..arrays import Array
from ..datasets import Examples
from ..training import Recipe, State, train_step
from .recording import fast_step

_MANY_PARAMETERS = 60_000


def fastest_step(state: State, data: Examples, recipe: Recipe) -> State:
    """`fast_step`, except that a large network's Adam works on stand-ins."""
    if recipe.optimizer != "adam" or state.network.parameters.shape[-1] < _MANY_PARAMETERS:
        return fast_step(state, data, recipe)
    return _with_memory(_plain, train_step(_with_memory(_scaled, state), data, recipe))


class Scaled(NDArrayOperatorsMixin):
    """Acts like `factor * array`."""

    def __init__(self, array: Array, factor: float = 1.0) -> None:
        self.array, self.factor = array, factor

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        match (ufunc, *inputs) if method == "__call__" and not options else None:
            case np.multiply, float(number), Scaled():
                return Scaled(self.array, number * self.factor)
            case np.divide, Scaled(), float(number):
                return Scaled(self.array, self.factor / number)
            case np.divide, Scaled(), Scaled() as other if other.factor:
                return Scaled(self.array / other.array, self.factor / other.factor)
            case np.sqrt, Scaled() if self.factor > 0:
                return Scaled(np.sqrt(self.array), self.factor**0.5)
            case np.add, Scaled(), float(number) if self.factor:
                return Scaled(self.array + number / self.factor, self.factor)
            case np.add, Scaled(), other:
                return Scaled(_plain(self) + _plain(other))
        return getattr(ufunc, method)(*map(_plain, inputs), **options)


def _plain(value: Any) -> Any:
    if not isinstance(value, Scaled):
        return value
    return value.array if value.factor == 1 else value.factor * value.array


def _scaled(value: Any) -> Any:
    return Scaled(value) if isinstance(value, np.ndarray) else value


def _with_memory(convert: Callable[[Any], Any], state: State) -> State:
    m, v, _ = state.memory
    return state._replace(memory=state.memory._replace(m=convert(m), v=convert(v)))
