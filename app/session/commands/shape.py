"""Changing a network's shape on its diagram."""

from nnlib.features import FEATURES

from ...refusal import Refusal
from ...settings.architecture import with_depth
from ..command import command
from ..state import State
from ..view_state import DiagramState
from .compare import change_second
from .settings import change


def _with_hidden(state: State, which: int, hidden: tuple[int, ...]) -> State:
    return (change_second if which else change)(state, {"hidden": hidden})


def _hidden(state: State, which: int) -> tuple[int, ...] | None:
    """A click can arrive just after network B has gone."""
    networks = state.settings.per_network()
    return networks[which].hidden if which < len(networks) else None


@command("Resizing a layer", control="width", undo=True, discards=True)
def resize_layer(state: State, which: int, layer: int, by: int) -> State:
    """A layer that loses its last unit goes."""
    hidden = _hidden(state, which)
    if hidden is None or layer >= len(hidden):
        return state
    width = hidden[layer] + by
    kept = [width] if width > 0 else []
    return _with_hidden(state, which, (*hidden[:layer], *kept, *hidden[layer + 1 :]))


@command("Adding a layer", undo=True, discards=True)
def add_layer(state: State, which: int) -> State:
    hidden = _hidden(state, which)
    if hidden is None:
        return state
    return _with_hidden(
        state, which, with_depth(hidden, len(hidden) + 1, state.view(DiagramState).last_width)
    )


@command("Switching an input", undo=True, discards=True)
def switch_input(state: State, feature: str) -> State:
    chosen = set(state.settings.inputs) ^ {feature}
    if not chosen:
        raise Refusal("A network needs at least one input.")
    return change(state, {"inputs": [name for name in FEATURES if name in chosen]})
