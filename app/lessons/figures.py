"""Figures of a step's own network, such as `gradient of layer 1, unit 2, weight 1, point 4`."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnlib import forward
from nnlib.arrays import Array
from nnlib.backprop import backward

from ..jobs import finish
from ..refusal import Refusal, quoted
from ..settings.schema import Settings
from ..training.metrics import metrics_of
from ..training.run import Run, advance, start
from .goals import MEASURES, Situation
from .lesson import Step

MAX_TRAINED = 500  # steps, as grading trains each student's network that far
MAX_NUMBERS = 36  # to type, or to show in a text
# Each array's rows and columns, and whether each layer has one of its own.
_ARRAYS = {
    "input": ("point", "input", False),
    "target": ("point", "unit", False),
    "prediction": ("point", "unit", False),
    "loss": ("point", "", False),
    "weight": ("unit", "weight", True),
    "bias": ("", "unit", True),
    "sum": ("point", "unit", True),
    "output": ("point", "unit", True),
    "error": ("point", "unit", True),
    "gradient": ("unit", "weight", True),
    "bias-gradient": ("", "unit", True),
}
_MEASURES = [name for name in MEASURES if name not in ("step", "epoch", "sweep-runs")]
_OF_THE_DESIGN = ("depth", "width", "parameters")
_PART = re.compile(r"(layer|unit|weight|input|point) ([1-9][0-9]{0,5})")


class Figure(NamedTuple):
    name: str
    parts: tuple[tuple[str, int], ...]  # such as ("layer", 0)

    @property
    def follows_the_seed(self) -> bool:
        return self.name not in _OF_THE_DESIGN


def names_a_figure(key: str) -> bool:
    """Or else it holds the numbers themselves."""
    return bool(re.match(r"[a-zA-Z][\w -]*$|[a-zA-Z][a-zA-Z -]* of ", key))


def parse_figure(text: str) -> Figure:
    words, _, rest = " ".join(text.lower().split()).partition(" of ")
    words = words.removeprefix("the ").replace(" ", "-")
    known = [*_ARRAYS, *_MEASURES]
    name = next((each for each in known if words in (each, f"{each}s", f"{each}es")), "")
    if not name:
        raise Refusal(f"{quoted(words)} is not a figure of the network. Choose from: {', '.join(known)}.")
    *axes, in_layer = _ARRAYS.get(name, ("", "", False))
    allowed = [*(["layer"] if in_layer else []), *filter(None, axes)]
    allowed += ["point"] if "gradient" in name else []
    parts = {}
    for word in filter(None, map(str.strip, rest.split(","))):
        match = _PART.fullmatch(word)
        if not match or match[1] not in allowed:
            forms = ", ".join(f"{each} 1" for each in allowed)
            advice = f"Write it as “{name} of {forms}”, or with fewer parts." if forms else "It has no parts."
            raise Refusal(f"{quoted(word)} is no part of the figure {name}. {advice}")
        parts[match[1]] = int(match[2]) - 1
    if in_layer and "layer" not in parts:
        raise Refusal(f"Say which layer, as in “{name} of layer 1”.")
    return Figure(name, tuple(parts.items()))


def figure_of(step: Step, text: str) -> Array:
    """Of the scene as the student takes it over, whatever they have changed since."""
    if step.changes is not None:
        raise Refusal("A figure belongs to the step’s own scene, so this step cannot have “run: keep”.")
    if step.trained > MAX_TRAINED:
        raise Refusal(f"A step with a figure can be trained for up to {MAX_TRAINED} steps.")
    return _value(step.settings(), step.trained, parse_figure(text))


@lru_cache(maxsize=2)
def _trained(settings: Settings, steps: int) -> Run:
    if settings.code:
        raise Refusal("A figure is worked out with the built-in functions, so its scene cannot have code.")
    runs: tuple[Run, ...] = (start(settings),)
    if not len(runs[0].problem.train.x):
        raise Refusal("A figure needs a scene that has training points.")
    while (left := steps - runs[0].state.step) > 0:
        runs = finish(advance(runs, left))
    return runs[0]


@lru_cache(maxsize=128)
@np.errstate(all="ignore")
def _value(settings: Settings, steps: int, figure: Figure) -> Array:
    run, name, parts = _trained(settings, steps), figure.name, dict(figure.parts)
    if run.problem.sampled and "point" not in parts and name not in (*_OF_THE_DESIGN, "weight", "bias"):
        raise Refusal("This dataset is too large for a figure of all its points. Name one, as in “point 1”.")
    if name in MEASURES:
        situation = Situation([metrics_of(run)])
        if (measured := MEASURES[name].read(situation.networks[0], situation)) is None:
            raise Refusal(f"{name} is not measured in this step.")
        return np.array(measured)
    (x, y), layer = run.problem.train, parts.pop("layer", 0)
    _check_place("layer", layer, len(run.network.layers))
    rows = slice(None)
    if "point" in parts:
        _check_place("point", parts["point"], len(x))
        rows, parts["point"] = slice(parts["point"], parts["point"] + 1), 0
    elif name in ("weight", "bias"):
        rows = slice(1)
    array, axes = _array(run, x[rows], y[rows], name, layer), [each for each in _ARRAYS[name][:2] if each]
    for axis, length in zip(axes, array.shape, strict=False):
        _check_place(axis, parts.get(axis, 0), length)
    return np.array(array[tuple(parts.get(axis, slice(None)) for axis in axes[: array.ndim])])


def _check_place(part: str, place: int, count: int) -> None:
    if place >= count:
        raise Refusal(f"There is no {part} {place + 1} here. The last one is {part} {count}.")


def _array(run: Run, x: Array, y: Array, name: str, layer: int) -> Array:
    """Losses and gradients are the means over these points, without any penalty."""
    network, trace = run.network, forward(run.network, x)
    values, gradients = trace.values[layer], backward(network, trace, y)[layer]
    prediction = network.head.predict(trace.logits)
    arrays = {
        "input": x,
        "target": y,
        "prediction": prediction,
        "loss": network.head.loss(trace.logits, y),
        "weight": values["weights"],
        "bias": values["biases"].ravel(),
        "sum": values["sum"],
        "output": [*trace.inputs[1:], prediction][layer],
        "error": gradients["sum"],
        "gradient": gradients["weights"],
        "bias-gradient": gradients["biases"].ravel(),
    }
    return np.asarray(arrays[name], float)
