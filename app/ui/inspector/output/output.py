"""What the outputs mean, and how right they are."""

from functools import partial

import numpy as np
from markupsafe import Markup

from nnlib import DATASETS, forward
from nnlib.heads import MULTI_LABEL, REGRESSION, SOFTMAX, Head, every_label_right

from ....data.drawing import class_of
from ....session.state import State
from ....training.metrics import Metrics, metrics_of
from ....training.run import Run
from ...toolkit.classes import confusion_table
from ...toolkit.figures import Figure
from ...toolkit.fit import Fit
from ...toolkit.loss_units import loss_in_full
from ...toolkit.markup import brief, fixed, joined, number, percent, shortened, table, tag
from ...toolkit.names import told_apart
from ...toolkit.sums import enough_digits, operands, rounded_shares
from ...toolkit.view import SHEET, View, memoised

_MOST_HIDDEN_COLUMNS = 64
_FEW_HIDDEN = 6
_HOW_TO_CHOOSE = {
    "map": "Select a point on the prediction plot to see its outputs.",
    "answers": "Press Show a map, and select a point to see its outputs.",
    "digit": "Choose a training picture in the Prediction card to see its outputs.",
}


class OutputView(View):
    def make(self) -> None:
        figure = Figure(self.frame, "fit")
        self._fit = Fit(figure)

    def draw(self, state: State) -> None:
        self._draw_head(state.run.network.head)
        self.frame.text("output-loss", loss_in_full(state.run))
        self._draw(state.figures(state.run), state.selection.point, state.prediction_view)

    @memoised
    def _draw_head(self, head: Head) -> None:
        self.frame.html("output-head", _facts(head))

    @memoised
    def _draw(self, figures: Metrics, point: int | None, view: str) -> None:
        run, generator = figures.run, DATASETS.get(figures.run.settings.dataset)
        head, is_gate = run.problem.head, bool(generator and generator.fixed)
        self.frame.show("output-fit", head is REGRESSION)
        if head is REGRESSION:
            words = self._fit.show(figures, self.em)
            self.describe("fit", lambda: words)
        if not self.frame.is_due(SHEET):
            return
        tally = _truth_table if is_gate else _labels if head is MULTI_LABEL else _confusion
        self.frame.html("output-table", Markup() if head is REGRESSION else tally(figures))
        hint = Markup() if is_gate else tag("p", _HOW_TO_CHOOSE[view], cls="hint")
        self.frame.html("output-point", hint if point is None else _point(run, point))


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


def _counted_on(figures: Metrics) -> Markup:
    split = "test" if figures.test else "training"
    return tag("small", f"≈ a sample of the {split} rows" if figures.is_estimate else f"{split} points")


def _confusion(figures: Metrics) -> Markup:
    matrix = confusion_table(figures.run.problem.real.outputs, figures.tally.tolist())
    return joined([tag("h3", "Confusion", _counted_on(figures)), matrix])


def _labels(figures: Metrics) -> Markup:
    rows = [
        [name, percent(right / (right + missed + false)), missed, false]
        for name, (right, missed, false) in zip(
            told_apart(figures.run.problem.outputs, 16), figures.tally.tolist(), strict=True
        )
    ]
    return tag("h3", "Each label", _counted_on(figures)) + table(["", "right", "missed", "false"], rows)


def _truth_table(figures: Metrics) -> Markup:
    run = figures.run
    trace, y = metrics_of(run).trace, run.problem.train.y[:, 0]
    names = [
        f"h{layer + 1}.{unit + 1}" for layer, post in enumerate(trace.post) for unit in range(post.shape[1])
    ]
    hidden = np.hstack([np.zeros((len(y), 0)), *trace.post])[:, :_MOST_HIDDEN_COLUMNS]
    right = every_label_right(trace.logits, run.problem.train.y)
    p = run.network.head.predict(trace.logits)[:, 0]
    rows = [
        [
            *map(brief, run.problem.stretch * run.problem.real.train.x[row]),
            *(brief(value) if value.is_integer() else fixed(value, 2) for value in hidden[row]),
            fixed(trace.logits[row, 0], 2),
            f"{p[row]:.2f}" if abs(p[row] - 0.5) > 0.005 else number(p[row], 6).rstrip("0"),
            brief(y[row]),
            tag("b", "✓ right", cls="good")
            if right[row]
            else tag("b", "✗ wrong" if trace.logits[row, 0] else "✗ undecided", cls="trouble"),
        ]
        for row in range(len(y))
    ]
    header: list[str] = ["x1", "x2", *names[:_MOST_HIDDEN_COLUMNS], "z", "output", "target", ""]
    if len(names) > _FEW_HIDDEN:  # the verdict must not be pushed out of sight
        header, *rows = ([*cells[:2], *cells[-4:], *cells[2:-4]] for cells in (header, *rows))
    note = f"{int(right.sum())} of {len(y)} right" + ("; h1.2 is layer 1, unit 2" if names else "")
    return joined([tag("h3", "Truth table", tag("small", note)), table(header, rows)])


def _point(run: Run, point: int) -> Markup:
    problem, network = run.problem, run.network
    x, y = problem.stretch * problem.real.train.x[point], problem.real.train.y[point]
    logits = forward(network, problem.train.x[[point]]).logits
    values = problem.target_scaling.undo(network.head.predict(logits))[0]
    place = ", ".join(number(value) for value in x[:4]) + (", …" if len(x) > 4 else "")
    title = tag("h3", f"Point {point + 1}", tag("small", f"({place})"))
    if problem.head is REGRESSION:
        error, spell = values[0] - y[0], partial(number, digits=4)
        predicted, actual = operands([values[0], y[0]], lambda pair: pair[0] - pair[1], error, spell)
        rows = [["predicted", predicted], ["actual", actual], ["error", spell(error)]]
        return joined([title, table(["", shortened(problem.outputs[0], 20)], rows)])
    *shares, total = rounded_shares(values.tolist())
    sums = enough_digits(
        logits[0].tolist(),
        lambda shown: bool(abs(network.head.predict(shown) - values).max() < 1e-4),
        partial(fixed, decimals=2),
    )
    chances: list[list[object]] = [
        [name, z, tag("mark", p, style=f"--share:{p}"), brief(target)]
        for name, z, p, target in zip(told_apart(problem.outputs, 14), sums, shares, y, strict=True)
    ]
    if len(values) > 1:
        chances.append(["sum", "", tag("b", total), ""])
    truth = ""
    if problem.head is not MULTI_LABEL:
        name = problem.real.outputs[class_of(y[None])[0]].removeprefix("class ")
        truth = f"Its true class is {shortened(name, 40)}. "
    notes = {SOFTMAX: "Softmax makes them sum to 1.", MULTI_LABEL: "Separate sigmoids need not sum to 1."}
    hint = tag("p", truth + notes.get(problem.head, ""), cls="hint")
    return title + table(["", "z", "p", "target"], chances) + hint
