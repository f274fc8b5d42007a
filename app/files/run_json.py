"""The parts of a run that run files and autosave both hold. They differ in how they write numbers."""

import re
from collections.abc import Callable
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from nnlib.arrays import Array
from nnlib.optimizers import Memory

from ..grammar import isolated
from ..settings.schema import DECLARATIONS
from ..training.phases import MAX_PHASES, Phase, Phases
from ..training.run import MOST_KEPT, Memories, Run
from .json_reader import JsonValue

MOST_STEPS = 10**12


def write_progress(run: Run, write: Callable[[Array], object]) -> dict[str, object]:
    """All but the parameters and the rows that the epoch has yet to use."""
    m, v = (write(part) if isinstance(part, np.ndarray) else part for part in run.state.memory[:2])
    memories = run.memories and [
        {name: _write_kept(each[name], write) for name in each} for each in run.memories
    ]
    return {
        **({"memory": memories} if run.settings.code else {}),
        "optimizer": {"m": m, "v": v, "t": run.state.memory.t},
        "epoch": run.state.epoch,
        "origin": write(run.origin),
        "parked": write(run.parked[run.cut]),
        "edited": run.is_edited,
    }


def _write_kept(value: Any, write: Callable[[Array], object]) -> object:
    if not isinstance(value, np.ndarray):
        return value
    return {"shape": value.shape, "type": value.dtype.name, "values": write(value.astype(float).ravel())}


def _read_kept(saved: JsonValue, read: Callable[[JsonValue, int], Array]) -> Any:
    if isinstance(saved.value, bool):
        return saved.value
    if not isinstance(saved.value, dict):
        return saved.whole(-(10**39), 10**39) if isinstance(saved.value, int) else saved.number()
    shape, kind = [size.whole(1, 10**6) for size in saved["shape"].items(0, 2)], saved["type"].text()
    if not re.fullmatch("bool|u?int(8|16|32|64)|float(16|32|64)", kind):
        raise saved["type"].damaged("the name of a NumPy type")
    return read(saved["values"], prod(shape)).reshape(shape).astype(kind)


def _read_memories(saved: JsonValue, read: Callable[[JsonValue, int], Array], run: Run) -> Memories | None:
    if saved.value is None or not run.settings.code:
        return None
    memories = saved.items(2 * len(run.network.layers)) if saved.value else []
    if any(len(each.of_type(dict, "an object")) > MOST_KEPT for each in memories):
        raise saved.damaged(f"objects with at most {MOST_KEPT} entries")
    return tuple({name: _read_kept(each[name], read) for name in each.value} for each in memories)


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
    memories = _read_memories(saved["memory"], read, run)
    return replace(run, state=state, origin=origin, parked=parked, is_edited=is_edited, memories=memories)


def read_phases(saved: JsonValue) -> Phases:
    phases: list[Phase] = []
    for step, change, words in (phase.items(3) for phase in saved.items(1, MAX_PHASES)):
        known = {key: isolated(words[key].text()) for key in DECLARATIONS if words[key].value is not None}
        first = step.whole(phases[-1].step + 1, MOST_STEPS) if phases else step.whole(0, 0)
        phases.append(Phase(first, isolated(change.text()), known))
    return tuple(phases)
