"""What the outputs mean, and how right they are."""

import numpy as np
from bokeh.models import Line, Scatter
from markupsafe import Markup

from nnlib import DATASETS, forward
from nnlib.heads import MULTI_LABEL, REGRESSION, SOFTMAX, Head

from ...analysis.summaries import confusion
from ...data.drawing import class_of
from ...training.metrics import Metrics
from ..frame import Frame
from ..markup import brief, fixed, joined, number, percent, shortened, table, tag
from ..plots.figures import Borders, Figure, Tint, round_ticks
from ..session import Session
from ..view import View

_MOST_POINTS = 400
_MOST_HIDDEN_COLUMNS = 64
_FEW_HIDDEN = 6


class OutputView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        figure = self._fit = Figure(frame, "fit")
        self._axes = figure.axis("below"), figure.axis("left")
        self._diagonal = figure.marks(Line, "x y", True, line_color=Tint("ink"))
        self._points = figure.marks(
            Scatter, "x y", size=4, line_color=None, fill_color=Tint("positive"), fill_alpha=0.6
        )
        figure.mount()

    def draw(self) -> None:
        reading, point, frame = self.session.reading, self.session.selection.point, self.frame
        if not self.changed("all", reading, point, self.session.playing, self._fit.size, self.em):
            return
        head, source = reading.run.problem.head, DATASETS.get(reading.run.settings.dataset)
        is_gate = bool(source and source.fixed)
        if self.changed("head", head):
            frame.html("output-head", _facts(head))
        frame.show("output-fit", head is REGRESSION)
        if head is REGRESSION:
            self._draw_fit(reading)
        tally = _truth_table if is_gate else _labels if head is MULTI_LABEL else _confusion
        frame.html("output-table", Markup() if head is REGRESSION else tally(reading))
        frame.html("output-point", Markup() if is_gate and point is None else _point(reading, point))

    def _draw_fit(self, reading: Metrics) -> None:
        problem, em = reading.run.problem, self.em
        actual = problem.real.test.y[:_MOST_POINTS, 0]
        predicted = problem.target_scaling.undo(reading.test_logits[:_MOST_POINTS])[:, 0]
        if self.changed("frame", problem, em):
            margin = 0.1 * (np.ptp(actual) or 1)
            ends = np.array([actual.min() - margin, actual.max() + margin])
            ticks = round_ticks(ends[0], ends[1], 4)
            left = round((2.1 + 0.55 * max(len(brief(tick)) for tick in ticks)) * em)
            self._fit.show_range([*ends, *ends], em, Borders(left, 10, 4, round(2.7 * em)))
            self._axes[0].show(ticks, em, f"actual {shortened(problem.outputs[0], 22)}, test set")
            self._axes[1].show(ticks, em, "predicted")
            self._diagonal.show(x=ends, y=ends)
        self._points.show(x=actual, y=predicted)
        if self.calm:
            self.describe(
                "fit", f"Predicted against actual on test points. R² is {number(reading.test_score)}."
            )


def _facts(head: Head) -> Markup:
    facts = {
        "Output": head.output,
        "Likelihood": head.likelihood,
        "Loss": head.loss_name,
        "PyTorch": tag("code", head.torch.removeprefix("nn.").removesuffix("()")),
    }
    titles = {"regression": "A real number", "binary": "One of two classes", "softmax": "One of K classes"}
    rows = (tag("div", tag("dt", name), tag("dd", value)) for name, value in facts.items())
    return joined([tag("h3", titles.get(head.name, "Any set of labels")), tag("dl", *rows)])


def _confusion(reading: Metrics) -> Markup:
    has_test = reading.test is not None
    logits, y = (
        (reading.test_logits, reading.test_examples.y)
        if has_test
        else (reading.trace.logits, reading.examples.y)
    )
    counts, names = confusion(logits, y), [shortened(name, 12) for name in reading.run.problem.real.outputs]
    rows = [
        [name, *(tag("mark", count, style=f"--share:{count / max(1, sum(row)):.2f}") for count in row)]
        for name, row in zip(names, counts.tolist(), strict=True)
    ]
    short = [name.removeprefix("class ") for name in names]
    split = ("test" if has_test else "training") + (" sample" if reading.run.problem.sampled else " points")
    return joined([tag("h3", "Confusion", tag("small", split)), table(["true ↓  predicted →", *short], rows)])


