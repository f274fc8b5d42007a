"""The file in which a student hands in one lesson. docs/hand-in.md describes the format."""

import json
import re
from hashlib import sha256
from typing import NamedTuple

from ..files.json_file import JsonFormat
from ..files.json_reader import JsonValue
from ..grammar import stem_of
from ..refusal import Refusal
from .lesson import ALLOWED_UNSAID, MAX_STEPS, Lesson
from .progress import Progress

MAX_NAME = 100
FORMAT = JsonFormat(
    "nn-playground-hand-in",
    noun="hand-in file",
    version=3,
    megabytes=20,
    origin="Students save those with Hand in, at the foot of a lesson.",
)


class HandIn(NamedTuple):
    """Steps and answers are counted from 0."""

    name: str
    visit: str  # random, so it tells apart students of one name whose work is the same. It may be empty.
    lesson: str
    title: str
    fingerprint: str
    titles: list[str]  # of the steps
    answers: dict[int, int]
    solutions: dict[int, JsonValue]  # read only when they are judged, so that a bad one costs only its goal
    code: dict[int, JsonValue]  # the answers to exercises, likewise

    def following(self, lesson: Lesson) -> "HandIn":
        """With each step where this version of the lesson has it."""
        places = lesson.places_of(self.titles)
        return self._replace(
            answers={places[old]: each for old, each in self.answers.items() if old in places},
            solutions={places[old]: each for old, each in self.solutions.items() if old in places},
            code={places[old]: each for old, each in self.code.items() if old in places},
        )


def fingerprint(lesson: Lesson) -> str:
    """Of all that grading depends on. The prose is left out."""
    graded: list[object] = [
        [each.scene, each.free, each.goal, each.best, each.right] for each in lesson.steps
    ]
    graded += [[*step.allowed] for step in lesson.steps if step.allowed != ALLOWED_UNSAID]
    graded += [step.exercise.task for step in lesson.steps if step.exercise]
    return sha256(json.dumps(graded, sort_keys=True).encode()).hexdigest()[:12]


def checked_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not re.search(r"\w", name):
        raise Refusal("Type your name first.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name can have up to {MAX_NAME} characters.")
    return name


def file_name(name: str, lesson: Lesson) -> str:
    stems = (stem_of(each[:40].lower()) for each in (name, lesson.title if lesson.is_own else lesson.id))
    return "-".join(filter(None, stems)) + ".hand-in.json"


def write_hand_in(name: str, lesson: Lesson, progress: Progress, visit: str = "") -> str:
    steps = [
        {
            "title": title,
            "answer": progress.answers[index] + 1 if index in progress.answers else None,
            "goal": progress.solutions[index].saved if index in progress.solutions else None,
            "code": progress.attempts[index].handed_in() if index in progress.attempts else None,
        }
        for index, title in enumerate(lesson.titles)
    ]
    about = {"id": lesson.id, "title": lesson.title[:200], "fingerprint": fingerprint(lesson)}
    return FORMAT.write({"name": name, "visit": visit, "lesson": about, "steps": steps})


def read_hand_in(data: bytes) -> HandIn:
    saved = FORMAT.read(data)
    name, lesson = " ".join(saved["name"].text(MAX_NAME).split()), saved["lesson"]
    if not name:
        raise saved["name"].damaged("the student’s name")
    steps = dict(enumerate(saved["steps"].items(1, MAX_STEPS)))
    return HandIn(
        name,
        saved["visit"].text(200) if saved["visit"].value else "",
        lesson["id"].text(200),
        lesson["title"].text(200),
        lesson["fingerprint"].text(200),
        [step["title"].text(200) for step in steps.values()],
        {at: step["answer"].whole(1, 9999) - 1 for at, step in steps.items() if step["answer"].value},
        {at: step["goal"] for at, step in steps.items() if step["goal"].value is not None},
        {at: step["code"] for at, step in steps.items() if step["code"].value is not None},
    )
