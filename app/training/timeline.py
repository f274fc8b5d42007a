"""The moments that a run can be rewound to, within a fixed amount of memory."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from .run import Run

MAX_BYTES = 32_000_000
MAX_MOMENTS = 1000  # finer than a slider can point
_OVERHEAD_BYTES = 2000  # of the Python objects around one run's arrays


class Moment(NamedTuple):
    runs: tuple[Run, ...]
    change: str = ""  # what the user did at this step; training alone would not have led here

    @property
    def step(self) -> int:
        return self.runs[0].state.step


def _step_of(moment: Moment) -> int:
    return moment.step


def _bytes_of(moment: Moment) -> int:
    total = 0
    for run in moment.runs:
        waiting = run.state.waiting
        arrays = [
            run.network.parameters,
            *run.state.memory[:2],
            waiting if waiting.base is None else waiting.base,
        ]
        total += _OVERHEAD_BYTES + sum(np.asarray(array).nbytes for array in arrays)
        if moment.change:  # which may bring its own copies of these, and Python floats of 32 bytes
            total += run.parked.nbytes + run.origin.nbytes + 32 * len(run.settings.weights.values)
            total += 40 * len(run.settings.drawn)
    return total


class Timeline:
    def __init__(self, first: Moment) -> None:
        self.moments = [first]
        self.changes: list[Moment] = []
        self.bytes = _bytes_of(first)
        self._spacing = 1

    def record(self, moment: Moment) -> None:
        """Keep a moment that training reached, unless it is known or too close to the one before."""
        if moment.step <= self.moments[-1].step:
            return
        # The newest moment is always kept, but only until a newer one comes.
        *older, newest = self.moments[-2:]
        if older and not newest.change and newest.step - older[0].step < self._spacing:
            self.bytes -= _bytes_of(self.moments.pop())
        self._append(moment)

    def branch(self, moment: Moment) -> None:
        """The user changed something, so what came after this step will not happen again."""
        while self.moments and self.moments[-1].step >= moment.step:
            self.bytes -= _bytes_of(self.moments.pop())
        self.changes = [*(change for change in self.changes if change.step < moment.step), moment]
        # The dropped future may have forced a wider spacing than what is left needs.
        self._spacing = min(self._spacing, 1 + moment.step // (len(self.moments) + 1))
        self._append(moment)

    def nearest(self, step: float) -> Moment:
        index = bisect_left(self.moments, step, key=_step_of)
        return min(self.moments[max(0, index - 1) : index + 1], key=lambda moment: abs(moment.step - step))

    def next_change(self, step: int) -> Moment | None:
        index = bisect_right(self.changes, step, key=_step_of)
        return self.changes[index] if index < len(self.changes) else None

    def _append(self, moment: Moment) -> None:
        self.moments.append(moment)
        self.bytes += _bytes_of(moment)
        while len(self.moments) > 1 and (self.bytes > MAX_BYTES or len(self.moments) > MAX_MOMENTS):
            self._thin()
            self.bytes = sum(map(_bytes_of, self.moments))

    def _thin(self) -> None:
        if len(self.changes) + 2 > len(self.moments) // 2:
            # Without a change, nothing before it could be replayed, so the oldest stretch goes whole.
            self.moments = self.moments[max(1, len(self.moments) // 4) :]
            self.changes = [moment for moment in self.moments if moment.change]
            return
        first, *middle, last = self.moments
        self._spacing = 2 * max(self._spacing, (last.step - first.step) // len(self.moments))
        kept = [first]
        for moment in middle:
            if moment.change or moment.step - kept[-1].step >= self._spacing:
                kept.append(moment)
        self.moments = [*kept, last]
