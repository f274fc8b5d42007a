"""Every weight and bias as a number that can be changed, and how many there are."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from markupsafe import Markup, escape

from nnlib import forward
from nnlib.extras.surgery import can_collapse, collapse
from nnlib.network import count_parameters

from ....session.commands import edits
from ....session.commands.display import MATRIX_COLUMNS, select
from ....session.session import Session
from ....session.state import State
from ....session.view_state import SheetState, ViewState
from ....settings.value_types import Number, Series
from ....training.metrics import metrics_of
from ....training.run import Run
from ....training.selection import (
    BIAS,
    GAIN,
    GATE_BIAS,
    SHIFT,
    WORDS,
    column_of,
    gate_source,
    parameter_name,
    position,
    sources,
)
from ...toolkit.frame import Frame
from ...toolkit.markup import action, fixed, joined, number, sentence, table, tag
from ...toolkit.names import told_apart
from ...toolkit.view import SHEET, View, memoised
from ...toolkit.weight_drag import chosen_parameter
from ...toolkit.widgets import Button, Field, Select

_ALL_AT_ONCE = 300  # parameters; a larger network shows one part of one layer at a time
_SIZES = Series(Number(1, 10**9, whole=True), most=200, least=2)


@dataclass(frozen=True)
class CalculatorState(ViewState):
    sizes: str = "784-128-64-10"


class ParametersView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._value = Field(frame, "parameter-value", self._type, placeholder="new value")
        self._cut = Button(frame, "parameter-cut", "Cut", self._toggle_cut)
        self._calculator = Field(frame, "calculator", self._count)
        self._inputs = Select(
            frame, "parameter-inputs", {0: ""}, lambda part: session.show(SheetState, matrix_part=part)
        )

    def on_choose(self, layer: str, unit: str, source: str) -> None:
        self.session.do(select, layer=int(layer), unit=int(unit), source=int(source))
        self.frame.request("focus", "parameter-value")

    def on_layer(self, layer: str) -> None:
        self.session.do(select, layer=int(layer), unit=0, source=None)

    def _type(self, text: str) -> None:
        if (index := chosen_parameter(self.session.state)) is not None and text.strip():
            self.session.do(edits.set_parameter, index, text)

    def _toggle_cut(self) -> None:
        if (index := chosen_parameter(self.session.state)) is not None:
            self.session.do(edits.set_cut, [index], not self.session.state.run.cut[index])

    def _count(self, text: str) -> None:
        _sizes_to_count(text)
        self.session.show(CalculatorState, sizes=text)

    def draw(self, state: State) -> None:
        frame, run, selection, index = self.frame, state.run, state.selection, chosen_parameter(state)
        editable = index is not None and state.settings.allows("edit")
        if index is None:
            frame.text("parameter-name", "Select a number, or drag it sideways.")
        else:
            name = sentence(parameter_name(run, selection.layer or 0, selection.unit, selection.source or 0))
            frame.text("parameter-name", f"{name}: {fixed(run.network.parameters[index], 4)}")
        # While training moves the value, the field stays empty, or it would fight the typist.
        self._value.show("" if index is None or state.playing else f"{run.network.parameters[index]:.6g}")
        self._value.update(disabled=not editable)
        self._cut.update(
            disabled=not editable, label="Reconnect" if index is not None and run.cut[index] else "Cut"
        )
        for slot in ("parameter-value", "parameter-cut"):
            frame.show(slot, state.settings.offers("edit"))
        sizes, layer, part = run.network.sizes, selection.layer or 0, state.view(SheetState).matrix_part
        part = min(
            (column_of(selection.source or 0) or 0) // MATRIX_COLUMNS if part is None else part,
            len(_parts(sizes[layer])) - 1,
        )
        small = len(run.network.parameters) <= _ALL_AT_ONCE
        self._draw_calculator(state.view(CalculatorState).sizes)
        self._draw_choosers(sizes, layer, part, small)
        self._draw_matrices(
            run, layer, part, small, index, selection.which if state.settings.allows("edit") else None
        )
        self._reveal(selection[:4])

    @memoised
    def _draw_calculator(self, text: str) -> None:
        sizes = _sizes_to_count(text)
        counts = " + ".join(f"{count_parameters(pair):,}" for pair in pairwise(sizes))
        self._calculator.show(text)
        self.frame.html(
            "calculator-result", joined([counts, " = ", tag("b", f"{count_parameters(sizes):,}")])
        )

    @memoised
    def _draw_choosers(self, sizes: tuple[int, ...], layer: int, part: int, small: bool) -> None:
        parts = _parts(sizes[layer])
        self.frame.show("parameter-choosers", not small)
        self.frame.html("parameter-layers", _layer_chooser(sizes, layer))
        self.frame.show("parameter-inputs", len(parts) > 1)
        self._inputs.show(part, {index: _span(each) for index, each in enumerate(parts)})

    @memoised
    def _draw_matrices(
        self, run: Run, layer: int, part: int, small: bool, chosen: int | None, editable: int | None
    ) -> None:
        """`editable` is the number of the network, unless its weights are locked."""
        if self.frame.is_due(SHEET):
            sizes = run.network.sizes
            shown = dict(enumerate(map(range, sizes[:-1]))) if small else {layer: _parts(sizes[layer])[part]}
            matrices = [
                matrix
                for layer, inputs in shown.items()
                for matrix in _matrices(run, layer, inputs, chosen, editable)
            ]
            self.frame.html(
                "matrices", joined([*_collapsed(run, shown.get(0, _parts(sizes[0])[0])), *matrices])
            )
            self.frame.html("shapes", _shapes(run))

    @memoised
    def _reveal(self, weight: object) -> None:
        self.frame.request("revealChosen")


def _sizes_to_count(text: str) -> tuple[int, ...]:
    return _SIZES.parse(re.split(r"\s*[-–,;→ ]\s*", text.strip()))


def _parts(inputs: int) -> list[range]:
    return [range(inputs)[first : first + MATRIX_COLUMNS] for first in range(0, inputs, MATRIX_COLUMNS)]


def _span(part: range) -> str:
    return f"Inputs {part.start + 1:,} to {part.stop:,}" if len(part) > 1 else f"Input {part.stop:,}"


def _layer_name(sizes: tuple[int, ...], layer: int) -> str:
    return "Output" if layer == len(sizes) - 2 else f"Layer {layer + 1}"


def _layer_chooser(sizes: tuple[int, ...], shown: int) -> Markup:
    names = [_layer_name(sizes, layer) for layer in range(len(sizes) - 1)]
    return joined(
        action(
            name.removeprefix("Layer "),
            "parameters:layer",
            layer,
            aria_label=name,
            aria_pressed=str(layer == shown).lower(),
        )
        for layer, name in enumerate(names)
    )


def _unit_heading(run: Run, layer: int, unit: int) -> str:
    named = layer == len(run.network.layers) - 1 and run.network.sizes[-1] > 1
    return told_apart(run.problem.outputs, 12)[unit] if named else f"unit {unit + 1}"


def _shapes(run: Run) -> Markup:
    network, rows = run.network, list[list[object]]()
    for layer, (fan_in, fan_out) in enumerate(pairwise(network.sizes)):
        count = fan_out * len(sources(network, layer))
        others = count - fan_out * (fan_in + 1)
        rows.append(
            [_layer_name(network.sizes, layer), f"{fan_out} × {fan_in}", fan_out, f"{others:,}", f"{count:,}"]
        )
    rows.append(["In all", "", "", "", tag("b", f"{len(network.parameters):,}")])
    extras = " and ".join(["norm"] * (network.options.norm != "none") + ["gate"] * network.options.gated)
    header: list[object] = ["", "weights", "biases", extras, "parameters"]
    if not extras:
        header, *rows = ([*row[:3], row[4]] for row in [header, *rows])
    return tag("div", tag("h3", "Shapes"), table(header, rows))


def _matrices(run: Run, layer: int, inputs: range, chosen: int | None, editable: int | None) -> list[Markup]:
    """The layer's own, and its gate's if it has one."""
    name, present = _layer_name(run.network.sizes, layer), sources(run.network, layer)
    parts = {name: [*inputs, *(source for source in (BIAS, GAIN, SHIFT) if source in present)]}
    if GATE_BIAS in present:
        parts[f"{name}’s gate"] = [*map(gate_source, inputs), GATE_BIAS]
    return [_matrix(run, layer, title, columns, chosen, editable) for title, columns in parts.items()]


def _matrix(
    run: Run, layer: int, title: str, columns: list[int], chosen: int | None, editable: int | None
) -> Markup:
    """Built from plain strings, as this can be hundreds of cells. Only the headings hold users' text."""
    network, cut, values = run.network, run.cut, run.network.parameters
    fan_in, fan_out = network.sizes[layer : layer + 2]
    rows = []
    for unit in range(fan_out):
        cells = []
        for source in columns:
            index = position(network, layer, unit, source)
            # One stop for the Tab key in each matrix; the arrow keys do the rest.
            is_first = unit == 0 and source == columns[0]
            state = ' aria-pressed="true"' if index == chosen else "" if is_first else ' tabindex="-1"'
            event = f"parameters:choose {layer} {unit} {source}"
            state += f' data-weight="{editable} {layer} {unit} {source}"' * (editable is not None)
            shown = "cut" if cut[index] else fixed(values[index])
            cells.append(f'<td><button type="button" data-action="{event}"{state}>{shown}</button></td>')
        rows.append(
            f'<tr><th scope="row">{escape(_unit_heading(run, layer, unit))}</th>{"".join(cells)}</tr>'
        )
    header = "".join(
        f'<th scope="col">{escape(_column_heading(run, layer, source))}</th>' for source in columns
    )
    grid = tag("table", Markup(f"<thead><tr><td></td>{header}</tr></thead>{''.join(rows)}"), cls="matrix")
    return tag("div", tag("h3", title, tag("small", f"{fan_out} × {fan_in}")), grid)


def _column_heading(run: Run, layer: int, source: int) -> str:
    column = column_of(source)
    if column is None:
        return WORDS[source].removeprefix("gate ")
    return told_apart(run.problem.inputs, 12)[column] if layer == 0 else f"from {column + 1}"


def _collapsed(run: Run, inputs: range) -> list[Markup]:
    if (
        run.network.activation.name != "identity"
        or len(run.network.layers) == 1
        or not can_collapse(run.network)
    ):
        return []
    single = collapse(run.network)
    [(weights, biases)] = single.layers
    gap = np.abs(forward(single, metrics_of(run).examples.x).logits - metrics_of(run).trace.logits).max(
        initial=0
    )
    names = told_apart(run.problem.inputs, 12)[inputs.start : inputs.stop]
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
