"""Takes the session into a lesson, from step to step, and back to where it was."""

from collections.abc import Callable, Generator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from ..lessons.goals import Goal, Situation, is_met, parse_goal
from ..lessons.lesson import Lesson, from_json
from ..lessons.progress import Progress
from ..refusal import Refusal, quoted
from ..settings.schema import DEFAULTS, FRAME_KEYS, PLACE_KEYS, Settings
from ..training.experiment import Experiment
from ..training.selection import Selection
from .extras import Extras
from .frame import Frame
from .session import LessonRequest, Session

NOWHERE = {key: DEFAULTS[key] for key in PLACE_KEYS}


class Before(NamedTuple):
    """What the student had."""

    experiment: Experiment
    selection: Selection


class Tutor:
    def __init__(self, session: Session, extras: Extras, post: Callable[[dict[str, object]], None]) -> None:
        self._session, self._extras, self._post = session, extras, post
        self.course: dict[str, Lesson] = {}
        self.records: dict[str, Progress] = {}  # of every lesson opened on this visit
        self.progress: Progress | None = None  # of the one that is open
        self.goal: Goal = ()
        self._before: Before | None = None

    @property
    def situation(self) -> Situation:
        session, sweep = self._session, self._session.sweep
        is_this_steps = sweep and sweep.settings.lesson_scene == session.settings.lesson_scene
        selection = self.progress.step.selected() if self.progress else Selection()
        return Situation(session.experiment.metrics, selection, sweep.done if sweep and is_this_steps else 0)

    def fetch(self) -> Generator[object, None, None]:
        if not self.course:
            yield from self._extras.fetch("lessons")
            self.course = from_json(import_module("lesson_data").LESSONS)

    def serve(self, request: LessonRequest) -> None:
        """Go where a link or a call asks. Refuses, changing nothing, if there is no such place."""
        session, wanted = self._session, request.settings
        if not wanted.lesson:
            self.leave()
        else:
            lesson = self.course.get(wanted.lesson)
            if lesson is None:
                raise Refusal(f"There is no lesson called {quoted(wanted.lesson)}.")
            if wanted.lesson_step > len(lesson.steps):
                steps = len(lesson.steps)
                raise Refusal(
                    f"The lesson {quoted(lesson.id)} has no step {wanted.lesson_step}, only {steps}."
                )
            index = wanted.lesson_step - 1
            # The page stamps its links, so that another step's settings are not mistaken for edits.
            stamped = request.changes is None and wanted.lesson_scene == _place(lesson, index)["lesson-scene"]
            self.open(lesson, index, wanted if stamped else None)
        if request.changes is not None:
            session.change({key: raw for key, raw in request.changes.items() if key not in PLACE_KEYS})
        elif wanted.play and not session.environment.reduced_motion:
            session.play()

    def open(self, lesson: Lesson, index: int, edited: Settings | None = None) -> None:
        """`edited` is the step's scene as a student left it."""
        session, step = self._session, lesson.steps[index]
        follows = self.progress and (self.progress.lesson, self.progress.index + 1) == (lesson, index)
        place = _place(lesson, index)
        before = self._before or Before(session.experiment, session.selection)
        if step.changes is not None and follows and not edited:
            session.apply(session.settings.changed(step.changes).with_values(place))
            experiment = session.experiment
        else:
            carried = {key: session.settings[key] for key in (*FRAME_KEYS, "table")}
            experiment = Experiment((edited or step.settings()).with_values(carried | place))
        self._before = before
        self._put(experiment, step.selected())
        session.featured = tuple(step.controls)
        session.scene_starts_at = step.trained
        session.step(max(0, step.trained - experiment.step))
        if step.settings().play and not session.environment.reduced_motion:
            session.play()
        self.goal = parse_goal(step.goal)
        self.progress = self.records.setdefault(lesson.id, Progress(lesson))
        self.progress.index = index
        self.progress.visited.add(index)
        self._report("step", title=step.title)

    def leave(self) -> None:
        if self._before:
            session, (experiment, selection) = self._session, self._before
            frame = {key: session.settings[key] for key in FRAME_KEYS}
            # The table may have been replaced or removed during the lesson.
            experiment.change(
                experiment.settings.with_values(frame | NOWHERE).with_table(session.settings.table)
            )
            self._put(experiment, selection)
            self._close()

    def follow_settings(self) -> None:
        """A link or a run file can replace the whole set-up. That ends the lesson, and restores nothing."""
        session = self._session
        here = _place(self.progress.lesson, self.progress.index) if self.progress else NOWHERE
        if any(session.settings[key] != value for key, value in here.items()):
            self._close()
            session.apply(session.settings.with_values(NOWHERE))

    def predict(self, option: int) -> None:
        if self.progress and self.progress.predict(option):
            self._report("prediction", choice=option + 1, right=option == self.progress.step.right)

    def check_goal(self) -> None:
        progress = self.progress
        if progress is None or progress.index in progress.reached or self._session.is_setting_scene:
            return
        if is_met(self.goal, self.situation):
            progress.reach()
            goals = sum(bool(step.goal) for step in progress.lesson.steps)
            self._report("goal", reached=len(progress.reached), goals=goals)

    def _put(self, experiment: Experiment, selection: Selection) -> None:
        session = self._session
        session.pause()
        session.experiment = experiment
        session.select(**selection._asdict())
        for topic in ("diverged", "refused", "lesson", "frozen"):
            session.notices.pop(topic, None)

    def _close(self) -> None:
        self._report("leave")
        self.progress = self._before = self._session.featured = None
        self.goal, self._session.scene_starts_at = (), 0

    def _report(self, event: str, **details: object) -> None:
        if self.progress:
            lesson = self.progress.lesson
            place = {"lesson": lesson.id, "step": self.progress.index + 1, "steps": len(lesson.steps)}
            self._post({"playground": "lesson", "event": event} | place | details)


def _place(lesson: Lesson, index: int) -> dict[str, object]:
    return {"lesson": lesson.id, "lesson-step": index + 1, "lesson-scene": f"{lesson.id}.{index + 1}"}


@cache
def tutor_of(session: Session, frame: Frame) -> Tutor:
    """The one that the lesson panel and the list of lessons share."""
    return Tutor(session, frame.extras, lambda message: frame.command("post", message))
