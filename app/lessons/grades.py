"""From a pile of hand-in files to one table. The page and `nn-playground grade` both use this."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from ..files.spreadsheet import to_csv
from ..grammar import isolated
from ..jobs import Job
from ..refusal import Refusal, quoted
from ..sandbox.interpreter import Sandbox
from .hand_in import HandIn, fingerprint, read_hand_in
from .judge import Outcome, Verdict, is_counted
from .lesson import Lesson
from .replay import Replays

_ARCHIVE = b"PK\x03\x04"
# What a browser or a file manager adds to the name of a second copy. A longer number may be a student's ID.
_AGAIN = re.compile(
    r"( ?\(\d{1,3}\)|( -)? copy( \d\d?)?|(?<=\.hand-in)[- ]\d\d?){1,5}(?=(\.hand-in)?(\.json)?$)",
    re.IGNORECASE,
)


class Paper(NamedTuple):
    """One file, read but not yet judged."""

    file: str
    hand_in: HandIn | None
    problem: str = ""


class Grade(NamedTuple):
    file: str
    hand_in: HandIn
    lesson: Lesson
    verdicts: dict[int, Verdict]  # by step, for each that has a goal or an exercise
    note: str

    def goals(self, outcome: Outcome) -> int:
        return sum(verdict.outcome is outcome for verdict in self.verdicts.values())

    @property
    def counted(self) -> int:
        """How many goals the mark is out of."""
        steps = self.lesson.steps
        return sum(
            is_counted(steps[at]) and each.outcome is not Outcome.REPORTED
            for at, each in self.verdicts.items()
        )

    @property
    def not_counted(self) -> int:
        return len(self.verdicts) - self.counted

    @property
    def answers(self) -> dict[int, bool | None]:
        """For each step that asks a question: whether the answer is right, or None if there is none."""
        given, steps = self.hand_in.answers, enumerate(self.lesson.steps)
        return {at: given[at] == step.right if at in given else None for at, step in steps if step.options}

    @property
    def remarks(self) -> list[str]:
        """Its note, and the reason for each mark that needs one."""
        reasons = [
            f"Step {at + 1}: {each.reason}"
            for at, each in self.verdicts.items()
            if each.outcome in (Outcome.FAILED, Outcome.SOLUTION_TAKEN)
            or each.is_within_margin
            or (each.outcome is Outcome.REPORTED and is_counted(self.lesson.steps[at]))
        ]
        return [self.note, *reasons] if self.note else reasons

    @property
    def right_answers(self) -> int:
        return sum(map(bool, self.answers.values()))

    @property
    def best(self) -> float | None:
        """Of the lesson's last challenge."""
        values = [verdict.best for at, verdict in self.verdicts.items() if self.lesson.steps[at].best]
        return values[-1] if values else None


class Grades(NamedTuple):
    graded: list[Grade]  # by lesson, then by name
    refused: list[Paper]

    @property
    def summary(self) -> str:
        graded = f"Files graded: {len(self.graded):,}."
        return f"{graded} Not graded: {len(self.refused):,}." if self.refused else graded


def read_paper(file: str, data: bytes) -> Paper:
    if data.startswith(_ARCHIVE) and file.lower().endswith(".zip"):
        return Paper(file, None, "This is an archive. Unpack it, and grade its folder.")
    try:
        return Paper(file, read_hand_in(data))
    except Refusal as reason:
        return Paper(file, None, str(reason))


