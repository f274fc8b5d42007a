"""Messages for the student that stay on screen for a while."""

from enum import Enum, auto
from typing import Literal, NamedTuple


class Until(Enum):
    """What ends a notice, if the student does not dismiss it first."""

    DISMISSED = auto()
    NEXT_LINK = auto()
    NEXT_CHANGE = auto()  # anything that Undo can take back, and Undo itself
    OTHER_DATA = auto()
    OTHER_WEIGHTS = auto()  # a step of training, a restart or a rewind


class Notice(NamedTuple):
    topic: str  # a newer notice replaces an older one on the same topic
    text: str
    until: Until
    private: bool = False  # it may tell of the visitor's file, so a host page must not see it
    trouble: bool = False
    offer: Literal["", "undo", "run file", "earlier work", "my work", "fresh start", "finish"] = (
        ""  # its button
    )
