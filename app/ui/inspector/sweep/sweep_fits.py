"""With one input: the curve that each seed of “Many seeds” has learned, over the true one."""

from dataclasses import dataclass

import numpy as np
from bokeh.models import Line

from ....analysis.sweep import bias_and_variance, fits_of, true_values
from ....data.problem import make_problem
from ....session.state import State
from ....session.view_state import ViewState
from ....training.sweep import Sweep
from ...toolkit.figures import Borders, Figure, round_ticks
from ...toolkit.markup import number
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Select


@dataclass(frozen=True)
class FitsState(ViewState):
    row: int = 0


class SweepFitsView(View):
    def make(self) -> None:
        figure = self._figure = Figure(self.frame, "sweep-fits")
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        self._fits = figure.marks(Line, "x y", line_color="positive", line_alpha=0.4)
        self._mean = figure.marks(Line, "x y", line_color="ink", line_width=2)
        self._truth = figure.marks(Line, "x y", line_color="good", line_width=2, line_dash=[2, 3])
        self._row = Select(
            self.frame, "sweep-row", {0: ""}, lambda row: self.session.show(FitsState, row=row)
        )

    def draw(self, state: State) -> None:
        if sweep := state.work.sweep:
            self._draw(sweep, state.view(FitsState).row)

    @memoised
    def _draw(self, sweep: Sweep, chosen: int) -> None:
        labels = {index: row.label for index, row in enumerate(sweep.rows) if true_values(row) is not None}
        index = chosen if chosen in labels else min(labels, default=0)
        row, em = sweep.rows[index], self.em
        if (truth := true_values(row)) is None:
            return
        self._row.show(index, labels)
        problem = make_problem(row.settings)
        x, margin = problem.even_inputs[:, 0], 0.5 * (np.ptp(truth) or 1)
        low, high = truth.min() - margin, truth.max() + margin
        self._figure.show_range((*problem.span, low, high), Borders(3.6 * em, em, 5, 2.6 * em))
        self._axes[0].show(round_ticks(*problem.span, 2), "x")
        self._axes[1].show(round_ticks(low, high, 4), "y")
        self._truth.show(x=x, y=truth)
        if len(fits := fits_of(row)):
            self._fits.show_curves(x, fits)
            self._mean.show(x=x, y=fits.mean(axis=0))
        else:
            self._fits.clear()
            self._mean.clear()
        parts = bias_and_variance(row)
        words = "Bias and variance need two runs that did not diverge."
        if parts:
            words = (
                f"With {row.label}, bias² is {number(parts.squared_bias, 2)}: "
                "how far the mean fit is from the true curve. "
                f"Variance is {number(parts.variance, 2)}: how far the fits are from their mean."
            )
        self.frame.text("sweep-parts", words)
        self.describe("sweep-fits", lambda: f"The fits of {len(fits)} seeds. {words}")
