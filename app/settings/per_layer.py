"""The settings that say something of each layer follow a change of the layers."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..grammar import plural
from ..refusal import Refusal

# The settings with a value for each hidden layer, and for each of them the setting that sets all layers.
# The first is empty unless the layers differ, and the second is always the last layer's value.
FOR_EACH_LAYER = {"activations": "activation"}
_LAYER_NUMBERS = ("frozen",)  # the settings that list layers, counted from 1


def with_followers(old: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that change the `old` settings, and those that must change with them."""
    new, depth = dict(values), len(values.get("hidden", old.hidden))
    for key, common in FOR_EACH_LAYER.items():
        asked = values.get(key, () if common in values else old[key])
        if asked or old[key]:
            each = (asked + asked[-1:] * depth)[:depth]  # new layers copy the last one
            new[key] = each if len(set(each)) > 1 else ()
            new |= {common: each[-1]} if each else {}
    for key in _LAYER_NUMBERS:
        if key in values or old[key]:
            layers = values.get(key, _moved(old, key, range(1, min(depth, len(old.hidden)) + 1), depth))
            new[key] = tuple(sorted(layer for layer in layers if layer <= depth + 1))
    return new


def _moved(old: Any, key: str, kept: Sequence[int], depth: int) -> list[int]:
    """The new numbers of the listed layers, if only these hidden layers stay. The output layer stays last."""
    numbers = {layer: new for new, layer in enumerate(kept, 1)} | {len(old.hidden) + 1: depth + 1}
    return [numbers[layer] for layer in old[key] if layer in numbers]


def without_layer(settings: Any, layer: int) -> dict[str, Any]:
    """The values that take one hidden layer out, counted from 0."""
    lists = {key: settings[key] for key in ("hidden", *FOR_EACH_LAYER) if settings[key]}
    values = {key: each[:layer] + each[layer + 1 :] for key, each in lists.items()}
    kept = [number for number in range(1, len(settings.hidden) + 1) if number != layer + 1]
    return values | {key: _moved(settings, key, kept, len(kept)) for key in _LAYER_NUMBERS if settings[key]}


def check_fit(key: str, value: Any, depth: int) -> None:
    """Refuses a value that was meant for a network with another number of hidden layers."""
    if key in _LAYER_NUMBERS and max(value, default=0) > depth + 1:
        raise Refusal(f"{key}: there is no layer {max(value)}, as the output layer is number {depth + 1}.")
    if key in FOR_EACH_LAYER and len(value) not in (0, depth):
        layers = plural(depth, "hidden layer")
        raise Refusal(f"{key}: this network has {layers}, and needs one entry for each.")
