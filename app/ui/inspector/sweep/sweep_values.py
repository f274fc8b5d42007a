"""The last losses of “Many seeds” against the value that was varied."""

import math

import numpy as np
from bokeh.models import Line, Patch, Scatter

from ....analysis.sweep import final_losses, rows_by_value
from ....session.session import Session
from ....session.state import State
from ....settings.schema import SWEEPS
from ....training.sweep import Sweep
from ...toolkit.figures import Borders, Figure, Tint, decade_label, decade_ticks
from ...toolkit.frame import Frame
from ...toolkit.markup import brief, number
from ...toolkit.view import View, memoised


class SweepValuesView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        figure = self._figure = Figure(frame, "sweep-values-plot", log_y=True)
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        self._splits = [
            (
                figure.marks(Patch, "x y", line_color=None, fill_color=Tint(colour), fill_alpha=0.16),
                figure.marks(Line, "x y", line_color=Tint(colour), line_width=2, line_dash=dash),
                figure.marks(Scatter, "x y", size=6, line_color=None, fill_color=Tint(colour)),
            )
            for colour, dash in (("ink", []), ("test", [4, 3]))
        ]
        figure.mount()

    def draw(self, state: State) -> None:
        if state.work.sweep:
            self._draw(state.work.sweep)

    @memoised
    def _draw(self, sweep: Sweep) -> None:
        if not (pairs := rows_by_value(sweep)):
            return
        # The values stand at equal distances, as they usually grow by factors and often begin at 0.
        x, em, name = np.arange(len(pairs), dtype=float), self.em, SWEEPS[sweep.settings.sweep]
        losses = np.maximum([final_losses(row) for _, row in pairs], 1e-12)
        medians = losses[:, 1][losses[:, 1] < 1e29]  # runs that diverged leave the top of the plot
        high = 10.0 ** math.ceil(math.log10(medians.max(initial=1e-11)))
        low = min(high / 10, 10.0 ** math.floor(math.log10(losses.min())))
        borders = Borders(round(4.6 * em), round(em), 5, round(2.6 * em))
        self._figure.show_range((-0.3, x[-1] + 0.3, low / 1.15, high * 1.15), em, borders)
        self._axes[0].show(x.tolist(), em, name, [brief(value) for value, _ in pairs])
        ticks = decade_ticks(low, high, max(2, int(self._figure.size[1] / (2.6 * em))))
        self._axes[1].show(ticks, em, "loss at the end", list(map(decade_label, ticks)))
        for (area, line, dots), (lower, median, upper) in zip(self._splits, losses.T, strict=True):
            area.show(x=np.concatenate([x, x[::-1]]), y=np.concatenate([lower, upper[::-1]]))
            line.show(x=x, y=median)
            dots.show(x=x, y=median)
        words = "; ".join(
            f"{brief(value)}: train {number(train, 2)}, test {number(test, 2)}"
            for (value, _), (train, test) in zip(pairs, losses[:, 1], strict=True)
        )
        self.describe(self._figure.slot, lambda: f"Median loss at the end, by {name}. {words}.")
