"""Each layer's gradient for one point, laid out like its weights."""

from markupsafe import Markup

from ..analysis.worked_example import WorkedExample
from ..training.selection import BIAS
from .markup import fixed, joined, shortened, table, tag

_MOST_SHOWN = 8  # rows and columns of a larger matrix: the block that holds the chosen weight


def gradient_matrices(example: WorkedExample, chosen: tuple[int, int, int]) -> Markup:
    layers = range(len(example.run.network.layers))
    return tag("div", *(_matrix(example, layer, chosen) for layer in layers), cls="columns")


def _block(count: int, around: int) -> range:
    return range(count)[max(0, around) // _MOST_SHOWN * _MOST_SHOWN :][:_MOST_SHOWN]


def _matrix(example: WorkedExample, layer: int, chosen: tuple[int, int, int]) -> Markup:
    run, errors = example.run, example.errors[layer]
    fan_in, fan_out = run.network.sizes[layer : layer + 2]
    _, unit, source = chosen if chosen[0] == layer else (layer, 0, 0)
    units, sources = _block(fan_out, unit), [*_block(fan_in, source), BIAS]
    inputs = [example.input(layer, source) for source in sources]
    names = [f"from {each + 1}" if layer else shortened(run.problem.inputs[each], 9) for each in sources[:-1]]
    rows: list[list[object]] = [["input", "", *(tag("i", fixed(value)) for value in inputs)]]
    for unit in units:
        cells = [fixed(errors[unit] * value + 0.0) for value in inputs]
        marked = (
            tag("b", cell) if (layer, unit, source) == chosen else cell
            for source, cell in zip(sources, cells, strict=True)
        )
        rows.append([f"unit {unit + 1}", tag("i", fixed(errors[unit])), *marked])
    shape = f"{fan_out} × {fan_in}"
    if max(fan_in, fan_out) > _MOST_SHOWN:
        shape += f", of which {len(units)} × {len(sources) - 1} are shown"
    title = tag("h3", "Output" if example.is_output(layer) else f"Layer {layer + 1}", tag("small", shape))
    return tag("div", joined([title, table(["", "error", *names, "bias"], rows)]), cls="gradient-matrix")
