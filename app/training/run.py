"""One network at one step of its training. A run never changes: each function returns a new one."""

from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np

from nnlib import Network, Recipe, State, make_network
from nnlib.arrays import Array, Flags
from nnlib.extras.chunks import train_step_in_chunks
from nnlib.extras.factors import fastest_step
from nnlib.extras.surgery import resize, transplant
from nnlib.heads import with_squared_loss
from nnlib.layout import is_matrix
from nnlib.network import count_parameters, parameter_layout
from nnlib.optimizers import Memory

from ..data.problem import Problem, make_problem
from ..jobs import Job
from ..settings.schema import DATA, DECLARATIONS, NETWORK, Settings
from ..settings.value_types import Shaped
from .chunks import chunk_size, is_too_much_at_once
from .readings import Own, own_parts

Memories = tuple[dict[str, Any], ...]
MOST_KEPT = 16  # numbers and arrays in the memory that a student's `update` has for each array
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
    is_edited: bool = False  # whether its weights were changed by hand since it started
    # For a student's code: the memory of each layer's weights and biases. None until that code has run.
    memories: Memories | None = None

    @property
    def network(self) -> Network:
        return self.state.network

    @cached_property
    def own(self) -> Own:
        return own_parts(self.settings, self.problem.head)

    @property
    def awaits_start(self) -> bool:
        """Whether its weights only stand in for those that the student's code will draw."""
        is_untouched = self.memories is None and not self.state.step
        return (
            is_untouched and Own.START in self.own and not self.settings.weights.for_shape(self.network.sizes)
        )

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

    @property
    def uncut(self) -> Array:
        """The parameters as they would be if all were reconnected."""
        return np.where(self.cut, self.parked, self.network.parameters)

    def at(self, state: State) -> "Run":
        return Run(
            self.settings, self.problem, state, self.origin, self.parked, self.is_edited, self.memories
        )

    def with_parameters(self, parameters: Array, statistics: Array | None = None) -> "Run":
        network = self.network.with_parameters(np.where(self.cut, 0.0, parameters), statistics)
        return self.at(self.state._replace(network=network))


def cut_flags(settings: Settings, network: Network) -> Flags:
    flags = np.zeros(len(network.parameters), bool)
    flags[[index for index in settings.cut.for_shape(network.sizes) if index < len(flags)]] = True
    return flags


def _untrained(settings: Settings, problem: Problem, init: str) -> Network:
    head = with_squared_loss(problem.head) if settings.loss == "squared" else problem.head
    sizes, seed = problem.sizes(settings.hidden), settings.resolved_weight_seed
    inits = init.split(",") if "," in init else init
    return make_network(sizes, head, settings.activation_functions, inits, seed, settings.options)


def start(settings: Settings) -> Run:
    problem = make_problem(settings)
    network = _untrained(settings, problem, settings.init)
    uncut, typed = network.parameters.copy(), settings.weights.for_shape(network.sizes)
    # Numbers that were typed under another norm or gate still give the weights and biases.
    count = len(typed) if len(typed) in (0, len(uncut)) else count_parameters(network.sizes)
    uncut[:count] = typed[:count]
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
    if (settings.drawn, settings.hidden) != (run.settings.drawn, run.settings.hidden):
        problem = make_problem(settings)  # whose sample is smaller for a very wide network
    if settings.drawn != run.settings.drawn:
        state = state._replace(waiting=state.waiting[:0])
    if settings.optimizer != run.settings.optimizer:
        state = state._replace(memory=Memory(), optimizer=None)
    uncut = run.uncut
    functions = settings.activation_functions
    activation = functions if settings.activations else functions[0]
    state = state._replace(network=replace(run.network, activation=activation, options=settings.options))
    tuned = replace(run, settings=settings, problem=problem, state=state, parked=uncut)
    has_other_rule = settings.optimizer != run.settings.optimizer and Own.UPDATE not in run.own
    if run.memories and (has_other_rule or settings.hidden != run.settings.hidden):
        tuned = replace(tuned, memories=())
    if problem.sizes(settings.hidden) != run.network.sizes:
        return _resized(tuned)
    return tuned.with_parameters(uncut)


def carried_cuts(run: Run, sizes: tuple[int, ...]) -> Shaped:
    """The same cuts in a network of other widths. A unit that was switched off stays off."""
    network, cuts = run.network, run.cut * 1.0
    layout = parameter_layout(sizes, network.options)
    flags = transplant(cuts, network.sizes, np.zeros(layout.size), sizes, network.options)
    for old, new in zip(network.layout.split(cuts), layout.split(flags), strict=True):
        for name in filter(is_matrix, new):
            new[name][:, np.flatnonzero(old[name][:, : new[name].shape[1]].all(axis=0))] = 1
    return Shaped(sizes, tuple(np.flatnonzero(flags).tolist())) if flags.any() else Shaped()


def _resized(run: Run) -> Run:
    old, settings, problem = run.network, run.settings, run.problem
    # Always a random initializer: all-zero or all-equal newcomers would never learn anything new.
    fresh = _untrained(settings, problem, "auto")
    x = problem.sample(problem.train).x
    network = resize(old, fresh, x if len(x) else np.zeros((1, old.sizes[0])))

    def carried(vector: Array | float, filler: Array) -> Array:
        return transplant(
            np.broadcast_to(vector, old.parameters.shape), old.sizes, filler, network.sizes, old.options
        )

    zeros = np.zeros_like(network.parameters)
    m, v, t = run.state.memory
    state = run.state._replace(network=network, memory=Memory(carried(m, zeros), carried(v, zeros), t))
    resized = replace(
        run, state=state, origin=carried(run.origin, network.parameters), parked=carried(run.parked, zeros)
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
            step = run.state, run.problem.train, run.recipe
            if run.has_large_batch:
                stepped.append(run.at((yield from train_step_in_chunks(*step, chunk_size(run.network)))))
            else:
                stepped.append(run.at(fastest_step(*step)))
        return tuple(stepped)
    data, recipes = [run.problem.train for run in runs], [run.recipe for run in runs]
    limits = [_SUSPECT_GROWTH * float(run.network.parameters.dot(run.network.parameters)) for run in runs]
    states = tuple(run.state for run in runs)
    for _ in range(steps):
        states = tuple(map(fastest_step, states, data, recipes))
        if not all(map(_is_within, states, limits)) or perf_counter() > deadline:
            break
    return tuple(map(Run.at, runs, states))


def _is_within(state: State, limit: float) -> bool:
    return float(state.network.parameters.dot(state.network.parameters)) <= limit
