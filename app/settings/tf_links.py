"""TensorFlow Playground's links, in this page's keys. docs/tensorflow-playground.md gives the reasons."""

import math
import zlib
from collections.abc import Mapping
from typing import Any

from nnlib.features import FEATURES

from ..refusal import Refusal, quoted
from .schema import DECLARATIONS
from .value_types import Choice, Flag, Number, ValueType, spell

_SCALE = 5  # its plane spans about ±5, and ours ±1

_ACTIVATIONS = {"relu": "relu", "tanh": "tanh", "sigmoid": "sigmoid", "linear": "identity"}
_DATASETS = {"circle": "circles", "xor": "xor", "gauss": "blobs", "spiral": "spirals"}
_REGRESSION_DATASETS = {"reg-plane": "plane", "reg-gauss": "bumps"}
_NOISE = {"circles": 0.58, "xor": 0.58, "spirals": 0.115, "plane": 0.49, "bumps": 1.2}  # ours at its 100%
_INPUTS = {
    "x": "x1",
    "y": "x2",
    "xSquared": "x1-squared",
    "ySquared": "x2-squared",
    "xTimesY": "product",
    "sinX": "sin-x1",
    "sinY": "sin-x2",
}
_RATE_LIMITS = {"relu": 1.5, "linear": 1}  # unbounded units blow up soonest
_CONTROLS = {
    "playButton": "play",
    "stepButton": "step",
    "resetButton": "reset",
    "dataset": "dataset",
    "percTrainData": "split",
    "noise": "noise",
    "numHiddenLayers": "depth",
    "activation": "activation",
    "learningRate": "lr",
    "batchSize": "batch",
    "showTestData": "test-points",
    "discretize": "threshold",
}

# Each of its keys that matters here: what it may hold, and its default there.
_KEYS: dict[str, tuple[ValueType, str]] = {
    "problem": (Choice(dict.fromkeys(["classification", "regression"], "")), "classification"),
    "dataset": (Choice(_DATASETS), "circle"),
    "regDataset": (Choice(_REGRESSION_DATASETS), "reg-plane"),
    "noise": (Number(0, 100), "0"),
    "percTrainData": (DECLARATIONS["split"].type, "50"),
    "networkShape": (DECLARATIONS["hidden"].type, "4,2"),
    "activation": (Choice(_ACTIVATIONS), "tanh"),
    "initZero": (Flag(), "false"),
    "learningRate": (Number(0, 10), "0.03"),
    "batchSize": (Number(1, 1_000_000, whole=True), "10"),
    "regularization": (Choice(dict.fromkeys(["none", "l1", "l2"], "")), "none"),
    "regularizationRate": (Number(0, 10), "0"),
    "showTestData": (Flag(), "false"),
    "discretize": (Flag(), "false"),
    **{key: (Flag(), "true" if key in ("x", "y") else "false") for key in _INPUTS},
}
_ONLY_THEIRS = {*_KEYS, "cosX", "cosY", "collectStats", "hideText", "tutorial"} - DECLARATIONS.keys()


def is_tf_link(fields: dict[str, str]) -> bool:
    if "v" in fields:  # this page wrote it, and a stray key does not change that
        return "networkShape" in fields
    return any(key in _ONLY_THEIRS or key.endswith("_hide") for key in _repaired(fields))


def translate(fields: dict[str, str]) -> tuple[dict[str, str], str]:
    """Our link keys as text, and one notice that says what was done."""
    fields = _repaired(fields)
    theirs, faults = _read(fields)
    hidden = {key for key in (*_KEYS, *_CONTROLS) if fields.get(f"{key}_hide") == "true"}
    inputs = [name for key, name in _INPUTS.items() if theirs[key] and key not in hidden]
    if not inputs:
        faults.append("It leaves no input on, so x1 and x2 are used.")

    regression = theirs["problem"] == "regression"
    dataset = _REGRESSION_DATASETS[theirs["regDataset"]] if regression else _DATASETS[theirs["dataset"]]
    rate, penalty = _rate_and_penalty(theirs, inputs)
    points = (1200 if regression else 500) * theirs["percTrainData"] // 100
    ours = {
        "dataset": dataset,
        "points": str(points),
        "split": str(theirs["percTrainData"]),
        "noise": _rounded(_noise(dataset, theirs["noise"] / 100)),
        "inputs": ",".join(inputs or ["x1", "x2"]),
        "scale": str(_SCALE),
        "hidden": ",".join(map(str, theirs["networkShape"])),
        "activation": _ACTIVATIONS[theirs["activation"]],
        "init": "zero" if theirs["initZero"] else "uniform",
        "optimizer": "sgd",
        "lr": _rounded(rate),
        "batch": str(theirs["batchSize"]),
        **{key: _rounded(penalty) if theirs["regularization"] == key else "0" for key in ("l1", "l2")},
        "speed": str(math.ceil(points / theirs["batchSize"])),  # an epoch a frame
        "test-points": str(int(theirs["showTestData"])),
        "threshold": str(int(theirs["discretize"])),
    }
    if fields.get("seed"):  # any string there
        ours["seed"] = str(zlib.crc32(fields["seed"].encode(errors="replace")) % 100_000)
    own = _own_keys(fields)
    hide = dict.fromkeys(_hidden_controls(hidden, theirs) + _own_hide(own, faults))
    return ours | own | {"hide": ",".join(hide)}, " ".join([_summary(theirs, ours, own), *faults])


