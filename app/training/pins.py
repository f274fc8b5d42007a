"""Loss curves that the user keeps to compare with, and whether one can be laid beside a run."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from nnlib.arrays import Array

from ..settings.describe import training_words
from .experiment import Experiment
from .phases import Phases, changes_by_hand, values_over_time
from .readings import Own
from .run import Run

MOST_PINS = 6


class Basis(NamedTuple):
    """What a curve was measured with, as checksums. The settings' words cannot tell all of it."""

    task: int  # the dataset, and what is predicted
    loss: int
    points: int
    by_hand: int  # the student's code, weights and cuts, or 0


class Pin(NamedTuple):
    number: int  # from 1. It stays when other pins go.
    phases: Phases
    history: Array  # as a Record has it
    basis: Basis


def pin_of(experiment: Experiment, number: int) -> Pin:
    """Network A, up to the step on screen."""
    step, history = experiment.step, experiment.records[0].history
    phases = tuple(phase for phase in experiment.phases if phase.step < step)
    return Pin(number, phases, history[history[:, 0] <= step], basis_of(experiment.runs[0]))


def basis_of(run: Run) -> Basis:
    settings, problem = run.settings, run.problem
    task: list[object] = [
        settings.dataset,
        settings.target if settings.applies("target") else "",
        problem.outputs,
    ]
    if settings.table and settings.dataset == "table":
        rows = slice(None, None, 1 + settings.table.x.size // 200_000)
        task.append(_checksum(settings.table.x[rows], settings.table.y))
    own_loss = settings.code if Own.LOSS in run.own else ""
    splits = problem.real.train, problem.real.test
    by_hand = settings.code, *(settings.text(key) for key in ("weights", "cut"))
    return Basis(
        _checksum(*task),
        _checksum(run.network.head.loss_name, problem.has_scaled_target, own_loss),
        _checksum(*(part for each in splits for part in (len(each.x), *problem.sample(each)))),
        _checksum(*by_hand) if any(by_hand) else 0,
    )


def _checksum(*parts: object) -> int:
    total = 0
    for part in parts:
        # Single precision, as browsers may differ in the last digit of generated points.
        data = part.astype("<f4").tobytes() if isinstance(part, np.ndarray) else ascii(part).encode()
        total = crc32(data, total)
    return total


def obstacle(pin: Pin, now: Basis, of_scores: bool) -> str:
    """Why the pin's curve would mislead beside the present one, if it would."""
    if pin.basis.task != now.task:
        return "other data"
    return "another loss" if pin.basis.loss != now.loss and not of_scores else ""


def pin_names(pins: tuple[Pin, ...], run: Run, basis: Basis) -> list[str]:
    """Each names every setting in which any of them differs from `run`, so they can be read side by side."""
    now = training_words(run.settings)
    phases = [phase for pin in pins if pin.basis.task == basis.task for phase in pin.phases]
    keys = dict.fromkeys(
        key for phase in phases for key, words in phase.words.items() if words != now.get(key)
    )
    names = []
    for pin in pins:
        if pin.basis.task != basis.task:
            names.append(pin.phases[-1].words.get("dataset", ""))
            continue
        parts = [values_over_time(pin.phases, key, "") for key in keys] + changes_by_hand(pin.phases)
        if pin.basis.points != basis.points:
            parts.append("on other points")
        if pin.basis.by_hand and basis.by_hand not in (0, pin.basis.by_hand):
            parts.append("with other code or edits")
        names.append(", ".join(dict.fromkeys(filter(None, parts))) or "the present settings")
    return names
