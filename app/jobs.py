"""Long work in a browser worker: a generator that yields often, run a few milliseconds at a time."""

from collections.abc import Generator
from time import perf_counter
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")
WAIT = object()  # yielded by a job that can do no more in this frame


class Job(Generic[Result]):
    def __init__(self, steps: Generator[Any, None, Result]) -> None:
        self._steps = steps
        self.progress: Any = None  # whatever was last yielded
        self.result: Result | None = None
        self.done = False

    def work(self, deadline: float) -> None:
        """Go on until the deadline, but make some progress even if it has passed."""
        try:
            while not self.done:
                self.progress = next(self._steps)
                if self.progress is WAIT or perf_counter() > deadline:
                    return
        except StopIteration as end:
            self.result, self.done = end.value, True


def finish(steps: Generator[Any, None, Result]) -> Result:
    """Do all the work now."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
