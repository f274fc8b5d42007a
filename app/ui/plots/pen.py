"""Painting and erasing points with the pointer or the keyboard."""

import numpy as np

from nnlib.arrays import Array

from ...data.drawing import MAX_DRAWN, with_points, without_points_near
from ...refusal import Refusal
from ..session import Session

_SPACING = 0.055  # between the points of a stroke
_ERASER = 0.11
_ARROWS = {"ArrowLeft": (-0.1, 0), "ArrowRight": (0.1, 0), "ArrowUp": (0, 0.1), "ArrowDown": (0, -0.1)}
_KEYBOARD_REACH = 1.2


class Pen:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._last: Array | None = None  # where the stroke under way last left a mark
        self.cursor: tuple[float, float] | None = None  # where Enter would leave one

    @property
    def active(self) -> bool:
        return self._session.settings.dataset == "drawn" and self._session.allows("draw")

    def follow(self, phase: str, at: Array | None) -> None:
        if phase in ("up", "leave"):
            self._last = None
        elif at is not None and phase == "down":
            self._session.remember_drawing()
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
        place = np.add(self.cursor or (0, 0), _ARROWS.get(key, (0, 0)))
        x, y = self.cursor = tuple(np.clip(place, -_KEYBOARD_REACH, _KEYBOARD_REACH).round(1).tolist())
        if key != "Enter":
            return f"{x:g}, {y:g}"
        self.follow("down", np.array([x, y]))
        self.follow("up", None)
        return f"{'Erased' if self._session.pen is None else 'Added a point'} at {x:g}, {y:g}"

    def _mark(self, places: Array) -> None:
        session, text = self._session, self._session.settings.drawn
        self._last = places[-1]
        if session.pen is None:
            for place in places:
                text = without_points_near(text, place, _ERASER)
        elif len(text) // 5 + len(places) > MAX_DRAWN:
            raise Refusal(f"A drawing holds at most {MAX_DRAWN:,} points. Erase some first.")
        else:
            text = with_points(text, places, min(session.pen, session.settings.classes - 1))
        session.apply(session.settings.with_values({"drawn": text}))
