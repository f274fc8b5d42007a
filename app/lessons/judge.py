"""Judging a goal again from the weights that were handed in. No figure is taken from the file."""

from collections.abc import Callable
from enum import Enum
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from nnlib import forward
from nnlib.arrays import Array
from nnlib.training import Score, score

from ..data.problem import make_problem
from ..files.json_reader import JsonValue
from ..grammar import and_list
from ..refusal import NotFetched, Refusal
from ..settings.datasets import is_generated
from ..training.metrics import merit
from ..training.run import Run
from .earlier import as_it_was
from .goals import FINISHED, MEASURES, Condition, Situation, parse_best, parse_goal
from .lesson import Step
from .offers import objection
from .solution import Solution, read_solution, read_stretches

FRESH_POINTS = 2000
_GROUP = 100  # points. The spread among groups of this size tells how much a figure varies by chance.
_STANDARD_ERRORS = 3  # by which the fresh points may miss a goal that the student's own test points meet
_OF_TEST_POINTS: dict[str, Callable[[Score, Array], float | None]] = {
    "test-loss": lambda result, y: result.loss,
    "test-accuracy": lambda result, y: result.accuracy,
    "r2": merit,
}
_CHANGED = "Something was changed that the step does not offer."
# Weights show what a network is and does, but not how it was trained.
_PROVABLE = {*MEASURES, "dataset", "inputs", "hidden", "activation", "formula", "norm", "gated", "residual"}
_PROVABLE |= {"activations"}
_PROVABLE -= {"step", "epoch", "sweep-runs"}


class Outcome(Enum):
    MET = "met"
    REPORTED = "reported"  # it holds in the file, but nothing can confirm it, so it is not counted
    FAILED = "not met"
    SOLUTION_TAKEN = "solution taken"  # in an exercise. It earns no mark.
    MISSING = "not handed in"


class Verdict(NamedTuple):
    outcome: Outcome
    reason: str = ""
    best: float | None = None  # of a challenge that was met
    can_open: bool = False  # whether the network could be read
    is_within_margin: bool = False  # met, although the fresh points miss the goal by a little
    diagnosis: str = ""  # the same words for the same slip, so that a class's slips can be counted


class Fresh(NamedTuple):
    value: float
    margin: float  # how far chance alone could put the student's own figure from this one


def is_provable(step: Step) -> bool:
    best = parse_best(step.best)
    return any(each.name in _PROVABLE for each in parse_goal(step.goal)) and (
        not best or best.name in _PROVABLE
    )


def is_counted(step: Step) -> bool:
    """A file holds nothing that could show the runs of Many seeds. All else can be trained again."""
    return is_provable(step) or all(each.name != "sweep-runs" for each in parse_goal(step.goal))


def judge(step: Step, saved: JsonValue | None) -> Verdict:
    if saved is None:
        return Verdict(Outcome.MISSING)
    try:
        set_ups = [each.settings for each in read_stretches(saved, step.table)]
        situation = read_solution(saved, step.table)
    except Refusal as damage:
        return Verdict(Outcome.FAILED, str(damage))
    step = as_it_was(step, set_ups[-1])
    if reason := objection(step, set_ups):
        return Verdict(Outcome.FAILED, reason, can_open=True, diagnosis=_CHANGED)
    run = situation.networks[0].run
    # With validation points, the run may have gone back from its end to its best step.
    is_finished = step.is_finished(run.state.step) or bool(run.settings.validation)
    situation = situation._replace(selection=step.selected(), is_finished=is_finished)
    with np.errstate(all="ignore"):
        return _judge(step, situation)._replace(can_open=True)


def would_fail(step: Step, solution: Solution) -> bool:
    """Without its dataset at hand, nothing is known against it."""
    try:
        return judge(step, solution.json).outcome is Outcome.FAILED
    except NotFetched:
        return False


def _judge(step: Step, situation: Situation) -> Verdict:
    goal, best, findings = parse_goal(step.goal), parse_best(step.best), []
    is_within_margin = False
    for condition in goal:
        own = _written(condition, condition.now(situation))
        if not condition.holds(situation):
            return Verdict(Outcome.FAILED, f"The goal does not hold: {own}.")
        if fresh := _on_fresh_points(situation, condition.which, condition.name):
            own = f"{_written(condition, fresh.value)} on fresh points"
            if not condition.can_hold_between(fresh.value - fresh.margin, fresh.value + fresh.margin):
                reason = f"The goal holds on the student’s test points, but {own}."
                return Verdict(Outcome.FAILED, reason, diagnosis="The goal is missed on fresh points.")
            if not condition.can_hold_between(fresh.value, fresh.value):
                own, is_within_margin = (
                    f"{own} (which misses the goal, but only within the margin of chance)",
                    True,
                )
        findings.append(own if condition.name in _PROVABLE else f"{own} (as reported)")
    value = best.now(situation) if best else None
    if best and (fresh := _on_fresh_points(situation, 0, best.name)):
        value = fresh.value
    reason = and_list(dict.fromkeys(findings))
    outcome = Outcome.MET if is_provable(step) else Outcome.REPORTED
    return Verdict(outcome, f"{reason[:1].upper()}{reason[1:]}.", value, is_within_margin=is_within_margin)


def _on_fresh_points(situation: Situation, which: int, name: str) -> Fresh | None:
    """None if the measure is not one of test points, or if the dataset has no more points to give."""
    run = situation.networks[which].run
    if name not in _OF_TEST_POINTS or not is_generated(run.settings):
        return None
    logits, y = _fresh_answers(run)

    def measured(rows: slice) -> float:
        value = _OF_TEST_POINTS[name](score(run.network, logits[rows], y[rows]), y[rows])
        return np.nan if value is None else value

    groups = [measured(slice(first, first + _GROUP)) for first in range(0, FRESH_POINTS, _GROUP)]
    own_points = max(_GROUP, len(run.problem.test.x))  # or a tiny test set would excuse anything
    error = np.std(groups, ddof=1) * np.sqrt(_GROUP / own_points + _GROUP / FRESH_POINTS)
    return Fresh(measured(slice(None)), _STANDARD_ERRORS * float(error))


def _fresh_answers(run: Run) -> tuple[Array, Array]:
    """The seed comes from the weights, so nobody can train on its points, yet every grading agrees."""
    seed = int.from_bytes(sha256(run.network.parameters.tobytes()).digest()[:8])
    values = {"seed": seed, "points": FRESH_POINTS, "split": 50, "validation": 0}
    x, y = make_problem(run.settings.with_values(values)).real.test
    return forward(run.network, run.problem.encode(x)).logits, run.problem.target_scaling.apply(y)


def _written(condition: Condition, value: object) -> str:
    if condition is FINISHED:
        return "the run has reached its end" if value else "the run is not at its end"
    measure = MEASURES.get(condition.name)
    label = ("B’s " if condition.which else "") + (measure.label if measure else condition.name)
    if value is None:
        return f"{label} is not measured"
    if measure and isinstance(value, float):
        return f"{label} is {value:.2%}" if measure.form == "share" else f"{label} is {value:.4g}"
    return f"{label} is {','.join(map(str, value)) if isinstance(value, tuple) else value}"
