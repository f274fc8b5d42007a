"""The loss over a plane or a line through the space of all parameters."""

from dataclasses import dataclass, replace
from math import isqrt
from typing import Literal, NamedTuple

import numpy as np

from nnlib import Examples, Network, forward
from nnlib.activations import Activation
from nnlib.arrays import Array
from nnlib.heads import REGRESSION, Head
from nnlib.layout import is_matrix

from ..data.problem import Problem
from ..jobs import Job
from ..settings.schema import DEFAULTS, Settings
from ..training.experiment import Experiment
from ..training.run import Run

Kind = Literal["whole", "path", "slice", "start", "mirror", "pair"]

_NUMBERS_AT_ONCE = 60_000  # which take about two milliseconds in a browser
_WORK_PER_PLACE = 1_000_000  # multiplications. A large network is therefore measured on fewer points.
_MOMENTS_FOR_DIRECTIONS = 40
_REACH = 3.0  # from the centre of the map to its edge, at least
_BEYOND_THE_ENDS = 0.25  # of a line


class Subject(NamedTuple):
    """What a map is of. While this stays the same, a map of an earlier step is still worth showing."""

    kind: Kind
    chosen: tuple[int, ...]  # the positions of the two parameters, where those are the axes
    function: "Function"
    run: tuple[int, bytes] | None  # which network, and how it started. A whole surface depends on neither.


@dataclass(frozen=True, eq=False)
class Surface:
    """The network at the place (a, b) has the parameters `origin + a × directions[0] + b × directions[1]`."""

    subject: Subject
    run: Run
    origin: Array
    directions: Array  # two rows of length 1 at right angles, or one row that reaches the far end of a line
    window: Array  # a row for each direction: the lowest and the highest coordinate
    statistics: tuple[Array, Array] | None = None  # batch norm's, at the two ends of a line
    losses: Array | None = None  # in rows from the bottom up

    @property
    def ticks(self) -> list[Array]:
        assert self.losses is not None
        return [np.linspace(low, high, len(self.losses)) for low, high in self.window]

    def project(self, parameters: Array) -> Array:
        return (parameters - self.origin) @ self.directions.T

    def share_of(self, path: Array) -> float | None:
        """Of the path's squared distances from the mapped network, the part that lies in the plane."""
        offsets = path - self.run.network.parameters
        total = np.square(offsets).sum()
        return float(min(1, np.square(offsets @ self.directions.T).sum() / total)) if total > 0 else None


class Function(NamedTuple):
    """Two runs that agree in this would have the same loss with the same parameters."""

    data: Problem
    widths: tuple[int, ...]
    activation: tuple[Activation | None, ...]
    layers: tuple[type, ...]  # the kinds of their pieces
    loss: Head
    penalties: tuple[float, float]


def function_of(run: Run) -> Function:
    network, penalties = run.network, (run.recipe.l1, run.recipe.l2)
    activations = tuple(plan.activation for plan in network.plans)
    kinds = tuple(type(piece) for plan in network.plans for piece in plan.evaluated)
    return Function(run.problem, network.sizes, activations, kinds, network.head, penalties)


def kinds_on_offer(experiment: Experiment, which: int) -> list[Kind]:
    network, functions = experiment.runs[which].network, list(map(function_of, experiment.runs))
    kinds: list[Kind] = ["whole", "start"] if len(network.parameters) == 2 else ["path", "slice", "start"]
    if max(network.sizes[1:-1], default=0) > 1:
        kinds.append("mirror")
    if len(functions) == 2 and functions[0] == functions[1]:
        kinds.append("pair")
    return kinds


def subject_of(experiment: Experiment, which: int, settings: Settings) -> Subject:
    run, kinds = experiment.runs[which], kinds_on_offer(experiment, which)
    kind = next((kind for kind in kinds if kind == settings.landscape), kinds[0])
    if kind == "path" and np.array_equal(run.origin, run.network.parameters):
        kind = "slice"  # there is no path yet
    count = len(run.network.parameters)
    is_corner = run.problem.kind == "image" and settings.landscape_axes == DEFAULTS.landscape_axes
    side = isqrt(run.network.sizes[0])
    middle = (side * side - side) // 2  # A picture's first pixels are blank, and would give a flat slice.
    axes = (middle, middle + side + 1) if is_corner else settings.landscape_axes
    across, up = (min(number, count) - 1 for number in axes)
    chosen = {"whole": (0, 1), "slice": (across, up if up != across else (across + 1) % count)}.get(kind, ())
    own = None if kind == "whole" else (which, run.origin[:16].tobytes())
    return Subject(kind, chosen, function_of(run), own)


def path_of(experiment: Experiment, which: int) -> Array:
    """The parameters at each moment that the timeline has kept, up to the step on screen."""
    now, step = experiment.runs[which].network, experiment.step
    earlier = [moment.runs[which].network for moment in experiment.timeline.moments if moment.step < step]
    return np.array([each.parameters for each in (*earlier, now) if each.sizes == now.sizes])


