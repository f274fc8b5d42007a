"""`nn-playground scorm`: one lesson or the whole course, as a package for a course system."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..jobs import Job, finish
from ..lessons.reader.copy import students_copy
from ..lessons.reader.file import read_lesson
from ..lessons.scorm.package import Contents, make_package
from ..refusal import Refusal
from .builder import assemble
from .course import read_course, read_file, text_with_pictures
from .errors import BuildError
from .publish import write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the package to write, such as week-1.zip")
    about = "one lesson, by its file or its id (default: the whole course)"
    parser.add_argument("--lesson", dest="one", metavar="LESSON", default="", help=about)
    about = "with a lesson's file: leave out its keys, for marked homework; no score is reported"
    parser.add_argument("--students-copy", action="store_true", help=about)


def write_package(target: Path, folders: Sequence[Path], lesson: str, as_copy: bool) -> None:
    if target.suffix.lower() != ".zip":
        raise BuildError(f"A package’s name must end in .zip, and {target} does not.")
    if not target.parent.is_dir():
        raise BuildError(f"There is no folder {target.parent}.")
    contents = contents_of(folders, lesson, as_copy)  # First, since it is the likeliest to fail.
    site = assemble(folders)

    def read(path: str) -> Job[bytes]:
        yield
        return site[path]

    write_whole(target, finish(make_package(contents, read)))
    print(f"The package is {target}. Upload it without unpacking it.\n{contents.caution}")


def contents_of(folders: Sequence[Path], name: str, as_copy: bool) -> Contents:
    if (path := Path(name)).suffix:  # An id has no dot.
        lesson, text = read_file(path), text_with_pictures(path)
        if as_copy and not lesson.is_copy:
            try:
                text = finish(students_copy(text))
            except Refusal as reason:
                raise BuildError(f"{path}: {reason}") from None
            lesson = read_lesson(lesson.id, text)
        return Contents([lesson], text)
    if as_copy:
        raise BuildError("--students-copy goes with --lesson and the lesson’s file.")
    course = read_course(folders)
    if lessons := [each for each in course if name in ("", each.id)]:
        return Contents(lessons)
    raise BuildError(f"There is no lesson called {name}. There are: {', '.join(each.id for each in course)}.")
