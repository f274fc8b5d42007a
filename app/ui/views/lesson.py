"""The lesson panel: one step's words, its prediction and its goal, and the way to the next."""

from collections.abc import Generator

from markupsafe import Markup

from ...jobs import Job
from ...lessons.goals import MEASURES, Condition, is_met
from ...lessons.lesson import PARTS, Lesson
from ...lessons.progress import Progress
from ...refusal import Refusal
from ...settings.schema import TABS
from ...training.experiment import NAMES
from ..controls import SPECS
from ..frame import Frame
from ..markup import action, joined, number, percent, tag
from ..session import Session
from ..tutor import NOWHERE, tutor_of
from ..view import View


class LessonView(View):
    """Made when a lesson is first asked for. From then on it draws on every frame."""

    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._tutor = tutor_of(session, frame)
        self._serving: Job[None] | None = None
        self._watched_rows: list[str] = []
        frame.on("lesson-open", self._open)
        frame.on("lesson-go", self._go)
        frame.on("lesson-leave", self._leave)
        frame.on("lesson-predict", lambda option: self._tutor.predict(int(option)))
        frame.on("lesson-explain", self._explain)

    def _open(self, name: str) -> None:
        if self.session.allows("lessons") and name in self._tutor.course:
            self._tutor.open(self._tutor.course[name], 0)
            self.frame.command("lesson", "focus")

    def _go(self, index: str) -> None:
        # A second click can arrive from a lesson that has since been left.
        if (progress := self._tutor.progress) and int(index) < len(progress.lesson.steps):
            if int(index) == progress.index:
                progress.forget()
            self._tutor.open(progress.lesson, int(index))
            self.frame.command("lesson", "focus")

    def _leave(self) -> None:
        self._tutor.leave()
        self.frame.command("lesson", "left")
        self.frame.command("announce", "Left the lesson. Your own network is back.")

    def _explain(self) -> None:
        if self._tutor.progress:
            self._tutor.progress.explain()

    def work(self) -> bool:
        if self.session.lesson_request:
            self._serving = self._serving or Job(self._serve())
            self._serving.work(0)
            if not self._serving.done:
                return True
            self._serving = None
        self._tutor.follow_settings()
        return False

    def _serve(self) -> Generator[object, None, None]:
        session = self.session
        try:
            yield from self._tutor.fetch()
            failure = ""
        except Refusal as reason:
            failure = str(reason)
        request, session.lesson_request = session.lesson_request, None  # the latest, after the wait
        if request is None:
            return
        try:
            if failure:
                raise Refusal(failure)
            self._tutor.serve(request)
        except Refusal as reason:
            request.failure = str(reason)
            if request.changes is None:
                with session.reporting():
                    session.open_settings(request.settings.with_values(NOWHERE))
                session.notices["lesson"] = request.failure

    def draw(self) -> None:
        self._tutor.check_goal()  # here, after all of this frame's work
        progress = self._tutor.progress
        moved = self.changed("place", progress and (progress.lesson.id, progress.index))
        if moved:
            self._draw_place(progress)
        has_tab = progress is not None and "tab" in progress.step.scene
        self.frame.attribute("page", "data-lesson-tab", has_tab and self.session.offers("inspector"))
        self.frame.attribute("page", "data-veil", " ".join(self._veiled(progress)) if progress else "")
        if progress is None:
            return
        opened = self.changed("explained", progress.is_explained) and not moved
        reached = self.changed("reached", progress.index in progress.reached) and not moved
        chosen, free = progress.predictions.get(progress.index), self.session.allows("lessons")
        if self.changed("step", chosen, free) or moved or opened or reached:
            self._draw_step(progress, free)
        if (opened or reached) and progress.is_explained:
            self.frame.command("lesson", "explained")
            news = [
                "Goal reached." * reached,
                _verdict(progress),
                "The explanation follows the task." * reached,
            ]
            self.frame.command("announce", " ".join(filter(None, news)))
        self.frame.text("lesson-status", self._status(progress))

    def _veiled(self, progress: Progress) -> list[str]:
        answered = progress.is_explained or progress.index in progress.predictions
        return [] if answered or self.session.experiment.step > progress.step.trained else progress.step.veil

    def _draw_place(self, progress: Progress | None) -> None:
        frame, step = self.frame, progress.step if progress else None
        watch = step.watch if step else []
        frame.show("lesson", bool(step))
        frame.attribute("page", "data-lesson", bool(step))
        frame.attribute("page", "data-watch", " ".join(watch))
        rows = [f"{name}-row" for name in watch if name not in PARTS]
        for row in {*rows, *self._watched_rows}:
            frame.attribute(row, "data-watched", row in rows)
        self._watched_rows = rows
        if progress is None or step is None:
            return
        frame.attribute("page", "data-lesson-seen", True)
        frame.text("lesson-title", progress.lesson.title)
        frame.text("lesson-count", f"Step {progress.index + 1} of {len(progress.lesson.steps)}: ")
        frame.text("lesson-heading", step.title)
        frame.html("lesson-intro", Markup(step.intro))
        frame.html("lesson-question", Markup(step.question))
        frame.html("lesson-task", Markup(step.task))
        frame.show("lesson-predict", bool(step.options))
        frame.show("lesson-try", bool(step.task))
        names = PARTS | {"inspector": f"the {TABS[step.settings().tab]} tab of the inspector"}
        parts = [
            names.get(name) or f"the {SPECS[name].label if name in SPECS else name} control" for name in watch
        ]
        frame.text("lesson-watch", f"Watch {' and '.join(parts)}." if parts else "")
        frame.command("lesson", "top")

    def _draw_step(self, progress: Progress, free: bool) -> None:
        frame, step, explained = self.frame, progress.step, progress.is_explained
        has_answer = bool(step.why or step.options)
        frame.html("lesson-options", joined(_option(progress, index) for index in range(len(step.options))))
        frame.attribute("lesson-try", "data-reached", progress.index in progress.reached)
        frame.show("lesson-explain", has_answer and not explained)
        frame.show("lesson-why", has_answer and explained)
        verdict = tag("p", _verdict(progress), cls="verdict")
        frame.html("lesson-answer", joined([verdict, Markup(step.why)] if explained else []))
        frame.show("lesson-leave", free)
        frame.html("lesson-steps", self._navigation(progress, free))

    def _navigation(self, progress: Progress, free: bool) -> Markup:
        index, steps = progress.index, progress.lesson.steps
        dots = [
            action(
                "✓" if progress.is_done(other) else other + 1,
                "lesson-go",
                other,
                aria_label=f"Step {other + 1}: {step.title}" + ", done" * progress.is_done(other),
                aria_current="step" if other == index else None,
                title="Start this step again" if other == index else step.title,
            )
            for other, step in enumerate(steps)
        ]
        following = self._following(progress.lesson)
        look = "primary" if progress.is_done(index) else None
        if index + 1 < len(steps):
            onward = action("Next", "lesson-go", index + 1, cls=look)
        elif following and free:
            onward = action("Next lesson", "lesson-open", following.id, cls=look, title=following.title)
        else:
            onward = action("Finish", "lesson-leave", cls=look) if free else Markup()
        return joined([tag("div", *dots, cls="dots"), onward])

    def _following(self, lesson: Lesson) -> Lesson | None:
        course = list(self._tutor.course.values())
        return next(iter(course[course.index(lesson) + 1 :]), None)

    def _status(self, progress: Progress) -> str:
        situation, reached = self._tutor.situation, progress.index in progress.reached
        if reached and is_met(self._tutor.goal, situation):
            return "✓ Goal reached"
        # An equality that holds already, such as depth = 1, is only a guard.
        wanted = [each for each in self._tutor.goal if each.sign != "=" or not each.holds(situation)]
        measured = dict.fromkeys(self._measured(each) for each in wanted if each.name in MEASURES)
        return "✓ Goal reached earlier. " * reached + ("Now: " + " · ".join(measured) if measured else "")

    def _measured(self, condition: Condition) -> str:
        readings, measure = self.session.experiment.metrics, MEASURES[condition.name]
        now = condition.now(self._tutor.situation)
        text = percent(now) if measure.form == "share" else number(now, 1 if measure.form == "count" else 3)
        shared = len(readings) == 1 or condition.name in ("step", "epoch")
        return f"{measure.label} {text}" if shared else f"{NAMES[condition.which]}’s {measure.label} {text}"


def _option(progress: Progress, index: int) -> Markup:
    chosen, right = progress.predictions.get(progress.index) == index, index == progress.step.right
    outcome = ("right" if right else "wrong" if chosen else None) if progress.is_explained else None
    note = tag("span", f" ({outcome})" if outcome else "", cls="unseen")
    return action(
        tag("span", Markup(progress.step.options[index]), note),
        "lesson-predict",
        index,
        aria_pressed=str(chosen).lower(),
        aria_disabled="true" if progress.is_explained else None,  # not `disabled`, which would drop the focus
        data_outcome=outcome,
    )


def _verdict(progress: Progress) -> str:
    chosen = progress.predictions.get(progress.index)
    if chosen is None:
        return ""
    return "You predicted it." if chosen == progress.step.right else "Not what you predicted."
