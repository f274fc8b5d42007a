"""What the course system keeps of a student: their best in each step, on any computer."""

import re
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from ..lesson import Lesson
from ..progress import Progress
from ..scores import practice_scores

DATA, SCORE, STATUS = "cmi.suspend_data", "cmi.core.score.raw", "cmi.core.lesson_status"
PLACE = "cmi.core.lesson_location"
_VERSION = "1."
_WHOLE = (
    2047  # A step's share of its points is a fraction of this. With a bit for "done", that is 3 hex digits.
)
_ENTRY = re.compile(r"([\w-]{5})([0-9a-f]{3})")
MOST_STEPS = (4096 - len(_VERSION)) // 8  # that SCORM 1.2 has room for


class Standing(NamedTuple):
    """In one step."""

    key: str
    possible: float
    share: float  # of those points
    is_done: bool


def standings_in(lesson: Lesson, progress: Progress) -> list[Standing]:
    """By this browser's progress. The student's copy cannot be scored, since it has no keys."""
    found, seen = [], Counter[str]()
    for index, (earned, possible) in enumerate(practice_scores(lesson, progress)):
        title = lesson.titles[index]  # and not its number, so that a later version can move the step
        seen[title] += 1
        key = urlsafe_b64encode(sha256(f"{lesson.id} {seen[title]} {title}".encode()).digest())[:5].decode()
        share = earned / possible if possible and not lesson.is_copy else 0
        found.append(Standing(key, 0 if lesson.is_copy else possible, share, progress.is_done(lesson, index)))
    return found


def with_kept(standings: Sequence[Standing], kept: Mapping[str, str]) -> list[Standing]:
    data = kept.get(DATA, "")
    entries = _ENTRY.findall(data.removeprefix(_VERSION)) if data.startswith(_VERSION) else []
    earlier = {key: divmod(int(number, 16), 2) for key, number in entries}

    def best(now: Standing) -> Standing:
        share, was_done = earlier.get(now.key, (0, 0))
        return now._replace(share=max(now.share, share / _WHOLE), is_done=now.is_done or bool(was_done))

    return list(map(best, standings))


def to_report(standings: Sequence[Standing], kept: Mapping[str, str], has_score: bool) -> dict[str, str]:
    """Neither the score nor the status is ever less than what the course system has."""
    standings = with_kept(standings, kept)
    entries = [
        f"{each.key}{2 * int(each.share * _WHOLE) + each.is_done:03x}"
        for each in sorted(standings, key=lambda each: -each.share * each.possible)
        if each.share or each.is_done
    ]
    values = {DATA: _VERSION + "".join(entries[:MOST_STEPS])}
    if kept.get(STATUS) not in ("completed", "passed"):
        values[STATUS] = "completed" if all(each.is_done for each in standings) else "incomplete"
    if has_score:
        score = _percentage(standings)
        with suppress(ValueError):
            score = min(100, max(score, float(kept.get(SCORE, ""))))
        values |= {"cmi.core.score.min": "0", "cmi.core.score.max": "100", SCORE: f"{round(score, 1):g}"}
    return values


def _percentage(standings: Sequence[Standing]) -> float:
    """Of the points, or of the steps if there are no points to be had."""
    if possible := sum(each.possible for each in standings):
        return 100 * sum(each.share * each.possible for each in standings) / possible
    return 100 * sum(each.is_done for each in standings) / len(standings)
