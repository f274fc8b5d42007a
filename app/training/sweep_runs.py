"""Training one set-up with several seeds at once, for “Many seeds”."""

from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnlib import Examples, State, forward
from nnlib.arrays import Array
from nnlib.extras.factors import fastest_step
from nnlib.stacks import stack_examples, stack_networks, unstack

from ..jobs import Job
from .dead_units import scan_dead_units
from .divergence import ceiling, has_diverged
from .metrics import Metrics, merit, sample_metrics
from .run import Run, advance
from .stopping import is_judged, reason_to_stop, steps_until_judged
from .totals import score_in_chunks

SOLVED = 0.95  # test accuracy, or R² for regression
MAX_NUMBERS = 2_000_000  # in all the arrays of one stack: 16 MB
_COPIES_OF_PARAMETERS = 10  # the gradient, the optimizer's memory and their intermediate results
_SECONDS_BETWEEN_YIELDS = 0.004


class Outcome(NamedTuple):
    """Of one run. Its figures are of the whole test set, unless they say otherwise."""

    seed: int
    losses: Array  # at each check; infinite once the run has diverged
    solved_at: int | None  # the first check that found it solved
    score: float | None  # at the end; None if it diverged
    dead: int
    train_loss: float  # at the end, over the whole training set
    fit: Array  # its answers at the problem's `even_inputs`, if the true curve is known
    step: int  # of the network that it ended with, which a wish to stop can make an earlier one


def most_in_a_stack(run: Run) -> int:
    """A stack holds each seed's data, and passes all its test points forward at once."""
    network, train, test = run.network, run.problem.train, run.problem.test
    if run.problem.sampled:
        return 1
    rows = max(len(test.x), min(run.recipe.batch or len(train.x), len(train.x)))
    arrays_per_unit = max(3, 2 * len(network.plans[0].evaluated) - 1)
    numbers = _COPIES_OF_PARAMETERS * len(network.parameters) + arrays_per_unit * rows * sum(network.sizes)
    return max(1, MAX_NUMBERS // (numbers + train.x.size + test.x.size))


class _Alone:
    """One seed, whose table or batch may be too large to take at once."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def train_to(self, step: int) -> Job[None]:
        while self._run.state.step < step:
            deadline = perf_counter() + _SECONDS_BETWEEN_YIELDS
            [self._run] = yield from advance((self._run,), step - self._run.state.step, deadline)
            yield

    def test(self) -> Job[tuple[Array, Array]]:
        """Each seed's loss and score."""
        test = self._run.problem.test
        result = yield from score_in_chunks(self._run.network, test)
        return np.array([result.loss]), np.array([merit(result, test.y) or 0.0])

    def runs(self) -> list[Run]:
        return [self._run]


class _Stack:
    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs, self._state = runs, State(stack_networks([run.network for run in runs]))
        self._recipe = runs[0].recipe._replace(seed=tuple(run.settings.seed for run in runs))
        self._train: Examples = stack_examples([run.problem.train for run in runs])
        self._test: Examples = stack_examples([run.problem.test for run in runs])

    def train_to(self, step: int) -> Job[None]:
        while self._state.step < step:
            self._state = fastest_step(self._state, self._train, self._recipe)
            yield

    def test(self) -> Job[tuple[Array, Array]]:
        yield
        head, (x, y) = self._state.network.head, self._test
        logits = forward(self._state.network, x).logits
        losses = np.asarray(head.loss(logits, y))
        if head.correct:
            return losses, head.correct(logits, y).mean(axis=-1)
        variances = y.var(axis=(-2, -1))
        return losses, np.where(variances > 0, 1 - losses / np.where(variances > 0, variances, 1), 0.0)

    def runs(self) -> list[Run]:
        return list(map(Run.at, self._runs, unstack(self._state)))


class _Watch:
    """Ends one run where Play would: by “Stop early”, by “Stop at loss”, or as it diverges."""

    def __init__(self, start: Run) -> None:
        metrics = sample_metrics(start)
        self._limit = ceiling(metrics)
        self._best, self._lowest = start, np.zeros((0, 2))  # at most one row of (step, validation loss)
        self.has_diverged = False
        self.end: Run | None = None
        self.judge(metrics)

    @property
    def is_going(self) -> bool:
        return not (self.has_diverged or self.end)

    def look_for_divergence(self, metrics: Metrics) -> None:
        self.has_diverged = has_diverged(metrics, self._limit)

    def judge(self, metrics: Metrics) -> None:
        run = metrics.run
        self.look_for_divergence(metrics)
        if metrics.validation and metrics.validation.loss < self._lowest[:, 1].min(initial=np.inf):
            self._best, self._lowest = run, np.array([[run.state.step, metrics.validation.loss]])
        if run.state.step and not self.has_diverged:
            reason = reason_to_stop(run, metrics.losses[0], self._lowest, run.settings)
            self.end = {"low enough": run, "no better": self._best}.get(reason)


def _train_watched(seeds: _Stack | _Alone, watches: list[_Watch], goal: int) -> Job[None]:
    runs = seeds.runs()
    while runs[0].state.step < goal and any(watch.is_going for watch in watches):
        yield from seeds.train_to(min(goal, runs[0].state.step + steps_until_judged(runs[0])))
        runs = seeds.runs()
        for watch, run in zip(watches, runs, strict=True):
            if watch.is_going and is_judged(run):
                watch.judge(sample_metrics(run))
                yield


def train_seeds(starts: Sequence[Run], checks: list[int]) -> Job[list[Outcome]]:
    """Each gives the very numbers that it would give alone on the page."""
    seeds, wishes = _Stack(starts) if len(starts) > 1 else _Alone(starts[0]), starts[0].settings
    may_stop = wishes.stop_loss or (wishes.patience and wishes.applies("patience"))
    losses, scores = np.full((len(starts), len(checks)), np.inf), np.zeros((len(starts), len(checks)))
    watches = []
    for start in starts:
        watches.append(_Watch(start))
        yield
    for index, check in enumerate(checks):
        going = [(seed, watch) for seed, watch in enumerate(watches) if watch.is_going]
        if not going:
            break
        yield from _train_watched(seeds, watches, check) if may_stop else seeds.train_to(check)
        loss, score = yield from seeds.test()
        for seed, watch in going:
            # The test loss is at hand, and says cheaply whether the training loss is worth a look.
            if watch.is_going and not loss[seed] < 100 * losses[seed, 0]:
                watch.look_for_divergence(sample_metrics(seeds.runs()[seed]))
            if watch.end:
                losses[seed, index:], scores[seed, index:] = yield from _Alone(watch.end).test()
            elif watch.is_going:
                losses[seed, index], scores[seed, index] = loss[seed], score[seed]
    outcomes = []
    for watch, last, own_losses, own_scores in zip(watches, seeds.runs(), losses, scores, strict=True):
        run, finished = watch.end or last, not watch.has_diverged
        step = run.state.step if finished else checks[-1]
        solved = [at for at, score in zip([*checks[:-1], step], own_scores, strict=True) if score >= SOLVED]
        dead = int((yield from scan_dead_units(run)).dead.sum()) if finished else 0
        final = float(own_scores[-1]) if finished else None
        train = (yield from score_in_chunks(run.network, run.problem.train)).loss if finished else np.inf
        fit = forward(run.network, run.problem.even_inputs).logits[:, 0] if run.problem.truth else np.zeros(0)
        outcomes.append(
            Outcome(run.settings.seed, own_losses, min(solved, default=None), final, dead, train, fit, step)
        )
    return outcomes
