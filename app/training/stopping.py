"""The best step by the validation loss, and the reasons for training to stop by itself.

Both are judged only at certain steps, which every speed visits, so the result is the same at any speed.
"""

from typing import Literal, NamedTuple

import numpy as np

from nnlib.arrays import Array

from ..settings.schema import Settings
from .run import Run

_MULTIPLICATIONS_PER_STEP = 200_000  # how much measuring each step of training may pay for


class Best(NamedTuple):
    step: int
    loss: float


def steps_between_measurements(run: Run) -> int:
    """Few at first, when the loss changes fast, but enough that measuring does not outweigh training."""
    problem, step = run.problem, run.state.step
    rows = sum(min(len(split.x), problem.sample_size) for split in (problem.train, problem.test))
    cost = rows * len(run.network.parameters) // _MULTIPLICATIONS_PER_STEP
    return max(1, step // 48, min(step // 4, cost))


def _interval(run: Run) -> int:
    """A power of two, so that the steps judged later on are among those that an earlier interval visits."""
    return 1 << (steps_between_measurements(run).bit_length() - 1)


def is_judged(run: Run) -> bool:
    return run.state.step % _interval(run) == 0


def steps_until_judged(run: Run) -> int:
    return _interval(run) - run.state.step % _interval(run)


def best_of(validation: Array, up_to: float = np.inf) -> Best | None:
    """Given rows of (step, validation loss). Where a step has two, only the later one can be returned to."""
    rows = validation[np.append(np.diff(validation[:, 0]) > 0, True)[: len(validation)]]
    rows = rows[rows[:, 0] <= up_to]
    if not len(rows):
        return None
    step, loss = rows[rows[:, 1].argmin()]
    return Best(int(step), float(loss))


def reason_to_stop(
    run: Run, train_loss: float, validation: Array, wishes: Settings
) -> Literal["", "low enough", "no better"]:
    if not is_judged(run):
        return ""
    if wishes.stop_loss and train_loss <= wishes.stop_loss:
        return "low enough"
    best = best_of(validation, run.state.step) if wishes.patience else None
    return "no better" if best and run.state.step - best.step >= wishes.patience else ""
