"""The set-up and the networks that reached a goal, in the form in which a student hands them in."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..data.tables.table import Table
from ..files.experiment_json import read_network, write_network
from ..files.json_reader import JsonValue
from ..files.run_json import MOST_STEPS
from ..settings.schema import DECLARATIONS, DEFAULTS, TRAINING_KEYS, Settings
from ..training.divergence import is_finite
from ..training.experiment import Experiment
from ..training.metrics import sample_metrics
from ..training.run import Run, start
from ..training.totals import for_goals
from .goals import Situation, parse_best
from .lesson import Step

_MOST_CHANGES = 20


class Solution(NamedTuple):
    task: str  # the step's goal and best, which its author may since have changed
    best: float | None  # the value that a challenge is about
    saved: dict[str, Any]

    @property
    def json(self) -> JsonValue:
        return JsonValue(self.saved, "saved network")


class Stretch(NamedTuple):
    """A part of a run in which no setting changed."""

    settings: Settings
    until: int  # the step at which it ended


def stretches_of(experiment: Experiment) -> list[Stretch]:
    """Up to the present step, as far back as the timeline goes."""
    first, changes, now = experiment.timeline.moments[0], experiment.timeline.changes, experiment.step
    later = [each for each in changes if first.step < each.step <= now]
    earlier = [Stretch(before.runs[0].settings, after.step) for before, after in pairwise([first, *later])]
    return [*earlier, Stretch(experiment.settings, now)]


def solution_of(step: Step, experiment: Experiment, situation: Situation) -> Solution:
    best, (*earlier, last) = parse_best(step.best), stretches_of(experiment)
    saved = {
        "settings": _write_set_up(last.settings),
        "earlier": [{"settings": _write_set_up(each.settings), "until": each.until} for each in earlier]
        if len(earlier) <= _MOST_CHANGES and _follows_from_its_settings(experiment)
        else None,
        "step": experiment.step,
        "epoch": experiment.runs[0].state.epoch,
        "sweep-runs": situation.sweep_runs,
        "networks": [write_network(run.network) for run in experiment.runs],
    }
    return Solution(task_of(step), best.now(situation) if best else None, saved)


def _write_set_up(settings: Settings) -> dict[str, object]:
    keys = [key for key in TRAINING_KEYS if settings.applies(key)]
    # An optional setting's default means "none", and so can never change.
    return settings.json([k for k in keys if settings[k] != DEFAULTS[k] or not DECLARATIONS[k].optional])


def _follows_from_its_settings(experiment: Experiment) -> bool:
    """Not if its start is no longer known, or if weights were carried over or edited in mid-run."""
    first, changes = experiment.timeline.moments[0], experiment.timeline.changes
    if first.step or any(run.is_edited for each in changes if each.step for run in each.runs):
        return False
    return all(
        np.array_equal(run.network.parameters, start(run.settings).network.parameters) for run in first.runs
    )


def task_of(step: Step) -> str:
    return f"{step.goal}; {step.best}"


def read_set_up(saved: JsonValue, table: Table | None) -> Settings:
    values = saved["settings"].of_type(dict, "an object")
    return DEFAULTS.with_table(table).changed(
        {key: raw for key, raw in values.items() if key in TRAINING_KEYS}
    )


def read_stretches(saved: JsonValue, table: Table | None = None) -> list[Stretch]:
    """A file that does not list the earlier ones gives only the last."""
    stretches, step, until = [], saved["step"].whole(0, MOST_STEPS), 0
    for each in [] if saved["earlier"].value is None else saved["earlier"].items(0, _MOST_CHANGES):
        until = each["until"].whole(until + 1, step)
        stretches.append(Stretch(read_set_up(each, table), until))
    return [*stretches, Stretch(read_set_up(saved, table), step)]


@np.errstate(all="ignore")  # overflow is looked for
def read_solution(saved: JsonValue, table: Table | None = None) -> Situation:
    """The situation in which the goal was reached, worked out again from the weights."""
    each = read_set_up(saved, table).per_network()
    step, epoch, sweep_runs = (saved[key].whole(0, MOST_STEPS) for key in ("step", "epoch", "sweep-runs"))
    runs: list[Run] = []
    for settings, network in zip(each, saved["networks"].items(len(each)), strict=True):
        run = read_network(network, start(settings))
        runs.append(run.at(run.state._replace(step=step, epoch=epoch)))
    networks = list(map(sample_metrics, runs))
    if not all(map(is_finite, networks)):
        raise saved["networks"].damaged("small enough to compute with")
    return Situation(list(map(for_goals, networks)), sweep_runs=sweep_runs)


def experiment_of(saved: JsonValue, table: Table | None = None) -> Experiment:
    """To look at, and to train on from. The optimizer starts with no memory."""
    return Experiment.resume(tuple(figures.run for figures in read_solution(saved, table).networks))
