"""“Many seeds”."""

from dataclasses import replace

from ...refusal import Refusal
from ...settings.schema import STOP_KEYS, TRAINING_KEYS
from ...training.sweep import Sweep
from ...training.sweep_runs import Outcome
from ..command import command
from ..notices import Notice, Until
from ..state import State


@command("Many seeds", undo=True)
def start(state: State) -> State:
    if state.experiment.has_code:
        raise Refusal("Many seeds works only with the built-in functions, not with your code.")
    sweep = Sweep.plan(state.settings)
    return replace(state.paused(), work=replace(state.work, sweep=sweep), sweeping=True)


@command()
def cancel(state: State) -> State:
    return replace(state, sweeping=False)


@command()
def record_outcomes(state: State, row: int, outcomes: list[Outcome]) -> State:
    assert state.work.sweep
    sweep = state.work.sweep.with_outcomes(row, outcomes)
    return replace(state, work=replace(state.work, sweep=sweep), sweeping=sweep.done < sweep.total)


@command("Replaying that run", undo=True, discards=True)
def replay(state: State, row: int, seed: int) -> State:
    """Train the row's run with this seed on the page, up to the step at which the sweep left it."""
    sweep, now = state.work.sweep, state.settings
    outcomes = [{each.seed: each for each in one.outcomes} for one in sweep.rows] if sweep else []
    if not sweep or row >= len(outcomes) or seed not in outcomes[row]:
        return state  # the click was on results that a new Run has just replaced
    steps = outcomes[row][seed].step
    # Two networks train in step, so one that diverges would stop the other short.
    other = outcomes[1 - row].get(seed) if sweep.settings.sweep == "compare" else None
    both = other is not None and other.score is not None and other.step >= steps
    source = (sweep.settings if both else sweep.rows[row].settings).with_values({"seed": seed})
    values = source.values([key for key in TRAINING_KEYS + STOP_KEYS if source.applies(key)])
    if not both:
        values |= {"compare": now.compare and not now.allows("compare"), "versus": now.versus}
    settings = now.with_values(values).cleared("weights")
    work = replace(
        state.work.restarted(settings), selection=state.work.selection._replace(which=row if both else 0)
    )
    if now.compare and not settings.compare:
        text = "Compare is now off, so that the other network cannot cut this run short."
        state = state.with_notice(Notice("replay", text, Until.NEXT_CHANGE, offer="undo"))
    return replace(state, work=work, playing=False, pending_steps=steps)
