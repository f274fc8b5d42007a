"""A lesson that is not part of the site: dropped on the page, written in the editor, or named by a link."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import unquote

from ..dates import date_and_time
from ..grammar import isolated
from ..refusal import Refusal
from ..settings.schema import MAX_LESSON_TEXT
from .lesson import OWN_PREFIX, Lesson, Step
from .reader.pictures import join_pictures

MAX_BYTES = 3 * 2**20
TOO_LARGE = "A lesson may take up to 3 MB with its pictures."
KEPT_VERSION = 1


class Reading(NamedTuple):
    """What the reader made of a text."""

    lesson: Lesson | None  # None if there are mistakes
    title: str
    shared: dict[str, str]  # the settings in the header
    steps: dict[int, Step | None]  # by the line of their titles; None for a step with a mistake
    mistakes: list[tuple[int, str]]  # each with its line
    remarks: list[tuple[int, str]]  # on what cannot be shown, which does not stop the lesson


class KeptLesson(NamedTuple):
    """As the browser keeps it, so that it is in the list on the next visit."""

    title: str
    text: str
    file: str = ""  # where it lies beside the site, if it came from there
    is_draft: bool = False  # written in the editor, so this may be the only copy
    time: float = 0.0  # when it was last written
    given: str = ""  # the name of its file, if the visitor picked or dropped that

    @property
    def is_own(self) -> bool:
        """Whether the visitor wrote or picked it. Any other has merely arrived, perhaps from a student."""
        return self.is_draft or bool(self.given)

    @property
    def is_copy(self) -> bool:
        """Whether it is a student's copy, which has no keys to grade by."""
        return bool(re.match(r"\s*---\s*\n(?:(?!---).*\n)*?copy: student\s", self.text))

    @property
    def origin(self) -> str:
        file = f"from your file {isolated(self.given[-60:])}" if self.given else "received"
        kind = "the student’s copy, " if self.is_copy else ""
        return f"{kind}{'written here' if self.is_draft else file}, {date_and_time(self.time)}"


class Draft(NamedTuple):
    """What is in the editor."""

    key: str  # under which it is kept, once it has been changed
    words: str
    pictures: dict[str, str]
    source: str = ""  # the key of the kept lesson that it began as a copy of
    line: int = 1  # of the cursor
    reading: Reading | None = None  # it may be a keystroke behind
    message: str = ""  # why the last action failed
    copy: str = ""  # the text of the student's copy, once it is made and until the words change

    @property
    def text(self) -> str:
        """As a file has it, with the pictures that the words still name."""
        words = "\n".join([self.words, unquote(self.words)]).lower()
        used = {name: data for name, data in self.pictures.items() if name.lower() in words}
        return join_pictures(self.words, used)

    @property
    def step_line(self) -> int | None:
        """Where the step that the cursor is in begins. The header counts as the first step."""
        starts = list(self.reading.steps) if self.reading else []
        return max((start for start in starts if start <= self.line), default=min(starts, default=None))


def own_id(title: str) -> str:
    """From the title alone, so that mending a lesson does not cost its students their progress."""
    return OWN_PREFIX + sha256(title.casefold().encode()).hexdigest()[:10]


def as_own(lesson: Lesson, text: str, file: str = "") -> Lesson:
    packed = "" if file else pack(text)
    return lesson._replace(id=own_id(lesson.title), file=file, packed=packed)


def pack(text: str) -> str:
    """For a link. Empty if no link can hold it."""
    if len(text) > 20 * MAX_LESSON_TEXT:  # such as one with a photograph, which would be slow to try
        return ""
    packed = urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")
    return packed if len(packed) <= MAX_LESSON_TEXT else ""


def unpack(packed: str) -> bytes:
    try:
        return zlib.decompress(urlsafe_b64decode(packed + "=="))  # to a thousand times its size at most
    except (ValueError, zlib.error):
        raise Refusal("The lesson in this link is damaged. The link may have been cut short.") from None
