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


def decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Mistake(line, "This is not UTF-8 text. Save the file again with the encoding UTF-8.") from None
