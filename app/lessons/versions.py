"""Which of the kept lessons of one title gives the goals. Only the instructor's own acts can decide that."""

from collections.abc import Mapping
from typing import NamedTuple

from .own import KeptLesson, own_id


class Choice(NamedTuple):
    key: str  # of a kept lesson
    time: float


def versions_of(lesson: str, kept: Mapping[str, KeptLesson]) -> dict[str, KeptLesson]:
    return {key: each for key, each in kept.items() if own_id(each.title) == lesson and not each.is_copy}


def version_in_use(versions: Mapping[str, KeptLesson], choice: Choice | None) -> str | None:
    """Its key, or None if the instructor must be asked.

    A later file or draft may be a correction, or a student's lesson. So it ends the choice.
    """
    own = [key for key, each in versions.items() if each.is_own and (not choice or each.time > choice.time)]
    key = choice.key if choice else next(reversed(own), None)
    if key is None or key not in versions:
        return None
    return key if all(versions[other].text == versions[key].text for other in own) else None