def lay_out(experiment: Experiment, which: int, subject: Subject, earlier: Surface | None) -> Surface:
    """Where the map lies. Its losses are still to be measured."""
    run, kind = experiment.runs[which], subject.kind
    now = run.network.parameters
    if kind in ("start", "mirror", "pair"):
        return _line(experiment, run, subject)
    path = path_of(experiment, which)
    if kind == "path":
        surface = Surface(subject, run, now, _main_directions(path, earlier), np.zeros((2, 2)))
        places = surface.project(path)
        low, high = places.min(axis=0), places.max(axis=0)
        return replace(surface, window=_square((low + high) / 2, 0.8 * max((high - low).max(), 1e-6)))
    directions = np.zeros((2, len(now)))
    directions[[0, 1], subject.chosen] = 1
    origin = now * (1 - directions.sum(axis=0))  # so that a place's coordinates are the two parameters
    if kind == "slice":
        return Surface(subject, run, origin, directions, _square(np.round(directions @ now), _REACH))
    if earlier and holds(earlier.window, run.origin):  # the map must not move under a drag
        return replace(earlier, run=run)
    centre = _best_line(run)
    doublings = np.ceil(np.log2(max(1, 1.05 * np.abs(run.origin - centre).max() / _REACH)))
    return Surface(subject, run, origin, directions, _square(centre, _REACH * 2**doublings))


def holds(window: Array, place: Array) -> bool:
    return bool(((window[:, 0] <= place) & (place <= window[:, 1])).all())


def measured(surface: Surface, side: int) -> Job[Surface]:
    """With the loss at `side` places along each direction."""
    run, (x, y) = surface.run, examples_for(surface.run)
    meshes = np.meshgrid(*(np.linspace(low, high, side) for low, high in surface.window))
    places = np.column_stack([mesh.ravel() for mesh in meshes])
    at_once = max(1, _NUMBERS_AT_ONCE // (len(x) * sum(run.network.sizes[1:]) + len(surface.origin)))
    losses = []
    for first in range(0, len(places), at_once):
        some = places[first : first + at_once]
        parameters, statistics = surface.origin + some @ surface.directions, None
        if surface.statistics:
            near, far = surface.statistics
            statistics = near + np.clip(some, 0, 1) * (far - near)
        logits = forward(run.network.with_parameters(parameters, statistics), x).logits
        penalty = (run.recipe.l1 * np.abs(parameters) + run.recipe.l2 / 2 * parameters**2).sum(axis=1)
        losses.append(run.network.head.loss(logits, np.broadcast_to(y, logits.shape)) + penalty)
        yield
    return replace(surface, losses=np.concatenate(losses).reshape(meshes[0].shape))


def examples_for(run: Run) -> Examples:
    x, y = run.problem.sample(run.problem.train)
    rows = max(32, _WORK_PER_PLACE // len(run.network.parameters))
    return Examples(x[:rows], y[:rows])


def mirrored(network: Network) -> Network:
    """The same function, with the units of each hidden layer in reverse order."""
    copy = network.copy()
    for layer, values in enumerate(copy.named()):
        units, inputs = (-1 if is_hidden else 1 for is_hidden in (layer < len(copy.layers) - 1, layer > 0))
        for name, array in values.items():
            array[:] = array[::units, ::inputs] if is_matrix(name) else array[:, ::units]
    return copy


def _line(experiment: Experiment, run: Run, subject: Subject) -> Surface:
    if subject.kind == "start":
        near, far = replace(run.network, parameters=run.origin, statistics=None), run.network
    elif subject.kind == "pair":
        run = experiment.runs[0]
        near, far = run.network, experiment.runs[1].network
    else:
        near, far = run.network, mirrored(run.network)
    window = np.array([[-_BEYOND_THE_ENDS, 1 + _BEYOND_THE_ENDS]])
    first, last = near.copy().statistics, far.copy().statistics
    statistics = None if first is None or last is None else (first, last)
    direction = far.parameters - near.parameters
    return Surface(subject, run, near.parameters, direction[None], window, statistics)


def _main_directions(path: Array, earlier: Surface | None) -> Array:
    """Of all planes through the path's end, the one that comes closest to the rest of it."""
    offsets = path[:: 1 + len(path) // _MOMENTS_FOR_DIRECTIONS] - path[-1]
    # The two more rows are too small to matter, unless the path is straight and gives only one direction.
    waves = [np.resize(np.cos(pace * np.arange(1000)), path.shape[1]) for pace in (1, 2)]
    filler = 1e-5 * (np.abs(offsets).max() or 1) * np.array(waves)
    offsets = np.vstack([offsets, filler])
    _, mixtures = np.linalg.eigh(offsets @ offsets.T)
    directions = mixtures[:, [-1, -2]].T @ offsets
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    # Their signs are arbitrary, and must not flicker.
    guide = earlier.directions if earlier else -offsets[:1]
    return np.asarray(directions * np.where((directions * guide).sum(axis=1, keepdims=True) < 0, -1, 1))


def _best_line(run: Run) -> Array:
    """The whole numbers nearest to the best weight and bias."""
    x, y = examples_for(run)
    if run.problem.head is not REGRESSION or not x.var() > 1e-12:
        return np.zeros(2)
    weight = np.mean((x - x.mean()) * y) / x.var()
    return np.round([weight, y.mean() - weight * x.mean()])


def _square(centre: Array, reach: float) -> Array:
    return np.column_stack([centre - reach, centre + reach])
