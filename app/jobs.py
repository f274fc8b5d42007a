"""Long work in a browser worker. A job is a generator that yields often, so that it can be paused."""

from collections.abc import Generator
from typing import Any, TypeVar

Result = TypeVar("Result")
Job = Generator[Any, None, Result]

# A job may yield its progress from 0 to 1, or one of these to end its turn in the present frame.
WAIT = object()  # It has more to do in the next frame.
IDLE = object()  # It needs no next frame.


def finish(job: Job[Result]) -> Result:
    """Do all the work now."""
    while True:
        try:
            next(job)
        except StopIteration as end:
            result: Result = end.value
            return result
