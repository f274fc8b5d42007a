"""The settings that say something of each layer follow a change of the layers."""

from collections.abc import Mapping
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
    return new


def without_layer(settings: Any, layer: int) -> dict[str, Any]:
    """The values that take one hidden layer out, counted from 0."""
    lists = {key: settings[key] for key in ("hidden", "activations") if settings[key]}
    return {key: each[:layer] + each[layer + 1 :] for key, each in lists.items()}


def check_fit(key: str, value: Any, depth: int) -> None:
    """Refuses a value that was meant for a network with another number of hidden layers."""
    if key == "activations" and len(value) not in (0, depth):
        raise Refusal(
            f"activations: this network has {plural(depth, 'hidden layer')}, and needs one entry for each."
        )
