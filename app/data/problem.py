"""What is to be learned: a dataset in its own units, and the same rows as the network sees them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

import numpy as np

from nnlib import DATASETS, Dataset, Examples, make_dataset
from nnlib.arrays import Array, Flags
from nnlib.features import FEATURES, expand
from nnlib.formula import curve_dataset, parse_target
from nnlib.heads import BINARY, REGRESSION, SOFTMAX, Head
from nnlib.scaling import Scaling, standardize, unscaled

from ..grammar import isolated
from ..refusal import NotFetched, Refusal
from ..settings.datasets import is_image_set
from ..settings.formulas import refusing_mistakes
from ..settings.schema import DATA, DECLARATIONS, DEFAULTS, MAX_POINTS, Settings
from . import digits, mnist
from .drawing import drawn_dataset

InputKind = Literal["line", "plane", "table", "image"]  # which decides how the tiles and the prediction look

PLANE_EXTENT = 1.25
_WORK_FOR_A_SAMPLE = 35_000_000  # multiplications
_AFFIRMATIVE = ("1", "2", "yes", "y", "true", "t")


@dataclass(frozen=True, eq=False)
class Problem:
    real: Dataset
    kind: InputKind
    features: tuple[str, ...]  # empty where the columns themselves are the inputs
    scale: float
    input_scaling: Scaling
    target_scaling: Scaling
    target: str  # the name of a table's target column
    window: Array  # (2, columns): the lowest and the highest value that the plots show
    held_out: Examples  # in real units: the validation points, which `real.train` is without
    truth: Callable[[Array], Array] | None  # with one input, the curve that the points scatter around
    noise_floor: float | None  # the loss that even the true function has, if that is known
    span: tuple[float, float]  # the lowest and the highest input of `truth`
    most_rows: int  # of each split, that the network can afford on every frame

    def encode(self, real_x: Array) -> Array:
        return (
            expand(real_x, self.features, self.scale) if self.features else self.input_scaling.apply(real_x)
        )

    def _as_seen(self, real: Examples) -> Examples:
        if isinstance(real.x, mnist.Pixels):
            return real
        return Examples(self.encode(real.x), self.target_scaling.apply(real.y))

    @cached_property
    def train(self) -> Examples:
        return self._as_seen(self.real.train)

    @cached_property
    def test(self) -> Examples:
        return self._as_seen(self.real.test)

    @cached_property
    def validation(self) -> Examples:
        return self._as_seen(self.held_out)

    @property
    def head(self) -> Head:
        return self.real.head

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(feature_label(name, self.scale) for name in self.features) or self.real.inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        """A name for each output unit. The one unit of two classes stands for the second."""
        return self.classes[-self.real.train.y.shape[1] :]

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """Names for the plots. “1” or “yes” alone would not say what is predicted."""
        names = self.real.outputs
        bare = self.target and self.head is BINARY and names[1].lower() in _AFFIRMATIVE
        return tuple(f"{self.target}: {name}" for name in names) if bare else names

    @cached_property
    def centre(self) -> Array:
        """Where the inputs that a slice does not vary are held."""
        if self.kind == "image":
            return self.input_scaling.mean
        return np.asarray(self.real.train.x.mean(axis=0))

    @cached_property
    def even_inputs(self) -> Array:
        """The middles of 100 equal parts of the span, as a column."""
        low, high = self.span
        return (low + high) / 2 + (high - low) / 2 * (np.arange(-99, 100, 2)[:, None] / 100)

    @property
    def stretch(self) -> float:
        """What the plots multiply coordinates by, so that x1 reads as the network receives it."""
        return self.scale if self.features else 1.0

    @cached_property
    def has_scaled_target(self) -> bool:
        return bool(self.target_scaling.mean.any() or (self.target_scaling.spread != 1).any())

    @cached_property
    def untrained_inputs(self) -> list[str]:
        """The measurements that vary in the test rows alone."""
        if self.features or self.kind == "image" or not len(self.real.train.x):
            return []
        away = np.abs(self.real.test.x - self.real.train.x[0]).max(axis=0, initial=0)
        is_large = away > 1  # not a rare category
        flagged = np.isinf(self.input_scaling.spread) | (_constant_in_training(self.real) & is_large)
        return [isolated(self.real.inputs[column]) for column in np.flatnonzero(flagged)]

    @property
    def side(self) -> int:
        """In pixels, if the inputs are a square picture."""
        return math.isqrt(len(self.inputs))

    @property
    def picture_noun(self) -> str:
        return "digit" if self.real.outputs == mnist.CLASSES["mnist"] and not self.target else "picture"

    def sizes(self, hidden: tuple[int, ...]) -> tuple[int, ...]:
        return (len(self.inputs), *hidden, len(self.outputs))

    @cached_property
    def sample_size(self) -> int:
        """How many rows of each split are looked at on every frame. Rows come shuffled."""
        if self.kind == "image" and self.side == digits.SIDE and not self.target:
            return self.most_rows  # all the small digits
        return min(self.most_rows, max(200, 100_000 // len(self.inputs)))

    @property
    def sampled(self) -> bool:
        return max(len(self.real.train.x), len(self.real.test.x), len(self.held_out.x)) > self.sample_size

    def sample(self, examples: Examples) -> Examples:
        return Examples(examples.x[: self.sample_size], examples.y[: self.sample_size])


def feature_label(name: str, scale: float) -> str:
    """The waves stretch with the plane, so their frequency depends on the input scale."""
    return FEATURES[name].label.replace("5", "" if scale == 5 else f"{5 / scale:.3g}")


def make_problem(settings: Settings) -> Problem:
    """The same object for as long as the data are the same, so that views can tell by identity."""
    if is_image_set(settings):
        return _image_problem(settings.dataset, settings.images, settings.validation, _most_rows(settings))
    keys = [key for key, declared in DECLARATIONS.items() if declared.effect is DATA or key == "drawn"]
    relevant = {key: settings[key] for key in keys if settings.applies(key)}
    table = settings.table if settings.dataset == "table" else None
    make = _make_problem if table else _make_small_problem
    return make(DEFAULTS.with_values(relevant | {"table": table}), _most_rows(settings))


def _most_rows(settings: Settings) -> int:
    """Fewer only if wide layers make the network larger than eight layers of 64 are."""
    weights = sum(inputs * units for inputs, units in pairwise(settings.hidden))
    if weights <= 7 * 64 * 64 or settings.dataset == "drawn":  # A drawing's first points are no fair sample.
        return MAX_POINTS
    return next((rows for rows in (500, 200) if rows * weights <= _WORK_FOR_A_SAMPLE), 100)


def _real_dataset(settings: Settings) -> Dataset:
    if settings.dataset == "drawn":
        return drawn_dataset(settings.drawn, settings.classes, settings.test_share)
    if settings.dataset == "digits":
        if not digits.FILE.exists():
            raise NotFetched("digits")
        return digits.digits_dataset(settings.split / 100, settings.seed)
    if settings.dataset != "table":
        test_points = round(settings.points * (100 - settings.split) / settings.split)
        test_points = min(max(int(settings.split < 100), test_points), MAX_POINTS)
        if settings.dataset == "curve":
            with refusing_mistakes("target: "):
                return curve_dataset(
                    settings.target, settings.points, test_points, settings.noise, settings.seed
                )
        return make_dataset(
            settings.dataset, settings.points, test_points, settings.noise, settings.classes, settings.seed
        )
    if settings.table is None:
        raise Refusal("dataset: no table is loaded in this browser.")
    return settings.table.split(settings.split / 100, settings.seed)


def _kind(real: Dataset, settings: Settings) -> InputKind:
    if settings.dataset == "digits" or (settings.table and settings.table.side):
        return "image"
    return "line" if len(real.inputs) == 1 else "plane" if len(real.inputs) == 2 else "table"


def _rows_kept(rows: int, percent_held_out: int) -> int:
    return max(1, rows - max(1, round(rows * percent_held_out / 100))) if percent_held_out else rows


def _held_out(real: Dataset, percent: int) -> tuple[Dataset, Examples]:
    """The last training rows. Tables come shuffled, and generated classes take turns."""
    x, y = real.train
    kept = _rows_kept(len(x), percent)
    return replace(real, train=Examples(x[:kept], y[:kept])), Examples(x[kept:], y[kept:])


def _truth(settings: Settings) -> Callable[[Array], Array] | None:
    if settings.dataset == "curve":
        return parse_target(settings.target).value
    return DATASETS[settings.dataset].truth if settings.dataset in DATASETS else None


def _span(settings: Settings) -> tuple[float, float]:
    return DATASETS[settings.dataset].span if settings.dataset in DATASETS else (-1, 1)


def _window(real: Dataset, settings: Settings) -> Array:
    x = np.vstack([real.train.x, real.test.x])
    source = DATASETS.get(settings.dataset)
    if settings.applies("standardize") or (source and source.fixed):
        low, high = x.min(axis=0), x.max(axis=0)
        margin = np.where(high > low, high - low, 1) * (0.4 if source and source.fixed else 0.05)
        return np.array([low - margin, high + margin])
    # In quarters, so that the picture does not breathe with every outlier.
    middle, half = np.mean(_span(settings)), np.ptp(_span(settings)) / 2
    extent = half * max(PLANE_EXTENT, np.ceil(4 * np.abs(x - middle).max(initial=0) / half) / 4)
    return np.outer([middle - extent, middle + extent], np.ones(x.shape[1]))


def _constant_in_training(real: Dataset) -> Flags:
    train, test = real.train.x, real.test.x
    return np.asarray((np.ptp(train, axis=0) == 0) & (test != train[0]).any(axis=0))


@lru_cache(maxsize=2)
def _make_problem(settings: Settings, most_rows: int) -> Problem:
    real, held_out = _held_out(_real_dataset(settings), settings.validation)
    inputs, targets = unscaled(real.train.x.shape[1]), unscaled(real.train.y.shape[1])
    if settings.applies("standardize"):
        if real.head is REGRESSION and settings.standardize:
            targets = standardize(real.train.y)
        if settings.standardize is True:
            inputs = standardize(real.train.x)
            # Training cannot learn a weight for these, so the network sees 0 in the test rows too.
            inputs.spread[_constant_in_training(real)] = np.inf
            if settings.table:  # a 0-or-1 input is of the right size already
                inputs.mean[settings.table.indicators] = 0
                inputs.spread[settings.table.indicators] = 1
    kind = _kind(real, settings)
    if kind == "image":  # pixels that are never below 0 would kill many more ReLUs
        inputs = Scaling(real.train.x.mean(axis=0), inputs.spread)
    features = settings.inputs if settings.applies("inputs") else ()
    target = settings.table.target if settings.table else ""
    has_floor = real.head is REGRESSION and settings.applies("noise") and not settings.applies("standardize")
    floor = settings.noise**2 if has_floor and settings.noise else None
    known = held_out, _truth(settings), floor, _span(settings), most_rows
    return Problem(
        real, kind, features, settings.scale, inputs, targets, target, _window(real, settings), *known
    )


@lru_cache(maxsize=4)
def _image_problem(dataset: str, images: int, validation: int, most_rows: int) -> Problem:
    """The seed plays no part: everybody has the same images."""
    train, held_out, test = mnist.splits(dataset, images, _rows_kept(images, validation))
    real = Dataset(train, test, SOFTMAX, mnist.INPUTS, mnist.CLASSES[dataset])
    inputs = unscaled(mnist.PIXELS)
    window = np.outer([0, 1], inputs.spread)
    known = held_out, None, None, (0, 1), most_rows
    return Problem(real, "image", (), 1.0, inputs, unscaled(10), "", window, *known)


# "Many seeds" asks for each seed's points once for every value. A table is too large to keep so often.
_make_small_problem = lru_cache(maxsize=24)(_make_problem.__wrapped__)
