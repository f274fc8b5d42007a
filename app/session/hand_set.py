"""Hand-set weights and cuts go along with a change of width. For any other shape, they are put aside."""

from typing import NamedTuple

import numpy as np

from nnlib.arrays import Array
from nnlib.extras.surgery import transplant
from nnlib.network import count_parameters, parameter_layout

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

    @property
    def family(self) -> tuple[object, ...]:
        """What two slots share if they differ only in the widths of hidden layers."""
        return self.which, self.key, self.on_table, len(self.sizes), self.sizes[0], self.sizes[-1]


Spare = dict[Slot, Shaped]


def follow_shape(old: Settings, new: Settings, spare: Spare, carry: bool) -> tuple[Settings, Spare]:
    """Put aside what fitted the old shape, and bring back what fits the new one.

    With `carry`, a change of widths alone takes the values along instead.
    """
    asked, kept = new, dict(spare)
    for which, (before, after) in enumerate(zip(old.per_network(), asked.per_network(), strict=False)):
        was, now = (Slot(which, "", _sizes(each), each.dataset == "table") for each in (before, after))
        other_data = was.on_table != now.on_table or (now.on_table and old.table is not new.table)
        if _arrays(before) != _arrays(after) and (
            after.cut == before.cut != (plain := _without_extras(before.cut))
        ):
            new = new.for_network(which, {"cut": plain})
            before, after = (each.with_values({"cut": plain}) for each in (before, after))
        if was == now and not other_data:
            continue
        can_carry = carry and was.family == now.family and not other_data
        for key in ("weights", "cut"):
            value, slot = before[key], was._replace(key=key)
            is_settled = after[key] != value or (value.sizes == now.sizes and not other_data)
            follows_a = which == 1 and key not in dict(new.versus)
            if value.sizes == was.sizes and can_carry and not is_settled:
                if follows_a and (was.sizes, now.sizes) == (_sizes(old), _sizes(new)):
                    continue
                fitting = _carried(before, after, slot, kept)
            else:
                if value.sizes == was.sizes:
                    kept[slot] = value
                if is_settled:
                    continue
                fitting = (kept if old.table is new.table else {}).pop(now._replace(key=key), Shaped())
            if not follows_a or fitting.values != new.second[key].for_shape(now.sizes):
                new = new.for_network(which, {key: fitting})
    if old.table is not new.table:
        kept = {slot: value for slot, value in kept.items() if not slot.on_table}
    if old.random_start != new.random_start:
        kept = {slot: value for slot, value in kept.items() if slot.key != "weights"}
    return new, spare if kept == spare else dict(list(kept.items())[-_MOST_SPARE:])


def _sizes(settings: Settings) -> tuple[int, ...]:
    return make_problem(settings).sizes(settings.hidden)


def _arrays(settings: Settings) -> list[str]:
    """The names of those that a hidden layer learns."""
    return [place.name for place in parameter_layout((1, 1, 1), settings.options).places]


def _without_extras(cut: Shaped) -> Shaped:
    """Under another norm or gate, only the weights and biases keep their positions."""
    values = tuple(index for index in cut.values if index < count_parameters(cut.sizes))
    return Shaped(cut.sizes, values) if values else Shaped()


def _carried(before: Settings, after: Settings, slot: Slot, kept: Spare) -> Shaped:
    """The values for the new widths. Units that go stay in `kept`, so that they come back as they were."""
    key, sizes = slot.key, _sizes(after)
    whole = value = before[key]
    if earlier := [each for each in kept if each.family == slot.family]:
        whole = _overlaid(before, key, kept.pop(earlier[-1]))
    # Under "Keep weights" the network on screen gets fresh units, and its start must agree with it.
    restarts = must_restart(before, after)
    if np.less(sizes, whole.sizes).any():
        kept[slot._replace(sizes=whole.sizes)] = whole
    return _resized(before if restarts else after, key, whole if restarts else value, sizes)


def _resized(settings: Settings, key: str, value: Shaped, sizes: tuple[int, ...]) -> Shaped:
    """No unit listens to a new one yet, so widening leaves the function as it was."""
    run = _start_with(settings, key, value, value.sizes)
    if key == "cut":
        return carried_cuts(run, sizes)
    network = retune(run, run.settings.with_values({"hidden": sizes[1:-1]})).network
    return Shaped(sizes, tuple(network.parameters.tolist()))


def _overlaid(settings: Settings, key: str, earlier: Shaped) -> Shaped:
    """The present values, and the earlier ones for the units that the network no longer has."""
    now, options = start(settings), settings.options
    sizes = tuple(map(max, earlier.sizes, now.network.sizes))
    wide = _start_with(settings, key, _resized(settings, key, earlier, sizes), sizes)

    def widened(vector: Array) -> Array:
        return transplant(vector, now.network.sizes, np.zeros(len(wide.cut)), sizes, options)

    is_present = widened(np.ones(len(now.cut))) > 0
    if key == "cut":
        values = np.flatnonzero(np.where(is_present, widened(now.cut * 1.0), wide.cut))
        return Shaped(sizes, tuple(values.tolist()))
    return Shaped(sizes, tuple(np.where(is_present, widened(now.uncut), wide.uncut).tolist()))


def _start_with(settings: Settings, key: str, value: Shaped, sizes: tuple[int, ...]) -> Run:
    return start(
        settings.with_values({"weights": Shaped(), "cut": Shaped(), key: value, "hidden": sizes[1:-1]})
    )
