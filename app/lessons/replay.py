"""Checking a goal that weights cannot show, by training the student's run again from its start."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from ..files.json_reader import JsonValue
from ..jobs import Job, finish
from ..refusal import Refusal
from ..settings.schema import TRAINING_KEYS, Settings
from ..training.chunks import is_large
from ..training.run import Run, advance, must_restart, retune, start
from .judge import Outcome, Verdict, is_counted, judge
from .lesson import Step
from .solution import Stretch, read_solution, read_stretches

# Work is counted, not timed, so that every grading agrees. The unit is about a second in a browser.
MOST_FOR_ONE_RUN = 4.0
MOST_IN_ALL = 16.0
_PER_LAYER, _PER_MULTIPLICATION = 6e-5, 6e-9
_PER_LARGE_MULTIPLICATION = 1.3e-9  # The engine has a quicker way with large matrices.
_FOR_KEEPING = 50  # steps that are charged for each result, which bounds the memory too
_STRIDE = 20  # steps between two pauses of the job

_SAME = 1e-6  # of the weights' length
# Browsers and native NumPy round differently. Some runs magnify that, and a nudged copy shows by how much.
_NUDGE = 1e-10

Runs = tuple[Run, ...]


class Replays:
    """Those of one pile of files. Students who follow a step have the same run, which is trained once."""

    def __init__(self) -> None:
        self._known: dict[object, list[tuple[int, Runs]]] = {}
        self._work = 0.0

    def judged(self, step: Step, saved: JsonValue | None) -> Job[Verdict]:
        """A goal that weights cannot show is decided by a replay, if it can be."""
        verdict = judge(step, saved)
        if saved is None or verdict.outcome is not Outcome.REPORTED or not is_counted(step):
            return verdict
        stretches = read_stretches(saved, step.table)
        own = [each.run for each in read_solution(saved, step.table).networks]
        try:
            again = yield from self._replayed(stretches, 0)
            distance, allowed = _distance(own, again), _SAME
            if not distance <= allowed:
                allowed += 2 * _distance((yield from self._replayed(stretches, _NUDGE)), again)
        except Refusal as obstacle:
            return verdict._replace(reason=f"{verdict.reason} {obstacle}")
        if distance <= allowed and own[0].state.epoch == again[0].state.epoch:
            reason = "Training the run again gives the weights in the file."
            return verdict._replace(outcome=Outcome.MET, reason=reason)
        reason = "Training the run again does not give the weights in the file."
        # Only if the file lists all that happened to the run, and rounding cannot be to blame.
        if saved["earlier"].value == [] and allowed < 2 * _SAME:
            return Verdict(Outcome.FAILED, reason, can_open=True)
        excuse = "The cause may be rounding, or a change in mid-run that the file cannot hold."
        return verdict._replace(reason=f"{verdict.reason} {reason} {excuse}")

    def _replayed(self, stretches: Sequence[Stretch], nudge: float) -> Job[Runs]:
        runs: Runs
        key: tuple[object, ...]
        runs, key, limit = (), (nudge,), self._work + MOST_FOR_ONE_RUN
        for settings, until in stretches:
            each = settings.per_network()
            if not runs:
                runs = tuple(_nudged(start(one), nudge) for one in each)
            elif len(each) == len(runs) and all(map(_can_go_on, runs, each)):
                runs = tuple(map(retune, runs, each))
            else:
                raise Refusal("Its run cannot be trained again, because the network was changed in mid-run.")
            key = (*key, runs[0].state.step, settings.table, *(settings[name] for name in TRAINING_KEYS))
            known = self._known.get(key, [(runs[0].state.step, runs)])
            place = bisect_right(known, until, key=lambda pair: pair[0])
            reached, runs = known[place - 1]
            if reached < until:
                self._spend((until - reached + _FOR_KEEPING) * sum(map(_work_of_a_step, runs)), limit)
                runs = yield from _trained(runs, until)
                self._known[key] = [*known[:place], (until, runs), *known[place:]]
        return runs

    def _spend(self, work: float, limit: float) -> None:
        if self._work + work > limit:
            raise Refusal("Its run is too long to be trained again.")
        if self._work + work > MOST_IN_ALL:
            raise Refusal(
                "These files hold too many different runs to train them all again. Grade fewer at once."
            )
        self._work += work


def _can_go_on(run: Run, settings: Settings) -> bool:
    return not must_restart(run.settings, settings.with_values({"keep": True}))


def _trained(runs: Runs, until: int) -> Job[Runs]:
    if not len(runs[0].problem.train.x):
        raise Refusal("Its run has no points to learn from.")
    stride = 1 if any(is_large(run.network) for run in runs) else _STRIDE
    while (left := until - runs[0].state.step) > 0:
        with np.errstate(all="ignore"):  # a run that overflows matches no file
            runs = finish(advance(runs, min(left, stride)))
        yield
    return runs


def _work_of_a_step(run: Run) -> float:
    network, points = run.network, len(run.problem.train.x)
    multiplications = min(run.recipe.batch or points, points) * len(network.parameters)
    each = _PER_LARGE_MULTIPLICATION if is_large(network) else _PER_MULTIPLICATION
    return _PER_LAYER * len(network.sizes) + each * multiplications


def _nudged(run: Run, nudge: float) -> Run:
    parameters = run.network.parameters
    return run.with_parameters(parameters * (1 + nudge * np.cos(np.arange(len(parameters)))))


@np.errstate(all="ignore")
def _distance(runs: Sequence[Run], others: Sequence[Run]) -> float:
    ours, theirs = (np.concatenate([run.network.parameters for run in each]) for each in (runs, others))
    return float(np.linalg.norm(ours - theirs) / max(1.0, float(np.linalg.norm(theirs))))
