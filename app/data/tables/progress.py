"""One progress figure for a job made of stages."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")

# Work that yields its own progress from 0 to 1, or nothing if it cannot tell.
Steps = Generator[float | None, None, Result]


def stage(start: float, end: float, steps: Steps[Result]) -> Generator[float, None, Result]:
    """Do the steps as the part of a larger job that goes from `start` to `end`."""
    while True:
        try:
            progress = next(steps)
        except StopIteration as stop:
            result: Result = stop.value
            return result
        yield start + (end - start) * (progress or 0)
