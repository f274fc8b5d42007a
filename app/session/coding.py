"""Checking the student's code, and running it for the network on screen."""

from math import inf
from time import perf_counter

from ..analysis.maps import Picture, covers, grid_of
from ..code.feedback import Feedback
from ..jobs import Job, Result
from ..refusal import Refusal
from ..sandbox.interpreter import Failure
from ..settings.schema import DEFAULTS, parse
from ..training.experiment import Experiment
from ..training.metrics import READINGS
from ..training.own_code import MOST_STEPS
from ..training.readings import Own, Wants
from ..training.remote import CodeError
from ..training.run import Run
from .commands import code, training
from .scheduler import as_long_as
from .session import Session
from .state import State

CHECK = "check"  # the name of its job
_PATIENCE = 0.4  # seconds for which the last pictures may stand
_STOPPED = Failure("stopped", "The code was stopped.")


def check(session: Session, source: str) -> None:
    """If it can be loaded it is put in use, even if it is wrong."""
    start_check(session, source, checking(session, source))


def checking(session: Session, source: str) -> Job[Feedback]:
    from ..code import checker

    state = session.state
    return (
        yield from checker.check(
            session.sandbox, parse("code", source), state.settings, state.run.problem.head
        )
    )


def start_check(session: Session, source: str, job: Job[Feedback]) -> None:
    def using() -> Job[None]:
        key = session.state.work.key
        feedback = yield from with_status(session, source, job)
        if not feedback.failure and session.state.work.key == key:
            session.do(code.use, source)

    session.jobs.cancel(CHECK)
    session.jobs.start(CHECK, using())


def with_status(session: Session, source: str, job: Job[Feedback]) -> Job[Feedback]:
    """The job may import the checker."""
    try:
        if not session.sandbox.is_warm:
            session.do_unlocked(code.note, status="starting")
            yield from session.sandbox.warm_up()
        yield from session.bundles.fetch("code")
        session.do_unlocked(code.note, status="checking")
        feedback = yield from job
    except Refusal:
        session.do_unlocked(code.note, status="idle")
        raise
    session.do_unlocked(code.note, status="idle")
    session.do_unlocked(code.take_feedback, source, feedback)
    return feedback


def stop(session: Session) -> None:
    session.jobs.cancel(CHECK)
    session.sandbox.stop()
    session.code_trainer.forget_orders()
    session.do_unlocked(training.pause)
    session.do_unlocked(code.note, status="idle")
    if is_reading(session.state):
        session.do_unlocked(code.give_up_reading, _STOPPED)


def trained(session: Session) -> Job[Experiment | None]:
    """For one frame."""
    state, trainer = session.state, session.code_trainer
    if not state.may_run_code:
        session.do_unlocked(code.hold_back)
        return None
    step, speed, last = state.experiment.step, state.settings.speed, state.settings.stop
    steps = MOST_STEPS if state.pending_steps or isinstance(speed, str) else max(1, round(speed))
    until = step + state.pending_steps if state.pending_steps else last if step < last else inf
    job = trainer.trained(
        state.experiment, steps, until, state.settings if state.playing else DEFAULTS, _all_wants(state)
    )
    if experiment := (yield from guarded(session, job)):
        session.do_unlocked(code.take_output, trainer.take_printed(), trainer.failure)
    return experiment


def read_code(session: Session) -> Job[bool]:
    """Get what the views need and training has not brought. Returns whether there was any."""
    state, trainer = session.state, session.code_trainer
    if state.running or not is_reading(state, is_sharp=True):
        return False

    def is_wanted() -> bool:
        now = session.state
        return now.experiment is state.experiment and not now.running and not now.coding.is_unreadable

    job = guarded(session, trainer.measured(state.experiment, _all_wants(state)))
    if measured := (yield from as_long_as(is_wanted, job)):
        session.do_unlocked(code.take_readings, measured)
    session.do_unlocked(code.take_output, trainer.take_printed(), session.state.coding.failure)
    return True


def guarded(session: Session, job: Job[Result]) -> Job[Result | None]:
    """The result of a job that runs the code in use, or None if that failed."""
    began = perf_counter()

    def goes_on() -> bool:
        if (
            perf_counter() > began + _PATIENCE
            and session.state.experiment.has_code
            and not session.state.coding.is_slow
        ):
            session.do_unlocked(code.note, is_slow=True)
        return True

    result = None
    try:
        result = yield from as_long_as(goes_on, job)
    except CodeError as error:
        session.do_unlocked(code.give_up_reading, error.failure)
    except Refusal as reason:  # the sandbox cannot start
        session.do_unlocked(code.give_up_reading, Failure("stopped", str(reason)))
        session.do_unlocked(training.pause)
        session.report(str(reason))
    if session.state.coding.is_slow:
        session.do_unlocked(code.note, is_slow=False)
    return result


def can_measure(state: State, run: Run, parts: Own) -> bool:
    """Whether figures that depend on these parts of the program can be had now."""
    can_ask = state.may_run_code and not state.coding.is_unreadable
    return state.figures(run).is_measured and (can_ask or not run.own & parts)


def is_reading(state: State, is_sharp: bool = False) -> bool:
    """Whether the views are waiting for the code."""
    can_ask = state.experiment.has_code and state.may_run_code and not state.coding.is_unreadable
    return can_ask and not is_up_to_date(state, is_sharp)


def is_up_to_date(state: State, is_sharp: bool = False, with_tab: bool = True) -> bool:
    """Whether the code has given all that the cards, and perhaps the open tab, need for this step."""
    for run, wants in zip(state.experiment.runs, _all_wants(state), strict=True):
        has = reading.wants if (reading := READINGS.get(run)) else Wants()
        if with_tab and (wants.gradients > has.gradients or wants.next_step > has.next_step):
            return False
        if wants.points and not covers(has.points, wants.points, is_sharp):
            return False
    return state.experiment.is_measured


def _all_wants(state: State) -> list[Wants]:
    return [_wants(state, run) for run in state.experiment.runs]


def _wants(state: State, run: Run) -> Wants:
    if not run.settings.code:
        return Wants()
    points, tab = None, state.settings.tab if run is state.run else "none"
    if run.own & Own.FORWARD:
        is_image = run.problem.kind == "image"
        points = Picture.of(run, state.image) if is_image else grid_of(run, *state.sharpness)
    gradients = tab in ("unit", "gradients") and bool(run.own & Own.GRADIENTS)
    return Wants(points, gradients, next_step=tab == "gradients")
