"""What a student has done in one lesson."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..files.json_reader import JsonValue
from .lesson import Lesson, Step
from .solution import Solution, task_of

VERSION = 1
_SETS = ("visited", "reached", "explained")
_CHOICES = ("predictions", "answers")
_MOST = 9999


@dataclass(frozen=True)
class Progress:
    """Steps are counted from 0."""

    visited: frozenset[int] = frozenset()
    reached: frozenset[int] = frozenset()  # the steps whose goal has been met
    explained: frozenset[int] = frozenset()  # the steps whose answer is out
    predictions: dict[int, int] = field(default_factory=dict)  # the option chosen, by step
    # These two are handed in. They outlast a restart of their step.
    answers: dict[int, int] = field(default_factory=dict)  # the latest prediction
    solutions: dict[int, Solution] = field(default_factory=dict)
    titles: tuple[str, ...] = ()  # of the steps, as the lesson then had them
    latest: int = 0  # the step that was opened last
    turn: int = 0  # highest in the lesson that was opened last

    def following(self, lesson: Lesson) -> "Progress":
        """The same, after the lesson's author has added, moved or removed steps."""
        if self.titles == lesson.titles:
            return self
        places = lesson.places_of(self.titles)
        moved: dict[str, Any] = {}
        for name in _SETS:
            moved[name] = frozenset(places[old] for old in getattr(self, name) if old in places)
        for name in (*_CHOICES, "solutions"):
            moved[name] = {places[old]: each for old, each in getattr(self, name).items() if old in places}
        return replace(self, **moved, titles=lesson.titles, latest=places.get(self.latest, 0))

    def adding(self, index: int, *sets: str) -> "Progress":
        return replace(self, **{name: getattr(self, name) | {index} for name in sets})

    def forgetting(self, index: int) -> "Progress":
        predictions = {step: option for step, option in self.predictions.items() if step != index}
        reached, explained = self.reached - {index}, self.explained - {index}
        return replace(self, reached=reached, explained=explained, predictions=predictions)

    def is_done(self, lesson: Lesson, index: int) -> bool:
        step = lesson.steps[index]
        if step.goal:
            return index in self.reached
        return index in (self.explained if step.why or step.options else self.visited)

    def solution(self, index: int, step: Step) -> Solution | None:
        """None too if it solves an earlier version of the step."""
        found = self.solutions.get(index)
        return found if found and found.task == task_of(step) else None


def progress_in(lesson: Lesson, progress: Mapping[str, Progress]) -> Progress:
    return progress.get(lesson.id, Progress()).following(lesson)


def where_to_continue(
    course: Mapping[str, Lesson], progress: Mapping[str, Progress]
) -> tuple[str, int] | None:
    """A lesson, and its step counted from 1: the first that is not done, from the one opened last."""
    begun = [name for name in course if name in progress]
    if not begun:
        return None
    last, names = max(begun, key=lambda name: progress[name].turn), list(course)
    for name in names[names.index(last) :]:
        lesson = course[name]
        done = progress_in(lesson, progress)
        for index in range(done.latest if name == last else 0, len(lesson.steps)):
            if not done.is_done(lesson, index):
                return name, index + 1
    return None


def write_progress(progress: Progress) -> str:
    content: dict[str, object] = {"version": VERSION, "latest": progress.latest, "turn": progress.turn}
    content |= {name: sorted(getattr(progress, name)) for name in _SETS}
    content |= {name: sorted(getattr(progress, name).items()) for name in _CHOICES}
    solutions = [[index, *solution] for index, solution in progress.solutions.items()]
    return json.dumps(content | {"solutions": solutions, "titles": progress.titles})


def read_progress(text: str) -> Progress:
    """Raises ValueError if the text is damaged."""
    saved = JsonValue(json.loads(text), "progress")
    saved["version"].whole(1, VERSION)

    def numbers(values: JsonValue) -> list[int]:
        return [each.whole(0, _MOST) for each in values.items(0, _MOST)]

    visited, reached, explained = (frozenset(numbers(saved[name])) for name in _SETS)
    predictions, answers = (
        {step: option for step, option in map(numbers, saved[name].items(0, _MOST))}  # noqa: C416
        for name in _CHOICES
    )
    titles = tuple(each.text() for each in saved["titles"].items(0, _MOST))
    solutions = {
        index.whole(0, _MOST): Solution(
            task.text(10**5), None if best.value is None else best.number(), kept.of_type(dict, "an object")
        )
        for index, task, best, kept in (each.items(4) for each in saved["solutions"].items(0, _MOST))
    }
    latest, turn = saved["latest"].whole(0, _MOST), saved["turn"].whole(0, 10**12)
    return Progress(visited, reached, explained, predictions, answers, solutions, titles, latest, turn)
