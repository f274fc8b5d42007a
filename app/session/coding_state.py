"""What is known about the student's code. None of it is saved, so after a reload no code runs unasked."""

from dataclasses import dataclass
from typing import Literal

from ..code.feedback import Feedback
from ..sandbox.interpreter import Failure


@dataclass(frozen=True)
class Coding:
    status: Literal["idle", "starting", "checking"] = "idle"
    source: str = ""  # what was last checked
    feedback: Feedback | None = None  # on that
    failure: Failure | None = None  # why the code in use could not go on
    printed: str = ""  # the end of what it has printed
    allowed: frozenset[str] = frozenset()  # the sources that the user has asked to run
    is_unreadable: bool = False  # whether it failed to give the figures for the step on screen
    is_slow: bool = False  # whether the pictures have been waiting for it for a while
