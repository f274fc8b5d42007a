"""The last losses of “Many seeds” against the value that was varied."""

import numpy as np
from bokeh.models import Scatter

from ....analysis.sweep import final_losses, rows_by_value
from ....session.state import State
from ....settings.schema import SWEEPS
from ....training.sweep import Sweep
from ...toolkit.markup import brief, number
from ...toolkit.view import View, memoised
from .band_plot import BandPlot


class SweepValuesView(View):
    def make(self) -> None:
        plot = self._plot = BandPlot(self.frame, "sweep-values-plot", [("ink", []), ("test", [4, 3])])
        self._dots = [
            plot.figure.marks(Scatter, "x y", size=6, fill_color=colour) for colour in ("ink", "test")
        ]

    def draw(self, state: State) -> None:
        if state.work.sweep:
            self._draw(state.work.sweep)

    @memoised
    def _draw(self, sweep: Sweep) -> None:
        if not (pairs := rows_by_value(sweep)):
            return
        # The values stand at equal distances, as they usually grow by factors and often begin at 0.
        x, name = np.arange(len(pairs), dtype=float), SWEEPS[sweep.settings.sweep]
        losses = np.maximum([final_losses(row) for _, row in pairs], 1e-12)
        medians = losses[:, 1][losses[:, 1] < 1e29]  # runs that diverged leave the top of the plot
        self._plot.show((-0.3, x[-1] + 0.3), medians.max(initial=1e-11), "loss at the end", x, losses.T)
        self._plot.below.show(x.tolist(), name, [brief(value) for value, _ in pairs])
        for dots, median in zip(self._dots, losses[:, 1].T, strict=True):
            dots.show(x=x, y=median)
        words = "; ".join(
            f"{brief(value)}: train {number(train, 2)}, test {number(test, 2)}"
            for (value, _), (train, test) in zip(pairs, losses[:, 1], strict=True)
        )
        self.describe("sweep-values-plot", lambda: f"Median loss at the end, by {name}. {words}.")
