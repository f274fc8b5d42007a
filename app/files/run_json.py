"""The parts of a run that run files and autosave both hold. They differ in how they write numbers."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nnlib.arrays import Array
from nnlib.optimizers import Memory

from ..grammar import isolated
from ..settings.schema import DECLARATIONS
from ..training.phases import MAX_PHASES, Phase, Phases
from ..training.run import Run
from .json_reader import JsonValue

MOST_STEPS = 10**12


def write_progress(run: Run, write: Callable[[Array], object]) -> dict[str, object]:
    """All but the parameters and the rows that the epoch has yet to use."""
    m, v = (write(part) if isinstance(part, np.ndarray) else part for part in run.state.memory[:2])
    return {
        "optimizer": {"m": m, "v": v, "t": run.state.memory.t},
        "epoch": run.state.epoch,
        "origin": write(run.origin),
        "parked": write(run.parked[run.cut]),
        "edited": run.is_edited,
    }


def read_progress(saved: JsonValue, read: Callable[[JsonValue, int], Array], run: Run, step: int) -> Run:
    """`run` has the saved parameters already."""
    count, optimizer = len(run.network.parameters), saved["optimizer"]
    m, v = (
        read(part, count) if isinstance(part.value, list | str) else part.number()
        for part in (optimizer["m"], optimizer["v"])
    )
    if np.min(v) < 0:
        raise optimizer["v"].damaged("averages of squares, none below 0")
    memory = Memory(m, v, optimizer["t"].whole(0, MOST_STEPS))
    parked = run.network.parameters.copy()
    parked[run.cut] = read(saved["parked"], int(run.cut.sum()))
    state = run.state._replace(memory=memory, step=step, epoch=saved["epoch"].whole(0, step))
    origin, is_edited = read(saved["origin"], count), saved["edited"].value is True
    return replace(run, state=state, origin=origin, parked=parked, is_edited=is_edited)


def read_phases(saved: JsonValue) -> Phases:
    phases: list[Phase] = []
    for step, change, words in (phase.items(3) for phase in saved.items(1, MAX_PHASES)):
        known = {key: isolated(words[key].text()) for key in DECLARATIONS if words[key].value is not None}
        first = step.whole(phases[-1].step + 1, MOST_STEPS) if phases else step.whole(0, 0)
        phases.append(Phase(first, isolated(change.text()), known))
    return tuple(phases)
