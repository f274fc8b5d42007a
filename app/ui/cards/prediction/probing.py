"""Moving the probe over the prediction plot, with the pointer or the keyboard."""

import numpy as np

from nnlib.arrays import Array

from ....analysis.maps import slice_axes
from ....session.commands.display import select
from ....session.commands.settings import change
from ....session.session import Session
from ....session.state import State
from ...toolkit.figures import ARROWS, Figure
from ...toolkit.markup import short

_START = 20  # pixels to the side that a drag must go before it brings out the probe
_SNAP = 0.012  # of the plot: so near a training point, the probe sits on it. More if the points are few.
_KEY_STEP = 0.04  # of the plot


def probe_place(state: State) -> Array | None:
    """Along the plot's axes."""
    probe, problem = state.probe, state.run.problem
    if probe is None:
        return None
    row = problem.real.train.x[probe.point] if probe.place is None else probe.place
    return np.asarray(row[list(slice_axes(problem, state.settings.slice))])


class Probing:
    def __init__(self, session: Session, figure: Figure, which: int) -> None:
        self._session, self._figure, self._which = session, figure, which
        self._pressed: float | None = None  # how far across

    def follow(self, phase: str, x: float, y: float) -> bool:
        """Returns whether the probe is out, and so has taken the event."""
        state = self._session.state
        self._pressed = x if phase == "down" else self._pressed if phase == "move" else None
        is_drag = phase == "move" and self._pressed is not None
        may_start = state.settings.allows("phase") and not (state.lesson or state.settings.focused_card)
        if is_drag and may_start and not state.is_following and abs(x - (self._pressed or 0)) > _START:
            self._session.do(change, {"phase": "forward"})
        if not self._session.state.is_following:
            return False
        if (is_drag or phase == "click") and (at := self._figure.data_at(x, y)) is not None:
            self._move_to(at, snaps=True)
        return True

    def press(self, key: str) -> str:
        """Returns what to announce."""
        state = self._session.state
        place, problem = probe_place(state), state.run.problem
        if state.probe is None or place is None or key == "Escape":
            return ""
        if key == "Enter":
            point = (state.probe.point + (state.probe.place is None)) % len(problem.train.x)
            self._session.do(select, which=self._which, point=point)
        else:
            low, high = problem.window[:, list(slice_axes(problem, state.settings.slice))]
            self._move_to(
                np.clip(place + _KEY_STEP * (high - low) * ARROWS[key][: len(place)], low, high), False
            )
        probe = self._session.state.probe
        assert probe
        inputs, outputs = (
            ", ".join(map(short, each[:8])) for each in (probe.trace.inputs[0][0], probe.prediction)
        )
        values = f"Inputs {inputs}. Output {outputs}."
        return f"Training point {probe.point + 1}. {values}" if probe.place is None else values

    def _move_to(self, at: Array, snaps: bool) -> None:
        state = self._session.state
        problem = state.run.problem
        axes = list(slice_axes(problem, state.settings.slice))
        place, points = at[: len(axes)], problem.sample(problem.real.train).x[:, axes]
        distances = np.linalg.norm((points - place) / np.ptp(problem.window[:, axes], axis=0), axis=1)
        if snaps and distances.min(initial=1) < _SNAP * (1 if len(points) > 25 else 5):
            self._session.do(select, which=self._which, point=int(distances.argmin()))
        else:
            self._session.do(select, which=self._which, place=tuple(place.tolist()))
