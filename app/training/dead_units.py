"""Which units are dead, judged on every training row even when a frame can only afford a sample."""

from typing import NamedTuple

import numpy as np

from nnlib import Examples
from nnlib.arrays import Flags
from nnlib.diagnostics import Health

from ..jobs import Job
from .chunks import chunks
from .metrics import Measure, Metrics, measure_here
from .readings import Own
from .run import Run


class DeadUnits(NamedTuple):
    step: int  # the step that it describes
    dead: Flags  # for all hidden units, layer after layer

    def places(self, hidden: tuple[int, ...]) -> list[tuple[int, int]]:
        units = [(layer, unit) for layer, width in enumerate(hidden) for unit in range(width)]
        return [units[index] for index in np.flatnonzero(self.dead)]


def dead_flags(health: list[Health]) -> Flags:
    return np.concatenate([np.zeros(0, bool), *(layer.dead for layer in health)])


def known_dead_units(metrics: Metrics) -> DeadUnits | None:
    """None if a unit is silent on the sample, but might wake on a row outside it."""
    dead = dead_flags(metrics.health)
    is_unknown = not metrics.is_measured or (metrics.is_estimate and dead.any())
    return None if is_unknown else DeadUnits(metrics.run.state.step, dead)


def scan_dead_units(run: Run, measure: Measure = measure_here) -> Job[DeadUnits]:
    dead = np.ones(sum(run.settings.hidden), bool)
    for chunk in chunks(run.network, run.problem.train, Own.FORWARD in run.own):
        if not dead.any():
            break
        dead &= dead_flags((yield from measure(run, chunk, Examples(chunk.x[:0], chunk.y[:0]))).health)
    return DeadUnits(run.state.step, dead)
