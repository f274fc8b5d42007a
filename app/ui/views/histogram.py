"""How large the weights are, which shows what a penalty does to them."""

import numpy as np
from bokeh.models import Quad

from ...analysis.summaries import NEAR_ZERO, all_weights
from ...session.session import Session
from ...session.state import State
from ...training.run import Run
from ..frame import Frame
from ..markup import brief
from ..plots.figures import Borders, Figure, Tint, round_ticks, round_up
from ..view import View, memoised

_BARS = 21  # odd, so that one stands on 0


class HistogramView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        figure = self._figure = Figure(frame, "histogram")
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        self._bars = figure.marks(
            Quad, "left right top", bottom=0, line_color=None, fill_color=Tint("positive"), fill_alpha=0.75
        )
        figure.mount()

    def draw(self, state: State) -> None:
        self._draw(state.run)

    @memoised
    def _draw(self, run: Run) -> None:
        weights, em = all_weights(run), self.em
        reach = round_up(max(np.abs(weights).max(initial=0), 10 * NEAR_ZERO))
        counts, edges = np.histogram(weights, _BARS, (-reach, reach))
        top, gap = round_up(max(2, counts.max())), 0.16 * reach / _BARS
        borders = Borders(round(3.6 * em), round(em), round(0.5 * em), round(1.4 * em))
        self._figure.show_range((-reach, reach, 0, top), em, borders)
        self._axes[0].show(round_ticks(-reach, reach, 2), em)
        self._axes[1].show([0, top], em)
        self._bars.show(left=edges[:-1] + gap, right=edges[1:] - gap, top=counts * 1.0)
        near = f"{(np.abs(weights) < NEAR_ZERO).sum():,} of {len(weights):,} are within {NEAR_ZERO} of 0"
        self.frame.text("histogram-count", near)
        bars = ", ".join(map(str, counts))
        self.describe(
            "histogram", lambda: f"Weights in {_BARS} steps between ±{brief(reach)}: {bars}. {near}."
        )
