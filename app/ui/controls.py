"""How each setting appears as a control: its widget, the slider's stops, the words for its value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nnlib import ACTIVATIONS, INITIALIZERS
from nnlib.features import FEATURES

from ..data.problem import feature_label, make_problem
from ..grammar import plural
from ..settings.architecture import with_depth, with_width
from ..settings.schema import DECLARATIONS, DEFAULTS, MAX_DEPTH, SETTING_CONTROLS, Settings
from ..settings.value_types import Choice
from .markup import brief


@dataclass(frozen=True)
class ControlSpec:
    key: str
    widget: str  # slider, select, checkbox, field or toggles
    stops: Sequence[Any] = ()
    readout: Callable[[Settings], str] | None = None
    more: bool = False  # behind "More settings"
    compact: bool = False  # in the compact layout too

    @property
    def label(self) -> str:
        return _DERIVED[self.key][0] if self.key in _DERIVED else DECLARATIONS[self.key].label

    @property
    def help(self) -> str:
        return _DERIVED[self.key][1] if self.key in _DERIVED else DECLARATIONS[self.key].help

    def value(self, settings: Settings) -> Any:
        if self.key == "depth":
            return len(settings.hidden)
        if self.key == "width":
            return max(settings.hidden, default=DEFAULTS.hidden[0])
        return settings[self.key]

    def changes(self, settings: Settings, value: Any, last_width: int) -> dict[str, Any]:
        """`last_width` is for new layers when there are none to copy."""
        if self.key == "depth":
            return {"hidden": with_depth(settings.hidden, value, last_width)}
        if self.key == "width":
            return {"hidden": with_width(settings.hidden, value)}
        return {self.key: value}

    def words(self, settings: Settings) -> str:
        return self.readout(settings) if self.readout else brief(self.value(settings))

    def labels(self, settings: Settings) -> Mapping[str, str]:
        if self.key == "inputs":
            return {name: feature_label(name, settings.scale) for name in FEATURES}
        kind = DECLARATIONS[self.key].kind
        assert isinstance(kind, Choice)
        if self.key == "init":
            return {
                **kind.labels,
                "auto": f"Auto ({INITIALIZERS[ACTIVATIONS[settings.activation].init].label})",
            }
        return kind.labels


_DERIVED = {
    "depth": ("Depth", "How many hidden layers lie between the inputs and the output."),
    "width": ("Width", "How many units each hidden layer has."),
}


def _width(settings: Settings) -> str:
    low, high = min(settings.hidden, default=0), max(settings.hidden, default=0)
    return "no layers" if not high else plural(high, "unit") if low == high else f"{low} to {high} units"


def _batch(settings: Settings) -> str:
    rows = len(make_problem(settings).train.x)
    return (
        f"all {rows:,}"
        if isinstance(settings.batch, str) or settings.batch >= rows > 0
        else f"{settings.batch:,}"
    )


def _split(settings: Settings) -> str:
    return f"{settings.split}% · {len(make_problem(settings).test.x):,} test"


_RATES = [float(f"{digit}e{power}") for power in range(-4, 1) for digit in (1, 2, 3, 5)] + [10.0]
_PENALTIES = [0.0] + [float(f"{digit}e{power}") for power in range(-5, 1) for digit in (1, 3)]

_ALL = [
    ControlSpec("classes", "slider", range(2, 7)),
    ControlSpec(
        "noise", "slider", [step / 100 for step in range(51)], lambda settings: f"{settings.noise:.2f}"
    ),
    ControlSpec("points", "slider", [10, 25, 50, 100, 150, 200, 250, 300, 400, 500, 750, 1000, 1500, 2000]),
    ControlSpec("standardize", "checkbox"),
    ControlSpec(
        "depth",
        "slider",
        range(MAX_DEPTH + 1),
        lambda settings: plural(len(settings.hidden), "hidden layer"),
        compact=True,
    ),
    ControlSpec("width", "slider", [*range(1, 17), 20, 24, 28, 32, 40, 48, 56, 64], _width, compact=True),
    ControlSpec(
        "activation",
        "slider",
        list(ACTIVATIONS),
        lambda settings: ACTIVATIONS[settings.activation].label,
        compact=True,
    ),
    ControlSpec("init", "select"),
    ControlSpec("optimizer", "select"),
    ControlSpec("lr", "slider", _RATES),
    ControlSpec("batch", "slider", [1, 2, 4, 8, 10, 16, 32, 64, 100, 128, 256, "full"], _batch),
    ControlSpec("seed", "field"),
    ControlSpec("hidden", "field", more=True),
    ControlSpec("keep", "checkbox", more=True),
    ControlSpec(
        "l1", "slider", _PENALTIES, lambda settings: brief(settings.l1) if settings.l1 else "off", more=True
    ),
    ControlSpec(
        "l2", "slider", _PENALTIES, lambda settings: brief(settings.l2) if settings.l2 else "off", more=True
    ),
    ControlSpec("inputs", "toggles", more=True),
    ControlSpec(
        "scale",
        "slider",
        [0.1, 0.2, 0.5, 1, 2, 3, 5, 10],
        lambda settings: f"× {settings.scale:g}",
        more=True,
    ),
    ControlSpec("split", "slider", range(10, 91, 10), _split, more=True),
    ControlSpec("threshold", "checkbox", more=True),
    ControlSpec("test-points", "checkbox", more=True),
    ControlSpec("theme", "select", more=True),
]

SPECS = {spec.key: spec for spec in _ALL}
THUMBNAILS = ("xor", "circles", "moons", "blobs")
RIVAL_CONTROLS = ("depth", "width", "activation", "init", "optimizer", "lr", "batch")


def control_label(name: str) -> str:
    """The words for a name that `hide` and `lock` take."""
    if name in SPECS:
        return SPECS[name].label
    return (
        DECLARATIONS[name].label
        if name in SETTING_CONTROLS
        else {"edit": "Editing", "draw": "Drawing"}.get(name, name.capitalize())
    )
