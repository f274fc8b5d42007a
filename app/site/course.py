"""All the lessons of one site, as the archive that the page fetches when the first is wanted."""

import logging
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import inf
from pathlib import Path

from ..data.tables.limits import FILE_TOO_LARGE, MAX_BYTES
from ..jobs import finish
from ..lessons.lesson import Lesson, to_json
from ..lessons.reader.file import read
from ..lessons.reader.mistake import Mistake, decoded
from ..lessons.reader.pictures import missing_pictures, with_pictures
from .archives import Files, compress, tar
from .errors import BuildError
from .images import provide_images
from .libraries import PACKAGES
from .paths import APP

log = logging.getLogger(__name__)

BUILT_IN = APP / "lessons/built_in"
TABLES = "tables"  # A folder of its own, since a course's folder may also hold a table of marks.


def read_course(folders: Iterable[Path] = (BUILT_IN,)) -> list[Lesson]:
    """In teaching order. A lesson takes the place of its namesake in an earlier folder."""
    course: dict[str, Lesson] = {}
    for folder in folders:
        for lesson in _read_folder(folder):
            replaced = course.get(lesson.id)
            if replaced and lesson.order is None:
                lesson = lesson._replace(order=replaced.order, chapter=lesson.chapter or replaced.chapter)
            course[lesson.id] = lesson
    ordered = sorted(course.values(), key=lambda lesson: inf if lesson.order is None else lesson.order)
    return list(accumulate(ordered, _in_a_chapter))


def _in_a_chapter(before: Lesson, lesson: Lesson) -> Lesson:
    """One that names none joins the chapter in which its `order` puts it."""
    usual = "More lessons" if lesson.order is None and before.chapter else before.chapter
    return lesson._replace(chapter=lesson.chapter or usual)


def course_module(course: Sequence[Lesson]) -> str:
    """The source of `lesson_data`, which app/session/opening.py imports."""
    return f"LESSONS = {to_json(course)!r}\n"


def course_archive(course: Sequence[Lesson]) -> bytes:
    return compress(tar({f"{PACKAGES}lesson_data.py": course_module(course).encode()}))


def course_tables(folders: Iterable[Path]) -> Files:
    """Those that links can name, by their paths in the site."""
    tables: Files = {}
    for path in (path for folder in folders for path in sorted((folder / TABLES).glob("*"))):
        if path.is_file() and not path.name.startswith((".", "_", "~")):
            if not re.fullmatch(r"\w[\w.-]*\.(?i:csv|tsv|txt|xlsx|xls|ods|arff)", path.name, re.ASCII):
                kinds = ".csv, .tsv, .txt, .xlsx, .xls, .ods or .arff"
                raise BuildError(f"{path}: name a table with letters, digits and hyphens, ending in {kinds}.")
            if path.stat().st_size > MAX_BYTES:
                raise BuildError(f"{path}: {FILE_TOO_LARGE}")
            tables[f"{TABLES}/{path.name}"] = path.read_bytes()
    return tables


def _read_folder(folder: Path) -> list[Lesson]:
    if not folder.is_dir():
        raise BuildError(f"{folder} is not a folder of lessons.")
    paths = [
        path for path in sorted(folder.iterdir(), key=lambda path: path.name.lower()) if _is_lesson(path)
    ]
    if not paths and not (folder / TABLES).is_dir():
        raise BuildError(f"{folder} holds no lesson. Each is a file whose name ends in .md.")
    lessons: dict[str, Lesson] = {}
    for path in paths:
        name = path.stem.lower()
        if not re.fullmatch(r"[a-z0-9-]{1,60}", name):
            raise BuildError(
                f"{path}: the name goes into links, so use up to 60 letters, digits and hyphens."
            )
        if name in lessons:
            raise BuildError(f"{path}: another file in the folder also holds a lesson called {name}.")
        lessons[name] = read_file(path)
    return list(lessons.values())


def read_file(path: Path) -> Lesson:
    provide_images()  # Reading tries out each step's scene.
    try:
        reading = finish(read(path.stem.lower(), text_with_pictures(path)))
    except Mistake as mistake:
        raise BuildError(f"{path}, line {mistake.line}: {mistake}") from None
    if reading.lesson is None:
        raise BuildError("\n".join(f"{path}, line {line}: {reason}" for line, reason in reading.mistakes))
    for line, remark in reading.remarks:
        log.warning("%s, line %d: %s", path, line, remark)
    return reading.lesson


def text_with_pictures(path: Path) -> str:
    text, folder = decoded(path.read_bytes()), path.parent.resolve()
    files = {name: (folder / name).resolve() for name in missing_pictures(text)}
    inside = {name: file for name, file in files.items() if file.is_relative_to(folder) and file.is_file()}
    return with_pictures(text, {name: file.read_bytes() for name, file in inside.items()})


def _is_lesson(path: Path) -> bool:
    aside = path.name.startswith((".", "_", "~")) or path.stem.lower() == "readme"
    return path.suffix.lower() == ".md" and not aside
