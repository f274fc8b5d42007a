"""How large the gradient and the signal are in each layer, and which units are copies of each other."""

import math

import numpy as np
from bokeh.models import Quad, Text

from ...analysis.summaries import activation_scales, copies, gradient_sizes
from ...training.metrics import Metrics
from ..frame import Frame
from ..markup import number, scientific
from ..plots.figures import Borders, Figure, Tint, decade_label, decade_ticks
from ..session import Session
from ..view import View

_FLOOR = 1e-30


class _Chart:
    """A bar for each layer, on a log axis."""

    def __init__(self, frame: Frame, slot: str, colour: str) -> None:
        figure = self.figure = Figure(frame, slot, log_y=True)
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        self.bars = figure.marks(
            Quad, "left right bottom top", line_color=None, fill_color=Tint(colour), fill_alpha=0.75
        )
        self._values = figure.marks(
            Text, "x y text", text_color=Tint("ink"), text_align="center", text_baseline="bottom", y_offset=-2
        )
        figure.mount()

    def show(self, names: list[str], values: list[float], em: float) -> None:
        (width, height), x = self.figure.size, np.arange(len(values))
        powers = [math.log10(min(max(value, _FLOOR), 1 / _FLOOR)) for value in values if value > 0] or [0]
        high = max(0, math.ceil(max(powers)))
        low = min(high - 3, 2 * math.floor((min(powers) - 0.3) / 2))
        bottom, top = 10.0**low, 10.0 ** (high + (high - low) * 0.2)
        self.figure.show_range(
            (-0.6, len(values) - 0.4, bottom, top), em, Borders(round(3.6 * em), 2, 2, round(1.4 * em))
        )
        self._axes[0].show(list(range(len(names))), em, labels=names)
        ticks = decade_ticks(bottom, 10.0**high, max(2, int(height / (2 * em))))
        self._axes[1].show(ticks, em, labels=list(map(decade_label, ticks)))
        tops = np.clip(values, bottom, 1 / _FLOOR)
        self.bars.show(left=x - 0.32, right=x + 0.32, bottom=np.full(len(x), bottom), top=tops)
        # Where the numbers would run together, only the first and the last are written.
        crowded = (width - 4 * em) / len(values) < 3.3 * em
        labelled = [0, len(values) - 1] if crowded else x.tolist()
        self._values.show_rows(
            [(index, tops[index], _bar_label(values[index], 1 if crowded else 2)) for index in labelled]
        )


class GradientsView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._gradients = _Chart(frame, "gradient-sizes", "test")
        self._scales = _Chart(frame, "activation-scales", "muted")

    def draw(self) -> None:
        reading = self.session.reading
        if not len(reading.examples.x) or not self.changed(
            "all", reading, self.session.playing, self._gradients.figure.size, self.em
        ):
            return
        hidden = [str(layer + 1) for layer in range(len(reading.health))]
        sizes = gradient_sizes(reading)
        for chart, names, values in (
            (self._gradients, [*hidden, "out"], sizes),
            (self._scales, ["in", *hidden], activation_scales(reading)),
        ):
            chart.show(names, values, self.em)
            if self.calm:
                pairs = ", ".join(
                    f"{name}: {number(value, 2)}" for name, value in zip(names, values, strict=True)
                )
                what = "Gradient size" if chart is self._gradients else "Activation scale"
                self.describe(chart.figure.slot, f"{what} by layer. {pairs}.")
        rows = "a sample of the training rows" if reading.run.problem.sampled else "all training points"
        ratio = (
            f" First layer ÷ output layer: {number(sizes[0] / sizes[-1], 2)}." if hidden and sizes[-1] else ""
        )
        self.frame.text("gradients-ratio", f"Root mean square by layer, over {rows}.{ratio}")
        self.frame.text("gradients-copies", _copies(reading))


def _bar_label(value: float, digits: int) -> str:
    return scientific(value, digits) if 1000 <= value < math.inf else number(value, digits)


def _copies(reading: Metrics) -> str:
    network, found = reading.run.network, []
    for layer, width in enumerate(network.sizes[1:-1]):
        for group in copies(network, layer):
            units = (
                f"all {width} units"
                if len(group) == width
                else "units " + ", ".join(str(unit + 1) for unit in group)
            )
            found.append(f"{units} of layer {layer + 1}")
    return f"Copies of each other: {'; '.join(found)}." if found else ""
