"""The instructor's hand-in files, and their marks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..lessons.own import KeptLesson
from ..lessons.versions import Choice, version_in_use, versions_of
from .uploads import Upload

if TYPE_CHECKING:  # The page fetches these only when it grades.
    from ..lessons.grades import Grades, Paper
    from ..lessons.marking.sheet import Desk


class Basis(NamedTuple):
    """All that marks depend on."""

    revision: int
    texts: dict[str, str]  # of the versions in use, by lesson


class Marks(NamedTuple):
    basis: Basis
    grades: "Grades"
    flawed: frozenset[str]  # the lessons whose version in use has a mistake


@dataclass(frozen=True)
class Grading:
    # These three are read at the start of a visit. The files are read only once the table is looked at.
    files: int = 0
    time: float = 0.0  # of the last change
    choices: dict[str, Choice] = field(default_factory=dict)  # by lesson

    incoming: tuple[Upload, ...] = ()  # dropped, and not yet kept
    repeated: int = 0  # how many of the latest drop were in the table already
    revision: int = 0  # counts the changes to what the browser keeps, by this tab or another
    papers: "dict[str, Paper]" = field(default_factory=dict)  # by their keys in the store
    lessons: tuple[str, ...] = ()  # that the papers are for
    papers_revision: int = -1  # at which they were read
    marks: Marks | None = None  # they may be stale, so use State.grades
    desk: "Desk | None" = None  # None until it has been read
    progress: float | None = None  # None while there is no work under way
    message: str = ""
    news: str = ""

    def version_in_use(self, lesson: str, kept: Mapping[str, KeptLesson]) -> str | None:
        return version_in_use(versions_of(lesson, kept), self.choices.get(lesson))

    def basis(self, kept: Mapping[str, KeptLesson]) -> Basis:
        keys = {lesson: self.version_in_use(lesson, kept) for lesson in self.lessons}
        return Basis(self.revision, {lesson: kept[key].text for lesson, key in keys.items() if key})
