"""A run as a script for nnlib, the engine of the page, which repeats it batch for batch."""

from collections.abc import Iterator

import numpy as np

from ...grammar import plural
from ...settings.value_types import spell
from ...training.run import Run
from .common import batch_size, data_cell, docstring, epochs, listing, matrix_lines, steps_per_epoch
from .script import Cell, Long, Script


def nnlib_script(run: Run, trained: bool) -> Script:
    imports: list[str | Long] = [
        docstring(run),
        "",
        "import numpy as np",
        "",
        "# nnlib is the playground's engine. Its folder must lie beside this script.",
        "from nnlib import ACTIVATIONS, HEADS, Examples, Layer, Network, Recipe, State, evaluate, train",
        "from nnlib.network import flatten",
    ]
    return [
        Cell("Imports", imports),
        Cell("The network and its training", [*_set_up(run)]),
        data_cell(run.problem, "np"),
        Cell("The weights", [*_weights(run, trained)]),
        Cell("Run it", [*_main(run)]),
    ]


def _set_up(run: Run) -> Iterator[str | Long]:
    settings, network = run.settings, run.network
    yield f"sizes = {network.sizes}"
    yield f'activation, head = ACTIVATIONS["{network.activation.name}"], HEADS["{network.head.name}"]'
    arguments = [f'"{settings.optimizer}"', f"rate={spell(settings.lr)}", f"batch={batch_size(run)}"]
    arguments += [f"{key}={spell(settings[key])}" for key in ("l1", "l2") if settings[key]]
    arguments += [f"seed={settings.seed}"]
    if run.cut.any():
        yield "# The parameters at these positions are cut, and stay 0."
        yield from listing("CUTS", np.flatnonzero(run.cut).tolist(), "cut")
        arguments += [f"cut=np.isin(np.arange({len(network.parameters)}), CUTS)"]
    yield f"recipe = Recipe({', '.join(arguments)})"


def _weights(run: Run, trained: bool) -> Iterator[str | Long]:
    def lines() -> Iterator[str]:
        for layer in run.network.layers:
            yield from ["    (", "        ["]
            yield from matrix_lines(layer.weights, " " * 12)
            yield from ["        ],", f"        {layer.biases.tolist()!r},", "    ),"]

    when = "as trained" if trained else "as at step 0"
    yield f"# Each layer's weights and biases, {when} in the playground."
    yield "WEIGHTS = ["
    yield Long(plural(len(run.network.parameters), "number"), lines)
    yield "]"


def _main(run: Run) -> Iterator[str]:
    yield "layers = [Layer(np.array(weights), np.array(biases)) for weights, biases in WEIGHTS]"
    yield "network = Network(sizes, flatten(layers), activation, head)"
    yield "data = Examples(x_train, y_train)"
    yield 'print("train, before:", evaluate(network, data))'
    yield f"state = train(State(network), data, recipe, steps={epochs(run) * steps_per_epoch(run)})"
    yield 'print("train:", evaluate(state.network, data))'
    if len(run.problem.test.x):
        yield 'print("test:", evaluate(state.network, Examples(x_test, y_test)))'
