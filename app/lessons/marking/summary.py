"""How the class did on each question and goal."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..judge import Outcome
from .sheet import Item, Student

STANDINGS = ("right", "partly right", "wrong", "not answered", "to mark")
_COMMONEST = 3


class Tally(NamedTuple):
    title: str
    counts: dict[str, int]  # by standing
    answers: list[tuple[str, int]]  # the commonest wrong ones
    diagnoses: list[tuple[str, int]]

    @property
    def words(self) -> str:
        return ", ".join(f"{count:,} {standing}" for standing, count in self.counts.items() if count)


def standing_of(item: Item) -> str:
    result = item.result
    if item.points is None or (result.needs_marking and not result.possible):
        return "to mark"
    if item.points >= result.possible if result.possible else result.is_right:
        return "right"
    if item.points:
        return "partly right"
    is_missing = result.verdict.outcome is Outcome.MISSING if result.verdict else not result.given
    return "not answered" if is_missing else "wrong"


def tallies_of(students: Sequence[Student]) -> list[Tally]:
    return list(map(_tally, zip(*(student.items for student in students), strict=True)))


def _tally(items: Sequence[Item]) -> Tally:
    standings = Counter(map(standing_of, items))
    wrong = [item.result for item in items if standing_of(item) in ("wrong", "partly right")]
    answers = Counter(" ".join(each.given.split()) for each in wrong if not (each.verdict or each.is_right))
    # Where each student has other numbers or other words, an answer tells something only if it recurs.
    least = 2 if items[0].result.is_personal or items[0].result.kind == "text" else 1
    return Tally(
        items[0].result.title,
        {standing: standings[standing] for standing in STANDINGS},
        [(answer, count) for answer, count in answers.most_common(_COMMONEST) if count >= least],
        Counter(each.diagnosis for each in wrong if each.diagnosis).most_common(_COMMONEST),
    )
