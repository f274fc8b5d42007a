"""Painting and erasing points with the pointer or the keyboard."""

import numpy as np

from nnlib.arrays import Array

from ....session.commands.drawing import draw
from ....session.session import Session
from ....session.view_state import PenState
from ....settings.schema import Settings
from ...toolkit.figures import ARROWS

_SPACING = 0.055  # between the points of a stroke
_KEYBOARD_REACH = 1.2


def can_draw(settings: Settings) -> bool:
    return settings.dataset == "drawn" and settings.allows("draw")


class Pen:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._last: Array | None = None  # where the stroke under way last left a mark
        self.cursor: tuple[float, float] | None = None  # where Enter would leave one

    def follow(self, phase: str, at: Array | None) -> None:
        if phase in ("up", "leave"):
            self._last = None
        elif at is not None and phase == "down":
            self._mark(at[None])
        elif at is not None and phase == "move" and self._last is not None:
            # A quick stroke reports few positions, so fill in between them.
            distance = np.hypot(*(at - self._last))
            if distance >= _SPACING:
                along = np.arange(1, int(distance / _SPACING) + 1) * _SPACING / distance
                self._mark(self._last + along[:, None] * (at - self._last))

    def press(self, key: str) -> str:
        """Returns what to announce."""
        if key == "Escape":
            self.cursor = None
            return ""
        state, place = self._session.state, 0.1 * np.array(ARROWS.get(key, (0, 0))) + (self.cursor or (0, 0))
        x, y = self.cursor = tuple(np.clip(place, -_KEYBOARD_REACH, _KEYBOARD_REACH).round(1).tolist())
        where = f"{x * state.settings.scale:g}, {y * state.settings.scale:g}"
        if key != "Enter":
            return where
        self._session.do(draw, np.array([[x, y]]))
        return f"{'Erased' if state.view(PenState).label is None else 'Added a point'} at {where}"

    def _mark(self, places: Array) -> None:
        self._last = places[-1]
        self._session.do(draw, places)
