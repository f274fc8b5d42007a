"""Predicted against actual values."""

import numpy as np
from bokeh.models import Line, Scatter

from ...training.metrics import Metrics, metrics_of
from .figures import Borders, Figure, round_ticks
from .markup import brief, estimated, number, shortened

_MOST_POINTS = 400


class Fit:
    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._axes = figure.axis("below"), figure.axis("left")
        self._diagonal = figure.marks(Line, "x y", line_color="ink")
        self.points = figure.marks(Scatter, "x y", size=4, fill_color="positive", fill_alpha=0.6)

    def show(self, figures: Metrics, em: float) -> str:
        """Returns the same in words."""
        problem = figures.run.problem
        metrics, split = metrics_of(figures.run), "test" if figures.test else "training"
        logits = metrics.test_logits if figures.test else metrics.trace.logits
        predicted = problem.target_scaling.undo(logits[:_MOST_POINTS])[:, 0]
        every = (problem.real.test if figures.test else problem.real.train).y[:, 0]
        actual, is_all = every[: len(predicted)], len(every) == len(predicted)
        shown = f"{split} set" if is_all else f"{len(predicted)} of {len(every):,} {split} rows"
        margin = 0.1 * (np.ptp(actual) or 1)
        ends = np.array([actual.min() - margin, actual.max() + margin])
        ticks = round_ticks(ends[0], ends[1], 4)
        left = round((2.1 + 0.55 * max(len(brief(tick)) for tick in ticks)) * em)
        self._figure.show_range([*ends, *ends], Borders(left, 10, 4, 2.7 * em))
        self._axes[0].show(ticks, f"actual {shortened(problem.outputs[0], 22)}, {shown}")
        self._axes[1].show(ticks, "predicted")
        self._diagonal.show(x=ends, y=ends)
        self.points.show(x=actual, y=predicted)
        score = estimated(number(figures.test_score), figures.is_estimate)
        errors = predicted - actual
        worst = np.abs(errors).argmax()
        return (
            f"Predicted against actual, {shown}."
            + (f" R² is {score}." if figures.test else "")
            + f" Half of the answers are within {number(float(np.median(np.abs(errors))), 2)} of the truth."
            + f" The worst is {number(predicted[worst])} for {number(actual[worst])}."
        )