def _repaired(fields: Mapping[str, str]) -> dict[str, str]:
    """HTML reads `&reg` as ®, which glues `regDataset` and `regularization` to the value before."""
    repaired = {}
    for key, raw in fields.items():
        repaired[key.strip()], *glued = (part.strip() for part in raw.split("®"))
        repaired |= dict(f"reg{part}".partition("=")[::2] for part in glued)
    return repaired


def _read(fields: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    values, faults = {}, []
    for key, (kind, default) in _KEYS.items():
        raw = fields.get(key, default)
        try:
            # There, an empty value is a missing one, except that an empty shape means no hidden layer.
            values[key] = kind.parse(raw if raw or key == "networkShape" else default)
        except Refusal as reason:
            values[key] = kind.parse(default)
            faults.append(f"{key}: {reason}; using {default}.")
    return values, faults


def _own_keys(fields: Mapping[str, str]) -> dict[str, str]:
    """The keys that only this page knows. They win over the translation."""
    own = (DECLARATIONS.keys() | {"v"}) - {"dataset", "activation", "noise", "seed"}
    return {key.lower(): raw for key, raw in fields.items() if key.lower() in own}


def _own_hide(fields: Mapping[str, str], faults: list[str]) -> list[str]:
    try:
        return list(DECLARATIONS["hide"].type.parse(fields.get("hide", "")))
    except Refusal:
        faults.append(f"hide: {quoted(fields['hide'])} is not a list of controls; ignoring it.")
        return []


def _hidden_controls(hidden: set[str], theirs: Mapping[str, Any]) -> list[str]:
    controls = [name for key, name in _CONTROLS.items() if key in hidden]
    # It has a menu for the kind of penalty and one for the rate. We have a rate for each kind.
    if "regularizationRate" in hidden:
        controls += ["l1", "l2"]
    elif "regularization" in hidden:
        controls += [kind for kind in ("l1", "l2") if kind != theirs["regularization"]]
    # Our inputs hide only all together: when the link leaves none that could be switched on.
    if hidden & _INPUTS.keys() and all(theirs[key] or key in hidden for key in _INPUTS):
        controls.append("inputs")
    return controls


def _noise(dataset: str, share: float) -> float:
    """The standard deviation that blurs our dataset as much as this share of noise blurs its own."""
    if dataset == "blobs":
        # Its clusters have variance 0.5 + 7 × share at √8 from the origin; ours 0.18² at 0.62.
        return math.sqrt(max(0, 0.62**2 * (0.5 + 7 * share) / 8 - 0.18**2))
    return min(1, share * _NOISE[dataset])


def _rate_and_penalty(theirs: Mapping[str, Any], inputs: list[str]) -> tuple[float, float]:
    rate, penalty = theirs["learningRate"], theirs["regularizationRate"]
    if theirs["problem"] == "regression":
        return rate / 2, penalty * 2  # its squared error is halved, and ours is not
    # Its output tanh(u) is 2 sigmoid(2u) − 1. Spread over the layers, the inner 2 makes each weight
    # larger by `stretch`, which needs a rate larger by its square. The other constants are fitted.
    depth = len(theirs["networkShape"])
    stretch = 2 ** (1 / (depth + 1))
    penalty /= 2 * (stretch if theirs["regularization"] == "l1" else stretch**2)
    # Its gradient vanishes for a confident mistake and ours does not, so hidden layers are less
    # stable here, both with inputs that reach 25 and at high rates.
    large_inputs = any(FEATURES[name].degree == 2 for name in inputs)
    rate *= stretch**2 * (0.7 if depth and large_inputs else 1.25)
    limit = _RATE_LIMITS.get(theirs["activation"], 10) if depth else 10
    return rate / (1 + rate / limit), penalty


def _rounded(number: float) -> str:
    return spell(float(f"{number:.2g}"))


def _summary(theirs: Mapping[str, Any], ours: Mapping[str, str], own: Mapping[str, str]) -> str:
    changes = {
        "scale": f"the inputs are multiplied by {_SCALE}",
        "speed": "Play trains an epoch a frame",
        "lr": f"learning rate {spell(theirs['learningRate'])} became {ours['lr']}",
    }
    if (kind := theirs["regularization"]) != "none" and theirs["regularizationRate"]:
        changes[kind] = f"{kind.upper()} rate {spell(theirs['regularizationRate'])} became {ours[kind]}"
    if theirs["noise"]:
        changes["noise"] = f"noise {spell(theirs['noise'])}% became {ours['noise']}"
    made = ", ".join(change for key, change in changes.items() if key not in own)
    return "Translated from a TensorFlow Playground link" + (f", to train alike: {made}." if made else ".")
