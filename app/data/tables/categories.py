"""The different values of a column of words, and which spellings count as the same."""

import re
from collections import Counter, defaultdict

import numpy as np

from nnlib.arrays import Indices

from ...refusal import quoted
from .cells import folded, is_missing, tidied
from .limits import MAX_CATEGORIES
from .progress import Steps
from .reading import Reading
from .sheet import BETWEEN
from .wording import listed

MOST_SPELLINGS = 25 * MAX_CATEGORIES
_ANSWERS = frozenset({"y", "n", "t", "f", "m", "w", "no", "ja", "si", "ok"})
_CODE = re.compile("[A-Z]{2,5}")


def find_categories(pieces: list[str], reading: Reading) -> Steps[tuple[tuple[str, ...], Indices, str]]:
    """The levels in order, each in its usual spelling; each row's level, or -1; and a note.

    With too many levels, the codes tell only which rows have one.
    """
    counts: Counter[str] = Counter()
    position: dict[str, int] = {}
    keys: set[str] = set()
    parts = []
    for piece in pieces:
        cells = piece.split(BETWEEN)
        known = {}
        for cell, count in Counter(cells).items():
            has_room = len(keys) <= MAX_CATEGORIES + 1 and len(position) < MOST_SPELLINGS
            if not cell or (reading.missing != "empty" and cell != "NA" and is_missing(cell)):
                known[cell] = -1
            elif has_room or cell in position or cell == "NA":
                known[cell] = position.setdefault(cell, len(position))
                counts[cell] += count
                keys.add(folded(cell))
        parts.append(np.array([known.get(cell, -2) for cell in cells], np.int16))
        yield None

    notes = []
    if "NA" in counts and reading.missing != "empty":
        # Among EU and ASIA, it is North America. Among YES and NO, it is no answer.
        others = set(counts) - {"NA"}
        among_codes = len(others) > 1 and all(map(_CODE.fullmatch, others)) and not others & {"YES", "TRUE"}
        if among_codes and not reading.missing:
            notes.append("“NA” was read as a code like the others, not as missing.")
        else:
            del counts["NA"]
    groups = _grouped(counts, keep_case=reading.case == "matters")
    if not reading.case and (apart := next(filter(_differ_by_case, groups.values()), None)):
        notes.append(f"{listed([quoted(cell, 20) for cell in apart], 3)} were kept apart.")
        groups = _grouped(counts, keep_case=True)
    ordered = [groups[key].most_common() for key in sorted(groups, key=_naturally)]
    merged = [(cell, group[0][0]) for group in ordered for cell, _ in group[1:]]
    if spellings := [f"{quoted(cell, 20)} as {quoted(usual, 20)}" for cell, usual in merged]:
        notes.append(f"Read {listed(spellings, 3)}.")
    level_of = np.full(len(position) + 2, -1, np.int16)  # the extra two are where -2 and -1 point
    level_of[-2] = 0
    for level, group in enumerate(ordered):
        level_of[[position[cell] for cell, _ in group]] = level
    levels = tuple(tidied(group[0][0]) for group in ordered)
    return levels, level_of[np.concatenate(parts)], " ".join(notes)


def _grouped(counts: Counter[str], keep_case: bool) -> dict[str, Counter[str]]:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, count in counts.items():
        groups[folded(cell, keep_case)][cell] = count
    return groups


def _differ_by_case(group: Counter[str]) -> bool:
    """`Bb` and `bb` do, if both are common. `Yes` and `YES` are only ways to write a word."""
    common = {folded(cell, True) for cell, count in group.items() if count >= max(3, group.total() / 10)}
    if len(common) < 2 or folded(min(common)) in _ANSWERS:
        return False
    return any(len(cell) <= 2 or re.fullmatch("(?i:([a-z])\\1)+", cell) for cell in common)


def _naturally(key: str) -> tuple[str, str]:
    """Sorts `class 2` before `class 10`, and `-` before `+` so that the positive class is the second."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), key[:100].casefold()).replace("+", "~"), key
