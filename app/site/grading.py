"""`nn-playground grade`: a zip or a folder of hand-in files, as a table and as CSV."""

import argparse
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from locale import LC_NUMERIC, Error, localeconv, setlocale
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..files.spreadsheet import with_decimal_commas
from ..jobs import Job, finish
from ..lessons.grades import Grades, grade_all, read_paper
from ..lessons.hand_in import FORMAT, fingerprint
from ..lessons.lesson import Lesson
from ..lessons.marking.decisions import read_decisions
from ..lessons.marking.feedback import feedback_zip
from ..lessons.marking.filling import filling_of
from ..lessons.marking.gradebook import read_gradebook
from ..lessons.marking.sheet import Desk, Options, Student, chosen_sheet, grades_csv, lesson_of, sheets_of
from ..lessons.marking.submissions import (
    MAX_BYTES,
    START,
    Submission,
    is_clutter,
    is_worth_reading,
    is_zip,
    unpacked,
)
from ..lessons.own import own_id
from ..refusal import Refusal
from . import grade_report
from .course import BUILT_IN, read_course, read_file
from .errors import BuildError
from .images import provide_images
from .sandbox import deno_sandbox

Content = TypeVar("Content")


class Request(NamedTuple):
    """The arguments of the command."""

    files: Path
    lessons: Sequence[Path] = ()
    csv: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    new_column: bool = False
    replace: bool = False
    unscaled: bool = False
    partial: bool = False
    homework: str | None = None
    marks: Path | None = None
    feedback: Path | None = None
    show_key: bool = False
    due: str | None = None
    decimal: str | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(name: str, about: str, value: str = "", kind: Callable[[str], object] = Path) -> None:
        if value:
            parser.add_argument(name, type=kind, metavar=value, help=about)
        else:
            parser.add_argument(name, action="store_true", help=about)

    parser.add_argument(
        "files", type=Path, help="the course system's zip, or a folder of the students' files"
    )
    about = "your own lesson's file, or a folder of lessons"
    parser.add_argument("--lessons", type=Path, action="append", default=[], metavar="PATH", help=about)
    add("--csv", "the file to write (default: grades.csv in the folder, or beside the zip)", "FILE")
    add("--gradebook", "your course system's export; the CSV is then that, with the points filled in", "FILE")
    add("--column", "the column to fill (default: the one named like the lesson, or a new one)", "NAME", str)
    add("--new-column", "add a column, even if one is named like the lesson")
    add("--replace", "replace marks that the column holds already")
    add("--partial", "fill in the points so far of students who have unmarked answers")
    add("--unscaled", "do not scale the points to the column's maximum")
    add(
        "--homework",
        "the lesson to fill in, if there are several (default: that of most files)",
        "TITLE",
        str,
    )
    add("--marks", "the marks and comments that you gave in the page", "FILE")
    add("--feedback", "write a page for each student into this zip", "FILE")
    add("--show-key", "put the right answers on those pages")
    add("--due", "note Blackboard's uploads after this time, such as 2025-01-31T23:59", "TIME", due_time)
    parser.add_argument(
        "--decimal", choices=["point", "comma"], help="in the table (default: as on this computer)"
    )


def due_time(text: str) -> str:
    """A day alone is due at its end."""
    return datetime.fromisoformat(text if ":" in text else f"{text}T23:59").strftime("%Y-%m-%dT%H:%M")


def grade(given: Request) -> None:
    try:
        lines = _grade(given)
    except Refusal as reason:
        raise BuildError(str(reason)) from None
    # A student's text must not be able to steer the terminal, whose encoding may lack the letters of a name.
    text = "\n".join("".join(filter(str.isprintable, line)) for line in lines)
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def _grade(given: Request) -> list[str]:
    csv = given.csv or (given.files if given.files.is_dir() else given.files.parent) / "grades.csv"
    if given.gradebook and not given.csv and csv.resolve() == given.gradebook.resolve():
        raise Refusal(f"That would write over your gradebook, {csv}. Name another file with --csv.")
    provide_images()
    desk, lessons = _desk(given), _lessons(given.lessons)
    own = {path.resolve() for path in (csv, given.gradebook, given.marks, given.feedback) if path}
    papers = [read_paper(*each) for each in finish(unpacked(_submissions(given.files, own)))]
    if not papers:
        raise Refusal(f"{given.files} holds no files.")
    if (
        not given.files.is_dir()
        and len(papers) == 1
        and papers[0].file == given.files.name
        and papers[0].problem
    ):
        raise Refusal(f"{given.files}: {papers[0].problem}")
    if any(paper.hand_in and paper.hand_in.lesson not in lessons for paper in papers):
        lessons = {lesson.id: lesson for lesson in read_course([BUILT_IN])} | lessons
    with deno_sandbox() as sandbox:
        grades = _with_progress(grade_all(papers, lessons, sandbox))
    sheets = sheets_of(grades, desk)
    students, lines = _chosen(sheets, given.homework), grade_report.table(sheets, grades)
    if not students and (desk.book or given.feedback):
        raise Refusal(
            f"No file could be graded. The first is {grades.refused[0].file}: {grades.refused[0].problem}"
        )
    if desk.book:
        filling = filling_of(desk.book, students, desk.options)
        csv.write_bytes(filling.data)
        lines += [*grade_report.account(filling), "", f"{grades.summary} The gradebook is in {csv}"]
    else:
        text = grades_csv(grades, desk)
        text = finish(with_decimal_commas(text)) if (given.decimal or _decimal()) == "comma" else text
        # Without the mark, Excel reads a CSV file in the system's old encoding.
        csv.write_text(text, encoding="utf-8-sig", errors="replace", newline="")
        lines += ["", f"{grades.summary} The details are in {csv}"]
    if given.feedback:
        given.feedback.write_bytes(finish(feedback_zip(students, desk.options.shows_key)))
        lines.append(f"The feedback pages are in {given.feedback}")
    return lines


