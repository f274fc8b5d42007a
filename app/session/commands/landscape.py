"""The map of the loss, and the start that the student drags on it."""

from dataclasses import replace

from ...analysis.landscape import Surface
from ...settings.value_types import Shaped
from ..command import command
from ..state import State
from .settings import change, with_settings

_MOST_STEPS_REPEATED = 200


@command()
def record_surface(state: State, surface: Surface | None) -> State:
    return replace(state, surface=surface)


@command("Moving the start", control="edit", undo=True)
def move_start(state: State, weight: float, bias: float) -> State:
    """Both networks start again from there, and take as many steps as before, so the path follows a drag."""
    steps = min(state.experiment.step + state.pending_steps, _MOST_STEPS_REPEATED)
    start = Shaped(state.run.network.sizes, (weight + 0.0, bias + 0.0))  # never −0
    state = with_settings(state, state.settings.following("weights").with_values({"weights": start}))
    if state.playing or not state.settings.allows("step"):
        return state
    return replace(state, pending_steps=max(0, steps - state.experiment.step))


@command("Fitting a line", undo=True)
def fit_a_line(state: State) -> State:
    scene = {"dataset": "line", "hidden": "", "optimizer": "sgd", "lr": 0.8, "batch": "full"}
    return change(state, scene | {"weights": "1-1:-0.5,3", "landscape": "path"})
