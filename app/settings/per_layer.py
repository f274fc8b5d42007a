"""The settings that say something of each layer follow a change of the layers."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..grammar import plural
from ..refusal import Refusal


def for_each(values: tuple[str, ...], count: int) -> tuple[str, ...]:
    """New layers copy the last one."""
    return (values + values[-1:] * count)[:count]


def with_followers(old: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that change the `old` settings, and those that must change with them."""
    new, depth = dict(values), len(values.get("hidden", old.hidden))
    asked = values.get("activations", () if "activation" in values else old.activations)
    if asked or old.activations:
        # `activations` is empty unless the layers differ, and `activation` is always the last layer's.
        names = for_each(asked, depth)
        new["activations"] = names if len(set(names)) > 1 else ()
        new |= {"activation": names[-1]} if names else {}
    if "frozen" in values or old.frozen:
        layers = values.get("frozen", _moved(old, range(1, min(depth, len(old.hidden)) + 1), depth))
        new["frozen"] = tuple(sorted(layer for layer in layers if layer <= depth + 1))
    return new


def _moved(old: Any, kept: Sequence[int], depth: int) -> list[int]:
    """The new numbers of the frozen layers, if only these hidden layers stay. The output layer stays last."""
    numbers = {layer: new for new, layer in enumerate(kept, 1)} | {len(old.hidden) + 1: depth + 1}
    return [numbers[layer] for layer in old.frozen if layer in numbers]


def without_layer(settings: Any, layer: int) -> dict[str, Any]:
    """The values that take one hidden layer out, counted from 0."""
    lists = {key: settings[key] for key in ("hidden", "activations") if settings[key]}
    values = {key: each[:layer] + each[layer + 1 :] for key, each in lists.items()}
    kept = [number for number in range(1, len(settings.hidden) + 1) if number != layer + 1]
    return values | {"frozen": _moved(settings, kept, len(kept))} if settings.frozen else values


def check_fit(key: str, value: Any, depth: int) -> None:
    """Refuses a value that was meant for a network with another number of hidden layers."""
    if key == "frozen" and max(value, default=0) > depth + 1:
        raise Refusal(f"frozen: there is no layer {max(value)}, as the output layer is number {depth + 1}.")
    if key == "activations" and len(value) not in (0, depth):
        raise Refusal(
            f"activations: this network has {plural(depth, 'hidden layer')}, and needs one entry for each."
        )
