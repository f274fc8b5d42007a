"""The list of lessons, in teaching order, with how far the student has come in each."""

from markupsafe import Markup

from ...grammar import plural
from ...lessons.lesson import Lesson
from ...lessons.progress import Progress
from ...session.commands import lessons
from ...session.opening import fetch_course
from ...session.session import Session
from ...session.state import State
from ..frame import Frame
from ..markup import action, joined, tag
from ..view import View, memoised


class LessonListView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self.on_retry()

    def on_retry(self) -> None:
        self.session.jobs.start("lessons", fetch_course(self.session), lambda reason: None)  # `draw` shows it

    def on_clear(self) -> None:
        self.session.do(lessons.clear_progress)

    def draw(self, state: State) -> None:
        failure = "" if state.course else self.session.bundles.failures.get("lessons", "")
        self.frame.text("lessons-message", "" if state.course else failure or "Loading the lessons…")
        self.frame.show("lessons-retry", bool(failure))
        self.frame.show("lessons-progress", bool(state.progress))
        self._draw_list(state.course, state.progress, state.settings.lesson)

    @memoised
    def _draw_list(self, course: dict[str, Lesson], progress: dict[str, Progress], current: str) -> None:
        entries = (
            _entry(lesson, progress.get(name, Progress()), name == current) for name, lesson in course.items()
        )
        self.frame.html("lessons-list", joined(tag("li", entry) for entry in entries))


def _entry(lesson: Lesson, progress: Progress, is_open: bool) -> Markup:
    steps = len(lesson.steps)
    done = sum(progress.is_done(lesson, index) for index in range(steps))
    status = "✓ done" if done == steps else f"{done} of {steps} done" if done else plural(steps, "step")
    words = [
        tag("b", Markup(lesson.title_html), dir=lesson.direction),
        tag("small", status, cls="good" * (done == steps)),
        tag("span", Markup(lesson.summary_html), dir=lesson.direction),
    ]
    return action(
        joined(words), "lesson:open", lesson.id, data_close=True, aria_current="true" if is_open else None
    )
