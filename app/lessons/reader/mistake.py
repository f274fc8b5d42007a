"""What is wrong with a lesson file, and where."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...refusal import Refusal


class Mistake(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line  # counted from 1


@contextmanager
def blaming(line: int) -> Iterator[None]:
    """Give the model's refusals a line."""
    try:
        yield
    except Refusal as reason:
        raise Mistake(line, str(reason)) from None
