"""What a student has done in one lesson."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, NamedTuple
from zlib import crc32

from .. import dates
from ..keys import new_key
from .attempt import Attempt
from .judge import would_fail
from .lesson import Lesson, Step
from .question import Response, responses_to
from .solution import Solution, task_of

SETS = ("visited", "reached", "explained")
CHOICES = ("predictions", "answers")
_BY_STEP = (*CHOICES, "solutions", "attempts", "responses", "runs", "times", "revealed")


class StepDigest(NamedTuple):
    """Enough of a step to tell what its author has changed since. Release 0.2.0 kept the title alone."""

    title: str
    question: int | None = None
    options: tuple[int, ...] = ()
    task: int | None = None  # of the scene and the goal

    @staticmethod
    def of(title: str, step: Step) -> "StepDigest":
        task = json.dumps([step.scene, step.goal, step.best], sort_keys=True)
        task += step.table.digest if step.table else ""
        if step.exercise:
            task = json.dumps(step.exercise.task)
        question, task_digest, *options = (
            crc32(each.encode()) for each in (step.question, task, *step.options)
        )
        return StepDigest(title, question, tuple(options), task_digest)

    def option_now(self, chosen: int, new: "StepDigest") -> int | None:
        """Where a chosen option is in a later version of the step, if that still asks the same."""
        if self.question is None:
            return chosen if self.title == new.title and chosen < len(new.options) else None
        if chosen >= len(self.options) or (self.title != new.title and self.question != new.question):
            return None
        if self.options[chosen] in new.options:
            is_same = self.question == new.question or set(self.options) == set(new.options)
            return new.options.index(self.options[chosen]) if is_same else None
        is_reworded = self.question == new.question and len(self.options) == len(new.options)
        return chosen if is_reworded and len(set(self.options) - set(new.options)) == 1 else None


@dataclass(frozen=True)
class Progress:
    """Steps are counted from 0."""

    key: str = ""  # random, so it tells one student's attempt from another's
    lesson: str = ""
    site: str = ""  # the folder of the page that uses it. Empty once it is set aside.
    name: str = ""  # in My work
    student: str = ""  # under which it was last handed in
    student_id: str = ""  # as it was typed
    time: float = 0.0  # when a step was last opened or done
    latest: int = 0  # the step that was opened last
    steps: tuple[StepDigest, ...] = ()  # as the lesson then had them

    visited: frozenset[int] = frozenset()
    reached: frozenset[int] = frozenset()  # the steps whose goal has been met
    explained: frozenset[int] = frozenset()  # the steps whose answer is out
    predictions: dict[int, int] = field(default_factory=dict)  # the option chosen, by step
    runs: dict[int, str] = field(default_factory=dict)  # the key of the run that the student left there
    # All from here on outlasts a restart of its step.
    revealed: dict[int, float] = field(default_factory=dict)  # when a step's answer was first out
    # The next four are handed in.
    answers: dict[int, int] = field(default_factory=dict)  # the last prediction before that
    responses: dict[int, tuple[Response, ...]] = field(default_factory=dict)  # one for each question
    solutions: dict[int, Solution] = field(default_factory=dict)
    attempts: dict[int, Attempt] = field(default_factory=dict)
    times: dict[int, float] = field(default_factory=dict)  # when one of those last changed

    @property
    def marked(self) -> int:
        """How many things there are to hand in."""
        answered = sum(bool(each.counted) for step in self.responses.values() for each in step)
        return len(self.answers) + len(self.solutions) + len(self.attempts) + answered

    @property
    def has_work(self) -> bool:
        return bool(self.marked or self.reached or self.explained or self.revealed or self.runs)

    def begun(self, lesson: Lesson, site: str) -> "Progress":
        name = lesson.title[:100]
        return replace(self, key=new_key(), lesson=lesson.id, site=site, name=name, steps=_digests(lesson))

    def copy_set_aside(self) -> "Progress":
        return replace(self, key=new_key(), site="")

    def following(self, lesson: Lesson) -> "Progress":
        """What still holds after the lesson's author has added, moved, changed or removed steps."""
        if id(lesson) not in self._followed:
            self._followed[id(lesson)] = lesson, self._follow(lesson)
        return self._followed[id(lesson)][1] or self

    @cached_property
    def _followed(self) -> dict[int, tuple[Lesson, "Progress | None"]]:
        """Every frame asks. The lesson is held so that no other can take its id."""
        return {}

    def _follow(self, lesson: Lesson) -> "Progress | None":
        steps = _digests(lesson)
        if steps == self.steps and all(
            each == self.responses_in(at, lesson.steps[at]) for at, each in self.responses.items()
        ):
            return None
        places = lesson.places_of([each.title for each in self.steps])
        own = lesson.for_student(self.student_id)
        parts: dict[str, Any] = {name: {} for name in (*SETS, *_BY_STEP)}
        for old, new in places.items():
            for name, value in self._carried_over(old, own, new, steps[new]).items():
                parts[name][new] = value
        parts |= {name: frozenset(parts[name]) for name in SETS}
        return replace(
            self,
            **parts,
            steps=steps,
            latest=places.get(self.latest, 0),
            name=self.name or lesson.title[:100],
        )

    def _carried_over(self, old: int, lesson: Lesson, new: int, digest: StepDigest) -> dict[str, object]:
        was, step, solution = self.steps[old], lesson.steps[new], self.solutions.get(old)
        has_same_task = was.task == digest.task
        if was.task is None and was.title == digest.title:
            has_same_task = not solution or (not lesson.is_own and solution.task == task_of(step))
        # A tick stays only if the student's network meets the goal as it is now.
        is_met = has_same_task or bool(solution and step.goal and not would_fail(step, solution))
        is_same = was.title == digest.title or (has_same_task and was.question == digest.question)
        chosen = {
            name: was.option_now(getattr(self, name)[old], digest)
            for name in CHOICES
            if old in getattr(self, name)
        }
        holds = {
            "visited": is_same,
            "explained": is_same and is_met and None not in chosen.values(),
            "reached": is_met,
            "solutions": is_met,
            "runs": was.task == digest.task,
            "times": True,
            "revealed": is_same and None not in chosen.values(),
        }
        kept = {name: getattr(self, name) for name in holds if holds[name] and old in getattr(self, name)}
        parts = {name: True if name in SETS else each[old] for name, each in kept.items()}
        if (attempt := self.attempts.get(old)) and step.exercise:  # the text stays, whatever is asked now
            parts["attempts"] = attempt if has_same_task else Attempt(attempt.source, attempt.hints)
        if old in self.responses:
            parts["responses"] = self.responses_in(old, step)
        return parts | {name: option for name, option in chosen.items() if option is not None}

    def merged(self, other: "Progress") -> "Progress":
        """With the same student's work from another place. In each step, the later work counts."""
        older, newer = sorted((other, self), key=lambda each: each.time)
        later = [step for step, time in older.times.items() if time > newer.times.get(step, 0)]
        parts: dict[str, Any] = {
            name: getattr(older, name) | getattr(newer, name) for name in (*SETS, *_BY_STEP)
        }
        for name in _BY_STEP:
            parts[name] |= {step: each for step, each in getattr(older, name).items() if step in later}
        for step in older.attempts.keys() & newer.attempts.keys():
            parts["attempts"][step] = parts["attempts"][step].merged(
                (newer if step in later else older).attempts[step]
            )
        parts |= {name: getattr(newer, name) or getattr(older, name) for name in ("student", "student_id")}
        merged = replace(replace(newer, **parts), revealed={})
        return merged.with_first_answers_of(older).with_first_answers_of(newer)

    def with_first_answers_of(self, other: "Progress") -> "Progress":
        """Wherever the same student saw an answer earlier, in another tab or on another device."""
        earlier = {at: time for at, time in other.revealed.items() if time < self.revealed.get(at, inf)}
        answers = {at: each for at, each in self.answers.items() if at not in earlier}
        answers |= {at: other.answers[at] for at in earlier if at in other.answers}
        responses = other.responses | self.responses
        for at, theirs in other.responses.items():
            if [each[:2] for each in theirs] == [each[:2] for each in responses[at]]:
                responses[at] = tuple(map(Response.merged, responses[at], theirs))
        kept = replace(self, revealed=self.revealed | earlier, answers=answers, responses=responses)
        return self if kept == self else kept

    def adding(self, index: int, *sets: str) -> "Progress":
        return replace(self, **{name: getattr(self, name) | {index} for name in sets})

    def explaining(self, index: int, step: Step) -> "Progress":
        """Once a prediction's answer has been out, no later prediction counts."""
        first = {index: dates.now()} if step.right is not None else {}
        return replace(self.adding(index, "explained"), revealed=first | self.revealed)

    def forgetting(self, index: int) -> "Progress":
        predictions = {step: option for step, option in self.predictions.items() if step != index}
        reached, explained = self.reached - {index}, self.explained - {index}
        responses = {
            at: tuple(each._replace(text="", is_checked=False) if each.is_checked else each for each in step)
            for at, step in self.responses.items()
            if at == index
        }
        forgotten = replace(self, reached=reached, explained=explained, predictions=predictions)
        return replace(forgotten, responses=self.responses | responses)

    def responses_in(self, index: int, step: Step) -> tuple[Response, ...]:
        return responses_to(step.questions, self.responses.get(index, ()))

    def has_answered(self, index: int, step: Step) -> bool:
        """Every question of the step. One that has a key must also have been checked."""
        pairs = zip(step.questions, self.responses_in(index, step), strict=True)
        return all(each.first if question.key else each.text.strip() for question, each in pairs)

    def is_done(self, lesson: Lesson, index: int) -> bool:
        step = lesson.steps[index]
        if not self.has_answered(index, step):
            return False
        if step.is_marked:
            return index in self.reached
        if step.has_explanation:
            return index in self.explained
        return index in (self.answers if step.options else self.visited)

    def solution(self, index: int, step: Step) -> Solution | None:
        """None too if it solves an earlier version of the step."""
        found = self.solutions.get(index)
        return found if found and found.task == task_of(step) else None


_NONE = Progress()


def _digests(lesson: Lesson) -> tuple[StepDigest, ...]:
    return tuple(map(StepDigest.of, lesson.titles, lesson.steps))


def progress_in(lesson: Lesson, progress: Mapping[str, Progress]) -> Progress:
    return progress[lesson.id].following(lesson) if lesson.id in progress else _NONE


def where_to_continue(
    course: Mapping[str, Lesson], progress: Mapping[str, Progress]
) -> tuple[str, int] | None:
    """The lesson that was opened last and its step, counted from 1, or else the next unfinished one."""
    begun = [name for name in course if name in progress]
    if not begun:
        return None
    last, names = max(begun, key=lambda name: progress[name].time), list(course)
    for name in names[names.index(last) :]:
        lesson = course[name]
        if lesson.is_exercise and name != last:  # they can be skipped
            continue
        done = progress_in(lesson, progress)
        if not all(done.is_done(lesson, index) for index in range(done.latest, len(lesson.steps))):
            return name, done.latest + 1
    return None
