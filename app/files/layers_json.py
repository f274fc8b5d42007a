"""A network's numbers as run files and the page API give them: docs/page-api.md has the keys."""

from typing import Any

import numpy as np

from nnlib import Network
from nnlib.network import statistics_layout

from .json_reader import JsonValue


def write_layers(network: Network) -> list[dict[str, Any]]:
    layers: list[dict[str, Any]] = []
    for values in network.named():
        layers.append({})
        for name, array in values.items():
            group, key = _place(name)
            part = layers[-1].setdefault(group, {}) if group else layers[-1]
            part[key] = (array if key == "weights" else array[0]).tolist()
    return layers


def read_layers(saved: JsonValue, like: Network) -> Network:
    named = like.named()
    for values, layer in zip(named, saved.items(len(named)), strict=True):
        for name, array in values.items():
            (group, key), (rows, columns) = _place(name), array.shape
            part = layer[group][key] if group else layer[key]
            values[name] = np.array(
                [row.numbers(columns) for row in (part.items(rows) if key == "weights" else [part])]
            )
            if key == "variance" and values[name].min() < 0:
                raise part.damaged("variances, none below 0")
    has_statistics = "mean" in named[0]
    statistics = statistics_layout(like.sizes).join(named) if has_statistics else None
    return like.with_parameters(like.layout.join(named), statistics)


def _place(name: str) -> tuple[str, str]:
    """Where one of nnlib's arrays goes in a layer's object: the inner object, if any, and the key."""
    if name in ("weights", "biases"):
        return "", name
    return ("gate", name.removeprefix("gate ")) if name.startswith("gate") else ("norm", name)
