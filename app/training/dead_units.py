"""Which units are dead, judged on every training row even when a frame can only afford a sample."""

from typing import NamedTuple

import numpy as np

from nnlib import diagnose, forward
from nnlib.arrays import Flags
from nnlib.diagnostics import Health

from ..jobs import Job
from .chunks import chunks
from .metrics import Metrics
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
    return None if metrics.is_estimate and dead.any() else DeadUnits(metrics.run.state.step, dead)


def scan_dead_units(run: Run) -> Job[DeadUnits]:
    dead = np.array([plan.can_die for plan in run.network.plans[:-1] for _ in range(plan.width)], bool)
    for chunk in chunks(run.network, run.problem.train):
        if not dead.any():
            break
        yield
        dead &= dead_flags(diagnose(run.network, forward(run.network, chunk.x)))
    return DeadUnits(run.state.step, dead)
