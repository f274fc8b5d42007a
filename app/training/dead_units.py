"""Which units are dead, judged on every training row even when a frame can only afford a sample."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from nnlib import diagnose, forward
from nnlib.arrays import Flags

from .metrics import Metrics, chunks


class DeadUnits(NamedTuple):
    step: int  # the step that it describes
    dead: Flags  # for all hidden units, layer after layer


def scan_dead_units(reading: Metrics) -> Generator[None, None, DeadUnits]:
    """Yields after each chunk of rows. It needs none unless the sample leaves a unit in doubt."""
    run = reading.run
    dead = np.concatenate([np.zeros(0, bool), *(health.dead for health in reading.health)])
    if len(reading.examples.x) < len(run.problem.train.x):
        for chunk in chunks(run.network, run.problem.train):
            if not dead.any():
                break
            yield
            dead &= np.concatenate(
                [health.dead for health in diagnose(run.network, forward(run.network, chunk.x))]
            )
    return DeadUnits(run.state.step, dead)


def dead_units(census: DeadUnits, hidden: tuple[int, ...]) -> list[tuple[int, int]]:
    units = [(layer, unit) for layer, width in enumerate(hidden) for unit in range(width)]
    return [units[index] for index in np.flatnonzero(census.dead)]
