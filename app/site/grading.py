"""`nn-playground grade`: a folder of hand-in files, as a table and as CSV."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ..jobs import Job
from ..lessons.grades import Grades, Paper, grade_all, grades_csv, read_paper
from ..lessons.hand_in import FORMAT, fingerprint
from ..lessons.judge import Outcome
from ..lessons.lesson import Lesson
from ..lessons.own import own_id
from .course import BUILT_IN, read_course, read_file
from .errors import BuildError
from .images import provide_images
from .sandbox import deno_sandbox


def grade(folder: Path, sources: Sequence[Path], csv: Path) -> None:
    """`sources` are the instructor's lesson files, or folders of them."""
    if not folder.is_dir():
        raise BuildError(f"{folder} is not a folder.")
    provide_images()
    lessons = _lessons(sources)
    papers = [_paper(path, folder) for path in sorted(folder.rglob("*")) if _is_handed_in(path, folder, csv)]
    if not papers:
        raise BuildError(f"{folder} holds no files.")
    with deno_sandbox() as sandbox:
        grades = _with_progress(grade_all(papers, lessons, sandbox))
    # Without the mark, Excel reads a CSV file in the system's old encoding.
    csv.write_text(grades_csv(grades), encoding="utf-8-sig", errors="replace", newline="")
    encoding = sys.stdout.encoding  # which on Windows may lack the letters of a name
    print("\n".join(_table(grades)).encode(encoding, "replace").decode(encoding))
    print(f"\n{grades.summary} The details are in {csv}")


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
    return {lesson.id: lesson for lesson in (*read_course([BUILT_IN]), *given)} | by_title


def _is_handed_in(path: Path, folder: Path, csv: Path) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    return path.is_file() and not is_hidden and path.resolve() != csv.resolve()


def _paper(path: Path, folder: Path) -> Paper:
    name = path.relative_to(folder).as_posix()
    try:
        with path.open("rb") as file:
            return read_paper(name, file.read(FORMAT.max_bytes + 1))
    except OSError as error:
        return Paper(name, None, f"It could not be read: {error.strerror}.")


def _table(grades: Grades) -> list[str]:
    rows = [["Name", "Lesson", "Goals met", "Not counted", "Right answers", "Best", "Note"]]
    for each in grades.graded:
        goals = [f"{each.goals(Outcome.MET)} of {each.counted}", str(each.not_counted)]
        answers = f"{each.right_answers} of {len(each.answers)}"
        best = "" if each.best is None else f"{each.best:.5g}"
        rows.append([each.hand_in.name, each.lesson.title, *goals, answers, best, " ".join(each.remarks)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if grades.refused:
        lines += ["", "Not graded:", *(f"{paper.file}: {paper.problem}" for paper in grades.refused)]
    # A student's text must not be able to steer the terminal.
    return ["".join(filter(str.isprintable, line)) for line in lines]
