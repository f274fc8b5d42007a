"""Every weight and bias as a number that can be changed, and how many there are."""

import re
from itertools import pairwise

import numpy as np
from markupsafe import Markup, escape

from nnlib import forward
from nnlib.network import count_parameters
from nnlib.surgery import collapse

from ...settings.value_types import Number, Series
from ...training import edits
from ...training.metrics import Metrics
from ...training.run import Run
from ...training.selection import BIAS, parameter_name, position
from ..frame import Frame
from ..markup import action, fixed, joined, number, sentence, shortened, table, tag
from ..session import Session
from ..view import View
from ..widgets import Button, Field, Select

_ALL_AT_ONCE = 300  # parameters; a larger network shows one part of one layer at a time
_COLUMNS = 10  # in such a part: with the biases, they fill the card of a laptop
_SIZES = Series(Number(1, 10**9, whole=True), most=200, least=2)


class ParametersView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._value = Field(frame, "parameter-value", self._type, placeholder="new value")
        self._cut = Button(frame, "parameter-cut", "Cut", self._toggle_cut)
        self._calculator = Field(frame, "calculator", self._count)
        self._sizes_to_count = "784-128-64-10"
        self._count(self._sizes_to_count)
        self._part = 0
        self._inputs = Select(frame, "parameter-inputs", {0: ""}, self._choose_part)
        frame.on("parameter", self._choose)
        frame.on("parameter-layer", lambda layer: session.select(layer=int(layer), unit=0, source=None))

    @property
    def _index(self) -> int | None:
        _, layer, unit, source, _ = self.session.selection
        if layer is None or source is None:
            return None
        return position(self.session.reading.run.network.sizes, layer, unit, source)

    def _choose(self, layer: str, unit: str, source: str) -> None:
        self.session.select(layer=int(layer), unit=int(unit), source=int(source))
        self.frame.command("focus", "parameter-value")

    def _choose_part(self, part: int) -> None:
        self._part = part

    def _type(self, text: str) -> None:
        if self._index is not None and text.strip():
            # A lone comma can only be a decimal comma here, unless three digits follow it.
            text = re.sub(r"^(\s*[-−+]?(?:0|\d+(?!,\d{3}\s*$))),(\d+\s*)$", r"\1.\2", text)
            edits.set_parameter(self.session.experiment, self.session.selection.which, self._index, text)

    def _toggle_cut(self) -> None:
        if (index := self._index) is not None:
            cut = not self.session.reading.run.cut[index]
            edits.set_cut(self.session.experiment, self.session.selection.which, [index], cut)

    def _count(self, text: str) -> None:
        sizes = _SIZES.parse(re.split(r"\s*[-–,;→ ]\s*", text.strip()))
        counts = " + ".join(f"{count_parameters(pair):,}" for pair in pairwise(sizes))
        self.frame.html(
            "calculator-result", joined([counts, " = ", tag("b", f"{count_parameters(sizes):,}")])
        )
        self._sizes_to_count = text

    def draw(self) -> None:
        session, frame = self.session, self.frame
        reading, selection, index = session.reading, session.selection, self._index
        run, editable = reading.run, index is not None and session.allows("edit")
        self._calculator.show(self._sizes_to_count)
        if index is None:
            frame.text("parameter-name", "Select a number, or a line in the network.")
        else:
            name = sentence(parameter_name(run, selection.layer or 0, selection.unit, selection.source or 0))
            frame.text("parameter-name", f"{name}: {fixed(run.network.parameters[index], 4)}")
        # While training moves the value, the field stays empty, or it would fight the typist.
        self._value.show("" if index is None or session.playing else f"{run.network.parameters[index]:.6g}")
        self._value.update(disabled=not editable)
        self._cut.update(
            disabled=not editable, label="Reconnect" if index is not None and run.cut[index] else "Cut"
        )
        for slot in ("parameter-value", "parameter-cut"):
            frame.show(slot, session.offers("edit"))
        if self.changed("shapes", run.network.sizes):
            frame.html("shapes", _shapes(run))
        self._draw_matrices(reading)

    def _draw_matrices(self, reading: Metrics) -> None:
        run, selection = reading.run, self.session.selection
        sizes, layer = run.network.sizes, selection.layer or 0
        small = len(run.network.parameters) <= _ALL_AT_ONCE
        if self.changed("selection", selection._replace(point=None)):
            self.frame.command("revealChosen")
            if selection.source != BIAS:
                self._part = (selection.source or 0) // _COLUMNS
        parts = _parts(sizes[layer])
        self._part = min(self._part, len(parts) - 1)
        if self.changed("choosers", sizes, layer, self._part, self.session.events):
            self.frame.show("parameter-choosers", not small)
            self.frame.html("parameter-layers", _layer_chooser(run, layer))
            self.frame.show("parameter-inputs", len(parts) > 1)
            self._inputs.show(self._part, {index: _span(part) for index, part in enumerate(parts)})
        if not self.sheet_changed(run, selection, self._part, self.session.events):
            return
        shown = dict(enumerate(map(range, sizes[:-1]))) if small else {layer: parts[self._part]}
        matrices = [_matrix(run, layer, inputs, self._index) for layer, inputs in shown.items()]
        self.frame.html(
            "matrices", joined([*_collapsed(reading, shown.get(0, _parts(sizes[0])[0])), *matrices])
        )


