"""Noticing that a step's goal is met, and keeping the network that met it."""

from dataclasses import replace

from ...lessons.goals import is_met, parse_best, parse_goal
from ...lessons.judge import is_provable, would_fail
from ...lessons.lesson import Step
from ...lessons.offers import objection, objection_to_sweep
from ...lessons.solution import experiment_of, solution_of, stretches_of
from ...settings.schema import TRAINING_KEYS
from ..command import command
from ..state import State
from ..table_state import TableSource


@command()
def check_goal(state: State) -> State:
    step, index, before = state.lesson_step, state.step_index, state.lesson_progress
    if step is None or not step.goal or state.is_setting_scene or state.needs_id:
        return state
    if index in before.reached and state.running and not step.best:
        return state
    # A host page hears of goals, so in a frame none is judged on the visitor's table. Nor on an estimate.
    situation, settings = state.situation, state.experiment.settings
    is_hidden = state.work.is_private and state.environment.framed
    if is_hidden or any(each.is_estimate for each in situation.networks):
        return state
    if not is_met(parse_goal(step.goal), situation) or why_it_does_not_count(state, step):
        return state
    progress = before.adding(index, "reached").explaining(index, step)
    can_be_judged = settings.dataset != "table" or settings.table is step.table  # no other is handed in
    if can_be_judged and _is_worth_keeping(state, step):
        solutions = progress.solutions | {index: solution_of(step, state.experiment, situation)}
        progress = replace(progress, solutions=solutions)
    return state if progress == before else state.with_progress(progress)


def why_it_does_not_count(state: State, step: Step) -> str:
    """Empty if nothing stands in the way of the step's goal."""
    if not step.goal:
        return ""
    sweep, experiment = state.work.sweep, state.experiment
    needs_sweep = any(condition.name == "sweep-runs" for condition in parse_goal(step.goal))
    if needs_sweep and (reason := objection_to_sweep(step, sweep.settings if sweep else state.settings)):
        return reason
    set_ups = [each.settings for each in stretches_of(experiment)]
    return objection(step, set_ups, any(run.is_edited for run in experiment.runs))


def _is_worth_keeping(state: State, step: Step) -> bool:
    """Of the networks that meet the goal, a challenge keeps the best. Another step keeps the latest."""
    old, best = state.lesson_progress.solution(state.step_index, step), parse_best(step.best)
    if old is None:
        return True
    is_still = not (state.running or state.is_moving_weight)
    if not (best or is_provable(step)):  # grading trains such a run again, and a longer one is no better
        return is_still and state.experiment.step <= step.settings().stop
    now = best.now(state.situation) if best else None
    if best is None or now is None or old.best in (None, now):
        return is_still
    # A best that met the goal only by luck would fail in grading, and must not stand in the way.
    return best.beats(now, old.best or 0) or (is_still and would_fail(step, old))


@command("Handing in", control="hand-in")
def prepare_hand_in(state: State) -> State:
    """So that what is handed in is the network on screen, and not the one that first met the goal."""
    return check_goal(state.paused()) if not state.is_setting_scene else state


@command("Bringing back your best", undo=True)
def restore_best(state: State) -> State:
    step = state.lesson_step
    if step is None or (solution := state.lesson_progress.solution(state.step_index, step)) is None:
        return state
    experiment = experiment_of(solution.json, step.table)
    work = state.work.with_source(TableSource.of_lesson(step.table), {}) if step.table else state.work
    settings = work.settings.with_values(experiment.settings.values(TRAINING_KEYS))
    return state.with_work(work.restarted(settings, experiment)).paused()
