"""What is wrong with a lesson file, and where."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...refusal import Refusal

NOT_UTF_8 = "This is not UTF-8 text. Save the file again with the encoding UTF-8."


class Mistake(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line  # counted from 1


class Findings:
    """Reading goes on after each, so that an editor can show them all. They are lines with their reasons."""

    def __init__(self) -> None:
        self.mistakes: list[tuple[int, str]] = []  # These stop the lesson.
        self.remarks: list[tuple[int, str]] = []  # These are about what cannot be shown.

    def mistake(self, line: int, reason: str) -> None:
        self.mistakes.append((line, reason))

    def remark(self, line: int, reason: str) -> None:
        self.remarks.append((line, reason))

    @contextmanager
    def noting(self, line: int = 1) -> Iterator[None]:
        """A mistake ends only this block. The model's refusals are put down to `line`."""
        try:
            yield
        except Mistake as mistake:
            self.mistake(mistake.line, str(mistake))
        except Refusal as reason:
            self.mistake(line, str(reason))


def decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Mistake(line, NOT_UTF_8) from None
