"""From a pile of hand-in files to each student's results, for the page and `nn-playground grade`."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from ..grammar import isolated
from ..jobs import Job
from ..refusal import Refusal, quoted
from ..sandbox.interpreter import Sandbox
from .hand_in import HandIn, fingerprint, read_hand_in
from .judge import Outcome, Verdict, is_counted
from .lesson import Lesson
from .marking.senders import AGAIN, Sender
from .question import places_of, responses_to
from .replay import Replays
from .results import Result, results_of
from .student import plain_id


class Paper(NamedTuple):
    """One file, read but not yet judged."""

    file: str
    hand_in: HandIn | None
    problem: str = ""
    sender: Sender | None = None
    downloaded: str = ""


class Grade(NamedTuple):
    file: str
    hand_in: HandIn
    lesson: Lesson
    results: list[Result]
    note: str
    sender: Sender | None
    places: list[str]  # of the results in the student's file, which no correction of the lesson changes

    @property
    def verdicts(self) -> dict[int, Verdict]:
        """By step, for each that has a goal or an exercise."""
        return {each.step: each.verdict for each in self.results if each.verdict}

    @property
    def questions(self) -> list[Result]:
        """Those that have a key."""
        return [each for each in self.results if not each.verdict and each.kind != "text"]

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
    def remarks(self) -> list[str]:
        """The reason for each goal's mark that needs one."""
        return [
            f"Step {at + 1}: {each.reason}"
            for at, each in self.verdicts.items()
            if each.outcome in (Outcome.FAILED, Outcome.SOLUTION_TAKEN)
            or each.is_within_margin
            or (each.outcome is Outcome.REPORTED and is_counted(self.lesson.steps[at]))
        ]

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


def read_paper(
    file: str, data: bytes, problem: str = "", sender: Sender | None = None, downloaded: str = ""
) -> Paper:
    """Its arguments are the parts of a Submission."""
    try:
        return Paper(file, None if problem else read_hand_in(data), problem, sender, downloaded)
    except Refusal as reason:
        return Paper(file, None, str(reason), sender, downloaded)


def grade_all(
    papers: Sequence[Paper], lessons: Mapping[str, Lesson], sandbox: Sandbox | None = None
) -> Job[Grades]:
    """The goals and keys are those of `lessons`, never those of a file. It yields its progress."""
    piles, refused = _sorted_out(papers, lessons)
    graded, replays = [], Replays()
    unread = {each.sender[:2]: each for each in sorted(refused, key=_age) if each.sender and not each.hand_in}
    for done, pile in enumerate(piles):
        *earlier, paper = sorted(pile, key=_age)
        replaced = f"A later upload replaces it: {isolated(paper.file)}."
        refused += [each._replace(problem=replaced) for each in earlier]
        assert paper.hand_in
        hand_in, lesson = paper.hand_in, lessons[paper.hand_in.lesson]
        yield done / len(piles)
        try:
            results = yield from results_of(lesson, hand_in, replays, sandbox)
        except Refusal as fault:
            refused.append(paper._replace(problem=str(fault)))
            continue
        notes = [f"It is the latest of {len(pile)} uploads."] if earlier else []
        if paper.sender and (other := unread.get(paper.sender[:2])) and _age(other)[:3] > _age(paper)[:3]:
            notes.append("A later upload could not be read.")
        note, places = " ".join(notes), _places(lesson, hand_in, results)
        graded.append(
            Grade(paper.file, hand_in.following(lesson), lesson, results, note, paper.sender, places)
        )
    return Grades(_with_notes(graded), sorted(refused, key=lambda paper: paper.file))


def _sorted_out(
    papers: Sequence[Paper], lessons: Mapping[str, Lesson]
) -> tuple[list[list[Paper]], list[Paper]]:
    """Each sender's uploads for one lesson, and the files that cannot be graded."""
    piles, refused, first_with = defaultdict[object, list[Paper]](list), [], dict[bytes, str]()
    # The shortest name comes first, so that "ada (1).json" is the copy and "ada.json" the original.
    for paper in sorted(papers, key=lambda paper: (len(paper.file), paper.file)):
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
            first_with[identity] = paper.file
            piles[(hand_in.lesson, *paper.sender[:2]) if paper.sender else identity].append(paper)
    return list(piles.values()), refused


def _places(lesson: Lesson, hand_in: HandIn, results: Sequence[Result]) -> list[str]:
    """By the step's title and the question's wording as the student saw them."""
    olds = {new: old for old, new in lesson.places_of(hand_in.titles).items()}
    places, numbers = [], Counter[int]()
    for result in results:
        place, old = result.key, olds.get(result.step)
        if old is not None:
            part: object = result.kind
            if not result.verdict and result.kind != "prediction":
                asked = [each.question for each in hand_in.responses.get(old, ())]
                now = [each.question for each in responses_to(lesson.steps[result.step].questions)]
                found = {
                    new: (asked[at], asked[:at].count(asked[at])) for at, new in places_of(asked, now).items()
                }
                part = found.get(numbers[result.step], result.key)
                numbers[result.step] += 1
            title = hand_in.titles[old]
            place = f"{title}/{hand_in.titles[:old].count(title)}/{part}"
        places.append(place)
    return places


def _age(paper: Paper) -> tuple[object, ...]:
    """What the system says counts first. Moodle says nothing, and a second copy has the longer name."""
    number, time = (paper.sender.number, paper.sender.time) if paper.sender else (0, "")
    saved = paper.hand_in.saved if paper.hand_in else 0
    return number, time, paper.downloaded, saved, len(paper.file), paper.file


def _identity(file: str, hand_in: HandIn) -> bytes:
    """What a file shares only with its copies. Students who follow the same steps have the same work."""
    parts = [AGAIN.sub("", file), hand_in.visit, hand_in.name.casefold(), plain_id(hand_in.student_id)]
    work = [hand_in.lesson, hand_in.answers, hand_in.responses, hand_in.solutions, hand_in.code]
    return sha256(
        json.dumps([parts, work], sort_keys=True, default=lambda each: each.value).encode()
    ).digest()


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
        return " ".join([grade.note, *(text for text, applies in notes.items() if applies)]).strip()

    files = Counter(map(author, graded))
    return [grade._replace(note=note(grade)) for grade in sorted(graded, key=author)]
