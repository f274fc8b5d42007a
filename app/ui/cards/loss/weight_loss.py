"""The followed point's loss against the chosen weight, with its tangent."""

import numpy as np
from bokeh.models import Line, Scatter, Text

from ....analysis.probe import Probe, next_update
from ....session.state import State
from ....training.selection import Address, parameter_name
from ...toolkit.figures import Borders, Figure, round_ticks, round_up
from ...toolkit.markup import short
from ...toolkit.view import SHEET, View, memoised


class WeightLossView(View):
    def make(self) -> None:
        figure = self._figure = Figure(self.frame, "weight-loss")
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        self._curve = figure.marks(Line, "x y", line_color="ink", line_width=2, line_join="round")
        self._tangent = figure.marks(Line, "x y", line_color="test", line_width=2)
        self._now = figure.marks(Scatter, "x y", size=12, fill_color="card", line_color="ink", line_width=2)
        self._next = figure.marks(Scatter, "x y", size=6, fill_color="test")
        self._label = figure.marks(
            Text, "x y text text_align", text_color="test", text_font_style="bold", text_baseline="top"
        )

    def draw(self, state: State) -> None:
        if state.probe:
            self._draw(state.probe, state.selection.weight, state.settings.phase == "update")

    @memoised
    def _draw(self, probe: Probe, weight: Address, with_update: bool) -> None:
        if not self.frame.is_due(SHEET):
            return
        run, (width, height), em = probe.run, self._figure.size, self.em
        index = weight.position(run.network)
        value, loss, slope = float(run.network.parameters[index]), probe.loss, probe.gradient(weight)
        # Round ranges, so that the curve stands still while the weight is dragged along it.
        reach = round_up(max(2.5, 1.15 * abs(value)), (1, 2.5, 5, 10))
        values, losses = probe.loss_curve(index, reach)
        top = round_up(
            max(1.25 * float(np.nan_to_num(losses, posinf=0).max()), 1e-9), (1, 1.5, 2, 3, 5, 7, 10)
        )
        borders = Borders(3 * em, 0.8 * em, 0.4 * em, 1.5 * em)
        self._figure.show_range((-reach, reach, -0.05 * top, top), borders)
        self._axes[0].show(round_ticks(-reach, reach, max(2, int(width / (5 * em)))))
        self._axes[1].show(round_ticks(0, top, max(2, int(height / (3 * em)))))
        self._curve.show(x=values, y=losses)
        along = np.array([-0.45, 0.45]) * reach
        self._tangent.show(x=value + along, y=loss + slope * along)
        self._now.show_rows([(value, loss)])
        text = f"slope {short(slope)}"
        self._next.clear()
        if with_update and not run.has_large_batch:
            after = np.array([next_update(run, index).result])
            self._next.show(x=after, y=probe.losses_along(index, after))
            if width > 24 * em:
                text += "; the small dot is the next step"
        # In the upper corner that the curve leaves freer.
        is_left = losses[0] <= losses[-1]
        self._label.show_rows(
            [(0.97 * (-reach if is_left else reach), top, text, "left" if is_left else "right")]
        )
        self.describe(
            "weight-loss",
            lambda: (
                f"This point’s loss against the {parameter_name(run, weight)}. "
                f"At {short(value)} the loss is {short(loss)}, and its slope is {short(slope)}."
            ),
        )
