"""Settings in words, for captions and labels."""

import re
from collections.abc import Iterable

from ..grammar import plural
from .schema import DECLARATIONS, TRAINING_KEYS, Settings
from .value_types import Choice


def shape(hidden: tuple[int, ...]) -> str:
    if not hidden:
        return "no hidden layer"
    return (
        f"{len(hidden)} × {hidden[0]}" if len(set(hidden)) == 1 else "layers " + ", ".join(map(str, hidden))
    )


def file_stem(settings: Settings) -> str:
    """What the names of downloads begin with."""
    name = settings.table.name.rsplit(".", 1)[0] if settings.table and settings.dataset == "table" else ""
    return "-".join(re.findall(r"[^\W_]+", name))[:40] or settings.dataset


def describe_one(settings: Settings, key: str) -> str:
    declared = DECLARATIONS[key]
    if key == "hidden":
        return shape(settings.hidden)
    if key == "init":
        assert isinstance(declared.kind, Choice)
        return f"{declared.kind.labels[settings.resolved_init]} start"
    if key == "weights":
        return "hand-set weights" if settings.weights.values else "random weights"
    if key == "cut":
        return plural(len(settings.cut.values), "cut")
    if key == "dataset" and settings.table and settings.dataset == "table":
        return settings.table.name
    if key == "drawn":
        return "drawn points"
    if isinstance(declared.kind, Choice):
        return declared.kind.labels[settings[key]]
    name = {"lr": "rate", "batch": "batch", "l1": "L1", "l2": "L2"}.get(key, declared.label.lower())
    if isinstance(settings[key], bool):
        return f"{name} {'on' if settings[key] else 'off'}"
    return f"{name} {settings.text(key)}"


def describe(settings: Settings, keys: Iterable[str]) -> str:
    return ", ".join(describe_one(settings, key) for key in keys)


def training_differences(one: Settings, other: Settings) -> list[str]:
    """The keys in which two networks are trained differently."""
    keys = [key for key in TRAINING_KEYS if one[key] != other[key] and key not in ("compare", "versus")]
    return [key for key in keys if key != "init" or one.resolved_init != other.resolved_init]
