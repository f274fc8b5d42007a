"""One network at one step of its training. A run never changes: each function returns a new one."""

from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter

import numpy as np

from nnlib import ACTIVATIONS, Network, Recipe, State, make_network, train_step
from nnlib.arrays import Array, Flags
from nnlib.network import count_parameters, unflatten
from nnlib.optimizers import Memory
from nnlib.surgery import resize, transplant
from nnlib.training import apply_gradient, gradient, next_batch

from ..data.problem import Problem, make_problem
from ..jobs import Job
from ..settings.schema import DATA, DECLARATIONS, NETWORK, Settings
from ..settings.value_types import Shaped
from .chunks import chunk_size, is_too_much_at_once

# A loss cannot grow a millionfold unless the weights grow first, and they are far cheaper to watch.
_SUSPECT_GROWTH = 1.2
_RECIPE_KEYS = {declared.recipe: key for key, declared in DECLARATIONS.items() if declared.recipe}


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    problem: Problem
    state: State
    origin: Array  # the parameters at step 0, to tell how far they have moved
    parked: Array  # what each cut parameter gets back when it is reconnected

    @property
    def network(self) -> Network:
        return self.state.network

    @cached_property
    def cut(self) -> Flags:
        return cut_flags(self.settings, self.network)

    @cached_property
    def recipe(self) -> Recipe:
        values = {field: self.settings[key] for field, key in _RECIPE_KEYS.items()}
        values["batch"] = None if self.settings.batch == "full" else self.settings.batch
        return Recipe(**values, cut=self.cut if self.settings.cut.for_shape(self.network.sizes) else None)

    @property
    def has_large_batch(self) -> bool:
        """Whether one step is too much work for one frame."""
        rows = len(self.problem.train.x)
        return is_too_much_at_once(self.network, min(self.recipe.batch or rows, rows))

    def at(self, state: State) -> "Run":
        return Run(self.settings, self.problem, state, self.origin, self.parked)

    def with_parameters(self, parameters: Array) -> "Run":
        network = self.network.with_parameters(np.where(self.cut, 0.0, parameters))
        return self.at(self.state._replace(network=network))


def cut_flags(settings: Settings, network: Network) -> Flags:
    flags = np.zeros(len(network.parameters), bool)
    flags[list(settings.cut.for_shape(network.sizes))] = True
    return flags


def start(settings: Settings) -> Run:
    problem = make_problem(settings)
    sizes = problem.sizes(settings.hidden)
    network = make_network(
        sizes, problem.head, settings.activation, settings.init, settings.resolved_weight_seed
    )
    uncut = np.array(settings.weights.for_shape(sizes) or network.parameters, float)
    network = network.with_parameters(np.where(cut_flags(settings, network), 0.0, uncut))
    return Run(settings, problem, State(network), network.parameters, uncut)


def must_restart(old: Settings, new: Settings) -> bool:
    changed = {key for key in old.differences(new) if new.applies(key)}
    kept = {key for key in changed if DECLARATIONS[key].keeps_weights}
    if new.keep and kept and len(old.hidden) == len(new.hidden):
        # Both of these follow along: B's initializer, and the shape that hand-set weights have.
        changed -= {*kept, "init", "weights"}
    other_table = new.dataset == "table" and old.table is not new.table
    return other_table or any(DECLARATIONS[key].effect in (DATA, NETWORK) for key in changed)


def retune(run: Run, settings: Settings) -> Run:
    """Go on from the same step under settings that need no restart."""
    state, problem = run.state, run.problem
    if settings.drawn != run.settings.drawn:
        problem = make_problem(settings)
        state = state._replace(waiting=state.waiting[:0])
    if settings.optimizer != run.settings.optimizer:
        state = state._replace(memory=Memory(), optimizer=None)
    uncut = np.where(run.cut, run.parked, run.network.parameters)
    network = replace(run.network, activation=ACTIVATIONS[settings.activation])
    tuned = Run(settings, problem, state._replace(network=network), run.origin, uncut)
    if problem.sizes(settings.hidden) != network.sizes:
        return _resized(tuned)
    return tuned.with_parameters(uncut)


def carried_cuts(run: Run, sizes: tuple[int, ...]) -> Shaped:
    """The same cuts in a network of other widths. A unit that was switched off stays off."""
    flags = transplant(run.cut * 1.0, run.network.sizes, np.zeros(count_parameters(sizes)), sizes)
    for old, new in zip(unflatten(run.cut * 1.0, run.network.sizes), unflatten(flags, sizes), strict=True):
        off = np.flatnonzero(old.weights[:, : new.weights.shape[1]].all(axis=0))
        new.weights[:, off] = 1
    return Shaped(sizes, tuple(np.flatnonzero(flags).tolist())) if flags.any() else Shaped()


def _resized(run: Run) -> Run:
    old, settings, problem = run.network, run.settings, run.problem
    # Always a random initializer: all-zero or all-equal newcomers would never learn anything new.
    fresh = make_network(
        problem.sizes(settings.hidden), problem.head, settings.activation, seed=settings.resolved_weight_seed
    )
    x = problem.sample(problem.train).x
    network = resize(old, fresh, x if len(x) else np.zeros((1, old.sizes[0])))

    def carried(vector: Array | float, filler: Array) -> Array:
        return transplant(np.broadcast_to(vector, old.parameters.shape), old.sizes, filler, network.sizes)

    zeros = np.zeros_like(network.parameters)
    m, v, t = run.state.memory
    state = run.state._replace(network=network, memory=Memory(carried(m, zeros), carried(v, zeros), t))
    resized = Run(
        settings, problem, state, carried(run.origin, network.parameters), carried(run.parked, zeros)
    )
    return resized.with_parameters(network.parameters)


def advance(runs: tuple[Run, ...], steps: int, deadline: float = np.inf) -> Job[tuple[Run, ...]]:
    """Train the runs in step with each other, for at least one step and at most `steps`.

    They stop early at the deadline, and as soon as some weights jump, so that the caller can look
    for divergence before it has a chance to pass unseen.
    """
    if any(run.has_large_batch for run in runs):
        stepped = []
        for run in runs:
            stepped.append(run.at((yield from _step_in_chunks(run))))
        return tuple(stepped)
    data, recipes = [run.problem.train for run in runs], [run.recipe for run in runs]
    limits = [_SUSPECT_GROWTH * float(run.network.parameters.dot(run.network.parameters)) for run in runs]
    states = tuple(run.state for run in runs)
    for _ in range(steps):
        states = tuple(map(train_step, states, data, recipes))
        if not all(map(_is_within, states, limits)) or perf_counter() > deadline:
            break
    return tuple(map(Run.at, runs, states))


def _step_in_chunks(run: Run) -> Job[State]:
    """The gradient of a mean loss is the weighted mean of its chunks' gradients."""
    (x, y), recipe = run.problem.train, run.recipe
    rows, waiting = next_batch(run.state, len(x), recipe)
    size = chunk_size(run.network) if run.has_large_batch else len(rows)
    total = np.zeros_like(run.network.parameters)
    for first in range(0, len(rows), size):
        yield
        chunk = rows[first : first + size]
        total += gradient(run.network, x[chunk], y[chunk], recipe) * (len(chunk) / len(rows))
    return apply_gradient(run.state, total, waiting, recipe)


def _is_within(state: State, limit: float) -> bool:
    return float(state.network.parameters.dot(state.network.parameters)) <= limit
