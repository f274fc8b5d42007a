"""Backpropagation for one point and one weight, as numbers."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from markupsafe import Markup

from nnlib import OPTIMIZERS
from nnlib.arrays import Array

from ...analysis.worked_example import WorkedExample, next_update
from ...grammar import plural
from ...settings.value_types import Number
from ...training.selection import BIAS, position, unit_name
from ..frame import Frame
from ..markup import action, brief, joined, number, sentence, shortened, table, tag
from ..session import Session
from ..view import View
from ..widgets import Field, Select

_MOST_LISTED = 12
_LARGEST_LIVE_BATCH = 5000


def _n(value: float) -> str:
    return number(value, 4)


class BackpropView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._point = Field(frame, "backprop-point", self._choose_point)
        self._selects = {
            part: Select(frame, f"backprop-{part}", {0: ""}, partial(self._choose, part))
            for part in ("source", "layer", "unit")
        }
        self._opened: tuple[int, ...] = ()  # the unit whose error is opened, in each later layer
        frame.on("open-error", self._open)

    @property
    def _weight(self) -> tuple[int, int, int]:
        _, layer, unit, source, _ = self.session.selection
        return layer or 0, unit, source or 0

    @property
    def _most_terms(self) -> int:
        """As many as fit side by side, so that what is in sight adds up."""
        return max(2, int(self.frame.sizes["backprop"][0] / self.em - 19) // 5)

    def _choose(self, part: str, value: int) -> None:
        layer, unit, source = self._weight
        self.session.select(
            **(
                {"layer": value, "unit": 0, "source": 0}
                if part == "layer"
                else {"layer": layer, "unit": unit, "source": source, part: value}
            )
        )

    def _choose_point(self, text: str) -> None:
        rows = len(self.session.reading.run.problem.train.x)
        self.session.select(point=Number(1, rows, whole=True).parse(text) - 1)

    def _open(self, depth: str, unit: str) -> None:
        path = (*self._opened[: int(depth)], int(unit))
        self._opened = path[:-1] if self._opened[: len(path)] == path else path

    def draw(self) -> None:
        run, point = self.session.reading.run, self.session.selection.point or 0
        layer, unit, source = self._weight
        sizes = run.network.sizes
        self._point.show(str(point + 1))
        if self.changed("menus", sizes, run.problem.inputs, layer, unit, source):
            self._opened = ()
            names = (
                run.problem.inputs if layer == 0 else [f"unit {index + 1}" for index in range(sizes[layer])]
            )
            self._selects["source"].show(source, dict(enumerate(names)) | {BIAS: "(the bias)"})
            layers = [*(f"layer {index + 1}" for index in range(len(sizes) - 2)), "output"]
            self._selects["layer"].show(layer, dict(enumerate(layers)))
            self._selects["unit"].show(
                unit, {index: f"unit {index + 1}" for index in range(sizes[layer + 1])}
            )
        if not self.sheet_changed(
            run, run.settings, point, layer, unit, source, self._opened, self._most_terms
        ):
            return
        if not len(run.problem.train.x):
            self.frame.html("backprop", tag("p", "There are no training points yet.", cls="empty"))
            return
        working, index = WorkedExample(run, point), position(sizes, layer, unit, source)
        parts = [
            _section(
                "1. Forward",
                f"point {point + 1} through every layer",
                _forward(working, layer, unit, self._most_terms),
                "forward",
            ),
            _section("2. Chain rule", "for this point’s loss", _chain(working, layer, unit, source, index)),
            _section(
                "3. The error arriving",
                "weight × error, summed over the next layer",
                self._arriving(working, layer, unit, 0),
            ),
            _section("4. The next update", "from a whole batch", self._update(working, layer, index)),
        ]
        self.frame.html("backprop", joined(parts))

    def _arriving(self, working: WorkedExample, layer: int, unit: int, depth: int) -> Markup:
        if working.is_output(layer):
            scale = working.run.network.head.error_scale(working.y)
            difference = f"{_n(working.prediction[unit])} − {_bracketed(working.y[0, unit])}"
            formula = (
                f"prediction − target = {difference}"
                if scale == 1
                else f"{brief(scale)} × (prediction − target) = {brief(scale)} × ({difference})"
            )
            return tag(
                "p",
                f"At the output, error = {formula} = ",
                tag("b", _n(working.errors[layer][unit])),
                cls="terms",
            )
        terms, weights = working.arriving(layer, unit), working.run.network.layers[layer + 1].weights[:, unit]
        opened = self._opened[depth] if depth < len(self._opened) else None
        shown = _largest(terms, self._most_terms + 1, opened)
        columns = [
            [
                action(
                    ("▾ " if reader == opened else "▸ ")
                    + (
                        "output" if len(terms) == 1 and working.is_output(layer + 1) else f"unit {reader + 1}"
                    ),
                    "open-error",
                    depth,
                    reader,
                    aria_expanded=str(reader == opened).lower(),
                ),
                _n(weights[reader]),
                _n(working.errors[layer + 1][reader]),
                _n(terms[reader]),
            ]
            for reader in shown
        ]
        place = "from" if working.is_output(layer + 1) else f"from layer {layer + 2}"
        parts = [_sum_table([place, "weight", "× its error", "="], columns, terms, shown, "sum", terms.sum())]
        if opened is not None:
            if not working.is_output(layer + 1):
                slope, total = working.slope(layer + 1, opened), working.arriving(layer + 1, opened).sum()
                name = unit_name(working.run, layer + 1, opened)
                text = f"Error of {name} = its slope {_n(slope)} × {_bracketed(total)}, from:"
                parts.append(tag("p", text, cls="terms"))
            parts.append(self._arriving(working, layer + 1, opened, depth + 1))
        return tag("div", *parts, cls="terms")

    def _update(self, working: WorkedExample, layer: int, index: int) -> Markup:
        run, settings = working.run, working.run.settings
        if (
            self.session.playing
            and min(run.recipe.batch or np.inf, len(run.problem.train.x)) > _LARGEST_LIVE_BATCH
        ):
            return tag("p", "Pause to see it: the batch is too large to work through twice.", cls="hint")
        update = next_update(run, index)
        penalty = " + penalty" * bool(settings.l1 or settings.l2)
        rule = f"{OPTIMIZERS[settings.optimizer].label}, rate {brief(settings.lr)}"
        fan_in, fan_out = run.network.sizes[layer : layer + 2]
        shapes = (
            f"For the whole layer: gradient ({fan_out} × {fan_in}) = errorsᵀ ({fan_out} × {update.batch}) "
            f"· inputs ({update.batch} × {fan_in})."
        )
        steps = _factors(
            (update.gradient, f"mean of {plural(update.batch, 'point')}{penalty}"),
            "→",
            (update.change, "cut, so no change" if run.cut[index] else f"change: {rule}"),
            "+",
            (run.network.parameters[index], "now"),
            "=",
            (update.result, f"after step {run.state.step + 1:,}"),
        )
        return joined([steps, tag("p", shapes, cls="hint")])


def _section(title: str, note: str, body: Markup, cls: str | None = None) -> Markup:
    return tag("div", tag("h3", title, tag("small", note)), body, cls=cls)


def _bracketed(value: float) -> str:
    return f"({_n(value)})" if value < 0 else _n(value)


def _factors(*parts: tuple[float, str] | str) -> Markup:
    boxes = (
        tag("span", part)
        if isinstance(part, str)
        else tag("div", tag("b", _n(part[0])), tag("small", part[1]))
        for part in parts
    )
    return tag("div", *boxes, cls="chain")


def _largest(terms: Array, most: int, also: int | None = None) -> list[int]:
    most += len(terms) == most + 1  # “1 more” would take the same room
    chosen = set(np.argsort(-np.abs(terms), kind="stable")[:most].tolist())
    return sorted(chosen if also is None else chosen | {also})


def _sum_table(
    headings: list[str],
    columns: Sequence[Sequence[object]],
    terms: Array,
    shown: list[int],
    name: str,
    total: float,
) -> Markup:
    """A column for each term, those left out added up in one, and the total."""
    rest = [[f"{len(terms) - len(shown)} more", "", "", _n(np.delete(terms, shown).sum())]] * (
        len(shown) < len(terms)
    )
    header, *rows = zip(headings, *columns, *rest, [name, "", "", tag("b", _n(total))], strict=True)
    return table(header, rows)


def _forward(working: WorkedExample, layer: int, unit: int, most_terms: int) -> Markup:
    run, trace = working.run, working.trace
    (weights, biases), inputs = run.network.layers[layer], trace.inputs[layer][0]
    terms = weights[unit] * inputs
    shown = _largest(terms, most_terms)
    names = run.problem.inputs if layer == 0 else [f"unit {index + 1}" for index in range(len(inputs))]
    columns = [
        [shortened(names[index], 9), _n(inputs[index]), _n(weights[unit, index]), _n(terms[index])]
        for index in shown
    ]
    columns.append(["bias", "1", _n(biases[unit]), _n(biases[unit])])
    z = trace.pre[layer][0, unit]
    own = _sum_table(
        [sentence(unit_name(run, layer, unit)), "input", "× weight", "="], columns, terms, shown, "sum z", z
    )

    def listed(values: Array) -> str:
        return ",  ".join(map(_n, values[:_MOST_LISTED])) + ", …" * (len(values) > _MOST_LISTED)

    stages = [
        ("inputs", inputs_) if index == 0 else (f"layer {index}", inputs_)
        for index, [inputs_] in enumerate(trace.inputs)
    ]
    stages += [("output z", trace.logits[0]), ("prediction", working.prediction), ("target", working.y[0])]
    stages.append(("loss", np.array([working.loss])))
    flow = tag("dl", *(joined([tag("dt", name), tag("dd", listed(values))]) for name, values in stages))
    return joined(
        [tag("div", tag("div", flow, cls="facts flow"), tag("div", own, cls="terms"), cls="columns")]
    )


def _chain(working: WorkedExample, layer: int, unit: int, source: int, index: int) -> Markup:
    value, error = working.input(layer, source), working.errors[layer][unit]
    factors: list[tuple[float, str] | str] = [
        (value, "a bias’s input" if source == BIAS else "its input"),
        "×",
    ]
    if working.is_output(layer):
        factors.append((error, "output’s error"))
    else:
        factors += [
            (working.slope(layer, unit), "unit’s slope"),
            "×",
            (working.arriving(layer, unit).sum(), "error arriving"),
        ]
    gradient, difference = value * error, working.finite_difference(index)
    agree = abs(gradient - difference) <= 1e-8 * max(1, working.loss) + 1e-4 * abs(gradient)
    chain = _factors(
        *factors, "=", (gradient, "∂loss/∂weight"), "≈" if agree else "≠", (difference, "finite difference")
    )
    kink = tag(
        "p", "A sum lies on a kink or jump of the activation, where there is no single slope.", cls="hint"
    )
    return chain if agree else joined([chain, kink])
