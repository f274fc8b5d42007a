"""The sentence that says what the task is."""

from nnlib.heads import BINARY, REGRESSION, Head

from ...data.problem import InputKind
from ...jobs import Job
from ...session.opening import fetch_course, opening_step
from ...session.state import State
from ...session.view_state import IntroState
from ...settings.schema import Settings
from ..toolkit.view import View, memoised


class IntroView(View):
    def on_dismiss(self) -> None:
        self.session.show(IntroState, is_dismissed=True)

    def on_lesson(self) -> None:
        self.session.jobs.start("first lesson", self._opening_first_lesson())

    def _opening_first_lesson(self) -> Job[None]:
        yield from fetch_course(self.session)
        for name in list(self.session.state.course)[:1]:
            yield from opening_step(self.session, name)

    def draw(self, state: State) -> None:
        problem, is_demonstration = state.run.problem, state.environment.framed or state.settings.play
        is_at_work = state.lesson or state.is_following or state.settings.tab != "none"  # and needs the room
        wanted = not (state.view(IntroState).is_dismissed or is_at_work or is_demonstration)
        self._draw(state.settings, problem.head, problem.kind, wanted)

    @memoised
    def _draw(self, settings: Settings, head: Head, kind: InputKind, wanted: bool) -> None:
        if kind == "image":
            has_digits = settings.dataset in ("digits", "mnist")
            task = "read handwritten digits" if has_digits else "tell these pictures apart"
        elif kind == "table":
            task = "learn from this table"
        elif head is BINARY:
            task = "tell orange from blue"
        elif head is REGRESSION:
            task = "fit a curve to the points" if kind == "line" else "match the colour of every point"
        else:
            task = "tell the colours apart"
        self.frame.show("intro", wanted)
        self.frame.text("intro-question", f"Can this network {task}?")
        self.frame.show("intro-play", settings.allows("play"))
        self.frame.show("intro-lesson", settings.allows("lessons"))