def _parts(inputs: int) -> list[range]:
    return [range(inputs)[first : first + _COLUMNS] for first in range(0, inputs, _COLUMNS)]


def _span(part: range) -> str:
    return f"Inputs {part.start + 1:,} to {part.stop:,}" if len(part) > 1 else f"Input {part.stop:,}"


def _layer_name(run: Run, layer: int) -> str:
    return "Output" if layer == len(run.network.layers) - 1 else f"Layer {layer + 1}"


def _layer_chooser(run: Run, shown: int) -> Markup:
    names = [_layer_name(run, layer) for layer in range(len(run.network.layers))]
    return joined(
        action(
            name.removeprefix("Layer "),
            "parameter-layer",
            layer,
            aria_label=name,
            aria_pressed=str(layer == shown).lower(),
        )
        for layer, name in enumerate(names)
    )


def _unit_heading(run: Run, layer: int, unit: int) -> str:
    named = layer == len(run.network.layers) - 1 and run.network.sizes[-1] > 1
    return shortened(run.problem.outputs[unit], 12) if named else f"unit {unit + 1}"


def _shapes(run: Run) -> Markup:
    rows: list[list[object]] = [
        [
            _layer_name(run, layer),
            f"{fan_out} × {fan_in}",
            fan_out,
            f"{count_parameters((fan_in, fan_out)):,}",
        ]
        for layer, (fan_in, fan_out) in enumerate(pairwise(run.network.sizes))
    ]
    rows.append(["In all", "", "", tag("b", f"{len(run.network.parameters):,}")])
    return tag("div", tag("h3", "Shapes"), table(["", "weights", "biases", "parameters"], rows))


def _matrix(run: Run, layer: int, inputs: range, chosen: int | None) -> Markup:
    """Built from plain strings, as this can be hundreds of cells. Only the headings hold users' text."""
    sizes, cut, values = run.network.sizes, run.cut, run.network.parameters
    fan_in, fan_out = sizes[layer : layer + 2]
    names = [
        shortened(run.problem.inputs[source], 12) if layer == 0 else f"from {source + 1}" for source in inputs
    ]
    rows = []
    for unit in range(fan_out):
        first_weight, cells = position(sizes, layer, unit, 0), []
        for source in [*inputs, BIAS]:
            index = first_weight + source if source != BIAS else position(sizes, layer, unit, BIAS)
            # One stop for the Tab key in each matrix; the arrow keys do the rest.
            state = (
                ' aria-pressed="true"'
                if index == chosen
                else ""
                if unit == 0 and source == inputs.start
                else ' tabindex="-1"'
            )
            event = f"parameter {layer} {unit} {source}"
            shown = "cut" if cut[index] else fixed(values[index])
            cells.append(f'<td><button type="button" data-action="{event}"{state}>{shown}</button></td>')
        rows.append(
            f'<tr><th scope="row">{escape(_unit_heading(run, layer, unit))}</th>{"".join(cells)}</tr>'
        )
    header = "".join(f'<th scope="col">{escape(name)}</th>' for name in [*names, "bias"])
    grid = tag("table", Markup(f"<thead><tr><td></td>{header}</tr></thead>{''.join(rows)}"), cls="matrix")
    return tag("div", tag("h3", _layer_name(run, layer), tag("small", f"{fan_out} × {fan_in}")), grid)


def _collapsed(reading: Metrics, inputs: range) -> list[Markup]:
    run = reading.run
    if run.network.activation.name != "identity" or len(run.network.layers) == 1:
        return []
    single = collapse(run.network)
    [(weights, biases)] = single.layers
    gap = np.abs(forward(single, reading.examples.x).logits - reading.trace.logits).max(initial=0)
    names = [shortened(run.problem.inputs[source], 12) for source in inputs]
    rows = [
        [
            _unit_heading(run, len(run.network.layers) - 1, unit),
            *map(fixed, weights[unit, inputs]),
            fixed(bias),
        ]
        for unit, bias in enumerate(biases)
    ]
    note = f"{len(weights)} × {len(weights.T)}; its outputs differ by at most {number(gap, 1)}"
    title = tag("h3", "All layers multiplied out", tag("small", note))
    return [tag("div", title, table(["", *names, "bias"], rows), cls="whole-row")]
