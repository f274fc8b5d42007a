"""Settings in words, for captions and labels."""

from collections.abc import Iterable

from ..grammar import stem_of
from .per_layer import FOR_EACH_LAYER
from .schema import DECLARATIONS, FUNCTION_OF, TRAINING_KEYS, Settings
from .value_types import Choice

_OF_ONE_NETWORK = [key for key in TRAINING_KEYS if key not in ("compare", "versus")]


def file_stem(settings: Settings) -> str:
    """What the names of downloads begin with."""
    name = settings.table.name.rsplit(".", 1)[0] if settings.table and settings.dataset == "table" else ""
    return stem_of(name[:40]) or settings.dataset


def describe_one(settings: Settings, key: str) -> str:
    declared, value = DECLARATIONS[key], settings[key]
    if settings.is_replaced(key):
        return f"your {FUNCTION_OF[key].replace('_', ' ')}"
    if declared.words:
        return declared.words(settings)
    if isinstance(declared.type, Choice):
        return declared.type.labels[value]
    text = ("on" if value else "off") if isinstance(value, bool) else settings.text(key)
    return f"{declared.label.lower()} {text}"


def describe(settings: Settings, keys: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(describe_one(settings, key) for key in keys))


def training_words(settings: Settings) -> dict[str, str]:
    """All that one network is trained with, by key. A setting for all layers has the words for each."""
    keys = (key for key in _OF_ONE_NETWORK if settings.applies(key) and key not in FOR_EACH_LAYER)
    return {key: describe_one(settings, key) for key in keys}


def network_name(settings: Settings, which: int) -> str:
    """In a comparison: A or B, and what sets it apart."""
    if not settings.compare:
        return ""
    difference = describe(settings.per_network()[which], training_differences(settings, settings.second))
    return ": ".join(filter(None, ["AB"[which], difference or ("as A" if which else "")]))


def training_differences(one: Settings, other: Settings) -> list[str]:
    """The keys in which two networks are trained differently."""
    keys = [key for key in _OF_ONE_NETWORK if one[key] != other[key] and one.applies(key)]
    is_alike = {
        "init": one.resolved_init == other.resolved_init,
        "optimizer": one.is_replaced("optimizer") and other.is_replaced("optimizer"),
    }
    return [key for key in keys if not is_alike.get(key)]
