"""What the student is looking at, and how the page names each parameter of a unit."""

from typing import NamedTuple

import numpy as np

from nnlib import Network
from nnlib.arrays import Flags
from nnlib.layers import has_skip

from ..grammar import isolated
from .run import Run

# A *source* is one parameter of a unit. From 0 upwards, it is the weight of that input.
BIAS, GAIN, SHIFT, GATE_BIAS = -1, -2, -3, -4
_NAMES = {BIAS: "biases", GAIN: "gain", SHIFT: "shift", GATE_BIAS: "gate biases"}
WORDS = {BIAS: "bias", GAIN: "gain", SHIFT: "shift", GATE_BIAS: "gate bias"}


def gate_source(column: int) -> int:
    """The source of the gate's weight for an input. Given that source, it gives the input back."""
    return GATE_BIAS - 1 - column


def column_of(source: int) -> int | None:
    """The input that a weight multiplies. Other parameters have none."""
    return source if source >= 0 else None if source in _NAMES else gate_source(source)


class Selection(NamedTuple):
    which: int = 0  # the network, when two are compared
    layer: int | None = None  # as in `Network.layers`, so the last is the output layer
    unit: int = 0
    source: int | None = None
    point: int | None = None  # a training row
    place: tuple[float, ...] | None = None  # where the probe is on the prediction plot, if not on `point`

    @property
    def weight(self) -> tuple[int, int, int]:
        """The layer, unit and source. The first stands in for any that is not chosen."""
        return self.layer or 0, self.unit, self.source or 0

    def within(self, runs: tuple[Run, ...]) -> "Selection":
        """Without whatever no longer exists."""
        kept = self if self.which < len(runs) else Selection(point=self.point, place=self.place)
        run = runs[kept.which]
        sizes = run.network.sizes
        if kept.point is not None and kept.point >= len(run.problem.train.x):
            kept = kept._replace(point=None)
        if kept.layer is None or kept.layer >= len(sizes) - 1 or kept.unit >= sizes[kept.layer + 1]:
            return Selection(kept.which, point=kept.point, place=kept.place)
        if kept.source is None or kept.source == BIAS or 0 <= kept.source < sizes[kept.layer]:
            return kept
        return kept if kept.source in sources(run.network, kept.layer) else kept._replace(source=None)


def sources(network: Network, layer: int) -> list[int]:
    """All the parameters of each unit in a layer."""
    inputs, is_hidden = range(network.sizes[layer]), layer < len(network.sizes) - 2
    norm = [GAIN, SHIFT] if is_hidden and network.options.norm != "none" else []
    gate = [*map(gate_source, inputs), GATE_BIAS] if is_hidden and network.options.gated else []
    return [*inputs, BIAS, *norm, *gate]


def place_in_layer(unit: int, source: int) -> tuple[str, int, int]:
    """The name that nnlib has for the parameter's array, and the row and column in it."""
    column = column_of(source)
    if column is None:
        return _NAMES[source], 0, unit
    return "weights" if source >= 0 else "gate weights", unit, column


def position(network: Network, layer: int, unit: int, source: int) -> int:
    """Where a parameter lies in the vector of all."""
    return network.layout.position(layer, *place_in_layer(unit, source))


def parameter_at(network: Network, index: int) -> tuple[int, int, int]:
    """The reverse of `position`: the layer, the unit and the source."""
    layer, name, row, column = network.layout.locate(index)
    if name.endswith("weights"):
        return layer, row, column if name == "weights" else gate_source(column)
    return layer, column, next(source for source, each in _NAMES.items() if each == name)


def is_skipped_on(network: Network, layer: int) -> bool:
    """Whether a skip carries a hidden layer's outputs past the next layer."""
    return has_skip(network.sizes, network.options, layer + 1)


def outgoing(run: Run, layer: int, unit: int) -> list[int]:
    network = run.network
    readers = [source for source in sources(network, layer + 1) if column_of(source) == unit]
    return [
        position(network, layer + 1, reader, source)
        for reader in range(network.sizes[layer + 2])
        for source in readers
    ]


def switched_off(run: Run) -> list[Flags]:
    """For each hidden layer, the units whose connections out are all cut."""
    network = run.network
    if run.recipe.cut is None:
        return [np.zeros(width, bool) for width in run.settings.hidden]
    return [
        np.logical_and.reduce(np.vstack([cuts[name] for name in cuts if name.endswith("weights")]))
        & (not is_skipped_on(network, layer))
        for layer, cuts in enumerate(network.layout.split(run.cut * 1.0)[1:])
    ]


def is_off(run: Run, layer: int, unit: int) -> bool:
    return bool(switched_off(run)[layer][unit])


def unit_name(run: Run, layer: int, unit: int) -> str:
    """Layer −1 is the inputs. People count from 1."""
    if layer < 0:
        return isolated(run.problem.inputs[unit])
    if layer < len(run.network.layers) - 1:
        return f"layer {layer + 1}, unit {unit + 1}"
    return "the output" if len(run.problem.outputs) == 1 else f"output {isolated(run.problem.outputs[unit])}"


def parameter_name(run: Run, layer: int, unit: int, source: int) -> str:
    target, column = unit_name(run, layer, unit), column_of(source)
    if column is None:
        return f"{WORDS[source]} of {target}"
    return f"{'gate ' * (source < 0)}weight from {unit_name(run, layer - 1, column)} to {target}"
