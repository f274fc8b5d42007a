"""What the student is looking at, and how the page names each parameter of a unit."""

from typing import NamedTuple

import numpy as np

from nnlib import Network
from nnlib.arrays import Flags
from nnlib.layers import Add
from nnlib.layout import is_matrix

from ..grammar import isolated
from .run import Run


class Address(NamedTuple):
    """One parameter: a number in one of a layer's arrays."""

    layer: int  # as in `Network.plans`, so the last is the output layer
    unit: int
    column: int = 0  # the input that a weight multiplies
    array: str = "weights"

    @staticmethod
    def parse(layer: str, unit: str, column: str, *array: str) -> "Address":
        """From the words of `text`."""
        return Address(int(layer), int(unit), int(column), " ".join(array) or "weights")

    @property
    def text(self) -> str:
        return " ".join(map(str, self[:3] if self.array == "weights" else self))

    @property
    def is_weight(self) -> bool:
        return is_matrix(self.array)

    @property
    def word(self) -> str:
        return self.array.replace("weights", "weight").replace("biases", "bias")

    @property
    def cell(self) -> tuple[int, int]:
        """The row and the column in its array."""
        return (self.unit, self.column) if self.is_weight else (0, self.unit)

    def is_in(self, network: Network) -> bool:
        plans = network.plans[self.layer :]
        parameter = plans[0].parameters.get(self.array) if plans else None
        return parameter is not None and bool(np.less(self.cell, parameter.shape).all())

    def position(self, network: Network) -> int:
        """Where it lies in the vector of all parameters."""
        return network.layout.position(self.layer, self.array, *self.cell)


class Selection(NamedTuple):
    which: int = 0  # the network, when two are compared
    layer: int | None = None  # this and the next three are as in an `Address`
    unit: int = 0
    column: int = 0
    array: str | None = None  # None chooses the unit as a whole
    point: int | None = None  # a training row
    place: tuple[float, ...] | None = None  # where the probe is on the prediction plot, if not on `point`

    @property
    def weight(self) -> Address:
        """The first layer and the first weight stand in for any that is not chosen."""
        unit = self.layer or 0, self.unit
        return Address(*unit, self.column, self.array) if self.array else Address(*unit)

    def within(self, runs: tuple[Run, ...]) -> "Selection":
        """Without whatever no longer exists."""
        kept = self if self.which < len(runs) else Selection(point=self.point, place=self.place)
        run = runs[kept.which]
        sizes = run.network.sizes
        if kept.point is not None and kept.point >= len(run.problem.train.x):
            kept = kept._replace(point=None)
        if kept.layer is None or kept.layer >= len(sizes) - 1 or kept.unit >= sizes[kept.layer + 1]:
            return Selection(kept.which, point=kept.point, place=kept.place)
        return kept._replace(array=None) if kept.array and not kept.weight.is_in(run.network) else kept


def addresses(network: Network, layer: int, unit: int) -> list[Address]:
    """All the parameters of one unit."""
    plan = network.plans[layer]
    return [
        Address(layer, unit, column, array)
        for array in plan.parameters
        for column in range(plan.inputs if is_matrix(array) else 1)
    ]


def address_at(network: Network, position: int) -> Address:
    layer, array, row, column = network.layout.locate(position)
    return Address(layer, row, column, array) if is_matrix(array) else Address(layer, column, 0, array)


def outgoing(network: Network, layer: int, unit: int) -> list[int]:
    """The positions of the weights that read a hidden unit."""
    positions = network.layout.split(np.arange(network.layout.size, dtype=float))[layer + 1]
    return [int(each) for name in filter(is_matrix, positions) for each in positions[name][:, unit]]


def switched_off(run: Run) -> list[Flags]:
    """For each hidden layer, the units whose connections out are all cut."""
    network = run.network
    if run.recipe.cut is None:
        return [np.zeros(width, bool) for width in run.settings.hidden]
    return [
        np.logical_and.reduce(np.vstack([cuts[name] for name in filter(is_matrix, cuts)]))
        & (not plan.has(Add))
        for plan, cuts in zip(network.plans[1:], network.layout.split(run.cut * 1.0)[1:], strict=True)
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


def parameter_name(run: Run, at: Address) -> str:
    origin = f"from {unit_name(run, at.layer - 1, at.column)} to" if at.is_weight else "of"
    return f"{at.word} {origin} {unit_name(run, at.layer, at.unit)}"


def array_name(run: Run, at: Address) -> str:
    """Of the whole array that holds this parameter."""
    is_hidden = at.layer < len(run.network.plans) - 1
    layer = f"layer {at.layer + 1}" if is_hidden else "the output layer"
    return f"{at.array.removesuffix('s')}s of {layer}"


def layer_name(sizes: tuple[int, ...], layer: int, array: str = "weights") -> str:
    """Or that of the layer's part, such as its gate, which these weights belong to."""
    name = "Output" if layer == len(sizes) - 2 else f"Layer {layer + 1}"
    return name if array == "weights" else f"{name}’s {array.removesuffix(' weights')}"
