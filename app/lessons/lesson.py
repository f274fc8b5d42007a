"""A lesson as plain data, its prose already HTML, and the JSON in which it reaches the browser."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..code.exercise import Exercise
from ..code.program import Design
from ..data.tables.table import Table
from ..files.lesson_table import read_lesson_table, write_lesson_table
from ..settings.schema import DEFAULTS, Settings
from ..training.experiment import Experiment
from ..training.selection import Selection
from ..training.stopping import best_of
from .goals import parse_goal
from .question import Question, places_of
from .student import SEED_KEYS, STUDENT, seed_of, seeded

VERSION = 5  # of the format
MAX_STEPS = 30
MAX_TRAINED = 100_000
OWN_PREFIX = "own_"  # No lesson of the site's can have an id that begins so.
# Lessons in formats 1 and 2 could not say what they allow, and counted whatever the page's buttons can do.
ALLOWED_UNSAID = ["edit", "draw", "sweep", "compare", "activation"]

# What a step can point at besides its controls, and the words for a student who cannot see the highlight.
CARDS = {
    "prediction": "the prediction plot",
    "network": "the network",
    "loss": "the loss",
    "inspector": "the inspector",
}
PARTS = CARDS | {
    "forward": "its forward pass",
    "chain-rule": "its chain rule",
    "update": "its next update",
    "layer-gradients": "its gradient matrices",
    "counters": "the step and epoch counters",
}


class Step(NamedTuple):
    title: str  # plain text
    title_html: str  # the same, with its formulas
    scene: dict[str, str]  # all that differs from the defaults, as a link spells it
    changes: dict[str, str] | None  # if the step keeps the run of the one before: what it changes there
    trained: int  # the step of training at which the student takes over
    controls: list[str]
    free: list[str]  # its controls, and those of the steps whose run it keeps
    allowed: list[str]  # the changes that it offers besides those, such as "edit"
    selection: dict[str, Any]
    watch: list[str]
    show: list[str]  # more cards that it uses, for a window with room for them
    veil: list[str]  # the cards that would give the prediction away
    goal: str
    best: str  # with this, the step is a challenge
    intro: str
    question: str
    options: list[str]
    right: int | None  # among the options. A student's copy does not say.
    task: str
    why: str
    exercise: Exercise | None = None
    questions: Sequence[Question] = ()
    points: float = 1  # for its goal or its exercise
    prediction_points: float = 0
    locked: Sequence[str] = ()  # the controls that the student cannot use in it
    hidden: Sequence[str] = ()  # the cards that stay blank
    seed: int = 1  # what `seed=student` stands for
    table: Table | None = None  # that the lesson carries, and so the same in all its steps

    @property
    def is_marked(self) -> bool:
        return bool(self.goal or self.exercise)

    @property
    def is_personal(self) -> bool:
        return bool(self.own_seeds)

    @property
    def own_seeds(self) -> dict[str, int]:
        return {key: self.seed for key in SEED_KEYS if self.scene.get(key) == STUDENT}

    @property
    def limits_steps(self) -> bool:
        """Whether its goal is about how little training the network has had."""
        counts = (each for each in parse_goal(self.goal) if each.name in ("step", "epoch"))
        return any(not each.can_hold_between(1e12, 1e12) for each in counts)

    @property
    def has_explanation(self) -> bool:
        return bool(self.why) or self.right is not None

    def settings(self) -> Settings:
        return _settings(tuple(seeded(self.scene, self.seed).items()), self.table)

    def selected(self) -> Selection:
        return Selection(**self.selection)

    @property
    def offers(self) -> set[str]:
        """All that the student may change on the way to its goal."""
        return {*self.free, *self.allowed}

    def is_finished(self, step: int) -> bool:
        """A challenge is scored at its last step alone, or training on would let the student pick a step."""
        stop = self.settings().stop
        return step == stop if self.best else step >= stop

    def has_ended(self, experiment: Experiment) -> bool:
        """A run with validation points also ends by going back from its last step to its best one."""
        record = experiment.records[0]
        best = best_of(record.validation) if record.last_step >= self.settings().stop else None
        return self.is_finished(experiment.step) or (best is not None and best.step == experiment.step)


@lru_cache(maxsize=64)  # as a goal is checked against its scene on every frame
def _settings(scene: tuple[tuple[str, str], ...], table: Table | None) -> Settings:
    return DEFAULTS.with_table(table).changed(dict(scene))


class Lesson(NamedTuple):
    id: str
    title: str  # plain text
    title_html: str  # the same, with its formulas
    summary: str
    summary_html: str
    direction: str  # in which its text runs: "ltr" or "rtl"
    chapter: str
    minutes: int | None
    order: float | None
    steps: list[Step]
    # How a link names a lesson that is not part of the site: by its file, or by its whole text.
    file: str = ""
    packed: str = ""
    version: int = VERSION
    is_copy: bool = False  # whether it is the student's copy, which has no keys
    is_personal: bool = False  # whether a step has `seed=student`

    @property
    def is_own(self) -> bool:
        return self.id.startswith(OWN_PREFIX)

    @property
    def is_exercise(self) -> bool:
        return all(step.exercise for step in self.steps)

    @property
    def has_exercise(self) -> bool:
        return any(step.exercise for step in self.steps)

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(step.title[:200] for step in self.steps)

    def places_of(self, earlier: Sequence[str]) -> dict[int, int]:
        """Where the steps of an earlier version are now, given their titles. They may have been moved."""
        return places_of(earlier, self.titles)

    def for_student(self, student_id: str) -> "Lesson":
        """The same object each time, as the page tells a change of lesson by that."""
        return _for_student(_Identity(self), student_id) if self.is_personal else self

    def source(self) -> dict[str, str]:
        return {"lesson-file": self.file, "lesson-text": self.packed}


class _Identity:
    """A lesson has lists, so it cannot be the key of a cache by itself."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson

    def __hash__(self) -> int:
        return id(self.lesson)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.lesson is self.lesson


@lru_cache(maxsize=8)
def _for_student(of: _Identity, student_id: str) -> Lesson:
    return of.lesson._replace(steps=[step._replace(seed=seed_of(student_id)) for step in of.lesson.steps])


def to_json(lessons: Iterable[Lesson]) -> str:
    return json.dumps(list(lessons), separators=(",", ":"), default=write_lesson_table)


def from_json(text: str) -> dict[str, Lesson]:
    """By id, in teaching order."""
    lessons = map(Lesson._make, json.loads(text))
    return {lesson.id: lesson._replace(steps=list(map(_step, lesson.steps))) for lesson in lessons}


def _step(fields: Iterable[Any]) -> Step:
    step = Step._make(fields)
    step = step._replace(questions=list(map(Question._make, step.questions)))
    step = step._replace(table=read_lesson_table(str(step.table))) if step.table else step
    if step.exercise is None:
        return step
    exercise = Exercise._make(step.exercise)
    return step._replace(exercise=exercise._replace(design=Design._make(exercise.design)))
