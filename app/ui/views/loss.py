"""The loss over the steps so far, and its present value."""

import math
from itertools import pairwise

import numpy as np
from bokeh.models import Line, Scatter, Segment, Text

from nnlib.arrays import Array
from nnlib.heads import REGRESSION

from ...settings.describe import describe, training_differences
from ...training.experiment import NAMES
from ..frame import Frame
from ..markup import brief, joined, number, percent, shortened, stroke, tag
from ..plots.figures import Borders, Figure, Marks, Tint, decade_label, decade_ticks, round_ticks, round_up
from ..session import Session
from ..view import View

_FLOOR = 1e-12  # a log axis has no place for a loss of 0
_MOST_MARKS = 40
_COLOURS = (("ink", "test"), ("good", "good"))  # train and test, for each network


class LossView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        figure = self._figure = Figure(frame, "loss", log_y=True)
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        self._previous = figure.marks(Line, "x y", line_color=Tint("faint"))
        self._ahead = figure.marks(Line, "x y", line_color=Tint("ink"), line_alpha=0.2)
        self._curves = [
            (
                figure.marks(Line, "x y", line_color=Tint(test), line_width=1.3, line_dash=[4, 3]),
                figure.marks(Line, "x y", line_color=Tint(train), line_width=1.6),
            )
            for train, test in _COLOURS
        ]
        self._changes = figure.marks(Segment, "x0 y0 x1 y1", True, line_color=Tint("muted"), line_dash=[2, 3])
        self._change_labels = figure.marks(
            Text, "x y text text_align", True, text_color=Tint("muted"), text_baseline="top"
        )
        self._start = figure.marks(Scatter, "x y fill_color", True, size=7, line_color=None)
        figure.mount()

    def draw(self) -> None:
        experiment, look = self.session.experiment, (self._figure.size, self.em, self.frame.palette)
        if not self.changed("loss", *experiment.metrics, experiment.previous, self.session.playing, *look):
            return
        comparing = len(experiment.metrics) > 1
        histories = [record.curve.rows for record in experiment.records]
        previous = (
            experiment.previous.curve.rows if experiment.previous and not comparing else np.zeros((0, 3))
        )
        window = self._frame(histories, previous)
        if self.changed("previous", experiment.previous, comparing):
            _show(self._previous, previous, 1)
        for index, (test, train) in enumerate(self._curves):
            rows = histories[index] if index < len(histories) else previous[:0]
            past = rows[: np.searchsorted(rows[:, 0], experiment.step, side="right")]
            _show(train, past, 1)
            _show(test, past, 2)
            if index == 0:
                _show(self._ahead, rows[max(0, len(past) - 1) :] if len(past) < len(rows) else rows[:0], 1)
        self._draw_start(alone=experiment.step == histories[0][0, 0])
        changes = [(moment.step, moment.change) for moment in experiment.timeline.changes if moment.step]
        if self.changed("changes", changes, window, *look):
            self._draw_changes(changes, window)
        self._draw_figures()
        if self.changed("key", experiment.previous, experiment.settings, self.session.environment):
            self._draw_key(len(previous) > 0)

    def _draw_start(self, alone: bool) -> None:
        """One value makes no line, so until the first step the losses are dots."""
        experiment = self.session.experiment
        self._start.show_rows(
            [
                (experiment.step, max(loss, _FLOOR), self.frame.palette[colour])
                for reading, colours in zip(experiment.metrics, _COLOURS, strict=False)
                for loss, colour in reversed(list(zip(reading.losses, colours, strict=True)))
                if alone and not math.isnan(loss)
            ]
        )

    def _frame(self, histories: list[Array], previous: Array) -> tuple[float, float, float, float]:
        """The axes grow in round jumps, so that they stand still most of the time."""
        last = round_up(max(50, histories[0][-1, 0]), (1, 1.5, 2, 3, 4, 6, 8, 10))
        losses = np.concatenate(
            [*(rows[:, 1:].ravel() for rows in histories), previous[previous[:, 0] <= last, 1]]
        )
        losses = np.maximum(losses[np.isfinite(losses)], _FLOOR)
        high = round_up(losses.max(initial=0.1) if not len(losses) else losses.max(), (1, 3, 10))
        low = 10.0 ** math.floor(math.log10(min(losses.min(initial=high), high / 10) * 1.0001))
        (width, height), em = self._figure.size, self.em
        window = (0.0, last, low / 1.15, high * 1.15)
        if self.changed("frame", window, width, height, em):
            self._figure.show_range(
                window, em, Borders(round(3.5 * em), round(1.3 * em), round(0.5 * em), round(1.5 * em))
            )
            steps = round_ticks(0, last, max(2, int(width / (6 * em))))
            self._axes[0].show(
                steps,
                em,
                labels=[f"{step / 1000:g}k" if last > 5000 and step else brief(step) for step in steps],
            )
            decades = decade_ticks(low, high, max(2, int(height / (2.1 * em))))
            self._axes[1].show(decades, em, labels=list(map(decade_label, decades)))
        return window

    def _draw_changes(
        self, changes: list[tuple[int, str]], window: tuple[float, float, float, float]
    ) -> None:
        _, last, bottom, top = window
        # A stroke of the pen or a dragged slider is many changes in a row, and gets one mark.
        changes = [
            (step, label)
            for (before, earlier), (step, label) in pairwise([(0, ""), *changes])
            if label != earlier or step - before > last / 40
        ][-_MOST_MARKS:]
        labels, taken_from = [], math.inf
        steps_per_letter = 0.5 * self.em * last / max(1, self._figure.size[0] - 5 * self.em)
        for step, label in reversed(changes):  # the newest keeps its label, and older ones where they fit
            text = f" {shortened(label, 22)} "
            length = len(text) * steps_per_letter
            rightwards = step + length <= min(taken_from, last)
            if rightwards or (length <= step <= taken_from):
                labels.append((step, top, text, "left" if rightwards else "right"))
                taken_from = step if rightwards else step - length
        self._change_labels.show_rows(labels)
        # A line without a label of its own stops short of the others' words. The axis is logarithmic.
        share = self.em / max(2 * self.em, self._figure.size[1] - 2 * self.em)
        below_labels, labelled = top * (bottom / top) ** share, {step for step, *_ in labels}
        self._changes.show_rows(
            [(step, bottom, step, top if step in labelled else below_labels) for step, _ in changes]
        )

    def _draw_figures(self) -> None:
        readings = self.session.experiment.metrics
        regression = readings[0].run.problem.head is REGRESSION
        self.frame.text("score-name", "R²" if regression else "accuracy")
        for reading, suffix in zip(readings, ("", "-b"), strict=False):
            train, test = reading.losses
            self.frame.text(f"train-loss{suffix}", number(train, 2 if train < 0.1 else 3))
            self.frame.text(f"test-loss{suffix}", number(test, 2 if test < 0.1 else 3))
            score = reading.test_score
            self.frame.text(f"score{suffix}", number(score, 3) if regression else percent(score))
        if self.calm:
            first = self.session.experiment.records[0].curve.rows[0]
            now = "; ".join(
                f"train {number(train)}, test {number(test)}" for train, test in (r.losses for r in readings)
            )
            step = self.session.experiment.step
            self.describe(
                "loss",
                f"Loss at step {first[0]:.0f}: train {number(first[1])}. At step {step}: {now}.",
            )

    def _draw_key(self, with_previous: bool) -> None:
        experiment = self.session.experiment
        settings = experiment.settings
        entries = [("ink", "solid", "train"), ("test", "dashed", "test")]
        if settings.compare:
            train = "" if self.session.environment.layout == "compact" else " train"
            entries = [("ink", "solid", NAMES[0] + train), ("test", "dashed", "test")]
            entries += [("good", "solid", NAMES[1] + train), ("good", "dashed", "test")]
        if with_previous and experiment.previous:
            before = experiment.previous.settings
            keys = training_differences(before, settings)
            if "activation" in keys and before.init == settings.init:
                keys = [key for key in keys if key != "init"]
            entries.append(
                ("faint", "solid", "previous run" + (f": {describe(before, keys)}" if keys else ""))
            )
        self.frame.html(
            "loss-key",
            joined(tag("span", stroke(colour, style), text) for colour, style, text in entries),
        )


def _show(marks: Marks, rows: Array, column: int) -> None:
    if len(rows):
        marks.show(x=rows[:, 0], y=np.maximum(rows[:, column], _FLOOR))
    else:
        marks.clear()
