"""What the student is looking at."""

from typing import NamedTuple

from nnlib.network import count_parameters

from ..grammar import isolated
from .run import Run

BIAS = -1


class Selection(NamedTuple):
    which: int = 0  # the network, when two are compared
    layer: int | None = None  # as in `Network.layers`, so the last is the output layer
    unit: int = 0
    source: int | None = None  # one of the unit's weights, by the input it multiplies, or BIAS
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
        return kept._replace(source=None) if (kept.source or 0) >= sizes[kept.layer] else kept


def position(sizes: tuple[int, ...], layer: int, unit: int, source: int) -> int:
    """Where a weight or bias lies in the vector of all parameters."""
    first, fan_in, fan_out = count_parameters(sizes[: layer + 1]), sizes[layer], sizes[layer + 1]
    return first + (fan_in * fan_out + unit if source == BIAS else fan_in * unit + source)


def outgoing(run: Run, layer: int, unit: int) -> list[int]:
    sizes = run.network.sizes
    return [position(sizes, layer + 1, reader, unit) for reader in range(sizes[layer + 2])]


def is_off(run: Run, layer: int, unit: int) -> bool:
    """A hidden unit is switched off when every connection out of it is cut."""
    return bool(run.cut[outgoing(run, layer, unit)].all())


def unit_name(run: Run, layer: int, unit: int) -> str:
    """Layer −1 is the inputs. People count from 1."""
    if layer < 0:
        return isolated(run.problem.inputs[unit])
    if layer < len(run.network.layers) - 1:
        return f"layer {layer + 1}, unit {unit + 1}"
    return "the output" if len(run.problem.outputs) == 1 else f"output {isolated(run.problem.outputs[unit])}"


def parameter_name(run: Run, layer: int, unit: int, source: int) -> str:
    target = unit_name(run, layer, unit)
    return (
        f"bias of {target}"
        if source == BIAS
        else f"weight from {unit_name(run, layer - 1, source)} to {target}"
    )
