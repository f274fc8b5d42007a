"""The set-up and the networks that reached a goal, in the form in which a student hands them in."""

from typing import Any, NamedTuple

import numpy as np

from ..files.experiment_json import read_network, write_network
from ..files.json_reader import JsonValue
from ..files.run_json import MOST_STEPS
from ..settings.schema import DECLARATIONS, DEFAULTS, TRAINING_KEYS, Settings
from ..training.divergence import is_finite
from ..training.experiment import Experiment
from ..training.metrics import sample_metrics
from ..training.run import Run, start
from .goals import Situation, parse_best
from .lesson import Step


class Solution(NamedTuple):
    task: str  # the step's goal and best, which its author may since have changed
    best: float | None  # the value that a challenge is about
    saved: dict[str, Any]

    @property
    def json(self) -> JsonValue:
        return JsonValue(self.saved, "saved network")


def solution_of(step: Step, settings: Settings, situation: Situation) -> Solution:
    runs, best = [figures.run for figures in situation.networks], parse_best(step.best)
    keys = [key for key in TRAINING_KEYS if settings.applies(key)]
    saved = {
        # An optional setting's default means "none", and so can never change.
        "settings": settings.json(
            [k for k in keys if settings[k] != DEFAULTS[k] or not DECLARATIONS[k].optional]
        ),
        "step": runs[0].state.step,
        "epoch": runs[0].state.epoch,
        "sweep-runs": situation.sweep_runs,
        "networks": [write_network(run.network) for run in runs],
    }
    return Solution(task_of(step), best.now(situation) if best else None, saved)


def task_of(step: Step) -> str:
    return f"{step.goal}; {step.best}"


def read_set_up(saved: JsonValue) -> Settings:
    values = saved["settings"].of_type(dict, "an object")
    return DEFAULTS.changed({key: value for key, value in values.items() if key in TRAINING_KEYS})


@np.errstate(all="ignore")  # overflow is looked for
def read_solution(saved: JsonValue) -> Situation:
    """The situation in which the goal was reached, worked out again from the weights."""
    each = read_set_up(saved).per_network()
    step, epoch, sweep_runs = (saved[key].whole(0, MOST_STEPS) for key in ("step", "epoch", "sweep-runs"))
    runs: list[Run] = []
    for settings, network in zip(each, saved["networks"].items(len(each)), strict=True):
        run = read_network(network, start(settings))
        runs.append(run.at(run.state._replace(step=step, epoch=epoch)))
    networks = list(map(sample_metrics, runs))
    if not all(map(is_finite, networks)):
        raise saved["networks"].damaged("small enough to compute with")
    return Situation(networks, sweep_runs=sweep_runs)


def experiment_of(saved: JsonValue) -> Experiment:
    """To look at, and to train on from. The optimizer starts with no memory."""
    return Experiment.resume(tuple(figures.run for figures in read_solution(saved).networks))
