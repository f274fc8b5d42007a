"""A lesson that is not part of the site: dropped on the page, written in the editor, or named by a link."""

from typing import NamedTuple

from .lesson import Lesson, Step

MAX_BYTES = 3 * 2**20
TOO_LARGE = "A lesson may take up to 3 MB with its pictures."


class Reading(NamedTuple):
    """What the reader made of a text."""

    lesson: Lesson | None  # None if there are mistakes
    steps: dict[int, Step | None]  # by the line of their titles; None for a step with a mistake
    mistakes: list[tuple[int, str]]  # each with its line
