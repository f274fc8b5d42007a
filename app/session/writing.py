"""What Check, Play and the race do with the text in the editor."""

from collections.abc import Callable
from functools import partial

from ..jobs import WAIT, Job
from . import coding, exercises
from .command import Command
from .commands import code, writing
from .commands.exercises import exercise_of
from .session import Session

_JOB = "after the check"


def check(session: Session) -> None:
    text = writing.open_text(session.state)
    session.jobs.cancel(_JOB)
    session.do(writing.begin_check)
    if exercise_of(session.state):
        exercises.check(session)
    else:
        coding.check(session, text)


def run(session: Session, command: Command[[]]) -> None:
    """Play, Step or the race. The code on screen is expected to train, so it is checked first."""
    if writing.is_unchecked(session.state):
        check(session)
    if coding.CHECK in session.jobs.names():
        session.jobs.start(_JOB, _after_check(session, partial(_run, session, command)))
    else:
        _run(session, command)


def race(session: Session) -> None:
    if writing.open_text(session.state) != session.state.settings.code:
        check(session)
    run(session, writing.race)


def stop(session: Session) -> None:
    session.jobs.cancel(_JOB)
    coding.stop(session)


def _run(session: Session, command: Command[[]]) -> None:
    session.do_unlocked(code.allow)
    session.do(command)
    if exercise_of(session.state):
        session.do(writing.show_side, True)


def _after_check(session: Session, then: Callable[[], None]) -> Job[None]:
    while coding.CHECK in session.jobs.names():
        yield WAIT
    if writing.is_in_use(session.state):
        then()
