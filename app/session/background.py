"""The jobs that run for as long as the page does. Each looks at the state to see whether it has work."""

from collections.abc import Callable
from functools import partial

from ..analysis.importance import importance_of
from ..jobs import IDLE, WAIT, Job
from ..settings.schema import DEFAULTS
from ..training.chunks import is_large
from ..training.dead_units import scan_dead_units
from ..training.metrics import measure_here
from ..training.readings import Own
from ..training.run import Run
from ..training.totals import add_up
from . import coding
from .commands import display, goals, sweeps, training
from .landscape_job import map_landscape
from .scheduler import as_long_as
from .session import Session
from .solution_curve import follow_wrong_code
from .state import State

_AS_MANY_AS_FIT = 10**9


def start_background_jobs(session: Session) -> None:
    session.jobs.has_slow_frames = lambda: _trains_a_large_network(session.state)
    session.jobs.keep_running(_train(session))
    session.jobs.keep_running(_whenever(session, coding.read_code))
    session.jobs.keep_running(_whenever(session, _scan_dead_units), share=0.3)
    for next_job in (_add_up, _sweep, map_landscape, _measure_importance):
        session.jobs.keep_running(_whenever(session, next_job))
    session.jobs.keep_running(follow_wrong_code(session))
    session.jobs.keep_running(_check_goal(session))


def _train(session: Session) -> Job[None]:
    credit = 1.0  # the fraction of a step that slow motion has earned
    shown = session.state.experiment.runs
    while True:
        state, experiment = session.state, session.state.experiment
        steps, speed = state.pending_steps, state.settings.speed
        if not state.playing:
            credit = 1.0
        elif not steps and session.is_display_tick and (experiment.step or experiment.runs is shown):
            steps = _AS_MANY_AS_FIT if isinstance(speed, str) else int(max(credit, speed))
            credit = credit if isinstance(speed, str) else credit % 1 + speed
            if experiment.step < state.settings.stop:
                steps = min(steps, state.settings.stop - experiment.step)
        if session.is_display_tick or not state.playing:
            shown = experiment.runs  # so after a restart, step 0 gets a frame of its own
        if steps:
            is_wanted = partial(_is_at, session, experiment.runs, running=True)
            wishes = state.settings if state.playing else DEFAULTS
            job = (
                coding.trained(session)
                if experiment.has_code
                else experiment.trained(steps, session.jobs.deadline, wishes)
            )
            if trained := (yield from as_long_as(is_wanted, job)):
                session.do_unlocked(training.take_steps, trained)
        del state, experiment  # or a run that Undo has let go of would live on here
        yield WAIT if session.state.running else IDLE


def _trains_a_large_network(state: State) -> bool:
    return state.running and any(is_large(run.network) for run in state.experiment.runs)


def _is_at(session: Session, runs: object, running: bool) -> bool:
    return session.state.experiment.runs is runs and session.state.running == running


def _whenever(session: Session, next_job: Callable[[Session], Job[bool]]) -> Job[None]:
    """`next_job` returns whether it found anything to do."""
    while True:
        yield None if (yield from next_job(session)) else IDLE


def _scan_dead_units(session: Session) -> Job[bool]:
    """Needed only on a large table. While training goes on, the result is for a step that has passed."""
    experiment = session.state.experiment

    def is_same_history() -> bool:
        now = session.state.experiment
        return now.phases is experiment.phases and (
            now.step == experiment.step or (session.state.running and now.step > experiment.step)
        )

    behind = [
        which
        for which, record in enumerate(experiment.records)
        if (not record.dead or record.dead.step != experiment.step)
        and coding.can_measure(session.state, experiment.runs[which], Own.FORWARD)
    ]
    for which in behind:
        run = experiment.runs[which]
        job = scan_dead_units(run, session.code_trainer.measure if run.own & Own.FORWARD else measure_here)
        job_in_turns = as_long_as(is_same_history, coding.guarded(session, job), session.jobs.has_slow_frames)
        if found := (yield from job_in_turns):
            session.do_unlocked(training.record_dead_units, which, found)
    return bool(behind)


def _add_up(session: Session) -> Job[bool]:
    runs = session.state.experiment.runs
    run = next((run for run in runs if _needs_totals(session.state, run)), None)
    if run is None:
        return False
    job = coding.guarded(session, add_up(run, session.code_trainer.measure))
    if totals := (yield from as_long_as(partial(_is_at, session, runs, running=False), job)):
        session.do_unlocked(training.record_totals, totals)
    return True


def _needs_totals(state: State, run: Run) -> bool:
    is_due = (
        run.problem.sampled and not state.running and not any(totals.run is run for totals in state.totals)
    )
    return is_due and coding.can_measure(state, run, Own.GRADIENTS)


def _sweep(session: Session) -> Job[bool]:
    sweep = session.state.work.sweep
    if not sweep or not session.state.sweeping:
        return False

    def is_wanted() -> bool:
        now = session.state.work.sweep
        return session.state.sweeping and now is not None and now.rows is sweep.rows

    if result := (yield from as_long_as(is_wanted, sweep.next_outcomes())):
        session.do_unlocked(sweeps.record_outcomes, *result)
    return True


def _measure_importance(session: Session) -> Job[bool]:
    state, run = session.state, session.state.run
    is_shown = state.prediction_view == "answers" and not run.own & Own.FIGURES
    if not is_shown or (state.importance and state.importance.run is run):
        if state.importance and not is_shown:
            session.do_unlocked(display.record_importance, None)
        return False

    def is_wanted() -> bool:
        now = session.state
        return now.run is run or (now.playing and now.run.origin is run.origin)

    if found := (yield from as_long_as(is_wanted, importance_of(run), lambda: session.state.playing)):
        session.do_unlocked(display.record_importance, found)
    return True


def _check_goal(session: Session) -> Job[None]:
    while True:
        session.do_unlocked(goals.check_goal)
        yield IDLE
