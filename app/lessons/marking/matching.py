"""Which row of the gradebook a file belongs to. A name can stop a match, but never makes one."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..grades import Grade
from ..student import plain_id
from .gradebook import Gradebook, Person


class Match(NamedTuple):
    person: Person | None
    problem: str = ""  # why there is none
    owners: tuple[Person, ...] = ()  # of the ID that was typed


def matches_of(grades: Sequence[Grade], book: Gradebook, chosen: Sequence[str]) -> list[Match]:
    """For the files of one lesson. `chosen` has for each the key of a row that the instructor chose."""
    by_key, by_id = defaultdict(list), defaultdict(list)
    for person in book.people:
        by_key[_bare(person.key)].append(person)
        # An address is also known by what stands before its @.
        for known in {_bare(form) for each in person.ids for form in (each, each.partition("@")[0])} - {""}:
            by_id[known].append(person)

    def claim(grade: Grade, choice: str) -> tuple[int, Match]:
        """With its rank: a weaker claim never takes a row from a stronger one."""
        sender, owners = grade.sender, tuple(by_id.get(_bare(grade.hand_in.student_id), ()))
        if choice and len(found := by_key.get(_bare(choice), [])) == 1:
            return 0, Match(found[0], "", owners)
        if sender and (sender.system == book.system or not sender.name):
            found = (by_key if sender.system == book.system else by_id).get(_bare(sender.id), [])
            if len(found) == 1:
                return 1, Match(found[0], "", owners)
            if found or not sender.name:
                return 1, Match(None, f"{_rows(len(found))} the ID in the file’s name, {sender.id}.", owners)
        return 2, _by_typed_id(grade, owners)

    claims = list(map(claim, grades, chosen))
    ranks = defaultdict[Person | None, Counter[int]](Counter)
    for rank, match in claims:
        ranks[match.person][rank] += 1

    def settled(rank: int, match: Match) -> Match:
        rivals = ranks[match.person]
        if match.person is None or (rank == min(rivals) and rivals[rank] == 1):
            return match
        return Match(None, f"Another file also claims the row of {match.person.label}.", match.owners)

    return [settled(*each) for each in claims]


def _by_typed_id(grade: Grade, owners: tuple[Person, ...]) -> Match:
    typed, sender = grade.hand_in.student_id, grade.sender
    if not typed:
        return Match(None, "Its name has no ID of this gradebook, and the student typed none.")
    if len(owners) != 1:
        return Match(None, f"{_rows(len(owners))} the ID that was typed, {typed}.", owners)
    if not is_same_name(owners[0].name, sender.name if sender else grade.hand_in.name):
        return Match(None, f"The ID that was typed is that of {owners[0].label}, whose name differs.", owners)
    return Match(owners[0], "", owners)


def _rows(count: int) -> str:
    return "Several rows have" if count else "No row has"


def _bare(text: str) -> str:
    """A spreadsheet drops the zeros in front of a number, and pandas may add .0 to it."""
    return re.sub(r"^0*(\d+?)(\.0)?$", r"\1", plain_id(text[:200]))


def is_same_name(first: str, second: str) -> bool:
    """In any order, with or without accents and middle names. Canvas writes one without spaces."""
    ours, theirs = _words(first), _words(second)
    is_joined = 1 in (len(ours), len(theirs)) and sorted("".join(ours)) == sorted("".join(theirs))
    return is_joined or {*ours} <= {*theirs} or {*theirs} <= {*ours}


def _words(name: str) -> list[str]:
    letters = (each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())
