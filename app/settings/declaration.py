"""All that can be said about one setting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

from .value_types import ValueType


class Effect(Enum):
    DATA = "new data, restarts"
    NETWORK = "new network, restarts"
    LIVE = "acts in mid-run"
    DISPLAY = "changes no step of training"


@dataclass(frozen=True)
class Row:
    """The setting's row in the sidebar."""

    section: Literal["data", "network", "training", "more"]
    widget: Literal["slider", "select", "checkbox", "field", "toggles"]
    stops: Sequence[Any] = ()  # of a slider
    # A slider's value in words, given the settings and the numbers of training and test points.
    readout: Callable[[Any, int, int], str] | None = None
    compact: bool = False  # whether the compact layout shows it too
    label: str = ""  # the end of the setting's label, where the whole would leave the slider no room


@dataclass(frozen=True)
class Declaration:
    type: ValueType
    effect: Effect
    label: str
    help: str
    row: Row | None = None
    control: str = ""  # the name that `hide` and `lock` know it by, if that is not the key of its row
    applies: Callable[[Any], bool] = lambda settings: True  # whether it means anything in these settings
    words: Callable[[Any], str] | None = None  # for captions, where label and value would not do
    recipe: str = ""  # the field of nnlib's Recipe that takes it
    option: bool = False  # nnlib's Options has a field of this name, which takes it
    second: bool = False  # network B can have a value of its own
    keeps_weights: bool = False  # under "Keep weights", a change does not restart
    optional: bool = False  # links leave out its default, which means "none" and so can never change
    usual: str = ""  # the values that a sweep tries at first. Without any, they come from the type or the row
    undo: bool = True  # a change of it alone is a step for Undo


def setting(
    default: Any, type: ValueType, effect: Effect, label: str, help: str, *more: Any, **named: Any
) -> Any:
    declaration = Declaration(type, effect, label, help, *more, **named)
    return field(default=default, metadata={"declaration": declaration})
