"""The same training step, faster. There is no mathematics here: skip this on a first reading.

In a browser, a small network spends half of its step in Python, finding its way from one NumPy call
to the next. That way is the same at every step. So we run `batch_gradient` once on stand-ins that
note each call, and later repeat only the calls. The results are the same, bit for bit.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ..activations import ACTIVATIONS, Activations
from ..arrays import Array
from ..datasets import Examples
from ..gaussian import normal_cdf
from ..heads import Head
from ..layers import Options
from ..network import Network
from ..training import Recipe, State, batch_gradient, train_step

# A recording keeps all its arrays. Past this many numbers, that costs memory and saves little time.
_MOST_NUMBERS = 100_000
# Only these are known to depend on z alone. A recording would freeze another one's random numbers.
_CHECKED = "identity step sigmoid tanh hard-tanh relu leaky-relu softplus gelu elu selu swish mish abs"
_REPEATABLE = {ACTIVATIONS[name] for name in _CHECKED.split()}


def fast_step(state: State, data: Examples, recipe: Recipe) -> State:
    """`train_step`, from a recording if the network is small and plain. Use it from one thread only."""
    return train_step(state, data, recipe, _replayed_gradient)


def _replayed_gradient(
    network: Network, x: Array, y: Array, masks: Sequence[Array]
) -> tuple[Array, Array | None]:
    shapes = network.parameters.shape, x.shape, y.shape
    if replay := _record(network.sizes, network.activation, network.head, network.options, shapes):
        return replay(network.parameters, x, y), None
    return batch_gradient(network, x, y, masks)


@lru_cache(maxsize=16)
def _record(
    sizes: tuple[int, ...],
    activation: Activations,
    head: Head,
    options: Options,
    shapes: tuple[tuple[int, ...], ...],
) -> Callable[[Array, Array, Array], Array] | None:
    (*stack, count), rows = shapes[0], shapes[1][-2]
    if np.prod(stack) * (count + rows * sum(sizes)) > _MOST_NUMBERS:
        return None
    calls: list[Callable[[], object]] = []
    theta, inputs, targets = arrays = [np.zeros(shape) for shape in shapes]
    stand_ins: list[Any] = [_StandIn(array, calls) for array in arrays]
    network = Network(sizes, stand_ins[0], activation, head, options)
    if not network.is_plain or not _REPEATABLE.issuperset(plan.activation for plan in network.plans[:-1]):
        return None
    try:
        with np.errstate(all="ignore"):
            g, _ = batch_gradient(network, stand_ins[1], stand_ins[2])
    except _CannotRecord:  # a head of your own may need real arrays
        return None
    result: Array = _unwrapped(g)

    def replay(parameters: Array, x: Array, y: Array) -> Array:
        theta[...], inputs[...], targets[...] = parameters, x, y
        for call in calls:
            call()
        return result.copy()

    return replay


class _CannotRecord(Exception):
    pass


class _StandIn(NDArrayOperatorsMixin):
    """Acts like its array, and notes how to compute each result again, into the same memory.

    It refuses to become a plain array or a truth value, since what followed would go unrecorded.
    """

    def __init__(self, array: Array, calls: list[Callable[[], object]]) -> None:
        self.array, self.calls = array, calls
        self.shape, self.ndim = array.shape, array.ndim
        self.results: dict[tuple[Any, ...], tuple[_StandIn, Any]] = {}

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> "_StandIn":
        if method != "__call__" or options:
            return self._call(getattr(ufunc, method), *inputs, **options)
        # A slope often repeats its function's calls, such as tanh(z). Once is enough.
        key = ufunc, *[repr(each) if isinstance(each, float) else id(each) for each in inputs]
        if key not in self.results:
            self.results[key] = self._call_ufunc(ufunc, inputs), inputs  # kept, so that their ids stay theirs
        return self.results[key][0]

    def _call_ufunc(self, ufunc: np.ufunc, inputs: Sequence[Any]) -> "_StandIn":
        # NumPy would turn a Python float into an array at every call.
        arrays = [np.array(each) if isinstance(each, float) else _unwrapped(each) for each in inputs]
        result = ufunc(*arrays)
        by_name = ufunc in (np.maximum, np.minimum)  # these two take `out` in no other way
        self.calls.append(partial(ufunc, *arrays, out=result) if by_name else partial(ufunc, *arrays, result))
        return _StandIn(result, self.calls)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> "_StandIn":
        return self._call(function, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if callable(getattr(self.array, name)):
            return partial(self._call, getattr(np.ndarray, name), self)
        return self._call(getattr, self, name)

    def __getitem__(self, key: Any) -> "_StandIn":
        return self._call(np.ndarray.__getitem__, self, key)

    def _refuse(self, *arguments: Any, **options: Any) -> Any:
        raise _CannotRecord

    __array__ = __bool__ = _refuse

    def _call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> "_StandIn":
        arrays = _unwrapped(arguments)
        call = partial(function, *arrays, **options)
        result = call()
        if function is np.ndarray.sum:  # which would find its way to this through Python
            self.calls.append(partial(np.add.reduce, *arrays, **{"axis": None, **options}, out=result))
        elif function is np.concatenate:
            self.calls.append(partial(call, out=result))
        elif not np.may_share_memory(result, self.array):  # a view follows its array by itself
            self.calls.append(lambda: np.copyto(result, call()))
        return _StandIn(result, self.calls)


def _recorded_cdf(z: _StandIn) -> Any:
    """Its table cannot take a stand-in as an index. GELU and its slope share the one call."""
    if (normal_cdf,) not in z.results:
        z.results[normal_cdf,] = z._call(normal_cdf, z), None
    return z.results[normal_cdf,][0]


normal_cdf.register(_StandIn, _recorded_cdf)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_unwrapped, value))
    return value.array if isinstance(value, _StandIn) else value
