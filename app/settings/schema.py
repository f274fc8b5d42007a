"""Every setting, declared once. Links, widgets, validation and the reference page all read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from nnlib import ACTIVATIONS, DATASETS, INITIALIZERS, OPTIMIZERS
from nnlib.features import FEATURES

from ..data.drawing import DRAWING_PATTERN
from ..refusal import Refusal, quoted
from .value_types import Choice, Flag, Number, Pattern, PerParameter, Series, Shaped, ValueType

if TYPE_CHECKING:
    from ..data.tables.table import Table

MAX_DEPTH = 8
MAX_WIDTH = 64
MAX_POINTS = 2000

TABS = {
    "compare": "Network B",
    "unit": "Unit",
    "output": "Output",
    "gradients": "Gradients",
    "space": "Hidden space",
    "backprop": "Backprop",
    "parameters": "Parameters",
    "seeds": "Many seeds",
    "code": "Code",
}

SWEEPS = {
    "activation": "Activation",
    "width": "Width",
    "depth": "Depth",
    "init": "Start weights",
    "optimizer": "Optimizer",
    "lr": "Learning rate",
    "batch": "Batch size",
}

# What `hide` and `lock` can name: the control of one setting, or another part of the page.
SETTING_CONTROLS = (
    *("dataset", "classes", "noise", "points", "split", "inputs", "scale", "standardize"),
    *("depth", "width", "hidden", "activation", "init", "keep"),
    *("optimizer", "lr", "batch", "l1", "l2", "seed"),
    *("speed", "threshold", "test-points", "slice", "theme"),
)
PAGE_PARTS = (
    "play",
    "step",
    "reset",
    "timeline",
    "inspector",
    "edit",
    "draw",
    "files",
    "lessons",
    "compare",
    "share",
)
CONTROLS = SETTING_CONTROLS + PAGE_PARTS

# The settings in which a second network may differ from the first.
RIVAL_KEYS = (
    *("hidden", "activation", "init", "optimizer", "lr", "batch", "l1", "l2"),
    *("inputs", "standardize", "weights", "cut"),
)


class Effect(Enum):
    DATA = "new data, restarts"
    NETWORK = "new network, restarts"
    LIVE = "acts in mid-run"
    DISPLAY = "leaves training alone"


class Declaration(NamedTuple):
    kind: ValueType
    effect: Effect
    label: str
    help: str


def setting(default: Any, kind: ValueType, effect: Effect, label: str, help: str) -> Any:
    return field(default=default, metadata={"declaration": Declaration(kind, effect, label, help)})


def menu(records: Mapping[str, Any], **first: str) -> Choice:
    return Choice(first | {name: record.label for name, record in records.items()})


class Overrides(ValueType):
    """`activation:tanh;hidden:4,4`: other values for some of the settings."""

    def parse(self, raw: object) -> tuple[tuple[str, Any], ...]:
        if isinstance(raw, str):
            raw = dict(part.strip().partition(":")[::2] for part in raw.split(";") if part.strip())
        if not isinstance(raw, dict) or not set(raw) <= set(RIVAL_KEYS):
            raise self.refusal(raw)
        return tuple((key, DECLARATIONS[key].kind.parse(raw[key])) for key in RIVAL_KEYS if key in raw)

    def describe(self) -> str:
        return "key:value pairs with semicolons, for any of " + ", ".join(RIVAL_KEYS)

    def text(self, value: tuple[tuple[str, Any], ...]) -> str:
        return ";".join(f"{key}:{DECLARATIONS[key].kind.text(item)}" for key, item in value)

    def json(self, value: tuple[tuple[str, Any], ...]) -> object:
        return self.text(value)


DATA, NETWORK, LIVE, DISPLAY = Effect
_DATASETS = Choice({**menu(DATASETS).labels, "drawn": "Drawn by hand", "table": "Your table"})
_CONTROL_NAMES = Series(Choice({name: name for name in CONTROLS}), most=len(CONTROLS), distinct=True)
_LAYOUTS = Choice({name: name.capitalize() for name in ("auto", "full", "compact", "phone", "projector")})


# fmt: off
@dataclass(frozen=True)
class Settings:
    dataset: str = setting("moons", _DATASETS, DATA,
        "Dataset", "The points that the network learns from.")
    points: int = setting(400, Number(4, MAX_POINTS, whole=True), DATA,
        "Training points", "How many points the network learns from.")
    noise: float = setting(0.05, Number(0, 1), DATA,
        "Noise", "How far each point is shifted at random (a standard deviation).")
    classes: int = setting(2, Number(2, 6, whole=True), DATA,
        "Classes", "Two classes need one sigmoid output; more get a softmax.")
    split: int = setting(50, Number(10, 90, whole=True), DATA,
        "Train share", "The percentage of all points used for training; the rest only test.")
    inputs: tuple[str, ...] = setting(("x1", "x2"), Series(menu(FEATURES), 7, 1, distinct=True), DATA,
        "Inputs", "What the network is told about each point.")
    scale: float = setting(1.0, Number(0.1, 10), DATA,
        "Input scale", "Stretches the plane; larger inputs give larger gradients.")
    standardize: bool = setting(True, Flag(), DATA,
        "Standardise", "Shift and scale real-world columns to mean 0 and spread 1.")
    drawn: str = setting("", Pattern(DRAWING_PATTERN, "a drawing as the page writes it"), LIVE,
        "Drawn points", "The points of the drawn dataset, five characters each.")

    hidden: tuple[int, ...] = setting((8, 8), Series(Number(1, MAX_WIDTH, whole=True), MAX_DEPTH), NETWORK,
        "Layer widths", "The number of units in each hidden layer, with commas.")
    activation: str = setting("relu", menu(ACTIVATIONS), NETWORK,
        "Activation", "What each hidden unit does to its weighted sum z.")
    init: str = setting("auto", menu(INITIALIZERS, auto="Auto"), NETWORK,
        "Start weights", "How the weights are drawn before training; Auto suits the activation.")
    seed: int = setting(1, Number(0, 2**32 - 1, whole=True), DATA,
        "Seed", "Decides the random data, starting weights and order of batches.")
    weights: Shaped = setting(Shaped(), PerParameter(positions=False), NETWORK,
        "Hand-set weights", "Starting values for every weight and bias, in place of random ones.")
    cut: Shaped = setting(Shaped(), PerParameter(positions=True), LIVE,
        "Cut connections", "The parameters that stay 0.")
    keep: bool = setting(False, Flag(), DISPLAY,
        "Keep weights", "Change the activation or a width without restarting.")

    optimizer: str = setting("adam", menu(OPTIMIZERS), LIVE,
        "Optimizer", "The rule that turns a gradient into an update.")
    lr: float = setting(0.03, Number(0, 100), LIVE,
        "Learning rate", "How far each step moves the weights.")
    batch: int | str = setting(32, Number(1, 1_000_000, whole=True, words=("full",)), LIVE,
        "Batch size", "How many training points each step looks at.")
    l1: float = setting(0.0, Number(0, 100), LIVE,
        "L1 penalty", "Pushes every weight and bias towards 0 with the same force.")
    l2: float = setting(0.0, Number(0, 100), LIVE,
        "L2 penalty", "Shrinks every weight and bias in proportion, like PyTorch's weight_decay.")

    compare: bool = setting(False, Flag(), NETWORK,
        "Compare", "Train a second network beside the first.")
    versus: tuple[tuple[str, Any], ...] = setting((), Overrides(), LIVE,
        "Second network", "The settings in which the second network differs.")

    speed: float | str = setting(1.0, Number(0.001, 10_000, words=("max",)), DISPLAY,
        "Speed", "Steps per frame drawn; the result is the same at any speed.")
    play: bool = setting(False, Flag(), DISPLAY,
        "Start playing", "Start training as soon as the page is ready.")
    stop: int = setting(0, Number(0, 10**9, whole=True), DISPLAY,
        "Stop at step", "Pause on reaching this step; 0 never does.")
    threshold: bool = setting(False, Flag(), DISPLAY,
        "Hard threshold", "Colour by the predicted class alone, not by its probability.")
    test_points: bool = setting(True, Flag(), DISPLAY,
        "Show test points", "Draw the points that are never trained on, hollow.")
    slice: tuple[int, ...] = setting((1, 2), Series(Number(1, 10_000, whole=True), 2, 2), DISPLAY,
        "Maps show", "With more than two inputs, the two that the maps vary, counted from 1.")
    tab: str = setting("unit", Choice(TABS), DISPLAY,
        "Inspector tab", "The open tab of the inspector.")
    sweep: str = setting("activation", Choice(SWEEPS), DISPLAY,
        "Vary", "The setting that “Many seeds” varies.")
    sweep_values: str = setting("", Pattern(r"[\w.,+ -]{0,200}", "a short list with commas"), DISPLAY,
        "Values", "The values that “Many seeds” tries, with commas; empty tries the usual ones.")
    sweep_seeds: int = setting(10, Number(1, 100, whole=True), DISPLAY,
        "Seeds", "How many seeds “Many seeds” trains for each value.")
    sweep_steps: int = setting(500, Number(1, 100_000, whole=True), DISPLAY,
        "Steps", "How long “Many seeds” trains each run.")
    layout: str = setting("auto", _LAYOUTS, DISPLAY,
        "Layout", "Auto chooses full, compact or phone by size; projector has large type.")
    theme: str = setting("auto", Choice({"auto": "System", "light": "Light", "dark": "Dark"}), DISPLAY,
        "Theme", "Light or dark colours.")
    hide: tuple[str, ...] = setting((), _CONTROL_NAMES, DISPLAY,
        "Hide", "Controls to leave out.")
    lock: tuple[str, ...] = setting((), _CONTROL_NAMES, DISPLAY,
        "Lock", "Controls to show without letting them change.")
    lesson: str = setting("", Pattern(r"[a-z0-9-]{0,60}", "the id of a lesson"), DISPLAY,
        "Lesson", "The lesson to open.")
    lesson_step: int = setting(1, Number(1, 99, whole=True), DISPLAY,
        "Lesson step", "The step of that lesson to open, counted from 1.")
    lesson_scene: str = setting("", Pattern(r"[a-z0-9.-]{0,63}", "a lesson and a step, as in xor.2"), DISPLAY,
        "Lesson scene", "Written by the page: the lesson step that the link's other settings belong to.")

    table: "Table | None" = None  # the rows of `dataset=table`, which no link can hold
    # fmt: on

    def __getitem__(self, key: str) -> Any:
        return getattr(self, attribute(key))

    def with_values(self, values: Mapping[str, Any]) -> "Settings":
        """A copy with values that are already known to be valid, by link key."""
        return replace(self, **{attribute(key): value for key, value in values.items()})

    def with_table(self, table: "Table | None") -> "Settings":
        """With the table gone, a set-up that learned from it goes back to the default dataset."""
        stranded = table is None and self.dataset == "table"
        return replace(self, table=table, dataset=DEFAULTS.dataset if stranded else self.dataset)

    def changed(self, raw: Mapping[str, object]) -> "Settings":
        """A copy with the given values, as a link or JSON spells them. Refuses all if one is bad."""
        return self.with_values({key: parse(key, value) for key, value in raw.items()})

    def differences(self, other: "Settings") -> list[str]:
        return [key for key in DECLARATIONS if self[key] != other[key]]

    def text(self, key: str) -> str:
        return DECLARATIONS[key].kind.text(self[key])

    def json(self) -> dict[str, object]:
        return {key: declared.kind.json(self[key]) for key, declared in DECLARATIONS.items()}

    @property
    def resolved_init(self) -> str:
        return ACTIVATIONS[self.activation].init if self.init == "auto" else self.init

    def second(self) -> "Settings":
        """The second network's settings.

        It takes the first one's initializer even on Auto, or a race between two activations
        would also be a race between two sets of starting weights.
        """
        return self.with_values({"init": self.resolved_init, **dict(self.versus)})

    def for_network(self, which: int, values: Mapping[str, Any]) -> "Settings":
        """A copy in which one of the networks has the given values."""
        if which == 0:
            return self.with_values(values)
        overrides = dict(self.versus) | dict(values)
        return replace(self, versus=tuple((key, overrides[key]) for key in RIVAL_KEYS if key in overrides))

    def per_network(self) -> tuple["Settings", ...]:
        return (self, self.second()) if self.compare else (self,)


def attribute(key: str) -> str:
    return key.replace("-", "_")


DECLARATIONS: dict[str, Declaration] = {
    each.name.replace("_", "-"): each.metadata["declaration"] for each in fields(Settings) if each.metadata
}
TRAINING_KEYS = [key for key, declared in DECLARATIONS.items() if declared.effect is not DISPLAY]
# These belong to whoever made the link, so they outlast every step of a lesson.
FRAME_KEYS = ("layout", "theme", "hide", "lock")
PLACE_KEYS = ("lesson", "lesson-step", "lesson-scene")
DEFAULTS = Settings()


def parse(key: str, raw: object) -> Any:
    if key not in DECLARATIONS:
        raise Refusal(f"There is no setting called {quoted(key)}.")
    try:
        return DECLARATIONS[key].kind.parse(raw)
    except Refusal as reason:
        raise Refusal(f"{key}: {reason}.") from None
