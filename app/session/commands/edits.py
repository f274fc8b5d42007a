"""Changing the inspected network by hand."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nnlib import Network
from nnlib.arrays import Array
from nnlib.extras import surgery
from nnlib.layers import Add, Rescale
from nnlib.layout import is_matrix

from ...refusal import Refusal
from ...settings.schema import Settings
from ...settings.typed_numbers import TYPED_NUMBER, parse_matrix, parse_number
from ...settings.value_types import Shaped
from ...training.metrics import metrics_of
from ...training.run import Run
from ...training.selection import Address, array_name, is_off, outgoing
from ..command import command
from ..state import State
from .settings import with_settings


def _with_own(settings: Settings, which: int, key: str, value: Shaped) -> Settings:
    """The second network would otherwise follow the first."""
    if which == 0 and settings.compare:
        settings = settings.for_network(1, {key: settings.second[key]})
    return settings.for_network(which, {key: value})


def _as_start(run: Run) -> Shaped:
    return Shaped(run.network.sizes, tuple(run.uncut.tolist()))


def _overwritten(state: State, network: Network, label: str) -> State:
    """At step 0 this sets the start weights. Later, it is only a moment of the timeline."""
    settings, which = state.work.next_settings, state.selection.which
    if state.experiment.step == 0:
        edited = state.run.with_parameters(network.parameters)
        settings = _with_own(settings, which, "weights", _as_start(edited))
    experiment = state.experiment.edited(which, network, label, settings)
    return state.with_work(replace(state.work, settings=settings, experiment=experiment))


@command("“Start from these weights”", control="edit", undo=True, discards=True)
def start_from_here(state: State) -> State:
    """In a comparison, each network takes its own."""
    if state.lesson_step and state.lesson_step.limits_steps:
        raise Refusal(
            "This step’s goal counts the steps of training, so trained weights cannot be its start."
        )
    settings = state.work.next_settings
    for which, run in enumerate(state.experiment.runs):
        settings = settings.for_network(which, {"weights": _as_start(run)})
    return replace(state, work=state.work.restarted(settings)).paused()


@command("Setting a weight", control="edit", undo=True)
def set_parameter(state: State, index: int, typed: object, label: str = "typed a weight") -> State:
    value = parse_number(typed)
    state = set_cut(state, [index], False)
    parameters = state.run.network.parameters.copy()
    parameters[index] = value
    return _overwritten(state, state.run.network.with_parameters(parameters), label)


@command("Moving a weight", control="edit", undo=True)
def move_parameter(state: State, index: int, start: float, hundredths: float) -> State:
    """By a drag or a key. From 10 upwards, each hundredth counts tenfold for every further digit."""
    decimals = 2 - math.floor(math.log10(max(1, abs(start))))
    value = round(start + hundredths / 10**decimals, decimals) + 0.0  # never −0
    value = min(max(value, TYPED_NUMBER.low), TYPED_NUMBER.high)
    if value == state.run.network.parameters[index]:
        return state
    return replace(set_parameter(state, index, value, "moved a weight"), is_moving_weight=True)


@command("Pasting weights", control="edit", undo=True)
def paste_array(state: State, layer: int, array: str, text: str) -> State:
    """A cut parameter is reconnected, as when it is typed, unless it is given 0."""
    network = state.run.network
    named = network.layout.split(np.arange(network.layout.size, dtype=float))[layer]
    places = named[array].astype(int)
    layouts = [places, *([places.T] if 1 in places.shape else [])]
    if is_matrix(array):
        layouts.append(np.column_stack([places, named[array.replace("weights", "biases")][0].astype(int)]))
    values = parse_matrix(text, [each.shape for each in layouts])
    positions = next((each for each in layouts if each.shape == values.shape), None)
    if positions is None:
        raise Refusal(_misfit(array_name(state.run, Address(layer, 0, 0, array)), places.shape, values.shape))
    state = set_cut(state, positions[values != 0].tolist(), False)
    parameters = state.run.network.parameters.copy()
    parameters[positions] = values + 0.0  # never −0
    return _overwritten(state, state.run.network.with_parameters(parameters), "pasted weights")


def _misfit(name: str, wanted: tuple[int, ...], given: tuple[int, ...]) -> str:
    words = "The {} are {} × {}, but these numbers are {} × {}.".format(name, *wanted, *given)
    if given == wanted[::-1]:
        return f"{words} They look transposed. Each unit needs a row here, so paste matrix.T instead."
    return words


@command("Cutting", control="edit", undo=True)
def set_cut(state: State, indices: Iterable[int], cut: bool) -> State:
    sizes = state.run.network.sizes
    before = set(state.run.settings.cut.for_shape(sizes))
    after = before.union(indices) if cut else before.difference(indices)
    if after == before:
        return state
    cuts = Shaped(sizes, tuple(sorted(after))) if after else Shaped()
    return with_settings(state, _with_own(state.settings, state.selection.which, "cut", cuts))


@command("Switching a unit", control="edit", undo=True)
def switch_unit(state: State, layer: int, unit: int) -> State:
    """Off, or on again with the weights that it had."""
    if state.run.network.plans[layer + 1].has(Add):
        raise Refusal(
            "A skip carries this unit’s output onwards, so cutting its lines would not switch it off."
        )
    return set_cut(state, outgoing(state.run.network, layer, unit), not is_off(state.run, layer, unit))


@command("Kill", control="edit", undo=True)
def kill(state: State, layer: int, unit: int, x: Array) -> State:
    """`x` has the training rows, or at least the one on which the unit's sum is highest."""
    _check_bias(state, layer, unit)
    network = surgery.kill(state.run.network, x, layer, unit)
    return _overwritten(state, network, "killed a unit")


@command("Revive", control="edit", undo=True)
def revive(state: State, layer: int, unit: int) -> State:
    _check_bias(state, layer, unit)
    network = surgery.revive(state.run.network, metrics_of(state.run).examples.x, layer, unit)
    return _overwritten(state, network, "revived a unit")


def _check_bias(state: State, layer: int, unit: int) -> None:
    network = state.run.network
    at = Address(layer, unit, array="shift" if network.plans[layer].has(Rescale) else "biases")
    if state.run.cut[at.position(network)]:
        raise Refusal(f"Kill and Revive move a unit’s {at.word}, and this one is cut. Reconnect it first.")


@command("Clearing the edits", control="edit", undo=True)
def clear_edits(state: State) -> State:
    work = state.work.restarted(state.work.next_settings.cleared("weights", "cut"))
    return replace(state, work=replace(work, spare={}), pending_steps=0)
