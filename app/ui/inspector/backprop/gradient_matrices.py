"""Each layer's gradient, for one point or for many, laid out like its weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from nnlib.arrays import Array
from nnlib.backprop import backward
from nnlib.core import Linear, Values

from ....analysis.probe import Probe, next_gradient
from ....grammar import plural
from ....session.view_state import ViewState
from ....training.metrics import Metrics
from ....training.run import Run
from ....training.selection import Address, layer_name
from ...toolkit.loss_units import loss_in_full
from ...toolkit.markup import action, fixed, joined, table, tag
from ...toolkit.names import told_apart
from ...toolkit.sums import enough_digits

_MOST_SHOWN = 8  # rows and columns of a larger matrix: the block that holds the chosen weight
_ROWS = {"point": "This point", "batch": "The next batch", "all": "All training points"}
_MOST_NAMED = 12  # points of a batch


@dataclass(frozen=True)
class GradientState(ViewState):
    rows: str = "point"  # whose gradients are shown


def gradient_matrices(
    example: Probe, chosen: Address, rows: str, figures: Metrics | None, no_batch: str
) -> Markup:
    """`figures` is needed for all the training points. `no_batch` is any reason not to show the batch."""
    run, means = example.run, None
    if figures:
        means = backward(run.network, figures.trace, figures.examples.y)
        count = len(figures.examples.y)
        sample = "a sample of " if count < len(run.problem.train.x) else ""
        words = (
            f"The mean over {sample}{plural(count, 'training point')}, without any penalty. {example.caveat}"
        )
    elif rows == "batch":
        words, means = (no_batch, []) if no_batch else _of_next_batch(run)
    else:
        words = "Each is its row’s error × its column’s input."
    matrices = (
        _point_matrix(example, layer, chosen, piece)
        if means is None
        else _mean_matrix(run, layer, chosen, piece, means)
        for layer, pieces in enumerate(example.trace.pieces if means != [] else [])
        for piece in pieces
        if isinstance(piece, Linear)
    )
    buttons = (
        action(label, "backprop:gradients", name, aria_pressed=name == rows) for name, label in _ROWS.items()
    )
    return joined(
        [
            tag("div", *buttons, cls="buttons", role="group", aria_label="Gradients of"),
            tag("p", f"{words.strip()} {loss_in_full(run)}", cls="hint"),
            tag("div", *matrices, cls="columns"),
        ]
    )


def _of_next_batch(run: Run) -> tuple[str, list[Values]]:
    rows, _, slopes = next_gradient(run)
    named = f" ({', '.join(str(row + 1) for row in rows)})" if len(rows) <= _MOST_NAMED else ""
    penalty = ", plus the penalty’s gradient" if run.settings.l1 or run.settings.l2 else ""
    words = f"The mean over the {plural(len(rows), 'point')} of step {run.state.step + 1:,}{named}{penalty}."
    return words, run.network.layout.split(slopes)


def _block(count: int, around: int) -> range:
    return range(count)[around // _MOST_SHOWN * _MOST_SHOWN :][:_MOST_SHOWN]


def _shown(run: Run, layer: int, chosen: Address) -> tuple[range, range]:
    """The units and the inputs."""
    fan_in, fan_out = run.network.sizes[layer : layer + 2]
    near = chosen if chosen.layer == layer else Address(layer, 0)
    return _block(fan_out, near.unit), _block(fan_in, near.column)


def _mean_matrix(run: Run, layer: int, chosen: Address, piece: Linear, means: list[Values]) -> Markup:
    (units, columns), (_, weights, biases) = _shown(run, layer, chosen), piece.reads
    values = np.column_stack([means[layer][weights][np.ix_(units, columns)], means[layer][biases][0, units]])
    return _matrix(run, layer, chosen, piece, values + 0.0)


def _point_matrix(example: Probe, layer: int, chosen: Address, piece: Linear) -> Markup:
    errors, (units, columns) = example.gradients[layer][piece.makes][0], _shown(example.run, layer, chosen)
    inputs = [*example.trace.inputs[layer][0, columns], 1.0]
    products = np.outer(errors[units], inputs) + 0.0
    # A quarter of the last digit that `fixed` writes
    allowed = np.select([abs(products) < 5e-4, abs(products) < 1e5], [2.5e-3 * abs(products), 2.5e-4], 0.25)
    texts = enough_digits(
        [*errors[units], *inputs],
        lambda shown: bool((abs(np.outer(*np.split(shown, [len(units)])) - products) <= allowed).all()),
        fixed,
    )
    return _matrix(example.run, layer, chosen, piece, products, texts)


def _matrix(
    run: Run, layer: int, chosen: Address, piece: Linear, values: Array, factors: Sequence[str] = ()
) -> Markup:
    """One point's `factors` are each row's error, and then each column's input."""
    (units, columns), (_, weights, biases) = _shown(run, layer, chosen), piece.reads
    fan_in, fan_out = run.network.sizes[layer : layer + 2]
    sources = [*((column, weights) for column in columns), (0, biases)]
    names = [f"from {each + 1}" if layer else told_apart(run.problem.inputs, 9)[each] for each in columns]
    greyed = [tag("i", text) for text in factors]
    rows: list[list[object]] = [["input", "", *greyed[len(units) :]]] if factors else []
    for index, (unit, own) in enumerate(zip(units, values, strict=True)):
        marked = (
            tag("b", cell) if (layer, unit, *source) == chosen else cell
            for source, cell in zip(sources, map(fixed, own), strict=True)
        )
        rows.append([f"unit {unit + 1}", *greyed[index : index + 1], *marked])
    header = ["", *(["error"] if factors else []), *names, "bias"]
    shape = f"{fan_out} × {fan_in}"
    if max(fan_in, fan_out) > _MOST_SHOWN:
        shape += f", of which {len(units)} × {len(sources) - 1} are shown"
    title = tag("h3", layer_name(run.network.sizes, layer, weights), tag("small", shape))
    return tag("div", joined([title, table(header, rows)]), cls="gradient-matrix")
