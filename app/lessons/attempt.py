"""A student's work on one exercise."""

from typing import NamedTuple

from ..code.exercise import MAX_SOURCE
from ..files.json_reader import JsonValue

MAX_HINTS = 20
_MOST = 25 * MAX_SOURCE  # earlier answers come joined


class Attempt(NamedTuple):
    source: str  # as it stands in the editor
    hints: int = 0  # how many were taken
    took_solution: bool = False
    # The last source that passed, so that experiments afterwards cost nothing, and the code that it ran with.
    passed: str = ""
    earlier: str = ""

    def merged(self, older: "Attempt") -> "Attempt":
        """Help that was taken in either place stays on record."""
        best = self if self.passed else older
        hints, took_solution = max(self.hints, older.hints), self.took_solution or older.took_solution
        return Attempt(self.source, hints, took_solution, best.passed, best.earlier)

    def handed_in(self) -> dict[str, object]:
        code = {"source": self.passed or self.source, "earlier": self.earlier}
        return code | {"hints": self.hints, "took_solution": self.took_solution}


def read_attempt(saved: JsonValue) -> Attempt:
    """From progress, or from a hand-in file, which does not say what passed."""
    return Attempt(
        saved["source"].text(_MOST),
        saved["hints"].whole(0, MAX_HINTS),
        saved["took_solution"].of_type(bool, "true or false"),
        saved["passed"].text(_MOST) if saved["passed"].value else "",
        saved["earlier"].text(_MOST),
    )
