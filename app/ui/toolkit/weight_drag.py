"""Dragging the chosen weight: each pixel to the right adds a hundredth."""

from ...session.commands.edits import move_parameter
from ...session.session import Session
from ...session.state import State


def chosen_parameter(state: State) -> int | None:
    """Where the selected weight or bias lies among the parameters."""
    return state.selection.weight.position(state.run.network) if state.selection.array else None


class WeightDrag:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._index: int | None = None
        self._start = 0.0

    def grab(self) -> None:
        state = self._session.state
        self._index = chosen_parameter(state)
        self._start = 0.0 if self._index is None else float(state.run.network.parameters[self._index])

    def move(self, pixels: float) -> None:
        """From where it was grabbed. The drag ends if a key has meanwhile chosen another weight."""
        if self._index is not None and self._index == chosen_parameter(self._session.state):
            self._session.do(move_parameter, self._index, self._start, pixels)
