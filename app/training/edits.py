"""Changes that a student makes to a network by hand."""

from collections.abc import Iterable

import numpy as np

from nnlib import surgery
from nnlib.arrays import Array

from ..settings.value_types import Number, Shaped
from .experiment import Experiment
from .run import Run
from .selection import position

TYPED_WEIGHT = Number(-1_000_000, 1_000_000)


def _overwrite(experiment: Experiment, which: int, parameters: Array, label: str, hand_set: bool) -> None:
    """`hand_set` makes these the starting weights, which Reset returns to and the link carries."""
    settings, run = experiment.settings, experiment.runs[which]
    if hand_set:
        values = np.where(run.cut, run.parked, parameters)
        if which == 0 and settings.compare:  # the second network would otherwise follow the first
            settings = settings.for_network(1, {"weights": settings.second().weights})
        settings = settings.for_network(which, {"weights": Shaped(run.network.sizes, tuple(values.tolist()))})
    experiment.edit(which, parameters, label, settings)


def set_parameter(experiment: Experiment, which: int, index: int, typed: object) -> None:
    value = TYPED_WEIGHT.parse(typed)
    set_cut(experiment, which, [index], False)
    parameters = experiment.runs[which].network.parameters.copy()
    parameters[index] = value
    _overwrite(experiment, which, parameters, "typed a weight", hand_set=True)


def set_cut(experiment: Experiment, which: int, indices: Iterable[int], cut: bool) -> None:
    settings, run = experiment.settings, experiment.runs[which]
    sizes = run.network.sizes
    before = set(run.settings.cut.for_shape(sizes))
    after = before.union(indices) if cut else before.difference(indices)
    if after == before:
        return
    if which == 0 and settings.compare:
        settings = settings.for_network(1, {"cut": settings.second().cut})
    experiment.change(
        settings.for_network(which, {"cut": Shaped(sizes, tuple(sorted(after))) if after else Shaped()})
    )


def outgoing(run: Run, layer: int, unit: int) -> list[int]:
    sizes = run.network.sizes
    return [position(sizes, layer + 1, reader, unit) for reader in range(sizes[layer + 2])]


def is_off(run: Run, layer: int, unit: int) -> bool:
    """A hidden unit is switched off when every connection out of it is cut."""
    return bool(run.cut[outgoing(run, layer, unit)].all())


def toggle(experiment: Experiment, which: int, layer: int, unit: int) -> None:
    """Switch a hidden unit off, or on again with the weights that it had."""
    run = experiment.runs[which]
    set_cut(experiment, which, outgoing(run, layer, unit), not is_off(run, layer, unit))


def kill(experiment: Experiment, which: int, layer: int, unit: int) -> None:
    run = experiment.runs[which]
    network = surgery.kill(run.network, run.problem.train.x, layer, unit)
    _overwrite(experiment, which, network.parameters, "killed a unit", hand_set=experiment.step == 0)


def revive(experiment: Experiment, which: int, layer: int, unit: int) -> None:
    run = experiment.runs[which]
    network = surgery.revive(run.network, experiment.metrics[which].examples.x, layer, unit)
    _overwrite(experiment, which, network.parameters, "revived a unit", hand_set=experiment.step == 0)


def try_leaky(experiment: Experiment, which: int) -> None:
    """Swap the activation under the present weights, whether or not "Keep weights" is on."""
    keep = experiment.settings.keep
    settings = experiment.settings.for_network(which, {"activation": "leaky-relu"})
    experiment.change(settings.with_values({"keep": True}))
    experiment.change(experiment.settings.with_values({"keep": keep}))
