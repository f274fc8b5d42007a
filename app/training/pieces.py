"""One entry for each kind of piece: how the page names it, draws it and exports it."""

from collections.abc import Mapping
from typing import NamedTuple

from nnlib.core import Activate, Linear, Piece
from nnlib.layers import Add, BatchNorm, Dropout, Gate, LayerNorm, Multiply, NormalizeWithStatistics, Rescale


class Kind(NamedTuple):
    part: str  # of the layer. Its arrays go under this name in run files and in PyTorch
    slopes: tuple[str, ...] = ()  # in the chain rule: its slope for each array that it reads. "" is always 1
    result: str = ""  # the words before its value, where a point is followed through the layer
    legend: str = ""  # a sentence under the diagram
    caveat: str = ""  # how it acts outside training, if that differs
    mixes_units: bool = False  # whether each unit's result depends on the layer's other units
    module: str = ""  # in PyTorch, where `inputs` and `units` are known and {0} is the piece
    line: str = ""  # of `forward`, which makes h from the layer's input x. Without one, the module acts on h
    arrays: Mapping[str, str] = {}  # PyTorch's names for its arrays, where those differ
    definition: str = ""  # of the module, if PyTorch lacks it


_SUM = Kind("linear", ("", "its input", "a bias’s input"), module="nn.Linear(inputs, units)")

# fmt: off
KINDS: dict[type[Piece], Kind] = {
    Linear: _SUM._replace(line="h = self.linear(x)", arrays={"weights": "weight", "biases": "bias"}),
    LayerNorm: Kind("norm", ("error after layer norm",), mixes_units=True, module="nn.LayerNorm(units)",
        legend="A green line before a layer is its layer norm."),
    BatchNorm: Kind("norm", caveat="batch norm uses its running statistics", module="nn.BatchNorm1d(units)",
        legend="A green stroke before a unit is its batch norm."),
    NormalizeWithStatistics: Kind("norm", ("inverse spread",),
        arrays={"mean": "running_mean", "variance": "running_var"}),
    Rescale: Kind("norm", ("gain", "normalised sum", "a bias’s input"), "after the norm",
        arrays={"gain": "weight", "shift": "bias"}),
    Activate: Kind("activation", ("unit’s slope",), "after the activation"),
    Gate: _SUM._replace(part="gate", result="its gate is", legend="The gates’ weights are not drawn.",
        line="h = h * self.gate(x)", arrays={"gate weights": "weight", "gate biases": "bias"}),
    Multiply: Kind("gate", ("gate", "activation"), "their product is"),
    Dropout: Kind("dropout", caveat="no unit is dropped", module="nn.Dropout({0.rate})"),
    Add: Kind("skip", ("", ""), "plus the skip", "Dashed arcs add a unit to the next.", line="h = h + x"),
}
# fmt: on


def kind_of(piece: Piece) -> Kind:
    return KINDS[type(piece)]
