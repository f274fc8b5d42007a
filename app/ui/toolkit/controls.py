"""The settings that have a row of controls. Depth and width are two views of the layer widths."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nnlib.features import FEATURES

from ...data.problem import Problem, feature_label
from ...grammar import plural
from ...settings.architecture import reshaped
from ...settings.declaration import Row
from ...settings.formulas import FormulaText
from ...settings.per_layer import FOR_EACH_LAYER
from ...settings.schema import DECLARATIONS, DEFAULTS, INITS, MAX_DEPTH, MAX_WIDTH, Settings
from ...settings.value_types import Choice
from .markup import brief


@dataclass(frozen=True, eq=False)
class ControlSpec:
    key: str
    label: str
    help: str
    row: Row

    @property
    def applies_at_first(self) -> bool:
        return DEFAULTS.applies(self.key)

    @property
    def is_formula(self) -> bool:
        return self.key in DECLARATIONS and isinstance(DECLARATIONS[self.key].type, FormulaText)

    @property
    def slot_ending(self) -> str:
        """The slot named “loss” is the plot's."""
        return "-menu" if self.key == "loss" else ""

    def value(self, settings: Settings) -> Any:
        if self.key == "depth":
            return len(settings.hidden)
        if self.key == "width":
            return max(settings.hidden, default=DEFAULTS.hidden[0])
        return settings.in_effect(self.key) if self.key in FOR_EACH_LAYER.values() else settings[self.key]

    def changes(self, settings: Settings, value: Any, last_width: int) -> dict[str, Any]:
        """`last_width` is for new layers when there are none to copy."""
        if self.key in ("depth", "width"):
            return {"hidden": reshaped(settings.hidden, self.key, value, last_width)}
        return {self.key: value}

    def words(self, settings: Settings, problem: Problem) -> str:
        if self.row.readout:
            return self.row.readout(settings, len(problem.real.train.x), len(problem.real.test.x))
        value = self.value(settings)
        return self.labels(settings)[value] if isinstance(value, str) else brief(value)

    def readout(self, settings: Settings, problem: Problem) -> str:
        """Beside the slider, where the label has said what is counted."""
        if self.key == "width":
            ends = sorted({min(settings.hidden), max(settings.hidden)}) if settings.hidden else []
            return "–".join(map(str, ends)) or "–"
        return str(self.value(settings)) if self.key == "depth" else self.words(settings, problem)

    def labels(self, settings: Settings) -> Mapping[str, str]:
        if self.key == "inputs":
            return {name: feature_label(name, settings.scale) for name in FEATURES}
        choice = DECLARATIONS[self.key].type
        assert isinstance(choice, Choice)
        if self.key == "init":
            auto = "Auto" if "," in settings.suited_init else f"Auto ({INITS.label(settings.suited_init)})"
            return {**choice.labels, settings.init: INITS.label(settings.init), "auto": auto}
        return {**choice.labels, "mixed": "Mixed"} if self.value(settings) == "mixed" else choice.labels


def _depth(settings: Settings, *_: int) -> str:
    return plural(len(settings.hidden), "hidden layer")


def _width(settings: Settings, *_: int) -> str:
    low, high = min(settings.hidden, default=0), max(settings.hidden, default=0)
    return "no layers" if not high else plural(high, "unit") if low == high else f"{low} to {high} units"


_WIDTHS = [*range(1, 17), 20, 24, 28, 32, 40, 48, 56, 64, 96, 128, 192, MAX_WIDTH]
_ALL = [
    ControlSpec(
        "depth",
        "Depth",
        "How many hidden layers lie between the inputs and the output.",
        Row("network", "slider", range(MAX_DEPTH + 1), _depth, True),
    ),
    ControlSpec(
        "width",
        "Width",
        "How many units each hidden layer has.",
        Row("network", "slider", _WIDTHS, _width, True),
    ),
    *(ControlSpec(key, each.label, each.help, each.row) for key, each in DECLARATIONS.items() if each.row),
]

SPECS = {spec.key: spec for spec in _ALL}
THUMBNAILS = ("xor", "circles", "moons", "blobs")
# Network B's tab has the same rows, as far as B can differ in them.
SECOND_CONTROLS = [
    key
    for key in SPECS
    if key in ("depth", "width") or (DECLARATIONS[key].second and key not in ("hidden", "inputs"))
]
