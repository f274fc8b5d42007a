"""Each layer's gradient for one point, laid out like its weights."""

import numpy as np
from markupsafe import Markup

from ....analysis.worked_example import WorkedExample
from ....training.selection import BIAS, GATE_BIAS, column_of, gate_source
from ...toolkit.markup import fixed, joined, table, tag
from ...toolkit.names import told_apart
from ...toolkit.sums import enough_digits

_MOST_SHOWN = 8  # rows and columns of a larger matrix: the block that holds the chosen weight


def gradient_matrices(example: WorkedExample, chosen: tuple[int, int, int]) -> Markup:
    matrices = (
        _matrix(example, layer, chosen, of_gate)
        for layer, gradients in enumerate(example.gradients)
        for of_gate in [False, True][: 1 + ("gate" in gradients)]
    )
    return tag("div", *matrices, cls="columns")


def _block(count: int, around: int) -> range:
    return range(count)[max(0, around) // _MOST_SHOWN * _MOST_SHOWN :][:_MOST_SHOWN]


def _matrix(example: WorkedExample, layer: int, chosen: tuple[int, int, int], of_gate: bool) -> Markup:
    run, errors = example.run, example.gradients[layer]["gate" if of_gate else "sum"][0]
    fan_in, fan_out = run.network.sizes[layer : layer + 2]
    _, unit, source = chosen if chosen[0] == layer else (layer, 0, 0)
    units, sources = _block(fan_out, unit), [*_block(fan_in, column_of(source) or 0), BIAS]
    inputs = [example.input(layer, source) for source in sources]
    names = [
        f"from {each + 1}" if layer else told_apart(run.problem.inputs, 9)[each] for each in sources[:-1]
    ]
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
        cells = list(map(fixed, own))
        marked = (
            tag("b", cell)
            if (layer, unit, (GATE_BIAS if source == BIAS else gate_source(source)) if of_gate else source)
            == chosen
            else cell
            for source, cell in zip(sources, cells, strict=True)
        )
        rows.append([f"unit {unit + 1}", tag("i", error), *marked])
    shape = f"{fan_out} × {fan_in}"
    if max(fan_in, fan_out) > _MOST_SHOWN:
        shape += f", of which {len(units)} × {len(sources) - 1} are shown"
    title = tag(
        "h3",
        "Output" if example.is_output(layer) else f"Layer {layer + 1}" + "’s gate" * of_gate,
        tag("small", shape),
    )
    return tag("div", joined([title, table(["", "error", *names, "bias"], rows)]), cls="gradient-matrix")
