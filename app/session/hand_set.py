"""Hand-set weights and cuts fit one shape of network, so each shape keeps its own."""

from typing import NamedTuple

from nnlib.network import count_parameters

from ..data.problem import make_problem
from ..settings.schema import Settings
from ..settings.value_types import Shaped
from ..training.run import Run, carried_cuts, must_restart, retune, start

_MOST_SPARE = 12


class Slot(NamedTuple):
    which: int  # network A or B
    key: str  # "weights" or "cut"
    sizes: tuple[int, ...]
    on_table: bool  # weights that were trained on a table must not show up on other data


Spare = dict[Slot, Shaped]


def follow_shape(
    old: Settings,
    new: Settings,
    spare: Spare,
    runs: tuple[Run, ...],
    keys: tuple[str, ...] = ("weights", "cut"),
) -> tuple[Settings, Spare]:
    """Put aside what fitted the old shape, and bring back what fits the new one.

    Under "Keep weights" the values move with the `runs` instead, if those are given.
    """
    asked, kept = new, dict(spare)
    for which, (before, after) in enumerate(zip(old.per_network(), asked.per_network(), strict=False)):
        was, now = (
            Slot(which, "", make_problem(each).sizes(each.hidden), each.dataset == "table")
            for each in (before, after)
        )
        other_data = was.on_table != now.on_table or (now.on_table and old.table is not new.table)
        if (before.norm, before.gated) != (
            after.norm,
            after.gated,
        ) and after.cut == before.cut != _without_extras(before.cut):
            new = new.for_network(which, {"cut": _without_extras(before.cut)})
        if was == now and not other_data:
            continue
        for key in keys:
            value = before[key]
            if value.sizes == was.sizes:
                kept[was._replace(key=key)] = value
            if after[key] != value or (value.sizes == now.sizes and not other_data):
                continue
            if runs and value.sizes == was.sizes and not must_restart(before, after):
                fitting = (
                    carried_cuts(runs[which], now.sizes) if key == "cut" else _resized_weights(before, after)
                )
            else:
                fitting = (kept if old.table is new.table else {}).get(now._replace(key=key), Shaped())
            kept.pop(now._replace(key=key), None)
            if (
                which == 0
                or key in dict(new.versus)
                or fitting.values != new.second[key].for_shape(now.sizes)
            ):
                new = new.for_network(which, {key: fitting})
    if old.table is not new.table:
        kept = {slot: value for slot, value in kept.items() if not slot.on_table}
    if old.random_start != new.random_start:
        kept = {slot: value for slot, value in kept.items() if slot.key != "weights"}
    return new, spare if kept == spare else dict(list(kept.items())[-_MOST_SPARE:])


def _without_extras(cut: Shaped) -> Shaped:
    """Under another norm or gate, only the weights and biases keep their positions."""
    values = tuple(index for index in cut.values if index < count_parameters(cut.sizes))
    return Shaped(cut.sizes, values) if values else Shaped()


def _resized_weights(before: Settings, after: Settings) -> Shaped:
    uncut = {"cut": Shaped()}
    network = retune(start(before.with_values(uncut)), after.with_values(uncut)).network
    return Shaped(network.sizes, tuple(network.parameters.tolist()))
