"""Pinning a run's curves in the Loss card."""

from dataclasses import replace

from ...refusal import Refusal
from ...training.pins import MOST_PINS, pin_of
from ..command import command
from ..state import State


@command("Pin", control="compare", undo=True)
def pin(state: State) -> State:
    pins = state.work.pins
    free = set(range(1, MOST_PINS + 1)) - {each.number for each in pins}
    if not state.experiment.step:
        raise Refusal("There is no curve to pin yet. Press Play first.")
    new = pin_of(state.experiment, min(free, default=0))
    if any(each.history.tobytes() == new.history.tobytes() for each in pins):
        return state
    if not free:
        raise Refusal(f"There is room for {MOST_PINS} pinned runs. Remove one first.")
    return state.with_work(replace(state.work, pins=(*pins, new)))


@command("Remove a pin", control="compare", undo=True)
def unpin(state: State, number: int) -> State:
    pins = tuple(each for each in state.work.pins if each.number != number)
    return state.with_work(replace(state.work, pins=pins))
