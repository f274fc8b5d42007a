"""“Many seeds”."""

from dataclasses import replace

from ...settings.schema import TRAINING_KEYS
from ...training.sweep import Sweep
from ...training.sweep_runs import Outcome
from ..command import command
from ..state import State
from .settings import without_hand_set_weights


@command("Many seeds", undo=True)
def start(state: State) -> State:
    old = state.work.sweep
    sweep = Sweep.plan(old.own_settings(state.settings) if old else state.settings)
    sweep = replace(sweep, displaced=old.displaced if old else {})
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
    if not sweep or row >= len(sweep.rows) or seed not in (each.seed for each in sweep.rows[row].outcomes):
        return state  # the click was on results that a new Run has just replaced
    both = sweep.settings.sweep == "compare"
    source = (sweep.settings if both else sweep.rows[row].settings).with_values({"seed": seed})
    keys = [
        key for key in TRAINING_KEYS if source.applies(key) and (both or key not in ("compare", "versus"))
    ]
    settings = without_hand_set_weights(now.with_values(source.values(keys)))
    own = sweep.own_settings(now)
    displaced = {
        key: (own[key], settings[key]) for key in own.differences(settings) if key not in ("weights", "cut")
    }
    selection = state.work.selection._replace(which=row if both else 0)
    work = replace(
        state.work.restarted(settings), sweep=replace(sweep, displaced=displaced), selection=selection
    )
    return replace(state, work=work, playing=False, pending_steps=sweep.checks[-1])
