"""What `nn-playground grade` prints."""

from collections.abc import Iterable, Mapping, Sequence

from ..lessons.grades import Grades
from ..lessons.marking.filling import Filling
from ..lessons.marking.sheet import Student, lesson_of
from ..lessons.marking.summary import tallies_of

_BAR = 20  # characters


def table(sheets: Mapping[str, Sequence[Student]], grades: Grades) -> list[str]:
    rows = [["Name", "ID", "Lesson", "Points", "To mark", "Right answers", "Best", "Note"]]
    rows += [_row(student) for sheet in sheets.values() for student in sheet]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    for sheet in sheets.values():
        lines += _listed(f"How the class did in “{lesson_of(sheet).title}”:", _summary(sheet))
    return lines + _listed("Not graded:", (f"{paper.file}: {paper.problem}" for paper in grades.refused))


def account(filling: Filling) -> list[str]:
    lines = ["", filling.news, *([filling.scale] if filling.differs else [])]
    lines += [f"Rows with no file, which stay as they are: {filling.absent:,}."] if filling.absent else []
    lines += _listed(
        "These get no points yet. Use --partial, or mark in the page and give its marks file to --marks:",
        (each.name for each in filling.waiting),
    )
    lines += _listed(
        "These cells hold another mark, which stays. --replace changes all but those of excused students:",
        (f"{each.name} has {old}, and would get {new}." for each, old, new in filling.held),
    )
    return lines + _listed(
        "These files belong to no row for certain:",
        (f"{each.grade.file}: {each.match.problem}" for each in filling.unmatched),
    )


def _row(student: Student) -> list[str]:
    grade = student.grade
    points = [f"{student.points:g} of {student.possible:g}", str(student.unmarked or "")]
    answers = f"{sum(each.is_right for each in grade.questions)} of {len(grade.questions)}"
    best = "" if grade.best is None else f"{grade.best:.5g}"
    notes = " ".join([*student.notes, *grade.remarks])
    return [student.name, grade.hand_in.student_id, grade.lesson.title, *points, answers, best, notes]


def _summary(students: Sequence[Student]) -> Iterable[str]:
    for tally in tallies_of(students):
        length = round(_BAR * tally.counts["right"] / len(students))
        yield f"{'#' * length:.<{_BAR}} {tally.title}: {tally.words}"
        mistakes = [*tally.diagnoses, *((f"“{answer[:80]}”", count) for answer, count in tally.answers)]
        yield from (f"{count:>{_BAR}} × {text}" for text, count in mistakes)


def _listed(title: str, items: Iterable[str]) -> list[str]:
    lines = list(items)
    return ["", title, *lines] if lines else []
