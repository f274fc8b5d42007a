"""Every setting, declared once. Links, controls, locks, restarts and the reference page all read this."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from nnlib import ACTIVATIONS, DATASETS, INITIALIZERS, OPTIMIZERS
from nnlib.activations import Activation
from nnlib.features import FEATURES
from nnlib.formula import custom_activation, parse_target
from nnlib.formula import parse as parse_formula
from nnlib.layers import Options

from ..grammar import and_list, isolated, plural
from ..refusal import Refusal, quoted
from . import datasets
from .code import CodeText, defined_names
from .declaration import Declaration, Effect, Row, setting
from .formulas import FormulaText
from .per_layer import FOR_EACH_LAYER, with_followers
from .value_types import (
    Choice,
    Choices,
    Flag,
    Number,
    Pattern,
    PerParameter,
    Series,
    Shaped,
    ValueType,
    spell,
)

if TYPE_CHECKING:
    from ..data.tables.table import Table

MAX_DEPTH = 8
MAX_WIDTH = 256
MAX_POINTS = 2000
MAX_DRAWN = 2000
MAX_LESSON_TEXT = 8000  # characters, packed
# The program that a student's code is part of has only plain layers.
NOT_WITH_CODE = ("activations", "norm", "residual", "gated", "dropout", "frozen")
# The function of that program that each setting chooses.
FUNCTION_OF = {"optimizer": "update", "init": "start_weights", "loss": "loss"}
FUNCTION_OF |= dict.fromkeys(("activation", "formula", "slope"), "activation")

TABS = {
    "compare": "Network B",
    "unit": "Unit",
    "output": "Output",
    "gradients": "Gradients",
    "landscape": "Landscape",
    "space": "Hidden space",
    "backprop": "Backprop",
    "parameters": "Parameters",
    "seeds": "Many seeds",
    "histogram": "Histogram",
    "loops": "Loops",
    "code": "Code",
}

CARDS = {name: name.capitalize() for name in ("network", "prediction", "loss", "inspector")}
PHASES = {name: name.capitalize() for name in ("forward", "loss", "backward", "update")}

LANDSCAPES = {
    "path": "The plane of the path",
    "slice": "Two chosen parameters",
    "start": "From the start to now",
    "mirror": "To the units in reverse order",
    "pair": "From A to B",
}

# What a sweep can vary, and the words for it. The settings that affect training are added below.
SWEEPS = {"width": "Width", "depth": "Depth"}

# What `hide` and `lock` can name, and the words for it. Each setting's own control is added below.
CONTROLS = {"depth": "Depth", "width": "Width", "edit": "Editing", "draw": "Drawing"}
CONTROLS |= {name: name.capitalize() for name in ("play", "step", "reset", "timeline", "undo")}
CONTROLS |= {name: name.capitalize() for name in ("inspector", "files", "lessons", "compare", "share")}
CONTROLS["hand-in"] = "Hand in"
# What `controls` can name. The settings that have a row in the sidebar are added below.
ROWS = {name: name.capitalize() for name in ("dataset", "depth", "width")}


def menu(records: Mapping[str, Any], **first: str) -> Choice:
    return Choice(first | {name: record.label for name, record in records.items()})


class Overrides(ValueType):
    """`activation:tanh;hidden:4,4`: other values for some of the settings."""

    def parse(self, raw: object) -> tuple[tuple[str, Any], ...]:
        if isinstance(raw, str):
            raw = dict(part.strip().partition(":")[::2] for part in raw.split(";") if part.strip())
        if not isinstance(raw, dict) or not set(raw) <= set(SECOND_KEYS):
            raise self.refusal(raw)
        return tuple((key, DECLARATIONS[key].type.parse(raw[key])) for key in SECOND_KEYS if key in raw)

    def describe(self) -> str:
        return "key:value pairs with semicolons, for any of " + ", ".join(SECOND_KEYS)

    def text(self, value: tuple[tuple[str, Any], ...]) -> str:
        return ";".join(f"{key}:{DECLARATIONS[key].type.text(item)}" for key, item in value)


def _dataset_words(settings: "Settings") -> str:
    in_use = settings.dataset == "table" and settings.table
    return isolated(in_use.name) if in_use else _DATASETS.labels[settings.dataset]


def _has_own_activation(settings: "Settings") -> bool:
    return "custom" in (settings.activation, *settings.activations)


def _activation_words(settings: "Settings") -> str:
    return " + ".join(_ACTIVATIONS.labels[name] for name in settings.activations or [settings.activation])


def _frozen_words(settings: "Settings") -> str:
    noun = "layers" if len(settings.frozen) > 1 else "layer"
    return f"{noun} {and_list(map(str, settings.frozen))} frozen" if settings.frozen else "no layer frozen"


def _shape_words(settings: "Settings") -> str:
    hidden = settings.hidden
    if len(set(hidden)) == 1:
        return f"{len(hidden)} × {hidden[0]}"
    return "layers " + ", ".join(map(str, hidden)) if hidden else "no hidden layer"


def _batch_readout(settings: "Settings", train: int, test: int) -> str:
    is_all = isinstance(settings.batch, str) or settings.batch >= train > 0
    return f"all {train:,}" if is_all else f"{settings.batch:,}"


def _penalty(key: str, help: str, usual: str) -> Any:
    stops = [0.0] + [float(f"{digit}e{power}") for power in range(-5, 1) for digit in (1, 3)]
    row = Row("more", "slider", stops, lambda s, *_: f"{s[key]:g}".replace("e-0", "e−") if s[key] else "off")
    return setting(
        0.0, Number(0, 100), LIVE, f"{key.upper()} penalty", help, row,
        words=lambda s: f"{key.upper()} {spell(s[key])}", recipe=key, second=True, usual=usual,
    )  # fmt: skip


DATA, NETWORK, LIVE, DISPLAY = Effect
_ACTIVATIONS = Choice({**menu(ACTIVATIONS).labels, "custom": "Your own"})
INITS = Choices({"auto": "Auto", **menu(INITIALIZERS).labels})
_DATASETS = Choice(
    {**menu(DATASETS).labels, **datasets.IMAGE_SETS, "digits": "Small digits", "curve": "Your own curve"}
    | {"drawn": "Drawn by hand", "table": "Your table"}
)
_DRAWING = Pattern(rf"(?:[\w-]{{4}}[A-FI-N]){{0,{MAX_DRAWN}}}", "a drawing as the page writes it")
_ON_THIS_HOST = r"|(?=.{1,300}$)/?(?:[^\x00-\x1f/\\:?#%]+/)*[^\x00-\x1f/\\:?#%]+"
_LESSON_FILE = Pattern(
    rf"{_ON_THIS_HOST}\.(?i:md|txt)", "the path of a .md or .txt file on this host, such as lessons/week-1.md"
)
_TABLE_FILE = Pattern(rf"{_ON_THIS_HOST}\.\w+", "the path of a table on this host, such as tables/birds.csv")
_LESSON_TEXT = Pattern(rf"[\w-]{{0,{MAX_LESSON_TEXT}}}", "a lesson as the page packs it")
_LAYER_NUMBERS = Series(Number(1, MAX_DEPTH + 1, whole=True), MAX_DEPTH + 1, distinct=True)
_SHAPES = Choice(
    {
        "rows": "Examples as rows",
        "columns": "Examples as columns",
        "inputs-first": "Weights as (inputs, units)",
    }
)
_CONTROL_NAMES = Series(Choice(CONTROLS), most=100, distinct=True)
_LAYOUTS = Choice({name: name.capitalize() for name in ("auto", "full", "compact", "phone", "projector")})
_RATES = [float(f"{digit}e{power}") for power in range(-4, 1) for digit in (1, 2, 3, 5)] + [10.0]


# fmt: off
@dataclass(frozen=True)
class Settings:
    """Within each section, the sidebar shows the rows in this order."""

    dataset: str = setting("moons", _DATASETS, DATA,
        "Dataset", "The points that the network learns from.",
        control="dataset", words=_dataset_words, usual="xor,circles,moons,spirals")
    target: str = setting("sin(4 * x) * x", FormulaText("x", parse_target), DATA,
        "Curve to fit", "Your own curve, as a NumPy expression in x, which runs from −1 to 1.",
        Row("data", "field", compact=True), applies=lambda s: s.dataset == "curve", optional=True,
        usual="x,sin(4 * x),sin(12 * x)")
    classes: int = setting(2, Number(2, 6, whole=True), DATA,
        "Classes", "Two classes need one sigmoid output; more get a softmax.",
        Row("data", "slider", range(2, 7)), applies=datasets.has_classes_to_choose, usual="2,3,4,6")
    noise: float = setting(0.05, Number(0, 1), DATA,
        "Noise", "How far each point is shifted at random (a standard deviation).",
        Row("data", "slider", [step / 100 for step in range(51)], lambda s, *_: f"{s.noise:.2f}"),
        applies=datasets.is_generated, usual="0,0.1,0.2,0.3,0.5")
    points: int = setting(400, Number(4, MAX_POINTS, whole=True), DATA,
        "Training points", "How many points the network learns from.",
        Row("data", "slider", [10, 25, 50, 100, 150, 200, 250, 300, 400, 500, 750, 1000, 1500, 2000],
            label="Points"),
        applies=datasets.is_generated, usual="10,25,50,100,400")
    images: int = setting(10_000, Number(10, 60_000, whole=True), DATA,
        "Training images", "How many images the network learns from. Over 10,000 is a larger download.",
        Row("data", "slider", [100, 300, 1000, 3000, 10_000, 60_000], lambda s, *_: f"{s.images:,}",
            label="Images"),
        applies=datasets.is_image_set, optional=True, usual="100,1000,10000")
    standardize: bool | str = setting(True, Flag(words=("target",)), DATA,
        "Standardise", "Shift and scale real-world inputs, and a numeric target, to mean 0 and spread 1.",
        Row("data", "checkbox"), applies=datasets.has_real_units, second=True)
    drawn: str = setting("", _DRAWING, LIVE,
        "Drawn points", "The points of the drawn dataset, five characters each.",
        control="draw", applies=datasets.is_drawn, optional=True,
        words=lambda s: plural(len(s.drawn) // 5, "drawn point"))
    test_share: int = setting(0, Number(0, 90, whole=True), DATA,
        "Test share", "The percentage of drawn points that only test. At 0, new points are all for training.",
        Row("data", "slider", range(0, 51, 10), lambda s, _, test: plural(test, "point")),
        applies=datasets.is_drawn, optional=True, usual="10,30,50")

    hidden: tuple[int, ...] = setting((8, 8), Series(Number(1, MAX_WIDTH, whole=True), MAX_DEPTH), NETWORK,
        "Layer widths", "The number of units in each hidden layer, with commas.",
        Row("more", "field"), words=_shape_words, second=True, keeps_weights=True, usual="16,8+8,4+4+4+4")
    activation: str = setting("relu", _ACTIVATIONS, NETWORK,
        "Activation", "What each hidden unit does to its weighted sum z.",
        Row("network", "slider", list(_ACTIVATIONS.labels), compact=True), second=True, keeps_weights=True,
        words=_activation_words, usual="sigmoid,tanh,relu,leaky-relu,gelu")
    activations: tuple[str, ...] = setting((), Series(_ACTIVATIONS, MAX_DEPTH), NETWORK,
        "Activation of each layer", "One for each hidden layer. Setting “activation” sets them all.",
        control="activation", second=True, keeps_weights=True, optional=True, words=_activation_words,
        usual="relu+relu,tanh+relu,relu+tanh,tanh+tanh")
    formula: str = setting("z * sin(z)", FormulaText("z", custom_activation), NETWORK,
        "Formula", "Your own activation, as a NumPy expression in z. The page works out its slope.",
        Row("network", "field", compact=True), applies=_has_own_activation, words=lambda s: s.formula,
        second=True, keeps_weights=True, optional=True, usual="maximum(0, z),z * z,sin(z)")
    slope: str = setting("", FormulaText("z", parse_formula, can_be_empty=True), DISPLAY,
        "Check a slope", "An exercise: type the formula’s slope, and the page checks it.",
        Row("network", "field"), applies=_has_own_activation)
    init: str = setting("auto", INITS, NETWORK,
        "Start weights", "How the weights are drawn before training; Auto suits the activation.",
        Row("more", "select"), second=True, words=lambda s: f"{INITS.label(s.resolved_init)} start",
        usual="he,xavier,pytorch,zero,small,large")
    weights: Shaped = setting(Shaped(), PerParameter(positions=False), NETWORK,
        "Hand-set weights", "Starting values for every weight and bias, in place of random ones.",
        control="edit", second=True, optional=True,
        words=lambda s: "hand-set weights" if s.weights.values else "random weights")
    cut: Shaped = setting(Shaped(), PerParameter(positions=True), LIVE,
        "Cut connections", "The parameters that stay 0.",
        control="edit", second=True, optional=True, words=lambda s: plural(len(s.cut.values), "cut"))
    norm: str = setting("none", Choice({"none": "None", "batch": "Batch norm", "layer": "Layer norm"}),
        NETWORK, "Norm",
        "Gives each hidden layer’s sums mean 0 and spread 1: over the batch, or over the layer.",
        Row("more", "select"), option=True, second=True, optional=True,
        words=lambda s: "no norm" if s.norm == "none" else f"{s.norm} norm")
    residual: bool = setting(False, Flag(), NETWORK,
        "Residual", "Adds a hidden layer’s input to its output, wherever two have equal widths.",
        Row("more", "checkbox"), option=True, second=True, optional=True,
        words=lambda s: "with skips" if s.residual else "no skips")
    gated: bool = setting(False, Flag(), NETWORK,
        "Gated", "Multiplies each activation by a second weighted sum. With Swish, this is SwiGLU.",
        Row("more", "checkbox"), option=True, second=True, optional=True,
        words=lambda s: "gated" if s.gated else "not gated")
    dropout: float = setting(0.0, Number(0, 0.9), LIVE,
        "Dropout", "The chance that a step of training silences a hidden unit, for each point anew.",
        Row("more", "slider", [tenth / 10 for tenth in range(10)], lambda s, *_: f"{s.dropout or 'off'}"),
        option=True, second=True, optional=True, usual="0,0.1,0.3,0.5,0.7")
    frozen: tuple[int, ...] = setting((), _LAYER_NUMBERS, LIVE,
        "Frozen layers", "The layers that training leaves alone, counted from 1, the output layer last.",
        Row("more", "field"), second=True, optional=True, words=_frozen_words, usual="none,1,1+2")
    show_dropped: bool = setting(False, Flag(), DISPLAY,
        "Show dropped units", "Fade the units that the last step dropped for the first point of its batch.",
        Row("more", "checkbox"), applies=lambda s: any(each.dropout for each in s.per_network()))
    keep: bool = setting(False, Flag(), DISPLAY,
        "Keep weights", "Change the activation or a width without restarting.",
        Row("more", "checkbox"))

    code: str = setting("", CodeText(), NETWORK,
        "Your code", "Python whose functions replace the built-in ones. It runs only when asked to.",
        control="code", second=True, optional=True,
        words=lambda s: "your code" if s.code else "built-in code")
    shapes: str = setting("rows", _SHAPES, NETWORK,
        "Shapes", "How the arrays that your code is given are laid out.",
        control="code", optional=True, applies=lambda s: any(each.code for each in s.per_network()))

    optimizer: str = setting("adam", menu(OPTIMIZERS), LIVE,
        "Optimizer", "The rule that turns a gradient into an update.",
        Row("training", "select"), recipe="optimizer", second=True)
    lr: float = setting(0.03, Number(0, 100), LIVE,
        "Learning rate", "Sets how long each step of training is.",
        Row("training", "slider", _RATES, compact=True), recipe="rate", second=True,
        words=lambda s: f"rate {spell(s.lr)}", usual="0.003,0.01,0.03,0.1,0.3")
    batch: int | str = setting(32, Number(1, 1_000_000, whole=True, words=("full",)), LIVE,
        "Batch size", "How many training points each step looks at.",
        Row("training", "slider", [1, 2, 4, 8, 10, 16, 32, 64, 100, 128, 256, "full"], _batch_readout),
        recipe="batch", second=True, words=lambda s: f"batch {s.batch}", usual="1,8,32,full")
    seed: int = setting(1, Number(0, 2**32 - 1, whole=True), DATA,
        "Seed", "Decides the random data and the order of batches, and usually the starting weights.",
        Row("more", "field"), recipe="seed", usual="1,101,201")
    weight_seed: int | str = setting("seed", Number(0, 2**32 - 1, whole=True, words=("seed",)), NETWORK,
        "Weight seed", "Decides the starting weights alone. The word “seed” leaves them to the seed.",
        Row("more", "field"), control="seed", optional=True,
        words=lambda s: f"weight seed {s.resolved_weight_seed}", usual="1,2,3")
    loss: str = setting("auto", Choice({"auto": "Cross-entropy", "squared": "Squared error"}), NETWORK,
        "Loss", "The loss for classes. Unlike squared error, cross-entropy stays steep when sure and wrong.",
        Row("more", "select"), applies=datasets.has_classes, second=True, optional=True)
    decay: int = setting(0, Number(0, 10**9, whole=True), LIVE,
        "Decay", "The learning rate falls in a straight line, and is 0 after this many steps. 0 is off.",
        Row("more", "slider", [0, 100, 200, 500, 1000, 2000, 5000, 10_000],
            lambda s, *_: plural(s.decay, "step") if s.decay else "off"),
        recipe="decay", second=True, optional=True,
        words=lambda s: f"decay over {plural(s.decay, 'step')}" if s.decay else "no decay",
        usual="100,200,500,1000")
    l1: float = _penalty("l1", "Pushes every weight and bias towards 0 with the same force.",
        usual="0,0.0003,0.001,0.003,0.01,0.03")
    l2: float = _penalty("l2",
        "Pushes larger weights and biases harder towards 0, like PyTorch's weight_decay.",
        usual="0,0.001,0.003,0.01,0.03,0.1,0.3")

    inputs: tuple[str, ...] = setting(("x1", "x2"), Series(menu(FEATURES), 7, 1, distinct=True), DATA,
        "Inputs", "What the network is told about each point.",
        Row("more", "toggles"), applies=datasets.is_in_plane, second=True,
        usual="x1+x2,x1+x2+product,x1+x2+x1-squared+x2-squared")
    scale: float = setting(1.0, Number(0.1, 10), DATA,
        "Input scale", "Stretches the plane; larger inputs give larger gradients.",
        Row("more", "slider", [0.1, 0.2, 0.5, 1, 2, 3, 5, 10], lambda s, *_: f"× {s.scale:g}"),
        applies=datasets.is_in_plane, usual="0.1,0.3,1,3,10")
    split: int = setting(50, Number(10, 100, whole=True), DATA,
        "Train share", "The percentage of all points used for training; the rest only test.",
        Row("more", "slider", range(10, 101, 10), lambda s, _, test: f"{s.split}% · {test:,} test"),
        applies=datasets.can_be_split, usual="10,30,50,70,90")
    validation: int = setting(0, Number(0, 90, whole=True), DATA,
        "Validation share", "The percentage of training points that is held out, to choose the best step.",
        Row("more", "slider", range(0, 51, 10), lambda s, *_: f"{s.validation}%" if s.validation else "off"),
        applies=datasets.can_be_validated, optional=True, usual="0,10,30,50")
    patience: int = setting(0, Number(0, 10**9, whole=True), DISPLAY,
        "Stop early", "After this many steps with no lower validation loss, Play goes back to the best step.",
        Row("more", "slider", [0, 20, 50, 100, 200, 500, 1000],
            lambda s, *_: plural(s.patience, "step") if s.patience else "off"),
        applies=lambda s: bool(s.validation) and datasets.can_be_validated(s),
        words=lambda s: f"stop early after {plural(s.patience, 'step')}" if s.patience else "no early stop")
    stop_loss: float = setting(0.0, Number(0, 10**9), DISPLAY,
        "Stop at loss", "Play pauses once the training loss is this low. At 0 it never does.",
        Row("more", "field"), usual="0,0.01,0.1,0.3")

    compare: bool = setting(False, Flag(), NETWORK,
        "Compare", "Train a second network beside the first.",
        control="compare", optional=True)
    versus: tuple[tuple[str, Any], ...] = setting((), Overrides(), LIVE,
        "Second network", "The settings in which the second network differs.",
        control="compare", applies=lambda s: s.compare, optional=True)

    speed: float | str = setting(1.0, Number(0.001, 10_000, words=("max",)), DISPLAY,
        "Speed", "Steps per frame drawn; the result is the same at any speed.",
        control="speed")
    play: bool = setting(False, Flag(), DISPLAY,
        "Start playing", "Start training as soon as the page is ready.",
        undo=False)
    stop: int = setting(0, Number(0, 10**9, whole=True), DISPLAY,
        "Stop at step", "Pause on reaching this step; 0 never does.")
    threshold: bool = setting(False, Flag(), DISPLAY,
        "Hard threshold", "Colour by the predicted class alone, not by its probability.",
        Row("more", "checkbox"))
    test_points: bool = setting(True, Flag(), DISPLAY,
        "Show test points", "Draw the points that are never trained on, hollow.",
        Row("more", "checkbox"))
    slice: tuple[int, ...] = setting((1, 2), Series(Number(1, 10_000, whole=True), 2, 2), DISPLAY,
        "Maps show", "With more than two inputs, the two that the maps vary, counted from 1.",
        control="slice", applies=datasets.has_many_inputs)
    map: bool = setting(False, Flag(), DISPLAY,
        "Show a map", "For a table of more than two inputs: plot a slice, in place of the answers.",
        control="slice", applies=datasets.is_wide_table, undo=False)
    bias_input: bool = setting(False, Flag(), DISPLAY,
        "Bias as an input", "Draw each bias as a weight from an input that is always 1.",
        Row("more", "checkbox"))
    all_inputs: bool = setting(False, Flag(), DISPLAY,
        "Offer all inputs", "Draw the unused inputs too, ready to be switched on.",
        undo=False)
    plot: str = setting("loss", Choice({"loss": "Loss", "accuracy": "Accuracy"}), DISPLAY,
        "Plot accuracy", "What the Loss card plots. For regression, R² stands for the accuracy.",
        control="plot", undo=False)
    phase: str = setting("none", Choice({"none": "None", **PHASES}), DISPLAY,
        "Follow a point", "Follow one point through the network, in this phase.",
        control="phase", undo=False)
    focus: str = setting("none", Choice({"none": "None", **CARDS}), DISPLAY,
        "Fill the window", "The one card that fills the window.",
        control="focus", undo=False)
    controls: tuple[str, ...] = setting((), Series(Choice(ROWS), most=100, distinct=True), DISPLAY,
        "Only these controls", "The only settings to show beside the plots. None shows the usual ones.",
        undo=False)
    tab: str = setting("none", Choice({"none": "None", **TABS}), DISPLAY,
        "Inspector tab", "The open tab of the inspector. With none, the inspector is folded.",
        undo=False)
    landscape: str = setting("path", Choice(LANDSCAPES), DISPLAY,
        "Landscape", "What the Landscape tab maps. For two parameters, “path” is the whole surface.",
        undo=False)
    landscape_axes: tuple[int, ...] = setting((1, 2), Series(Number(1, 10**6, whole=True), 2, 2), DISPLAY,
        "Landscape axes", "The two parameters of a slice, counted from 1 in the order of “weights”.",
        undo=False)
    sweep: str = setting("activation", Choice(SWEEPS), DISPLAY,
        "Vary", "The setting that “Many seeds” varies.",
        undo=False)
    sweep_values: str = setting("", Pattern(r"[ -~]{0,200}", "a short list with commas"), DISPLAY,
        "Values", "The values that “Many seeds” tries, with commas; empty tries the usual ones.",
        undo=False)
    sweep_seeds: int = setting(10, Number(1, 100, whole=True), DISPLAY,
        "Seeds", "How many seeds “Many seeds” trains for each value.",
        undo=False)
    sweep_steps: int = setting(500, Number(1, 100_000, whole=True), DISPLAY,
        "Steps", "How long “Many seeds” trains each run.",
        undo=False)
    layout: str = setting("auto", _LAYOUTS, DISPLAY,
        "Layout", "Auto chooses full, compact or phone by size; projector has large type.",
        undo=False)
    theme: str = setting("auto", Choice({"auto": "System", "light": "Light", "dark": "Dark"}), DISPLAY,
        "Theme", "Light or dark colours.",
        Row("more", "select"), undo=False)
    hide: tuple[str, ...] = setting((), _CONTROL_NAMES, DISPLAY,
        "Hide", "Controls to leave out.",
        undo=False)
    lock: tuple[str, ...] = setting((), _CONTROL_NAMES, DISPLAY,
        "Lock", "Controls to show without letting them change.",
        undo=False)
    lesson: str = setting("", Pattern(r"[a-z0-9_-]{0,60}", "the id of a lesson"), DISPLAY,
        "Lesson", "The lesson to open.")
    lesson_step: int = setting(1, Number(1, 99, whole=True), DISPLAY,
        "Lesson step", "The step of that lesson to open, counted from 1.")
    lesson_scene: str = setting("", Pattern(r"[a-z0-9._-]{0,63}", "a lesson and a step, as in xor.2"),
        DISPLAY, "Lesson scene",
        "Written by the page: the lesson step that the link's other settings belong to.")
    lesson_file: str = setting("", _LESSON_FILE, DISPLAY,
        "Lesson file", "A lesson of your own to open: the path from the playground’s page to its file.")
    lesson_text: str = setting("", _LESSON_TEXT, DISPLAY,
        "Lesson text", "Written by the page: a whole lesson of your own, packed.")
    table_file: str = setting("", _TABLE_FILE, DISPLAY,
        "Table file", "A table to learn from: the path from the playground’s page to its file.",
        applies=lambda s: s.dataset == "table" or not s.table)
    table_target: str = setting("", Pattern(r"[^\x00-\x1f]{0,200}", "the name of a column"), DISPLAY,
        "Table target", "The column of that table to predict.",
        applies=lambda s: s.dataset == "table" or not s.table)

    table: "Table | None" = None  # the rows of `dataset=table`, which no link can hold
    locked_by_step: tuple[str, ...] = ()  # the controls that a lesson's open step locks
    # fmt: on

    def __post_init__(self) -> None:
        if self.code:
            for key in NOT_WITH_CODE:
                object.__setattr__(self, key, getattr(Settings, key))
            if self.init not in INITIALIZERS:  # one for each layer
                object.__setattr__(self, "init", "auto")

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key.replace("-", "_"))

    def in_effect(self, key: str) -> Any:
        """A setting's value, with Auto worked out, and with what the layers have where they differ."""
        if key in FOR_EACH_LAYER:
            return self[key] or (self[FOR_EACH_LAYER[key]],) * len(self.hidden)
        if any(self[each] for each, common in FOR_EACH_LAYER.items() if common == key):
            return "mixed"
        return self.resolved_init if key == "init" else self[key]

    def values(self, keys: "tuple[str, ...] | list[str]") -> dict[str, Any]:
        return {key: self[key] for key in keys}

    def with_values(self, values: Mapping[str, Any]) -> "Settings":
        """A copy with values that are already known to be valid, by link key."""
        return replace(self, **{key.replace("-", "_"): value for key, value in values.items()})

    def adjusted(self, values: Mapping[str, Any]) -> "Settings":
        """The same, as a user means it: what suits the data, and what is set for each layer, follow along."""
        suited = datasets.suited_values(self, values)
        return self.with_values(with_followers(self, {**suited, **values}))

    def with_table(self, table: "Table | None") -> "Settings":
        """With the table gone, a set-up that learned from it goes back to the default dataset."""
        stranded = table is None and self.dataset == "table"
        return replace(self, table=table, dataset=DEFAULTS.dataset if stranded else self.dataset)

    def changed(self, raw: Mapping[str, object]) -> "Settings":
        """A copy with the given values, as a link or JSON spells them. Refuses all if one is bad."""
        return self.adjusted({key: parse(key, value) for key, value in raw.items()})

    def differences(self, other: "Settings") -> list[str]:
        return [key for key in DECLARATIONS if self[key] != other[key]]

    def text(self, key: str) -> str:
        return DECLARATIONS[key].type.text(self[key])

    def json(self, keys: list[str] | None = None) -> dict[str, object]:
        wanted = DECLARATIONS if keys is None else keys
        return {key: DECLARATIONS[key].type.json(self[key]) for key in wanted}

    def applies(self, key: str) -> bool:
        """Whether a setting means anything for the present dataset and network."""
        if self.code and key in NOT_WITH_CODE:
            return False
        return key not in DECLARATIONS or DECLARATIONS[key].applies(self)

    def is_replaced(self, key: str) -> bool:
        """Whether the student's code has its own function in place of the one that a setting chooses."""
        return FUNCTION_OF.get(key) in defined_names(self.code)

    def offers(self, control: str) -> bool:
        return control not in self.hide

    def allows(self, control: str) -> bool:
        return control not in (*self.hide, *self.lock, *self.locked_by_step)

    def _function(self, name: str) -> Activation:
        return custom_activation(self.formula) if name == "custom" else ACTIVATIONS[name]

    @property
    def activation_function(self) -> Activation:
        """The one to show, where there is room for only one."""
        return self._function("custom" if _has_own_activation(self) else self.activation)

    @property
    def activation_functions(self) -> tuple[Activation, ...]:
        """One for all the hidden layers, or one for each if they differ."""
        return tuple(map(self._function, self.activations or [self.activation]))

    @cached_property
    def options(self) -> Options:
        flags = {key: self[key] for key, declared in DECLARATIONS.items() if declared.option}
        return Options(**flags, frozen=tuple(layer - 1 for layer in self.frozen))

    @property
    def resolved_init(self) -> str:
        return self.suited_init if self.init == "auto" else self.init

    @property
    def suited_init(self) -> str:
        return INITS.parse([each.init for each in self.activation_functions])

    @property
    def focused_card(self) -> str | None:
        is_hidden = self.focus == "inspector" and not self.offers("inspector")
        return None if self.focus == "none" or is_hidden else self.focus

    @property
    def resolved_weight_seed(self) -> int:
        return self.seed if isinstance(self.weight_seed, str) else self.weight_seed

    @property
    def random_start(self) -> tuple[int, str]:
        """What decides the random starting weights. To change it is to ask for fresh ones."""
        return self.resolved_weight_seed, self.init

    @cached_property
    def second(self) -> "Settings":
        """The second network's settings.

        It takes the first one's initializer even on Auto, or a race between two activations
        would also be a race between two sets of starting weights.
        """
        return self.adjusted({"init": self.resolved_init, **dict(self.versus)})

    def for_network(self, which: int, values: Mapping[str, Any]) -> "Settings":
        """A copy in which one of the networks has the given values."""
        if which == 0:
            return self.adjusted(values)
        own, followers = dict(self.versus), with_followers(self.second, values)
        overrides = own | {key: followers[key] for key in followers if key in own or key in values}
        for key, common in FOR_EACH_LAYER.items():
            if overrides.get(key) == ():  # B's layers are alike again
                overrides[common] = followers.get(common, self.second[common])
                del overrides[key]
        return replace(self, versus=tuple((key, overrides[key]) for key in SECOND_KEYS if key in overrides))

    def following(self, *keys: str) -> "Settings":
        """A copy in which network B has no values of its own for these settings."""
        return replace(self, versus=tuple(pair for pair in self.versus if pair[0] not in keys))

    def cleared(self, *keys: str) -> "Settings":
        """A copy in which both networks have the defaults of these settings."""
        return self.following(*keys).with_values(DEFAULTS.values(keys))

    def per_network(self) -> tuple["Settings", ...]:
        return (self, self.second) if self.compare else (self,)


