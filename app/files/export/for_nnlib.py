"""A run as a script for nnlib, the engine of the page, which repeats it batch for batch."""

from collections.abc import Iterator

import numpy as np

from nnlib.layers import PLAIN

from ...grammar import plural
from ...settings.value_types import spell
from ...training.run import Run
from .common import array_lines, batch_size, data_cell, docstring, epochs, listing, steps_per_epoch
from .script import Cell, Long, Script

_IMPORTS = {
    "custom_activation": "from nnlib.formula import custom_activation",
    "with_squared_loss": "from nnlib.heads import with_squared_loss",
    "Options": "from nnlib.layers import Options",
}


def nnlib_script(run: Run, trained: bool) -> Script:
    set_up = [*_set_up(run)]
    imports: list[str | Long] = [
        docstring(run),
        "",
        "import numpy as np",
        "",
        "# nnlib is the playground's engine. Its folder must lie beside this script.",
        "from nnlib import HEADS, Examples, Recipe, State, evaluate, make_network, train",
        *(line for name, line in _IMPORTS.items() if f"{name}(" in str(set_up[0])),
    ]
    return [
        Cell("Imports", imports),
        Cell("The network and its training", set_up),
        data_cell(run, "np"),
        Cell("The weights", [*_weights(run, trained)]),
        Cell("Run it", [*_main(run)]),
    ]


def _set_up(run: Run) -> Iterator[str | Long]:
    settings, network = run.settings, run.network
    head = f'HEADS["{network.head.name}"]'
    names = [
        f"custom_activation({settings.formula!r})" if name == "custom" else f'"{name}"'
        for name in settings.activations or [settings.activation]
    ]
    parts = [
        str(network.sizes),
        head if network.head is run.problem.head else f"with_squared_loss({head})",
        f"[{', '.join(names)}]" if settings.activations else names[0],
    ]
    if chosen := [
        f"{key}={value!r}" for key, value in network.options._asdict().items() if value != getattr(PLAIN, key)
    ]:
        parts.append(f"options=Options({', '.join(chosen)})")
    yield f"network = make_network({', '.join(parts)})"
    arguments = [f'"{settings.optimizer}"', f"rate={spell(settings.lr)}", f"batch={batch_size(run)}"]
    arguments += [f"{key}={spell(settings[key])}" for key in ("l1", "l2", "decay") if settings[key]]
    arguments += [f"seed={settings.seed}"]
    if run.cut.any():
        yield "# The parameters at these positions are cut, and stay 0."
        yield from listing("CUTS", np.flatnonzero(run.cut).tolist(), "cut")
        arguments += [f"cut=np.isin(np.arange({len(network.parameters)}), CUTS)"]
    yield f"recipe = Recipe({', '.join(arguments)})"


def _weights(run: Run, trained: bool) -> Iterator[str | Long]:
    def lines() -> Iterator[str]:
        for values in run.network.named():
            yield "    {"
            for name, array in values.items():
                yield from array_lines(name, name, array, " " * 8)
            yield "    },"

    when = "as trained" if trained else "as at step 0"
    yield f"# Each layer's numbers, {when} in the playground."
    yield "WEIGHTS = ["
    yield Long(plural(len(run.network.parameters), "number"), lines)
    yield "]"


def _main(run: Run) -> Iterator[str]:
    yield "for arrays, saved in zip(network.named(), WEIGHTS):"
    yield "    for name, values in saved.items():"
    yield "        arrays[name][:] = values"
    yield "data = Examples(x_train, y_train)"
    yield 'print("train, before:", evaluate(network, data))'
    yield f"state = train(State(network), data, recipe, steps={epochs(run) * steps_per_epoch(run)})"
    yield 'print("train:", evaluate(state.network, data))'
    if len(run.problem.test.x):
        yield 'print("test:", evaluate(state.network, Examples(x_test, y_test)))'
