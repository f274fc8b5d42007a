"""Every weight and bias as a number that can be changed, and how many there are."""

import re
from dataclasses import dataclass
from itertools import pairwise
from math import prod

import numpy as np
from markupsafe import Markup

from nnlib import forward
from nnlib.extras.surgery import can_collapse, collapse
from nnlib.layout import is_matrix
from nnlib.network import count_parameters

from ....session.commands import edits
from ....session.commands.display import MATRIX_COLUMNS, select
from ....session.state import State
from ....session.view_state import SheetState, ViewState
from ....settings.value_types import Number, Series
from ....training.metrics import metrics_of
from ....training.pieces import kind_of
from ....training.run import Run
from ....training.selection import Address, layer_name, parameter_name
from ...toolkit.markup import action, fixed, joined, number, sentence, table, tag
from ...toolkit.names import told_apart
from ...toolkit.view import SHEET, View, memoised
from ...toolkit.weight_drag import chosen_parameter
from ...toolkit.widgets import Button, Field, Select
from .pasting import Pasting

_ALL_AT_ONCE = 300  # parameters; a larger network shows one part of one layer at a time
_MOST_ROWS = 32  # in one part of a matrix
_SIZES = Series(Number(1, 10**9, whole=True), most=200, least=2)


@dataclass(frozen=True)
class CalculatorState(ViewState):
    sizes: str = "784-128-64-10"


