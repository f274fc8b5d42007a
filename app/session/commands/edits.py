"""Changing the inspected network by hand."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nnlib import surgery
from nnlib.arrays import Array

from ...refusal import Refusal
from ...settings.schema import Settings
from ...settings.value_types import Number, Shaped
from ...training.metrics import metrics_of
from ...training.selection import BIAS, is_off, outgoing, position
from ..command import command
from ..state import State
from .settings import with_settings, without_hand_set_weights

TYPED_WEIGHT = Number(-1_000_000, 1_000_000)


def _with_own(state: State, key: str, value: Shaped) -> Settings:
    """The second network would otherwise follow the first."""
    settings, which = state.settings, state.selection.which
    if which == 0 and settings.compare:
        settings = settings.for_network(1, {key: settings.second[key]})
    return settings.for_network(which, {key: value})


def _overwritten(state: State, parameters: Array, label: str, hand_set: bool) -> State:
    """`hand_set` makes these the starting weights, which Reset returns to and the link carries."""
    run, settings = state.run, state.settings
    if hand_set:
        values = np.where(run.cut, run.parked, parameters)
        settings = _with_own(state, "weights", Shaped(run.network.sizes, tuple(values.tolist())))
    experiment = state.experiment.edited(state.selection.which, parameters, label, settings)
    return state.with_work(replace(state.work, settings=settings, experiment=experiment))


@command("Setting a weight", control="edit", undo=True)
def set_parameter(state: State, index: int, typed: object) -> State:
    value = TYPED_WEIGHT.parse(typed)
    state = set_cut(state, [index], False)
    parameters = state.run.network.parameters.copy()
    parameters[index] = value
    return _overwritten(state, parameters, "typed a weight", hand_set=True)


@command("Cutting", control="edit", undo=True)
def set_cut(state: State, indices: Iterable[int], cut: bool) -> State:
    sizes = state.run.network.sizes
    before = set(state.run.settings.cut.for_shape(sizes))
    after = before.union(indices) if cut else before.difference(indices)
    if after == before:
        return state
    return with_settings(
        state, _with_own(state, "cut", Shaped(sizes, tuple(sorted(after))) if after else Shaped())
    )


@command("Switching a unit", control="edit", undo=True)
def switch_unit(state: State, layer: int, unit: int) -> State:
    """Off, or on again with the weights that it had."""
    return set_cut(state, outgoing(state.run, layer, unit), not is_off(state.run, layer, unit))


@command("Kill", control="edit", undo=True)
def kill(state: State, layer: int, unit: int, x: Array) -> State:
    """`x` has the training rows, or at least the one on which the unit's sum is highest."""
    _check_bias(state, layer, unit)
    network = surgery.kill(state.run.network, x, layer, unit)
    return _overwritten(state, network.parameters, "killed a unit", hand_set=state.experiment.step == 0)


@command("Revive", control="edit", undo=True)
def revive(state: State, layer: int, unit: int) -> State:
    _check_bias(state, layer, unit)
    network = surgery.revive(state.run.network, metrics_of(state.run).examples.x, layer, unit)
    return _overwritten(state, network.parameters, "revived a unit", hand_set=state.experiment.step == 0)


def _check_bias(state: State, layer: int, unit: int) -> None:
    if state.run.cut[position(state.run.network.sizes, layer, unit, BIAS)]:
        raise Refusal(
            "Kill and Revive move a unit’s bias, and this one is cut. Reconnect it under Parameters first."
        )


@command("Clearing the edits", control="edit", undo=True)
def clear_edits(state: State) -> State:
    settings = without_hand_set_weights(state.settings)
    versus = tuple(pair for pair in settings.versus if pair[0] != "cut")
    work = state.work.restarted(settings.with_values({"cut": Shaped(), "versus": versus}))
    return replace(state, work=replace(work, spare={}), pending_steps=0)