def grade_all(
    papers: Sequence[Paper], lessons: Mapping[str, Lesson], sandbox: Sandbox | None = None
) -> Job[Grades]:
    """The goals are those of `lessons`, never those of a file. It yields its progress."""
    graded: list[Grade] = []
    refused: list[Paper] = []
    first_with: dict[bytes, str] = {}
    replays = Replays()
    # The shortest name comes first, so that "ada (1).json" is the copy and "ada.json" the original.
    for done, paper in enumerate(sorted(papers, key=lambda paper: (len(paper.file), paper.file))):
        hand_in = paper.hand_in
        if hand_in is None:
            refused.append(paper)
        elif hand_in.lesson not in lessons:
            missing = (
                f"It is for the lesson {quoted(hand_in.title, 80)}. Give that lesson’s file to grade it."
            )
            refused.append(paper._replace(problem=missing))
        elif (identity := _identity(paper.file, hand_in)) in first_with:
            refused.append(paper._replace(problem=f"It is a copy of {isolated(first_with[identity])}."))
        else:
            first_with[identity], lesson, verdicts = paper.file, lessons[hand_in.lesson], {}
            hand_in = hand_in.following(lesson)
            for index, step in enumerate(lesson.steps):
                if step.goal:
                    yield done / len(papers)
                    verdicts[index] = yield from replays.judged(step, hand_in.solutions.get(index))
            if lesson.has_exercise:
                from ..code.checker import BrokenSolution  # The page fetches these only when they are needed.
                from .code_marks import marked_code

                assert sandbox
                yield done / len(papers)
                try:
                    verdicts |= yield from marked_code(sandbox, lesson, hand_in)
                except BrokenSolution as fault:
                    refused.append(paper._replace(problem=str(fault)))
                    continue
            graded.append(Grade(paper.file, hand_in, lesson, dict(sorted(verdicts.items())), ""))
    return Grades(_with_notes(graded), sorted(refused, key=lambda paper: paper.file))


def _identity(file: str, hand_in: HandIn) -> bytes:
    """What a file shares only with its copies. Students who follow the same steps have the same work."""
    solutions = {index: each.value for index, each in hand_in.solutions.items()}
    parts = [_AGAIN.sub("", file), hand_in.visit, hand_in.name.casefold(), hand_in.lesson]
    work = [hand_in.answers, solutions, {index: each.value for index, each in hand_in.code.items()}]
    return sha256(json.dumps([parts, work], sort_keys=True).encode()).digest()


def _with_notes(graded: list[Grade]) -> list[Grade]:
    """Two students may share a name, so neither file is left out."""

    def author(grade: Grade) -> tuple[str, str, str]:
        return grade.lesson.title, grade.lesson.id, grade.hand_in.name.casefold()

    def note(grade: Grade) -> str:
        notes = {
            "Another file for this lesson has the same name in it.": files[author(grade)] > 1,
            "It was made with another version of the lesson, and is judged by this one.": (
                grade.hand_in.fingerprint != fingerprint(grade.lesson)
            ),
        }
        return " ".join(text for text, applies in notes.items() if applies)

    files = Counter(map(author, graded))
    return [grade._replace(note=note(grade)) for grade in sorted(graded, key=author)]


def grades_csv(grades: Grades) -> str:
    """A row for each file, those that could not be graded included."""
    rows = [*map(_row, grades.graded), *map(_refused_row, grades.refused)]
    first = ["name", "lesson", "file", "goals met", "goals only reported", "goals", "right answers"]
    first += ["questions", "best", "note"]
    steps = sorted(
        {key for row in rows for key in row} - set(first), key=lambda key: (int(key.split()[1]), key)
    )
    return to_csv([*first, *steps], ([row.get(key) for key in (*first, *steps)] for row in rows))


def _refused_row(paper: Paper) -> dict[str, object]:
    known = {"name": paper.hand_in.name, "lesson": paper.hand_in.title} if paper.hand_in else {}
    return {"file": paper.file, "note": paper.problem, **known}


def _row(grade: Grade) -> dict[str, object]:
    row: dict[str, object] = {
        "name": grade.hand_in.name,
        "lesson": grade.lesson.title,
        "file": grade.file,
        "goals met": grade.goals(Outcome.MET),
        "goals only reported": grade.goals(Outcome.REPORTED),
        "goals": grade.counted,
        "right answers": grade.right_answers,
        "questions": len(grade.answers),
        "best": grade.best,
        "note": grade.note,
    }
    for index, is_right in grade.answers.items():
        row[f"step {index + 1} answer"] = {True: "right", False: "wrong", None: "none"}[is_right]
    for index, verdict in grade.verdicts.items():
        row[f"step {index + 1} goal"] = verdict.outcome.value
        row[f"step {index + 1} reason"] = verdict.reason
    return row