class ParametersView(View):
    def make(self) -> None:
        session, frame = self.session, self.frame
        self._value = Field(frame, "parameter-value", self._type, placeholder="new value")
        self._cut = Button(frame, "parameter-cut", "Cut", self._toggle_cut)
        self._calculator = Field(frame, "calculator", self._count)
        self._inputs = Select(
            frame, "parameter-inputs", {0: ""}, lambda part: session.show(SheetState, matrix_part=part)
        )
        self._units = Select(frame, "parameter-units", {0: ""}, self._choose_rows)
        self._pasting = Pasting(self)

    def _choose_rows(self, part: int) -> None:
        self.session.do(
            select, **self.session.state.selection.weight._replace(unit=part * _MOST_ROWS)._asdict()
        )

    def on_open_paste(self) -> None:
        self._pasting.complain("")

    def on_paste(self, text: str, *address: str) -> None:
        """Without an address, into the array of the chosen parameter."""
        self._pasting.paste(Address.parse(*address) if address else self.session.state.selection.weight, text)

    def on_choose(self, *address: str) -> None:
        self.session.do(select, **Address.parse(*address)._asdict())
        self.frame.request("focus", "parameter-value")

    def on_layer(self, layer: str) -> None:
        self.session.do(select, layer=int(layer), unit=0, array=None)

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
            name = sentence(parameter_name(run, selection.weight))
            frame.text("parameter-name", f"{name}: {fixed(run.network.parameters[index], 4)}")
        # While training moves the value, the field stays empty, or it would fight the typist.
        self._value.show("" if index is None or state.playing else f"{run.network.parameters[index]:.6g}")
        self._value.update(disabled=not editable)
        self._cut.update(
            disabled=not editable, label="Reconnect" if index is not None and run.cut[index] else "Cut"
        )
        for slot in ("parameter-value", "parameter-cut", "parameter-paste"):
            frame.show(slot, state.settings.offers("edit"))
        frame.attribute("parameter-paste", "disabled", not state.settings.allows("edit"))
        self._pasting.draw(state)
        sizes, layer, part = run.network.sizes, selection.layer or 0, state.view(SheetState).matrix_part
        part = selection.weight.column // MATRIX_COLUMNS if part is None else part
        part = min(part, len(_parts(sizes[layer])) - 1)
        small = len(run.network.parameters) <= _ALL_AT_ONCE
        self._draw_calculator(state.view(CalculatorState).sizes)
        rows = selection.unit // _MOST_ROWS
        self._draw_choosers(sizes, layer, rows, part, small)
        self._draw_matrices(
            run, layer, rows, part, small, index, selection.which if state.settings.allows("edit") else None
        )
        self._reveal(selection[:5])

    @memoised
    def _draw_calculator(self, text: str) -> None:
        sizes = _sizes_to_count(text)
        counts = " + ".join(f"{count_parameters(pair):,}" for pair in pairwise(sizes))
        self._calculator.show(text)
        self.frame.html(
            "calculator-result", joined([counts, " = ", tag("b", f"{count_parameters(sizes):,}")])
        )

    @memoised
    def _draw_choosers(self, sizes: tuple[int, ...], layer: int, rows: int, part: int, small: bool) -> None:
        parts = _parts(sizes[layer])
        self.frame.show("parameter-choosers", not small)
        self.frame.html("parameter-layers", _layer_chooser(sizes, layer))
        self.frame.show("parameter-inputs", len(parts) > 1)
        self._inputs.show(part, _spans(parts, "Input"))
        units = _parts(sizes[layer + 1], _MOST_ROWS)
        self.frame.show("parameter-units", len(units) > 1)
        self._units.show(rows, _spans(units, "Unit"))

    @memoised
    def _draw_matrices(
        self,
        run: Run,
        layer: int,
        rows: int,
        part: int,
        small: bool,
        chosen: int | None,
        editable: int | None,
    ) -> None:
        """`editable` is the number of the network, unless its weights are locked."""
        if self.frame.is_due(SHEET):
            sizes = run.network.sizes
            shown = dict(enumerate(map(range, sizes[:-1]))) if small else {layer: _parts(sizes[layer])[part]}
            units = slice(None) if small else slice(rows * _MOST_ROWS, (rows + 1) * _MOST_ROWS)
            matrices = [
                matrix
                for layer, inputs in shown.items()
                for matrix in _matrices(run, layer, range(sizes[layer + 1])[units], inputs, chosen, editable)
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


def _parts(count: int, most: int = MATRIX_COLUMNS) -> list[range]:
    return [range(count)[first : first + most] for first in range(0, count, most)]


def _spans(parts: list[range], noun: str) -> dict[int, str]:
    return dict(
        enumerate(
            f"{noun}s {part.start + 1:,} to {part.stop:,}" if len(part) > 1 else f"{noun} {part.stop:,}"
            for part in parts
        )
    )


def _layer_chooser(sizes: tuple[int, ...], shown: int) -> Markup:
    names = [layer_name(sizes, layer) for layer in range(len(sizes) - 1)]
    return joined(
        action(name.removeprefix("Layer "), "parameters:layer", at, aria_label=name, aria_pressed=at == shown)
        for at, name in enumerate(names)
    )


def _unit_heading(run: Run, layer: int, unit: int) -> str:
    named = layer == len(run.network.layers) - 1 and run.network.sizes[-1] > 1
    return told_apart(run.problem.outputs, 12)[unit] if named else f"unit {unit + 1}"


def _shapes(run: Run) -> Markup:
    network, rows = run.network, list[list[object]]()
    for layer, plan in enumerate(network.plans):
        count = sum(prod(each.shape) for each in plan.parameters.values())
        others, name = count - plan.width * (plan.inputs + 1), layer_name(network.sizes, layer)
        rows.append([name, f"{plan.width} × {plan.inputs}", plan.width, f"{others:,}", f"{count:,}"])
    rows.append(["In all", "", "", "", tag("b", f"{len(network.parameters):,}")])
    first = network.plans[0]
    _, *extras = dict.fromkeys(kind_of(first.reader(name)).part for name in first.parameters)
    header: list[object] = ["", "weights", "biases", " and ".join(extras), "parameters"]
    if not extras:
        header, *rows = ([*row[:3], row[4]] for row in [header, *rows])
    return tag("div", tag("h3", "Shapes"), table(header, rows))


def _matrices(
    run: Run, layer: int, units: range, inputs: range, chosen: int | None, editable: int | None
) -> list[Markup]:
    """One for each array of weights, with a column for each other array that follows it."""
    tables: list[list[Address]] = []
    for array in run.network.plans[layer].parameters:
        if is_matrix(array):
            tables.append([Address(layer, units.start, column, array) for column in inputs])
        else:
            tables[-1].append(Address(layer, units.start, 0, array))
    return [_matrix(run, units, columns, chosen, editable) for columns in tables]


def _matrix(
    run: Run, units: range, columns: list[Address], chosen: int | None, editable: int | None
) -> Markup:
    """The buttons are plain strings, as there can be hundreds. Only the headings hold users' text."""
    network, cut, values, layer = run.network, run.cut, run.network.parameters, columns[0].layer
    fan_in, fan_out = network.sizes[layer : layer + 2]
    rows = []
    for unit in units:
        cells = [_unit_heading(run, layer, unit)]
        for at in (Address(layer, unit, each.column, each.array) for each in columns):
            index, text = at.position(network), at.text
            # One stop for the Tab key in each matrix; the arrow keys do the rest.
            state = (
                ' aria-pressed="true"' if index == chosen else "" if at == columns[0] else ' tabindex="-1"'
            )
            state += "" if editable is None else f' data-weight="{editable} {text}"'
            event, shown = f"parameters:choose {text}", "cut" if cut[index] else fixed(values[index])
            cells.append(Markup(f'<button type="button" data-action="{event}"{state}>{shown}</button>'))
        rows.append(cells)
    grid = table(["", *(_column_heading(run, at) for at in columns)], rows, cls="matrix")
    title = layer_name(network.sizes, layer, columns[0].array)
    shape = f"{fan_out} × {fan_in}, frozen" if network.plans[layer].frozen else f"{fan_out} × {fan_in}"
    return tag("div", tag("h3", title, tag("small", shape)), grid)


def _column_heading(run: Run, at: Address) -> str:
    if not at.is_weight:
        return at.word.split()[-1]
    return f"from {at.column + 1}" if at.layer else told_apart(run.problem.inputs, 12)[at.column]


def _collapsed(run: Run, inputs: range) -> list[Markup]:
    activations = {plan.activation.name for plan in run.network.plans if plan.activation}
    if activations != {"identity"} or not can_collapse(run.network):
        return []
    single = collapse(run.network)
    [(weights, biases)] = single.layers
    metrics = metrics_of(run)
    gap = np.abs(forward(single, metrics.examples.x).logits - metrics.trace.logits).max(initial=0)
    names = told_apart(run.problem.inputs, 12)[inputs.start : inputs.stop]
    last = len(run.network.plans) - 1
    rows = [
        [_unit_heading(run, last, unit), *map(fixed, weights[unit, inputs]), fixed(bias)]
        for unit, bias in enumerate(biases)
    ]
    note = f"{len(weights)} × {len(weights.T)}; its outputs differ by at most {number(gap, 1)}"
    title = tag("h3", "All layers multiplied out", tag("small", note))
    return [tag("div", title, table(["", *names, "bias"], rows), cls="whole-row")]
