"""The Prediction card for a table of many inputs: how right the answers are, and which inputs matter."""

import numpy as np
from bokeh.models import Block, Quad, Text

from nnlib.arrays import Indices
from nnlib.heads import REGRESSION

from ....analysis.importance import Importance
from ....grammar import plural
from ....session.state import State
from ....training.experiment import NAMES
from ....training.metrics import Metrics
from ....training.readings import Own
from ....training.run import Run
from ...toolkit.classes import short_names
from ...toolkit.figures import Borders, Figure
from ...toolkit.fit import Fit
from ...toolkit.markup import number
from ...toolkit.names import told_apart
from ...toolkit.view import SHEET, View, memoised

_MOST_INPUTS = 8


class TableAnswersView(View):
    def make(self) -> None:
        fit, confusion, bars = [Figure(self.frame, name) for name in ("table-fit", "confusion", "importance")]
        self._fit, self._confusion, self._importance = Fit(fit), confusion, bars
        self._class_axes = confusion.axis("below"), confusion.axis("left")
        self._cells = confusion.marks(
            Block, "x y fill_alpha", width=1, height=1, line_color="line", fill_color="positive"
        )
        middle = {"text_color": "ink", "text_baseline": "middle"}
        self._counts = confusion.marks(Text, "x y text", False, text_align="center", **middle)
        self._input_axis = bars.axis("left")
        self._bars = bars.marks(Quad, "right bottom top", left=0, fill_color="test")
        self._rises = bars.marks(Text, "x y text", False, x_offset=4, **middle)

    def draw(self, state: State) -> None:
        run, found = state.run, state.importance
        whose = f"network {NAMES[state.selection.which]}’s" if state.settings.compare else "the network’s"
        self.frame.text("prediction-head", f"{whose} answers against the true ones")
        self._draw_answers(state.figures(run))
        self._draw_importance(found if found and found.run.problem is run.problem else None, run)

    @memoised
    def _draw_answers(self, figures: Metrics) -> None:
        is_regression = figures.run.problem.head is REGRESSION
        self.frame.show("table-fit", is_regression)
        self.frame.show("confusion", not is_regression)
        if is_regression:
            words = self._fit.show(figures, self.em)
            self.describe("table-fit", lambda: words)
        else:
            self._draw_confusion(figures)

    def _draw_confusion(self, figures: Metrics) -> None:
        """A tie is in no column."""
        em, names = self.em, short_names(figures.run.problem.real.outputs, 10)
        (width, height), count, tally = self._confusion.size, len(names), figures.tally
        left = round((2 + 0.5 * max(map(len, names))) * em)
        self._confusion.show_range((0, count, count, 0), Borders(left, 4, 2, 2.7 * em))
        middles, room = [index + 0.5 for index in range(count)], (width - left) / count / em
        stride = 1 + int(count * 0.9 * em / max(1, height - 2.7 * em))
        split = ("≈ a sample of " if figures.is_estimate else "") + ("test" if figures.test else "training")
        across = told_apart(names, int(2 * room)) if room >= 2 else [" "] * count
        self._class_axes[0].show(middles, f"predicted, {split} rows", across)
        self._class_axes[1].show(middles[::stride], "true", names[::stride])
        shares = tally[:, :count] / np.maximum(1, tally.sum(axis=1, keepdims=True))
        y, x = np.divmod(np.arange(count * count), count)
        self._cells.show(x=x * 1.0, y=y * 1.0, fill_alpha=0.55 * np.sqrt(shares.ravel()))
        cells = zip(x + 0.5, y + 0.5, tally[:, :count].ravel().tolist(), strict=True)
        self._counts.show_rows([(x, y, f"{n:,}") for x, y, n in cells if n and room >= 2 and stride == 1])
        rights = ", ".join(
            f"{name} {row[index]:,} of {row.sum():,}"
            for index, (name, row) in enumerate(zip(names, tally, strict=True))
        )
        about = f"Confusion matrix of {split} rows. Right answers: {rights}."
        self.describe("confusion", lambda: about + _commonest_mistake(names, tally))

    def _draw_importance(self, found: Importance | None, run: Run) -> None:
        if found is None:
            self._bars.clear()
            self._rises.clear()
            self._input_axis.show([])
            own = "This chart needs the built-in functions, so with your code it stays blank."
            self.frame.text(
                "importance-note", own if run.own & Own.FIGURES else "Working out which inputs matter…"
            )
            return
        inputs, then = found.run.problem.inputs, found.run.state.step
        self._draw_bars(found.rises, inputs)
        split = "test" if len(found.run.problem.test.x) else "training"
        note = f"How much the loss rises when one input is shuffled among {found.rows:,} {split} rows"
        note += f", at step {then:,}." if then != run.state.step else "."
        if self.frame.is_due(SHEET):
            self.frame.text("importance-note", note + " Inputs that say the same can hide each other.")

    @memoised
    def _draw_bars(self, rises: np.ndarray, inputs: tuple[str, ...]) -> None:
        em, height = self.em, self._importance.size[1]
        top = np.argsort(-rises, kind="stable")[: min(_MOST_INPUTS, max(1, int(height / (1.1 * em))))]
        names, y, lengths = told_apart(inputs, 16), np.arange(len(top)), np.maximum(rises[top], 0)
        labels = [names[each] for each in top]
        left = round((0.8 + 0.5 * max(map(len, labels))) * em)
        self._importance.show_range((0, 1.3 * lengths.max() or 1, len(top) - 0.5, -0.5), Borders(left))
        self._input_axis.show(y.tolist(), labels=labels)
        self._bars.show(right=lengths, bottom=y + 0.3, top=y - 0.3)
        values = [number(rise, 2) for rise in rises[top]]
        self._rises.show(x=lengths, y=y * 1.0, text=values)
        pairs = ", ".join(f"{label} {value}" for label, value in zip(labels, values, strict=True))
        self.describe("importance", lambda: f"The rise in loss when an input is shuffled: {pairs}.")


def _commonest_mistake(names: list[str], tally: Indices) -> str:
    mistakes = tally[:, : len(names)] * (1 - np.eye(len(names), dtype=int))
    true, given = divmod(int(mistakes.argmax()), len(names))
    times = plural(int(mistakes[true, given]), "time")
    return (
        f" The commonest mistake is {names[true]} taken for {names[given]}, {times}."
        if mistakes.any()
        else ""
    )
