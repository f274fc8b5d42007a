"""Median losses on a log axis, each in a band that holds the middle half of the seeds."""

import math

import numpy as np
from bokeh.models import Line, Patch

from nnlib.arrays import Array

from ...toolkit.figures import Borders, Figure, decade_ticks
from ...toolkit.frame import Frame


class BandPlot:
    def __init__(self, frame: Frame, slot: str, styles: list[tuple[str, list[int]]]) -> None:
        """Each style is a colour and a dash pattern."""
        figure = self.figure = Figure(frame, slot, log_y=True)
        self.below, self._left = figure.axis("below"), figure.axis("left", grid=True)
        self._areas = [figure.marks(Patch, "x y", fill_color=colour, fill_alpha=0.16) for colour, _ in styles]
        self.medians = [
            figure.marks(Line, "x y", line_color=colour, line_width=2, line_dash=dash)
            for colour, dash in styles
        ]

    def show(self, span: tuple[float, float], highest: float, title: str, x: Array, bands: Array) -> None:
        """A band has the lower quartile, the median and the upper quartile at each x."""
        em, high = self.figure.frame.em, 10.0 ** math.ceil(math.log10(highest))
        low = min(high / 10, 10.0 ** math.floor(math.log10(bands.min())))
        borders = Borders(4.6 * em, 1.4 * em, 5, 2.6 * em)
        self.figure.show_range((*span, low / 1.15, high * 1.15), borders)
        ticks = decade_ticks(low, high, max(2, int(self.figure.size[1] / (2.6 * em))))
        self._left.show(ticks, title)
        for marks in (*self._areas[len(bands) :], *self.medians[len(bands) :]):
            marks.clear()
        for area, line, (lower, median, upper) in zip(self._areas, self.medians, bands, strict=False):
            area.show(x=np.concatenate([x, x[::-1]]), y=np.concatenate([lower, upper[::-1]]))
            line.show(x=x, y=median)
