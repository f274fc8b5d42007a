"""The dialog in which a student hands in a lesson."""

import os

from ...grammar import isolated
from ...lessons.hand_in import checked_name, file_name, write_hand_in
from ...lessons.judge import is_counted, would_fail
from ...lessons.lesson import Lesson, Step
from ...lessons.progress import Progress
from ...refusal import Refusal
from ...session.commands.display import show
from ...session.commands.goals import prepare_hand_in
from ...session.consequences import lesson_message
from ...session.session import Session
from ...session.state import State
from ..frame import Frame
from ..markup import table
from ..view import View, memoised
from ..widgets import Field

_SENT = "It was sent to the course page. If that page does not confirm it, save the file as well."


class HandInView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._visit = os.urandom(8).hex()
        self._name = Field(frame, "hand-in-name", lambda text: session.do(show, student_name=text))

    def on_open(self) -> None:
        self.session.do(prepare_hand_in)
        self.frame.request("open", "hand-in")

    def on_save(self) -> None:
        if file := self._file():
            self.session.ask_page("download", file["fileName"], "application/json", file["file"])

    def on_send(self) -> None:
        if file := self._file():
            self.session.ask_page("post", lesson_message(self.session.state, "hand-in", **file))
            self.session.do(show, hand_in_message=_SENT)

    def _file(self) -> dict[str, str]:
        """Empty if there is none to give."""
        self.session.do(prepare_hand_in)
        state = self.session.state
        try:
            name = checked_name(state.panels.student_name)
        except Refusal as reason:
            self.session.do(show, hand_in_message=str(reason))
            self.frame.request("focus", "hand-in-name")
            return {}
        if state.lesson is None:
            return {}
        text = write_hand_in(name, state.lesson, state.lesson_progress, self._visit)
        return {"name": name, "fileName": file_name(name, state.lesson), "file": text}

    def draw(self, state: State) -> None:
        self._name.show(state.panels.student_name)
        self.frame.text("hand-in-message", state.panels.hand_in_message)
        self.frame.show("hand-in-send", state.environment.framed)
        if state.lesson:
            self._draw_steps(state.lesson, state.lesson_progress)

    @memoised
    def _draw_steps(self, lesson: Lesson, progress: Progress) -> None:
        rows = [
            (f"{at + 1}. {isolated(step.title)}", _answer(step, at, progress), _goal(step, at, progress))
            for at, step in enumerate(lesson.steps)
        ]
        self.frame.html("hand-in-steps", table(["Step", "Prediction", "Goal"], rows))


def _answer(step: Step, index: int, progress: Progress) -> str:
    return ("✓ made" if index in progress.answers else "not made") if step.options else ""


def _goal(step: Step, index: int, progress: Progress) -> str:
    """As grading will find it, so that there is no surprise later."""
    if not step.goal:
        return ""
    solution = progress.solutions.get(index)
    if solution is None:
        return (
            "reached on your own table, which is not handed in"
            if index in progress.reached
            else "not reached"
        )
    if would_fail(step, solution):
        return "✗ Your network misses the goal when it is checked again. Go back to this step and improve it."
    return "✓ reached" if is_counted(step) else "✓ reached, but not counted in grading"
