"""Zooming the Loss card in on some of the steps. The wheel and an upright swipe still scroll the page."""

import math
from dataclasses import dataclass

import numpy as np

from nnlib.arrays import Array

from ....session.state import State
from ....session.view_state import ViewState
from ...toolkit.figures import Figure
from ...toolkit.view import Part, View

_FEWEST_STEPS = 5
_SLACK = 10  # pixels: a shorter drag is a click


@dataclass(frozen=True, eq=False)
class ZoomState(ViewState):
    steps: tuple[int, float] | None = None  # up to infinity, if it follows training
    origin: Array | None = None  # the start weights of the run, as another run is shown whole


def zoomed_steps(state: State) -> tuple[int, float] | None:
    zoom = state.view(ZoomState)
    return zoom.steps if zoom.origin is state.experiment.runs[0].origin else None


def between(rows: Array, first: float, last: float) -> Array:
    """The rows of those steps, and the one on either side, to which the line runs."""
    start, end = np.searchsorted(rows[:, 0], first, "right"), np.searchsorted(rows[:, 0], last)
    return rows[max(0, start - 1) : end + 1] if len(rows) and rows[-1, 0] >= first else rows[:0]


class Zooming(Part):
    def __init__(self, view: View, figure: Figure) -> None:
        super().__init__(view)
        self._figure = figure
        self._pressed: float | None = None  # how far across
        self.furthest = 0.0  # the last step of any curve

    def pointer(self, phase: str, x: float) -> None:
        start = self._pressed
        self._pressed = x if phase == "down" else start if phase == "move" else None
        left, right = sorted((x if start is None else start, x))
        is_drag = right - left >= _SLACK
        style = f"left:{left:.0f}px;width:{right - left:.0f}px" if is_drag and phase == "move" else False
        self.frame.attribute(f"{self._figure.slot}-band", "style", style)
        if is_drag and phase == "up":
            self._show(self._figure.x_at(left), self._figure.x_at(right))

    def key(self, key: str) -> None:
        first, last = zoomed_steps(self.session.state) or (0, math.inf)
        at_end, last = last >= self.furthest, min(last, self.furthest)
        span = last - first
        if key == "ArrowUp":
            self._show(*((first + span / 2, last) if at_end else (first + span / 4, last - span / 4)))
        elif key == "ArrowDown":
            self._show(first - (span if at_end else span / 2), last + span / 2)
        elif key in ("ArrowLeft", "ArrowRight"):
            by = -min(first, span / 2) if key == "ArrowLeft" else min(self.furthest - last, span / 2)
            self._show(first + by, last + by)
        else:
            self._show(0, math.inf)

    def _show(self, first: float, last: float) -> None:
        first = round(max(0, min(first, self.furthest - _FEWEST_STEPS)))
        last = math.inf if last >= self.furthest else max(round(last), first + _FEWEST_STEPS)
        steps = None if (first, last) == (0, math.inf) else (first, last)
        self.session.show(ZoomState, steps=steps, origin=self.session.state.experiment.runs[0].origin)
        self.frame.request("announce", _words(first, last))


def _words(first: int, last: float) -> str:
    if last < math.inf:
        return f"It shows steps {first:,} to {last:,}."
    return f"It shows the steps from {first:,} on." if first else "It shows all the steps."
