"""Drawing data."""

from nnlib.arrays import Array

from ...data.drawing import with_points, without_points_near
from ...refusal import Refusal
from ...settings.schema import MAX_DRAWN
from ..command import command
from ..state import State
from ..view_state import PenState
from .settings import change

_ERASER = 0.11


@command("Drawing", control="draw", undo=True)
def draw(state: State, places: Array) -> State:
    """Paint or erase there, with the pen that is held."""
    text, pen = state.work.drawing, state.view(PenState).label
    if pen is None:
        for place in places:
            text = without_points_near(text, place, _ERASER)
    elif len(text) // 5 + len(places) > MAX_DRAWN:
        raise Refusal(f"A drawing holds at most {MAX_DRAWN:,} points. Erase some first.")
    else:
        text = with_points(text, places, min(pen, state.settings.classes - 1))
    return change(state, {"drawn": text})


@command("Clearing the drawing", control="draw", undo=True)
def clear(state: State) -> State:
    return change(state, {"drawn": ""})
