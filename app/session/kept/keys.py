"""Which kept run a change belongs to, and what a lesson's progress notes about it."""

from dataclasses import replace

from ...dates import now
from ...keys import new_key
from ..state import State
from ..work import Work


def with_keys(before: State, after: State, has_lost: bool) -> State:
    """A new run begins where a command leaves the key empty, or would destroy what its maker cared for."""
    work, old = after.work, before.work
    is_restarted = work.experiment.records[0].last_step == 0 < old.experiment.step
    is_other_task = work.source is not old.source or work.settings.code != old.settings.code
    is_at_risk = after.kept.is_listed(old.key) and (
        has_lost or (is_restarted and (is_other_task or after.kept.is_protected(old.key)))
    )
    if not work.key or (work.key == old.key and is_at_risk):
        after = replace(after, work=_renamed(work))
    if after.set_aside and not after.set_aside.key:
        after = replace(after, set_aside=_renamed(after.set_aside))
    return after


def _renamed(work: Work) -> Work:
    return replace(work, key=new_key())


def touched(state: State) -> State:
    """The run on screen is now the visitor's own. It is listed, and its lesson step comes back to it."""
    key, progress = state.work.key, state.lesson_progress
    if key not in state.kept.touched:
        state = state.with_kept(touched=state.kept.touched | {key})
    if state.lesson and progress.runs.get(state.step_index) != key:
        state = state.with_progress(replace(progress, runs=progress.runs | {state.step_index: key}))
    return state


def with_time_of_work(before: State, after: State) -> State:
    """Hand in shows when each step was done."""
    if after.progress is before.progress or after.work.key != before.work.key:
        return after
    old, new, index = before.lesson_progress, after.lesson_progress, after.step_index
    is_same = all(
        getattr(old, name).get(index) == getattr(new, name).get(index)
        for name in ("answers", "solutions", "attempts", "responses")
    )
    if is_same or old.key not in ("", new.key) or old.times != new.times:  # it may be another tab's doing
        return after
    return after.with_progress(replace(new, time=now(), times=new.times | {index: now()}))
