"""Changing a network's shape on its diagram."""

from nnlib.features import FEATURES

from ...refusal import Refusal
from ...settings.architecture import reshaped
from ...settings.per_layer import without_layer
from ...settings.schema import MAX_DEPTH, MAX_WIDTH, Settings
from ..command import command
from ..state import State
from ..view_state import DiagramState
from .compare import change_second
from .settings import change


def _changed(state: State, which: int, values: dict[str, object]) -> State:
    return (change_second if which else change)(state, values)


def _network(state: State, which: int) -> Settings | None:
    """A click can arrive just after network B has gone."""
    return next(iter(state.settings.per_network()[which:]), None)


@command("Resizing a layer", control="width", undo=True, discards=True)
def resize_layer(state: State, which: int, layer: int, by: int) -> State:
    """A layer that loses its last unit goes."""
    settings = _network(state, which)
    if settings is None or layer >= len(settings.hidden):
        return state
    hidden = list(settings.hidden)
    hidden[layer] += by
    if hidden[layer] > MAX_WIDTH:
        raise Refusal(f"A layer can have at most {MAX_WIDTH} units.")
    return _changed(state, which, {"hidden": hidden} if hidden[layer] > 0 else without_layer(settings, layer))


@command("Adding a layer", undo=True, discards=True)
def add_layer(state: State, which: int) -> State:
    if (settings := _network(state, which)) is None:
        return state
    if len(settings.hidden) >= MAX_DEPTH:
        raise Refusal(f"A network can have at most {MAX_DEPTH} hidden layers.")
    hidden = reshaped(settings.hidden, "depth", len(settings.hidden) + 1, state.view(DiagramState).last_width)
    return _changed(state, which, {"hidden": hidden})


@command("A layer’s activation", undo=True, discards=True)
def set_activation(state: State, which: int, layer: int, name: str) -> State:
    settings = _network(state, which)
    if settings is None or layer >= len(settings.hidden):
        return state
    names = settings.in_effect("activations")
    return _changed(state, which, {"activations": (*names[:layer], name, *names[layer + 1 :])})


@command("Switching an input", undo=True, discards=True)
def switch_input(state: State, feature: str) -> State:
    chosen = set(state.settings.inputs) ^ {feature}
    if not chosen:
        raise Refusal("A network needs at least one input.")
    return change(state, {"inputs": [name for name in FEATURES if name in chosen]})
