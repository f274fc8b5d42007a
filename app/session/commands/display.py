"""Choosing what to look at, and what the page reports about itself."""

from dataclasses import replace
from typing import Any

from ...analysis.importance import Importance
from ...analysis.loops import Timings
from ..command import command
from ..state import Environment, State, Storage
from ..view_state import SheetState, SpaceState, ViewState

MATRIX_COLUMNS = 10  # in one part of a large matrix: with the biases, they fill the card of a laptop

notify = command()(State.with_notice)
dismiss = command()(State.without_notice)


@command()
def select(state: State, /, tabs: tuple[str, ...] = (), **parts: Any) -> State:
    """Opens the first of `tabs`, unless one of them is open already."""
    old, settings = state.selection, state.settings
    new = (old._replace(place=None) if "point" in parts else old)._replace(**parts)
    if tabs and settings.tab not in tabs and settings.allows("inspector"):
        settings = settings.with_values({"tab": tabs[0]})
    state = state.with_work(replace(state.work, selection=new, settings=settings))
    if new.layer is not None and new.layer != old.layer:
        state = state.with_view(SpaceState, layer=None, axes=None).with_view(SheetState, matrix_part=None)
    if new[:5] != old[:5]:
        same_part = not new.weight.is_weight and new.layer == old.layer  # every part shows the biases
        part = state.view(SheetState).matrix_part
        if same_part and part is None:
            part = old.weight.column // MATRIX_COLUMNS
        state = state.with_view(SheetState, opened_errors=(), matrix_part=part if same_part else None)
    return state


@command()
def set_view(state: State, view: ViewState) -> State:
    return replace(state, views=state.views | {type(view): view})


@command()
def set_jobs(state: State, jobs: dict[str, float]) -> State:
    return state if jobs == state.jobs else replace(state, jobs=jobs)


@command()
def set_environment(state: State, environment: Environment) -> State:
    return replace(state, environment=environment)


@command()
def set_storage(state: State, storage: Storage) -> State:
    return replace(state, storage=storage)


@command()
def come_to_rest(state: State) -> State:
    return state if state.at_rest or state.running else replace(state, at_rest=True, is_moving_weight=False)


@command()
def record_importance(state: State, found: Importance | None) -> State:
    return replace(state, importance=found)


@command()
def record_timings(state: State, timings: Timings | None) -> State:
    return replace(state, timings=timings)
