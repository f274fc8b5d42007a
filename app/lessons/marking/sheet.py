"""Each student's marks: what grading found, with the gradebook's rows and the instructor's decisions."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from ...files.spreadsheet import to_csv
from ..grades import Grade, Grades, Paper
from ..judge import Outcome
from ..lesson import Lesson
from ..results import Result
from ..student import plain_id
from .decisions import Decision, Decisions
from .gradebook import Gradebook
from .matching import Match, matches_of
from .senders import AGAIN, BLACKBOARD

_UNCOUNTED = "Answers that depend on it count once you accept it."


class Options(NamedTuple):
    lesson: str = ""  # whose marks go into the gradebook. Without one, it is that of the most files.
    column: str | None = None  # its heading. None is the one named like the lesson, and "" a new one.
    replaces: bool = False  # marks that the column holds already
    scales: bool = True  # the points, to the column's maximum
    due: str = ""  # as 2025-01-31T23:59, for uploads that carry a time
    shows_key: bool = False  # on feedback pages
    waits: bool = True  # with a student's points, until all their answers are marked


class Desk(NamedTuple):
    """All that the instructor brings besides the students' files and the lesson."""

    decisions: Decisions = {}  # noqa: RUF012
    book: Gradebook | None = None
    book_name: str = ""
    options: Options = Options()


class Doubt(NamedTuple):
    """About the ID from which a student's own numbers came."""

    text: str
    points: float | None  # for each result that follows the ID


class Item(NamedTuple):
    result: Result
    key: str  # of its decision. It names the answer too, so that a mark never passes to another.
    points: float | None  # None until it is marked
    decision: Decision
    doubt: str  # about the ID, if it took away the points
    earlier: Decision | None  # on an answer that a newer upload has replaced

    @property
    def is_by_hand(self) -> bool:
        return self.decision.points is not None


class Student(NamedTuple):
    grade: Grade
    key: str
    match: Match
    items: list[Item]
    adjustment: Decision  # of the total, such as for being late
    doubt: Doubt | None
    is_late: bool

    @property
    def points(self) -> float:
        earned = sum(item.points or 0 for item in self.items) + (self.adjustment.points or 0)
        return round(max(0.0, earned), 2)

    @property
    def possible(self) -> float:
        return sum(item.result.possible for item in self.items)

    @property
    def unmarked(self) -> int:
        return sum(item.points is None for item in self.items)

    @property
    def name(self) -> str:
        """A student can type any name, so the gradebook's comes first."""
        return (self.match.person and self.match.person.name) or self.grade.hand_in.name

    @property
    def troubles(self) -> list[str]:
        """What the instructor should look into."""
        return list(filter(None, [self.doubt and self.doubt.text, self.match.problem]))

    @property
    def notes(self) -> list[str]:
        return list(filter(None, ["Late." if self.is_late else "", self.grade.note, *self.troubles]))


def next_to_mark(students: Sequence[Student]) -> int | None:
    """The place of the question that has the most answers to mark."""
    left = Counter(at for each in students for at, item in enumerate(each.items) if item.points is None)
    return left.most_common(1)[0][0] if left else None


def adjustment_key(student: str) -> str:
    return f"total-{student}"


def row_key(grade: Grade) -> str:
    """Two loose files may have the same name and ID in them, and only one can have the row."""
    return f"row-{_digest(_student_key(grade), '' if grade.sender else grade.file)}"


def trust_key(grade: Grade) -> str:
    return f"id-{_digest(_student_key(grade), plain_id(grade.hand_in.student_id))}"


def sheets_of(grades: Grades, desk: Desk) -> dict[str, list[Student]]:
    """By lesson, the one with the most files first."""
    piles = defaultdict(list)
    for grade in grades.graded:
        piles[grade.lesson.id].append(grade)
    return {name: _students(piles[name], desk) for name in sorted(piles, key=lambda name: -len(piles[name]))}


def chosen_sheet(sheets: dict[str, list[Student]], options: Options) -> list[Student]:
    return sheets.get(options.lesson) or next(iter(sheets.values()), [])


def lesson_of(students: Sequence[Student]) -> Lesson:
    return students[0].grade.lesson


def _students(grades: list[Grade], desk: Desk) -> list[Student]:
    decisions, matches = desk.decisions, [Match(None)] * len(grades)
    if desk.book:
        chosen = [decisions.get(row_key(each), Decision()).text for each in grades]
        matches = matches_of(grades, desk.book, chosen)
    earlier = {key.rpartition("-")[0]: each for key, each in decisions.items() if key.startswith("mark-")}
    students = []
    for grade, match, doubt in zip(grades, matches, _doubts(grades, matches), strict=True):
        key, doubt = _student_key(grade), None if trust_key(grade) in decisions else doubt
        items = [_item(grade, key, at, doubt, decisions, earlier) for at in range(len(grade.results))]
        adjustment = decisions.get(adjustment_key(key), Decision())
        students.append(Student(grade, key, match, items, adjustment, doubt, _is_late(grade, match, desk)))
    return students


