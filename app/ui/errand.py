"""A view's long job, done a few milliseconds in each frame."""

from collections.abc import Callable, Generator
from time import perf_counter
from typing import Any

from ..jobs import Job
from ..refusal import Refusal

_BUDGET = 0.025  # seconds in one frame


class Errand:
    """Holds one job at a time: starting another abandons it."""

    def __init__(self, on_refusal: Callable[[str], None]) -> None:
        self._on_refusal = on_refusal
        self._job: Job[None] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def progress(self) -> float:
        return self._job.progress if self._job and isinstance(self._job.progress, float) else 0.0

    def start(self, steps: Generator[Any, None, None]) -> None:
        self._job = Job(steps)

    def cancel(self) -> None:
        self._job = None

    def work(self) -> bool:
        """Returns whether more remains."""
        if self._job:
            try:
                self._job.work(perf_counter() + _BUDGET)
                self._job = None if self._job.done else self._job
            except Refusal as reason:
                self._job = None
                self._on_refusal(str(reason))
        return self.busy