DECLARATIONS: dict[str, Declaration] = {
    each.name.replace("_", "-"): each.metadata["declaration"] for each in fields(Settings) if each.metadata
}
TRAINING_KEYS = [key for key, declared in DECLARATIONS.items() if declared.effect is not DISPLAY]
STOP_KEYS = ["patience", "stop-loss"]  # these change no step, but decide which is the last
SECOND_KEYS = [key for key, declared in DECLARATIONS.items() if declared.second]
# The control that changes each setting. A setting that is not here has none to hide or lock.
CONTROL_OF = {key: each.control or key for key, each in DECLARATIONS.items() if each.control or each.row}
CONTROLS |= {key: DECLARATIONS[key].label for key, control in CONTROL_OF.items() if key == control}
ROWS |= {key: declared.label for key, declared in DECLARATIONS.items() if declared.row}
# What is made by hand on the page has no list of values, and network B is varied as a whole.
SWEEPS |= {
    key: DECLARATIONS[key].label
    for key in TRAINING_KEYS + STOP_KEYS
    if DECLARATIONS[key].control not in ("edit", "draw", "compare", "code")
} | {"compare": "A against B"}
# These belong to whoever made the link, so they outlast Undo and every step of a lesson.
FRAME_KEYS = ("layout", "theme", "hide", "lock")
PLACE_KEYS = ("lesson", "lesson-step", "lesson-scene", "lesson-file", "lesson-text")
TABLE_KEYS = ("table-file", "table-target")
DEFAULTS = Settings()


def parse(key: str, raw: object) -> Any:
    if key not in DECLARATIONS:
        raise Refusal(f"There is no setting called {quoted(key)}.")
    try:
        return DECLARATIONS[key].type.parse(raw)
    except Refusal as reason:
        raise Refusal(f"{key}: {reason}.") from None