def _is_late(grade: Grade, match: Match, desk: Desk) -> bool:
    sender, due = grade.sender, desk.options.due.replace("T", "-").replace(":", "-")
    is_past_due = sender and due and sender.time[: len(due)] > due
    return bool(is_past_due or (sender and sender.is_late) or (match.person and match.person.is_late))


def _doubts(grades: list[Grade], matches: list[Match]) -> list[Doubt | None]:
    """A friend's file has right answers for the friend's ID, so the ID must be the sender's own."""
    typists, usernames = defaultdict(set), {}
    for grade in grades:
        typists[plain_id(grade.hand_in.student_id)].add(_student_key(grade))
        if grade.sender and grade.sender.system == BLACKBOARD:
            usernames[plain_id(grade.sender.id)] = grade
    knows_ids = 2 * sum(bool(match.owners) for match in matches) >= len(matches)

    def doubt(grade: Grade, match: Match) -> Doubt | None:
        typed = grade.hand_in.student_id
        user = usernames.get(plain_id(typed))
        if not grade.lesson.is_personal or match.person in match.owners or user is grade:
            return None
        if user or (match.person and match.owners):
            owner = match.owners[0].name if match.owners else "another student"
            return Doubt(f"The ID {typed} is that of {owner}. Answers that depend on it earn nothing.", 0.0)
        if len(typists[plain_id(typed)]) > 1:
            return Doubt(f"Another student also typed the ID {typed}. {_UNCOUNTED}", None)
        if knows_ids and not match.owners:
            return Doubt(f"The ID {typed} is not in the gradebook. {_UNCOUNTED}", None)
        return None

    return list(map(doubt, grades, matches))


def _item(
    grade: Grade, student: str, index: int, doubt: Doubt | None, decisions: Decisions, earlier: Decisions
) -> Item:
    result, question = grade.results[index], grade.places[index]
    solution = grade.hand_in.solutions.get(result.step) if result.kind == "goal" else None
    place = f"mark-{_digest(student, question)}"
    key = f"{place}-{_digest(result.given, solution and solution.value)}"
    points, remark = None if result.needs_marking and result.possible else result.earned, ""
    if doubt and result.is_personal and points != 0:
        points, remark = doubt.points, "The ID in the file is not known to be the student’s own."
    decision = decisions.get(key, Decision())
    if decision.points is not None:
        points, remark = round(decision.points * result.possible / (decision.out_of or 1), 4), ""
    return Item(result, key, points, decision, remark, None if key in decisions else earlier.get(place))


def _student_key(grade: Grade) -> str:
    hand_in, sender = grade.hand_in, grade.sender
    if sender:
        return _digest(hand_in.lesson, sender.system, sender.id)
    known_by = plain_id(hand_in.student_id) or AGAIN.sub("", grade.file) + hand_in.visit
    return _digest(hand_in.lesson, hand_in.name.casefold(), known_by)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]


def grades_csv(grades: Grades, desk: Desk = Desk()) -> str:  # noqa: B008
    """A row for each file, those that could not be graded included."""
    students = [student for sheet in sheets_of(grades, desk).values() for student in sheet]
    rows = [*map(_row, students), *map(_refused_row, grades.refused)]
    first = ["name", "lesson", "file", "goals met", "goals only reported", "goals", "right answers"]
    first += ["questions", "best", "note", "typed ID", "ID in file name", "points", "out of", "to mark"]
    steps = sorted(
        {key for row in rows for key in row} - set(first), key=lambda key: (int(key.split()[1]), key)
    )
    return to_csv([*first, *steps], ([row.get(key) for key in (*first, *steps)] for row in rows))


def _refused_row(paper: Paper) -> dict[str, object]:
    known = {"name": paper.hand_in.name, "lesson": paper.hand_in.title} if paper.hand_in else {}
    return {"file": paper.file, "note": paper.problem, **known}


def _row(student: Student) -> dict[str, object]:
    grade = student.grade
    row: dict[str, object] = {
        "name": student.name,
        "lesson": grade.lesson.title,
        "file": grade.file,
        "goals met": grade.goals(Outcome.MET),
        "goals only reported": grade.goals(Outcome.REPORTED),
        "goals": grade.counted,
        "right answers": sum(each.is_right for each in grade.questions),
        "questions": len(grade.questions),
        "best": grade.best,
        "note": " ".join(student.notes),
        "typed ID": grade.hand_in.student_id,
        "ID in file name": grade.sender and grade.sender.id,
        "points": student.points,
        "out of": student.possible,
        "to mark": student.unmarked,
    }
    for index, verdict in grade.verdicts.items():
        row[f"step {index + 1} goal"] = verdict.outcome.value
        row[f"step {index + 1} reason"] = verdict.reason
    numbers = defaultdict[int, int](int)
    for item in student.items:
        result, step = item.result, f"step {item.result.step + 1}"
        if result.kind == "prediction":
            row[f"{step} answer"] = "right" if result.is_right else "wrong" if result.given else "none"
        numbers[result.step] += not result.verdict and result.kind != "prediction"
        part = (
            result.kind
            if result.verdict or result.kind == "prediction"
            else f"question {numbers[result.step]}"
        )
        if result.possible:
            row[f"{step} {part} points"] = item.points
    return row
