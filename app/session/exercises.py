"""Checking the open exercise, and taking its program home."""

from ..code.feedback import Feedback
from ..code.script import script
from ..jobs import Job
from ..settings.code import THIS_EXERCISE
from . import coding, downloads
from .commands.exercises import attempt_of, earlier, exercise_of, note_pass
from .session import Session


def check(session: Session) -> None:
    """The answer is put in use whether it is right or not, because seeing it fail is part of the lesson."""
    state = session.state
    if (exercise := exercise_of(state)) is None:
        return
    source, before = attempt_of(state).source, earlier(state)

    def checking() -> Job[Feedback]:
        from ..code.checker import check_exercise

        feedback = yield from check_exercise(session.sandbox, exercise, source, before)
        if feedback.passed:
            session.do(note_pass, exercise, source, before)
        return feedback

    coding.start_check(session, _joined(before, source), checking())


def download(session: Session) -> None:
    state = session.state
    if (step := state.lesson_step) and step.exercise:
        attempt = attempt_of(state)
        text = script(
            step.exercise.design, step.settings(), _joined(earlier(state), attempt.passed or attempt.source)
        )
        downloads.download(session, "my_network.py", "text/x-python", text)


def _joined(earlier: str, source: str) -> str:
    return earlier + THIS_EXERCISE + source if earlier else source
