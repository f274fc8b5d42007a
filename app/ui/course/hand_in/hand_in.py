"""The dialog in which a student hands in a lesson."""

from ....dates import date_and_time
from ....grammar import isolated, plural
from ....lessons.answers import unreadable
from ....lessons.attempt import Attempt
from ....lessons.hand_in import checked_name, file_name, write_hand_in
from ....lessons.judge import is_counted, would_fail
from ....lessons.lesson import Lesson, Step
from ....lessons.progress import Progress
from ....lessons.student import checked_id
from ....refusal import Refusal
from ....session.commands.goals import prepare_hand_in
from ....session.commands.kept import sign, start_afresh
from ....session.commands.student import identify
from ....session.consequences import lesson_message
from ....session.session import Session
from ....session.state import State
from ....session.view_state import HandInState
from ...toolkit.frame import Frame
from ...toolkit.markup import table
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Field

_SAVED = "✓ Saved as {}. Give that file to your instructor. If you change anything, save it again."
_SENT = "It was sent to the course page. If that page does not confirm it, save the file as well."
_ANOTHERS = (
    "Nothing was handed in, because this work has the name “{}” on it. If it is not yours, start afresh."
)


class HandInView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._name = Field(frame, "hand-in-name", lambda text: session.show(HandInState, name=text))
        self._id = Field(
            frame, "hand-in-id", lambda text: session.show(HandInState, student_id=text), "optional"
        )

    def on_open(self) -> None:
        self.session.do(prepare_hand_in)
        self.session.show(HandInState, message="", student_id=None)
        self.frame.request("open", "hand-in")

    def on_save(self) -> None:
        if file := self._file():
            self.session.ask_page("download", file["fileName"], "application/json", file["file"])
            self.session.show(HandInState, message=_SAVED.format(isolated(file["fileName"])))

    def on_enter(self, field: str, text: str) -> None:
        """The key comes before the field's own news of its text."""
        if field == "name":
            self.session.show(HandInState, name=text)
        else:
            self.session.show(HandInState, student_id=text)
        self.on_save()

    def on_send(self) -> None:
        if file := self._file():
            self.session.ask_page("post", lesson_message(self.session.state, "hand-in", **file))
            self.session.show(HandInState, message=_SENT)

    def on_afresh(self) -> None:
        self.session.do(start_afresh)
        self.session.show(HandInState, name="", student_id=None, message="")
        self.frame.request("lesson", "focus")

    def on_claim(self) -> None:
        self.session.do(sign, checked_name(self.session.state.view(HandInState).name))
        self.session.show(HandInState, message="You can hand it in now.")
        self.frame.request("focus", "hand-in-name")

    def _file(self) -> dict[str, str]:
        """Empty if there is none to give."""
        self.session.do(prepare_hand_in)
        self.session.show(HandInState, message="")
        state = self.session.state
        try:
            if state.needs_id:
                raise Refusal("Close this window, and type your student ID at the top of the lesson.")
            name, student_id = checked_name(state.view(HandInState).name), checked_id(_typed_id(state))
        except Refusal as reason:
            self.session.show(HandInState, message=str(reason))
            self.frame.request("focus", "hand-in-name")
            return {}
        if state.lesson is None:
            return {}
        if _is_anothers(state):
            other = isolated(state.lesson_progress.student)
            self.session.show(HandInState, message=_ANOTHERS.format(other))
            return {}
        self.session.do(sign, name)
        self.session.do(identify, student_id, is_correction=True)
        progress = self.session.state.lesson_progress
        text = write_hand_in(name, state.lesson, progress, progress.key)
        return {"name": name, "fileName": file_name(name, state.lesson), "file": text}

    def draw(self, state: State) -> None:
        self._name.show(state.view(HandInState).name)
        self._id.show(_typed_id(state))
        self.frame.show("hand-in-id-row", not (state.lesson and state.lesson.is_personal))
        self.frame.text("hand-in-message", state.view(HandInState).message)
        self.frame.show("hand-in-send", state.environment.framed)
        self.frame.show("hand-in-claim", bool(state.view(HandInState).message) and _is_anothers(state))
        if state.lesson:
            self._draw_steps(state.lesson, state.lesson_progress)

    @memoised
    def _draw_steps(self, lesson: Lesson, progress: Progress) -> None:
        def when(index: int) -> str:
            is_done = index in {
                *progress.answers,
                *progress.solutions,
                *progress.attempts,
                *progress.responses,
            }
            return date_and_time(progress.times.get(index, 0)) if is_done else ""

        rows = [
            (
                f"{at + 1}. {isolated(step.title)}",
                _answer(step, at, progress),
                _goal(step, at, progress),
                when(at),
            )
            for at, step in enumerate(lesson.steps)
        ]
        heading = "Answers" if any(step.questions for step in lesson.steps) else "Prediction"
        self.frame.html("hand-in-steps", table(["Step", heading, "Goal", "Done"], rows))
        self.frame.show("hand-in-owner-row", progress.has_work or bool(progress.student))
        owner = "This work has no name on it yet. On a shared computer, check the times below."
        if progress.student:
            owner = f"This work has the name “{isolated(progress.student)}” on it."
        if lesson.is_personal and progress.student_id:
            owner = f"This work was done with the student ID “{isolated(progress.student_id)}”."
        self.frame.text("hand-in-owner", owner)


def _typed_id(state: State) -> str:
    """With `seed=student`, only the lesson itself can change it."""
    typed = None if state.lesson and state.lesson.is_personal else state.view(HandInState).student_id
    return state.lesson_progress.student_id if typed is None else typed


def _is_anothers(state: State) -> bool:
    typed, signed = " ".join(state.view(HandInState).name.split()), state.lesson_progress.student
    return bool(typed and signed) and typed.casefold() != signed.casefold()


def _answer(step: Step, index: int, progress: Progress) -> str:
    if not step.questions:
        return ("✓ made" if index in progress.answers else "not made") if step.options else ""
    pairs = list(zip(step.questions, progress.responses_in(index, step), strict=True))
    texts = [each.counted if question.key else each.text for question, each in pairs]
    flawed = sum(map(bool, map(unreadable, step.questions, texts)))
    given = [*(bool(text.strip()) for text in texts), *([index in progress.answers] if step.options else [])]
    words = f"{sum(given)} of {len(given)} answered"
    if flawed:
        return f"✗ {words}, but {flawed} cannot be read"
    return f"✓ {words}" if all(given) else words


def _goal(step: Step, index: int, progress: Progress) -> str:
    """As grading will find it, so that there is no surprise later."""
    if step.exercise:
        return _exercise(progress.attempts.get(index), step.exercise.is_secret)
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


def _exercise(attempt: Attempt | None, is_secret: bool) -> str:
    if attempt is None:
        return "no code written"
    if is_secret:
        return "✓ your code runs" if attempt.passed == attempt.source else "your latest code has not run yet"
    if attempt.took_solution:
        return "solution taken, which earns no mark"
    hints = f", with {plural(attempt.hints, 'hint')}" if attempt.hints else ""
    return f"✓ your code passed{hints}" if attempt.passed else "your code has not passed its check"
