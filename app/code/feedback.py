"""What a check found. All its text is plain, and some of it comes from the code that was checked."""

from typing import NamedTuple

from nnlib.arrays import Array, Flags

from ..sandbox.interpreter import Failure


class Table(NamedTuple):
    """A small array to show."""

    title: str
    values: Array  # of up to two dimensions
    wrong: Flags | None = None  # the numbers to mark


class Check(NamedTuple):
    """The verdict on one function. In the sentences, `backticks` enclose code."""

    function: str
    passed: bool
    message: str
    mistake: str = ""  # a short name, such as "transposed", if the mistake was recognised
    explanation: str = ""
    rights: tuple[str, ...] = ()  # what is right in spite of it
    tables: tuple[Table, ...] = ()
    line: int | None = None  # of the student's source, counted from 1
    traceback: str = ""  # the student's lines only
    wrong_arrays: tuple[str, ...] = ()  # for the diagram: "hidden" or "output", then "weights" or "biases"


class Feedback(NamedTuple):
    checks: tuple[Check, ...] = ()
    failure: Failure | None = None  # why the source could not be loaded. There are no checks then.
    printed: str = ""
    shapes: tuple[tuple[int, str], ...] = ()  # lines of the source, and the shapes that they made

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.passed for check in self.checks)
