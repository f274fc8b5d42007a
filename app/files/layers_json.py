"""A network's numbers as run files and the page API give them: docs/page-api.md has the keys."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnlib import Network
from nnlib.arrays import Array
from nnlib.layers import Plan
from nnlib.layout import is_matrix

from ..training.pieces import kind_of
from .json_reader import JsonValue


def write_layers(
    network: Network, write: Callable[[Array], object] = np.ndarray.tolist
) -> list[dict[str, Any]]:
    layers: list[dict[str, Any]] = []
    for plan, values in zip(network.plans, network.named(), strict=True):
        layers.append({})
        for name, array in values.items():
            group, key = _place(plan, name)
            part = layers[-1].setdefault(group, {}) if group else layers[-1]
            part[key] = list(map(write, array)) if is_matrix(name) else write(array[0])
    return layers


def read_layers(saved: JsonValue, like: Network) -> Network:
    network = like.copy()
    for plan, values, layer in zip(like.plans, network.named(), saved.items(len(like.plans)), strict=True):
        for name, array in values.items():
            (group, key), (rows, columns) = _place(plan, name), array.shape
            part = layer[group][key] if group else layer[key]
            array[:] = [row.numbers(columns) for row in (part.items(rows) if is_matrix(name) else [part])]
            if key == "variance" and array.min() < 0:
                raise part.damaged("variances, none below 0")
    return network


def _place(plan: Plan, name: str) -> tuple[str, str]:
    """Where one of nnlib's arrays goes in a layer's object: the inner object, if any, and the key."""
    part = kind_of(plan.reader(name)).part
    return "" if part == "linear" else part, name.removeprefix(f"{part} ")
