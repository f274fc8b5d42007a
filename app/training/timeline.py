"""The moments that a run can be rewound to, within a fixed amount of memory."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from .chunks import is_large
from .run import Run

MAX_BYTES = 32_000_000
FOR_LARGE_NETWORKS = 3  # times as much
MAX_MOMENTS = 1000  # finer than a slider can point
_OVERHEAD_BYTES = 3000  # of the Python objects around one run's arrays
_STEP = attrgetter("step")


@dataclass(frozen=True, eq=False)
class Moment:
    runs: tuple[Run, ...]
    change: str = ""  # what the user did at this step; training alone would not have led here

    @cached_property
    def step(self) -> int:
        return self.runs[0].state.step

    @cached_property
    def bytes(self) -> int:
        total = 0
        for run in self.runs:
            waiting = run.state.waiting
            arrays = [
                run.network.parameters,
                *run.state.memory[:2],
                *(each for memory in run.memories or () for each in memory.values()),
                waiting if waiting.base is None else waiting.base,
            ]
            total += _OVERHEAD_BYTES + sum(np.asarray(array).nbytes for array in arrays) + len(run.origin)
            if self.change:  # which may bring its own copies of these, and Python floats of 32 bytes
                total += run.parked.nbytes + run.origin.nbytes + 32 * len(run.settings.weights.values)
                total += 40 * len(run.settings.drawn)
        return total


@dataclass(frozen=True, eq=False)
class Timeline:
    moments: tuple[Moment, ...]
    changes: tuple[Moment, ...]  # those of the moments that the user made
    bytes: int
    spacing: int = 1  # the fewest steps between two moments that training adds

    @staticmethod
    def of(*moments: Moment, spacing: int = 1) -> "Timeline":
        changes = tuple(moment for moment in moments if moment.change)
        return Timeline(moments, changes, sum(moment.bytes for moment in moments), spacing)

    def recorded(self, moment: Moment) -> "Timeline":
        """With a moment that training reached, unless it is known or too close to the one before."""
        moments, size = self.moments, self.bytes + moment.bytes
        if moment.step <= moments[-1].step:
            return self
        # The newest moment is always kept, but only until a newer one comes.
        *older, newest = moments[-2:]
        if older and not newest.change and newest.step - older[0].step < self.spacing:
            moments, size = moments[:-1], size - newest.bytes
        return Timeline((*moments, moment), self.changes, size, self.spacing).within()

    def branched(self, moment: Moment) -> "Timeline":
        """The user changed something, so what came after this step will not happen again."""
        earlier = self.moments[: bisect_left(self.moments, moment.step, key=_STEP)]
        # The dropped future may have forced a wider spacing than what is left needs.
        spacing = min(self.spacing, 1 + moment.step // (len(earlier) + 1))
        return Timeline.of(*earlier, moment, spacing=spacing).within()

    def nearest(self, step: float) -> Moment:
        index = bisect_left(self.moments, step, key=_STEP)
        return min(self.moments[max(0, index - 1) : index + 1], key=lambda moment: abs(moment.step - step))

    def next_change(self, step: int) -> Moment | None:
        index = bisect_right(self.changes, step, key=_STEP)
        return self.changes[index] if index < len(self.changes) else None

    @property
    def allowance(self) -> int:
        """How many times the usual memory this run's history may take."""
        return FOR_LARGE_NETWORKS if any(is_large(run.network) for run in self.moments[-1].runs) else 1

    def within(self, most_bytes: int | None = None, most_moments: int = MAX_MOMENTS) -> "Timeline":
        timeline, most_bytes = self, MAX_BYTES * self.allowance if most_bytes is None else most_bytes
        while len(timeline.moments) > 1 and (
            timeline.bytes > most_bytes or len(timeline.moments) > most_moments
        ):
            timeline = timeline._thinned(most_moments)
        return timeline

    def _thinned(self, most_moments: int) -> "Timeline":
        has_only_training = len(self.moments) > 2 and not any(each.change for each in self.moments[1:-1])
        if len(self.changes) + 2 > len(self.moments) // 2 and not has_only_training:
            # Without a change, nothing before it could be replayed, so the oldest stretch goes whole.
            return Timeline.of(*self.moments[max(1, len(self.moments) // 4) :], spacing=self.spacing)
        first, *middle, last = self.moments
        spacing = 2 * max(self.spacing, (last.step - first.step) // min(len(self.moments), most_moments))
        kept = [first]
        for moment in middle:
            if moment.change or moment.step - kept[-1].step >= spacing:
                kept.append(moment)
        return Timeline.of(*kept, last, spacing=spacing)