def _labels(reading: Metrics) -> Markup:
    truth, called = reading.test_examples.y > 0.5, reading.test_logits > 0
    rows = [
        [
            shortened(name, 16),
            percent(float((has == said).mean())),
            int((has & ~said).sum()),
            int((~has & said).sum()),
        ]
        for name, has, said in zip(reading.run.problem.outputs, truth.T, called.T, strict=True)
    ]
    return joined(
        [tag("h3", "Each label", tag("small", "test points")), table(["", "right", "missed", "false"], rows)]
    )


def _truth_table(reading: Metrics) -> Markup:
    run, trace, y = reading.run, reading.trace, reading.examples.y[:, 0]
    names = [
        f"h{layer + 1}.{unit + 1}" for layer, post in enumerate(trace.post) for unit in range(post.shape[1])
    ]
    hidden = np.hstack([np.zeros((len(y), 0)), *trace.post])[:, :_MOST_HIDDEN_COLUMNS]
    right = (trace.logits[:, 0] > 0) == (y > 0.5)
    p = run.network.head.predict(trace.logits)[:, 0]
    rows = [
        [
            *map(brief, run.problem.real.train.x[row]),
            *(brief(value) if value.is_integer() else fixed(value, 2) for value in hidden[row]),
            fixed(trace.logits[row, 0], 2),
            f"{p[row]:.2f}",
            brief(y[row]),
            tag("b", "✓ right", cls="good") if right[row] else tag("b", "✗ wrong", cls="trouble"),
        ]
        for row in range(len(y))
    ]
    header: list[str] = ["x1", "x2", *names[:_MOST_HIDDEN_COLUMNS], "z", "output", "target", ""]
    if len(names) > _FEW_HIDDEN:  # the verdict must not be pushed out of sight
        header, *rows = ([*cells[:2], *cells[-4:], *cells[2:-4]] for cells in (header, *rows))
    note = f"{int(right.sum())} of {len(y)} right" + "; h1.2 is layer 1, unit 2" * bool(names)
    return joined([tag("h3", "Truth table", tag("small", note)), table(header, rows)])


def _point(reading: Metrics, point: int | None) -> Markup:
    if point is None:
        return tag("p", "Select a point on the prediction plot to see its outputs.", cls="hint")
    problem, network = reading.run.problem, reading.run.network
    x, y = problem.real.train.x[point], problem.real.train.y[point]
    logits = forward(network, problem.train.x[[point]]).logits
    values = problem.target_scaling.undo(network.head.predict(logits))[0]
    place = ", ".join(number(value) for value in x[:4]) + ", …" * (len(x) > 4)
    title = tag("h3", f"Point {point + 1}", tag("small", f"({place})"))
    if problem.head is REGRESSION:
        rows = [
            ["predicted", number(values[0], 4)],
            ["actual", number(y[0], 4)],
            ["error", number(values[0] - y[0], 4)],
        ]
        return joined([title, table(["", shortened(problem.outputs[0], 20)], rows)])
    chances: list[list[object]] = [
        [
            shortened(name, 14),
            fixed(logit, 2),
            tag("mark", f"{p:.3f}", style=f"--share:{p:.2f}"),
            brief(target),
        ]
        for name, logit, p, target in zip(problem.outputs, logits[0], values, y, strict=True)
    ]
    if len(values) > 1:
        chances.append(["sum", "", tag("b", f"{values.sum():.3f}"), ""])
    truth = (
        ""
        if problem.head is MULTI_LABEL
        else f"Its true class is {problem.real.outputs[class_of(y[None])[0]].removeprefix('class ')}. "
    )
    note = {SOFTMAX: "Softmax makes them sum to 1.", MULTI_LABEL: "Separate sigmoids need not sum to 1."}.get(
        problem.head, ""
    )
    return joined([title, table(["", "z", "p", "target"], chances), tag("p", truth + note, cls="hint")])
