"""The list of lessons, in teaching order, with how far the student has come in each."""

from markupsafe import Markup

from ...grammar import plural
from ...jobs import Job
from ...lessons.lesson import Lesson
from ...refusal import Refusal
from ..frame import Frame
from ..markup import action, joined, tag
from ..session import Session
from ..tutor import tutor_of
from ..view import View


class LessonListView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._tutor = tutor_of(session, frame)
        self._fetching: Job[None] | None = None
        self._failure = ""
        frame.on("lessons-retry", self._fetch)
        self._fetch()

    def _fetch(self) -> None:
        self._fetching, self._failure = Job(self._tutor.fetch()), ""
        self.work()

    def work(self) -> bool:
        # The page asks again by itself when the download ends, so there is no need to stay busy.
        try:
            if self._fetching:
                self._fetching.work(0)
        except Refusal as reason:
            self._fetching, self._failure = None, str(reason)
        return False

    def draw(self) -> None:
        course = self._tutor.course
        self.frame.text("lessons-message", "" if course else self._failure or "Loading the lessons…")
        self.frame.show("lessons-retry", bool(self._failure) and not course)
        self.frame.html("lessons-list", joined(tag("li", self._entry(lesson)) for lesson in course.values()))

    def _entry(self, lesson: Lesson) -> Markup:
        progress, steps = self._tutor.records.get(lesson.id), len(lesson.steps)
        done = sum(map(progress.is_done, range(steps))) if progress else 0
        state = "✓ done" if done == steps else f"{done} of {steps} done" if done else plural(steps, "step")
        words = [
            tag("b", lesson.title),
            tag("small", state, cls="good" * (done == steps)),
            tag("span", lesson.summary),
        ]
        return action(
            joined(words),
            "lesson:lesson-open",
            lesson.id,
            data_close=True,
            aria_current="true" if progress and progress is self._tutor.progress else None,
        )
