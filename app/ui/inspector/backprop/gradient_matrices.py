"""Each layer's gradient for one point, laid out like its weights."""

import numpy as np
from markupsafe import Markup

from nnlib.core import Linear

from ....analysis.probe import Probe
from ....training.selection import Address, layer_name
from ...toolkit.markup import fixed, joined, table, tag
from ...toolkit.names import told_apart
from ...toolkit.sums import enough_digits

_MOST_SHOWN = 8  # rows and columns of a larger matrix: the block that holds the chosen weight


def gradient_matrices(example: Probe, chosen: Address) -> Markup:
    matrices = (
        _matrix(example, layer, chosen, piece)
        for layer, pieces in enumerate(example.trace.pieces)
        for piece in pieces
        if isinstance(piece, Linear)
    )
    return tag("div", *matrices, cls="columns")


def _block(count: int, around: int) -> range:
    return range(count)[around // _MOST_SHOWN * _MOST_SHOWN :][:_MOST_SHOWN]


def _matrix(example: Probe, layer: int, chosen: Address, piece: Linear) -> Markup:
    run, errors, (_, weights, biases) = example.run, example.gradients[layer][piece.makes][0], piece.reads
    fan_in, fan_out = run.network.sizes[layer : layer + 2]
    near = chosen if chosen.layer == layer else Address(layer, 0)
    units, columns = _block(fan_out, near.unit), _block(fan_in, near.column)
    sources = [*((column, weights) for column in columns), (0, biases)]
    inputs = [*example.trace.inputs[layer][0, columns], 1.0]
    names = [f"from {each + 1}" if layer else told_apart(run.problem.inputs, 9)[each] for each in columns]
    products = np.outer(errors[units], inputs) + 0.0
    # A quarter of the last digit that `fixed` writes
    allowed = np.select([abs(products) < 5e-4, abs(products) < 1e5], [2.5e-3 * abs(products), 2.5e-4], 0.25)
    texts = enough_digits(
        [*errors[units], *inputs],
        lambda shown: bool((abs(np.outer(*np.split(shown, [len(units)])) - products) <= allowed).all()),
        fixed,
    )
    rows: list[list[object]] = [["input", "", *(tag("i", text) for text in texts[len(units) :])]]
    for unit, error, own in zip(units, texts, products, strict=False):
        marked = (
            tag("b", cell) if (layer, unit, *source) == chosen else cell
            for source, cell in zip(sources, map(fixed, own), strict=True)
        )
        rows.append([f"unit {unit + 1}", tag("i", error), *marked])
    shape = f"{fan_out} × {fan_in}"
    if max(fan_in, fan_out) > _MOST_SHOWN:
        shape += f", of which {len(units)} × {len(sources) - 1} are shown"
    title = tag("h3", layer_name(run.network.sizes, layer, weights), tag("small", shape))
    return tag("div", joined([title, table(["", "error", *names, "bias"], rows)]), cls="gradient-matrix")
