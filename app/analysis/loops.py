"""One forward pass with its weighted sums written in three ways, and how long each way takes."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from nnlib import Network
from nnlib.arrays import Array
from nnlib.core import Linear
from nnlib.layout import is_matrix

from ..jobs import Job
from ..training.run import Run

_MOST_POINTS = 400
_MOST_PRODUCTS = 1_000_000  # in one pass. A large network therefore gets fewer points.
_PRODUCTS_AT_ONCE = 10_000  # which take the loops a few milliseconds in a browser
# In seconds. A browser's clock may tick only once a millisecond, so a quick pass is repeated many times.
_LEAST_TIME, _STRETCH = 0.2, 0.005

Call = Callable[[], Any]


class Way(NamedTuple):
    """The code is text, because the page shows what it runs and the browser has no source files."""

    label: str
    source: str
    is_plain: bool = False  # whether it works on lists, without NumPy

    def given(self, array: Array) -> Any:
        return array.tolist() if self.is_plain else array

    def compiled(self) -> Callable[..., Any]:
        names: dict[str, Any] = {"np": np}
        exec(self.source, names)
        function: Callable[..., Any] = names["layer"]
        return function


_LOOPS = """\
def layer(points, weights, biases):
    sums = []
    for x in points:
        row = []
        for w, b in zip(weights, biases):
            total = 0.0
            for i in range(len(x)):
                total += w[i] * x[i]
            row.append(total + b)
        sums.append(row)
    return sums"""

_DOT_PRODUCTS = """\
def layer(points, weights, biases):
    units = []
    for w, b in zip(weights, biases):
        units.append(points.dot(w) + b)
    return np.transpose(units)"""

_MATRIX_PRODUCT = """\
def layer(points, weights, biases):
    return points @ weights.T + biases"""

WAYS = (
    Way("Python loops", _LOOPS, is_plain=True),
    Way("A dot product for each unit", _DOT_PRODUCTS),
    Way("A matrix product for each layer", _MATRIX_PRODUCT),
)


class Workload(NamedTuple):
    """All that the times depend on."""

    sizes: tuple[int, ...]
    points: int
    products: int  # multiplications of an input by a weight, for one point


class Timings(NamedTuple):
    workload: Workload
    seconds: tuple[float, ...]  # of one pass, for each way
    difference: float  # the largest, between two ways' values for an output's sum


def workload_of(run: Run) -> Workload:
    places = run.network.layout.places
    products = sum(place.span.stop - place.span.start for place in places if is_matrix(place.name))
    points = min(len(run.problem.train.x), _MOST_POINTS, max(1, _MOST_PRODUCTS // products))
    return Workload(run.network.sizes, points, products)


def time_the_ways(run: Run) -> Job[Timings]:
    workload, results, seconds = workload_of(run), [], []
    for way in WAYS:
        logits, calls = yield from forward_by(way, run.network, run.problem.train.x[: workload.points])
        results.append(logits)
        seconds.append((yield from seconds_for(calls)))
    return Timings(workload, tuple(seconds), float(np.ptp(results, axis=0).max()))


def forward_by(way: Way, network: Network, x: Array) -> Job[tuple[Array, list[Call]]]:
    """The output's sums, and all the calls of the way's code that went into them."""
    calls = []
    for plan, parameters in zip(network.plans, network.named(), strict=True):
        values = {"input": x, **parameters}
        for piece in plan.evaluated:
            arrays = [values[name] for name in piece.reads]
            if isinstance(piece, Linear):
                x, more = yield from _weighted_sums(way, *arrays)
                calls += more
            else:
                x = piece.forward(*arrays)
            values[piece.makes] = x
    return x, calls


def _weighted_sums(way: Way, x: Array, weights: Array, biases: Array) -> Job[tuple[Array, list[Call]]]:
    """The loops get a few points or units at a time, so that the page can go on in between."""
    function, sums, calls = way.compiled(), np.empty((len(x), len(weights))), list[Call]()
    most = _PRODUCTS_AT_ONCE if way.is_plain else x.size * len(weights)
    for units in _parts(len(weights), most // x.shape[1]):
        parameters = way.given(weights[units]), way.given(biases[0, units])
        for rows in _parts(len(x), most // weights.size):
            calls.append(partial(function, way.given(x[rows]), *parameters))
            sums[rows, units] = calls[-1]()
            yield
    return sums, calls


def _parts(count: int, size: int) -> list[slice]:
    return [slice(first, first + max(1, size)) for first in range(0, count, max(1, size))]


def seconds_for(calls: list[Call], clock: Callable[[], float] = perf_counter) -> Job[float]:
    """The mean time of making each call once. What the page does in between is not counted."""
    seconds, made = 0.0, 0
    while seconds < _LEAST_TIME or made % len(calls):
        before = clock()
        while (start := clock()) == before:  # from one tick to another, even a coarse clock is exact
            pass
        while (elapsed := clock() - start) < _STRETCH:
            calls[made % len(calls)]()
            made += 1
            if seconds >= _LEAST_TIME and made % len(calls) == 0:
                return (seconds + clock() - start) / (made // len(calls))
        seconds += elapsed
        yield
    return seconds / (made // len(calls))