def _desk(given: Request) -> Desk:
    if not given.gradebook and (
        given.column or given.new_column or given.replace or given.unscaled or given.partial
    ):
        raise Refusal("--column, --new-column, --replace, --unscaled and --partial go with --gradebook.")
    column = "" if given.new_column else given.column
    options = Options(
        "", column, given.replace, not given.unscaled, given.due or "", given.show_key, not given.partial
    )
    decisions = _read(given.marks, read_decisions) if given.marks else {}
    return Desk(decisions, _read(given.gradebook, read_gradebook) if given.gradebook else None, "", options)


def _read(path: Path, reader: Callable[[bytes], Content]) -> Content:
    try:
        with path.open("rb") as file:
            return reader(file.read(MAX_BYTES))
    except Refusal as reason:
        raise Refusal(f"{path}: {reason}") from None


def _chosen(sheets: dict[str, list[Student]], title: str | None) -> list[Student]:
    named = {lesson_of(each).title.casefold(): each for each in sheets.values()}
    if title and title.casefold() not in named:
        raise Refusal(f"No file is for the lesson “{title}”.")
    return named[title.casefold()] if title else chosen_sheet(sheets, Options())


def _decimal() -> str:
    before = setlocale(LC_NUMERIC)
    try:
        setlocale(LC_NUMERIC, "")
        return "comma" if localeconv()["decimal_point"] == "," else "point"
    except Error:  # The environment names a locale that is not installed.
        return "point"
    finally:
        setlocale(LC_NUMERIC, before)


def _with_progress(job: Job[Grades]) -> Grades:
    try:
        while True:
            if isinstance(share := next(job), float) and sys.stderr.isatty():
                print(f"Grading: {share:.0%}", end="\r", file=sys.stderr)
    except StopIteration as end:
        grades: Grades = end.value
        return grades


def _lessons(sources: Sequence[Path]) -> dict[str, Lesson]:
    """A lesson has its file's name as its id in a built site, and an id from its title anywhere else."""
    given = [
        lesson for path in sources for lesson in (read_course([path]) if path.is_dir() else [read_file(path)])
    ]
    by_title = {own_id(lesson.title): lesson for lesson in given}
    for lesson in given:
        if fingerprint(lesson) != fingerprint(other := by_title[own_id(lesson.title)]):
            raise BuildError(
                f"{lesson.id}.md and {other.id}.md are two versions of “{lesson.title}”. Give only one."
            )
    return {lesson.id: lesson for lesson in given} | by_title


def _submissions(source: Path, own: set[Path]) -> list[Submission]:
    """`own` are the instructor's files, which may lie among the students'."""
    if not source.exists():
        raise Refusal(f"There is no zip or folder called {source}.")
    if not source.is_dir():
        return [_submission(source, source.name)]
    paths = {
        path.relative_to(source).as_posix(): path for path in sorted(source.rglob("*")) if path.is_file()
    }
    return [
        _submission(path, name)
        for name, path in paths.items()
        if not (is_clutter(name) or path.resolve() in own)
    ]


def _submission(path: Path, name: str) -> Submission:
    try:
        with path.open("rb") as file:
            start, most = file.read(START), MAX_BYTES if is_zip(name) else FORMAT.max_bytes
            return Submission(name, start + file.read(most) if is_worth_reading(name, start) else start)
    except OSError as error:
        return Submission(name, b"", f"It could not be read: {error.strerror}.")
