"""TensorFlow Playground's links, in this page's keys. docs/tensorflow-playground.md gives the reasons."""

import math
import zlib
from collections.abc import Mapping
from typing import Any

from .kinds import Choice, Flag, Kind, Number
from .refusal import Refusal, quoted
from .settings import DECLARATIONS

_SCALE = 5  # its plane spans about ±5, and ours ±1

_ACTIVATIONS = {"relu": "relu", "tanh": "tanh", "sigmoid": "sigmoid", "linear": "identity"}
_DATASETS = {"circle": "circles", "xor": "xor", "gauss": "blobs", "spiral": "spirals"}
_REGRESSION_DATASETS = {"reg-plane": "plane", "reg-gauss": "bumps"}
_INPUTS = {
    "x": "x1",
    "y": "x2",
    "xSquared": "x1-squared",
    "ySquared": "x2-squared",
    "xTimesY": "product",
    "sinX": "sin-x1",
    "sinY": "sin-x2",
}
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
_KEYS: dict[str, tuple[Kind, str]] = {
    "problem": (Choice(dict.fromkeys(["classification", "regression"], "")), "classification"),
    "dataset": (Choice(_DATASETS), "circle"),
    "regDataset": (Choice(_REGRESSION_DATASETS), "reg-plane"),
    "noise": (Number(0, 100), "0"),
    "percTrainData": (DECLARATIONS["split"].kind, "50"),
    "networkShape": (DECLARATIONS["hidden"].kind, "4,2"),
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
_MAX_FAULTS_NAMED = 6


def is_tf_link(fields: dict[str, str]) -> bool:
    return "networkShape" in fields


def translate(fields: dict[str, str]) -> tuple[dict[str, str], str]:
    """Our link keys as text, and one notice that says what was done."""
    fields = _repaired(fields)
    theirs, faults = _read(fields)
    hidden = {key.removesuffix("_hide") for key, raw in fields.items() if key.endswith("_hide") and raw == "true"}
    inputs = [name for key, name in _INPUTS.items() if theirs[key] and key not in hidden]
    if not inputs:
        faults.append("It leaves no input on, so x1 and x2 are used.")

    regression = theirs["problem"] == "regression"
    dataset = _REGRESSION_DATASETS[theirs["regDataset"]] if regression else _DATASETS[theirs["dataset"]]
    rate, penalty = _rate_and_penalty(theirs)
    ours = {
        "dataset": dataset,
        "points": str((1200 if regression else 500) * theirs["percTrainData"] // 100),
        "split": str(theirs["percTrainData"]),
        "noise": f"{_noise(dataset, theirs['noise'] / 100):.2g}",
        "inputs": ",".join(inputs or ["x1", "x2"]),
        "scale": str(_SCALE),
        "hidden": ",".join(map(str, theirs["networkShape"])),
        "activation": _ACTIVATIONS[theirs["activation"]],
        "init": "zero" if theirs["initZero"] else "uniform",
        "optimizer": "sgd",
        "lr": f"{rate:.3g}",
        "batch": str(theirs["batchSize"]),
        **{key: f"{penalty:.3g}" if theirs["regularization"] == key else "0" for key in ("l1", "l2")},
        "test-points": str(int(theirs["showTestData"])),
        "threshold": str(int(theirs["discretize"])),
    }
    if fields.get("seed"):  # any string there
        ours["seed"] = str(zlib.crc32(fields["seed"].encode(errors="replace")) % 100_000)
    ours |= _own_keys(fields)
    ours["hide"] = ",".join(dict.fromkeys(_hidden_controls(hidden, theirs) + _own_hide(fields, faults)))
    return ours, _notice(theirs, ours, faults)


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
        return list(DECLARATIONS["hide"].kind.parse(fields.get("hide", "")))
    except Refusal:
        faults.append(f"hide: {quoted(fields['hide'])} is not a list of controls; ignoring it.")
        return []


def _hidden_controls(hidden: set[str], theirs: Mapping[str, Any]) -> list[str]:
    controls = [name for key, name in _CONTROLS.items() if key in hidden]
    # It has a menu for the kind of penalty and one for the rate. We have a rate for each kind.
    for kind in ("l1", "l2"):
        if "regularizationRate" in hidden or ("regularization" in hidden and theirs["regularization"] != kind):
            controls.append(kind)
    # Our inputs hide only all together: when the link leaves none that could be switched on.
    if hidden & _INPUTS.keys() and all(theirs[key] or key in hidden for key in _INPUTS):
        controls.append("inputs")
    return controls


def _noise(dataset: str, share: float) -> float:
    """The standard deviation that blurs our dataset as much as this share of noise blurs its own."""
    if dataset == "blobs":
        # Its clusters have variance 0.5 + 7 × share at √8 from the origin; ours 0.18² at 0.62.
        return math.sqrt(max(0, 0.62**2 * (0.5 + 7 * share) / 8 - 0.18**2))
    return share * {"circles": 0.58, "xor": 0.58, "spirals": 0.115, "plane": 0.49, "bumps": 0.7}[dataset]


def _rate_and_penalty(theirs: Mapping[str, Any]) -> tuple[float, float]:
    rate, penalty = theirs["learningRate"], theirs["regularizationRate"]
    if theirs["problem"] == "regression":
        return rate / 2, penalty * 2  # its squared error is halved, and ours is not
    return rate * 2, penalty / 2


def _notice(theirs: Mapping[str, Any], ours: Mapping[str, str], faults: list[str]) -> str:
    changes = [f"learning rate {theirs['learningRate']:g} became {ours['lr'][:12]}"]
    if (kind := theirs["regularization"]) != "none" and theirs["regularizationRate"]:
        changes.append(f"{kind.upper()} rate {theirs['regularizationRate']:g} became {ours[kind][:12]}")
    if theirs["noise"]:
        changes.append(f"noise {theirs['noise']:g}% became {ours['noise']}")
    if len(faults) > _MAX_FAULTS_NAMED:
        rest = ", ".join(fault.partition(":")[0] for fault in faults[_MAX_FAULTS_NAMED:])
        faults = [*faults[:_MAX_FAULTS_NAMED], f"Also unusable: {rest}"]
    summary = f"Translated from a TensorFlow Playground link. To train alike here, {', '.join(changes)}"
    return " ".join([f"{summary}, with inputs stretched to ±{_SCALE}.", *faults])
