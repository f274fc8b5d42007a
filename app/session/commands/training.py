"""Playing, stepping and rewinding, and the results that training hands in."""

from dataclasses import replace

from ...grammar import plural
from ...refusal import Refusal
from ...settings.value_types import spell
from ...training.dead_units import DeadUnits
from ...training.experiment import Experiment
from ...training.metrics import Metrics
from ...training.stopping import best_of
from ...training.timeline import Timeline
from ..command import command
from ..notices import Notice, Until
from ..state import State

_FROZEN = "The learning rate is 0 here, so training leaves the weights as they are."


@command("Playing", control="play")
def play(state: State) -> State:
    if not any(run.recipe.rate_at(run.state.step) for run in state.experiment.runs):
        state = state.with_notice(Notice("frozen", _FROZEN, Until.NEXT_CHANGE))
    return replace(state, playing=True)


@command("Pausing", control="play")
def pause(state: State) -> State:
    return state.paused()


@command("A step", control="step")
def step(state: State, count: int = 1) -> State:
    return replace(state, playing=False, pending_steps=state.pending_steps + count)


@command("Reset", control="reset", undo=True)
def reset(state: State) -> State:
    return replace(state, work=state.work.restarted(state.work.next_settings), pending_steps=0)


@command("Rewinding", control="timeline")
def rewind(state: State, step: float) -> State:
    return state.with_work(state.work.moved_to(state.experiment.rewound(step))).paused()


@command()
def take_steps(state: State, trained: Experiment) -> State:
    old = state.experiment
    pending = max(0, state.pending_steps - (trained.step - old.step))
    state = replace(state, work=state.work.moved_to(trained), pending_steps=pending)
    for which, (record, earlier) in enumerate(zip(trained.records, old.records, strict=True)):
        # A scan can end in the middle of a long step.
        if (
            earlier.dead
            and trained.runs[which].settings is old.runs[which].settings
            and (not record.dead or record.dead.step < earlier.dead.step)
        ):
            state = record_dead_units(state, which, earlier.dead)
    if trained.failure:
        return with_word_of_failure(state.paused())
    if state.playing and (reason := trained.reason_to_stop(state.settings)):
        return _stopped(state, reason)
    return state.paused() if state.playing and 0 < trained.step == state.settings.stop else state


def with_word_of_failure(state: State) -> State:
    notice = Notice("diverged", state.experiment.failure, Until.OTHER_WEIGHTS, trouble=True)
    return state.with_notice(notice) if notice.text else state


def _stopped(state: State, reason: str) -> State:
    settings, step = state.settings, state.experiment.step
    if reason == "low enough":
        text = f"Training paused at step {step:,}, as the loss reached {spell(settings.stop_loss)}."
        text += " To go on, lower “Stop at loss”."
    else:
        text = (
            f"By step {step:,}, the validation loss had not improved for {plural(settings.patience, 'step')}."
        )
        best = best_of(state.experiment.records[0].validation, step)
        if best and _can_reach(state.experiment, best.step):
            state = _back_at(state, best.step)
            text += f" So training went back to step {best.step:,}."
        text += " To go on, turn “Stop early” off."
    return replace(state, playing=False).with_notice(Notice("stopped", text, Until.NEXT_CHANGE))


@command("Going to the best step", control="timeline")
def go_to_best(state: State) -> State:
    best = best_of(state.experiment.records[0].validation)
    if best and not _can_reach(state.experiment, best.step):
        raise Refusal(f"Step {best.step:,} lies before the start of the timeline.")
    return _back_at(state, best.step) if best else state


def _can_reach(experiment: Experiment, step: int) -> bool:
    """A run file has no timeline, but a run that nobody changed on the way can be repeated."""
    return experiment.timeline.moments[0].step <= step or len(experiment.phases) == 1


def _back_at(state: State, step: int) -> State:
    """From the last moment before it that the timeline has kept, training repeats the rest exactly."""
    experiment = state.experiment
    if experiment.timeline.moments[0].step > step:
        first = Experiment.start(state.settings).timeline.moments
        experiment = replace(experiment, timeline=Timeline.of(*first, *experiment.timeline.moments))
    kept = max(moment.step for moment in experiment.timeline.moments if moment.step <= step)
    work = state.work.moved_to(experiment.rewound(kept))
    return replace(state, work=work, playing=False, pending_steps=step - kept)


@command()
def record_dead_units(state: State, which: int, found: DeadUnits) -> State:
    experiment = state.experiment
    if len(found.dead) != sum(experiment.runs[which].settings.hidden):  # the timeline replayed a new width
        return state
    records = tuple(
        each.with_dead(found) if index == which else each for index, each in enumerate(experiment.records)
    )
    return state.with_work(replace(state.work, experiment=replace(experiment, records=records)))


@command()
def record_totals(state: State, totals: Metrics) -> State:
    return replace(state, totals=(*state.totals, totals))
