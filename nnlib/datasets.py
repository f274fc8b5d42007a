"""Small problems to learn, drawn afresh from a seed.

Each function draws `n` examples, most with inputs within about ±1. `noise` is the standard deviation
of a random shift: of the inputs for classes, and of the target for regression.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .arrays import Array, Indices
from .heads import BINARY, MULTI_LABEL, REGRESSION, SOFTMAX, Head
from .randomness import stream


class Examples(NamedTuple):
    x: Array  # (examples, inputs)
    y: Array  # (examples, outputs)


@dataclass(frozen=True, eq=False)
class Dataset:
    train: Examples
    test: Examples  # never trained on, so it shows whether the network has learned or memorised
    head: Head  # follows from the targets
    inputs: tuple[str, ...]  # a name for each column of x
    outputs: tuple[str, ...]  # a name for each class, label or value; two classes share one column of y


Draw = Callable[[Generator, int, int], Examples]  # given the random numbers, n and the classes


@dataclass(frozen=True)
class DatasetGenerator:
    name: str
    label: str
    draw: Draw
    head: Head = BINARY
    inputs: tuple[str, ...] = ("x1", "x2")
    outputs: tuple[str, ...] = ()  # classes need no names
    any_classes: bool = False  # whether it can be drawn with more than two classes
    fixed: bool = False  # the same few rows every time, without noise
    real_units: bool = False  # far from ±1, so best standardised before training
    truth: Callable[[Array], Array] | None = None  # with one input: the curve, without noise
    span: tuple[float, float] = (-1, 1)  # and the lowest and the highest input


def polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def labelled(x: Array, labels: Indices, classes: int = 2) -> Examples:
    """Two classes need one column of 0 or 1. More get a column each, with a 1 in the right one."""
    one_hot = np.eye(classes)[labels]
    return Examples(x, one_hot[:, 1:] if classes == 2 else one_hot)


def corners(n: int) -> tuple[Array, Indices]:
    """The corners (±1, ±1) in turn, and 1 for those whose signs differ."""
    signs = np.resize([[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]], (n, 2))
    return signs, np.arange(n) % 2


def xor(rng: Generator, n: int, classes: int) -> Examples:
    signs, labels = corners(n)
    return labelled(signs * rng.uniform(0.06, 1, (n, 2)), labels)


def xor_clusters(rng: Generator, n: int, classes: int) -> Examples:
    signs, labels = corners(n)
    return labelled(0.6 * signs + rng.normal(0, 0.12, (n, 2)), labels)


def circles(rng: Generator, n: int, classes: int) -> Examples:
    labels = np.arange(n) % 2
    turn, depth = rng.random((n, 2)).T
    radius = np.where(labels == 1, 0.5 * np.sqrt(depth), 0.7 + 0.3 * depth)
    return labelled(polar(radius, 2 * np.pi * turn), labels)


def moons(rng: Generator, n: int, classes: int) -> Examples:
    labels = np.arange(n) % 2
    upper = polar(0.68, rng.uniform(0, np.pi, n)) - np.array([0.34, 0.17])
    return labelled(np.where(labels[:, None] == 0, upper, -upper), labels)


def blobs(rng: Generator, n: int, classes: int) -> Examples:
    labels = np.arange(n) % classes
    centres = polar(0.62, 2 * np.pi * (labels / classes + 5 / 8))
    return labelled(centres + rng.normal(0, 0.18 if classes <= 3 else 0.12, (n, 2)), labels, classes)


def spirals(rng: Generator, n: int, classes: int) -> Examples:
    labels = np.arange(n) % classes
    radius = rng.uniform(0.05 * (classes - 1), 1, n)  # the arms stop short of meeting in the centre
    turns = 3.5 / classes  # more arms wind less, which keeps the gap between them
    return labelled(polar(radius, 2 * np.pi * (turns * radius + labels / classes)), labels, classes)


def rings(rng: Generator, n: int, classes: int) -> Examples:
    """Six rings around one centre, of the two classes in turn."""
    ring = np.arange(n) % 6
    turn, depth = rng.random((n, 2)).T
    return labelled(polar((ring + 0.25 + 0.5 * depth) / 6, 2 * np.pi * turn), ring % 2)


def overlap(rng: Generator, n: int, classes: int) -> Examples:
    """Three discs. A point may lie in any number of them, or in none."""
    x = rng.uniform(-1, 1, (n, 2))
    centres = polar(0.38, np.radians([90.0, 210.0, 330.0]))
    distances = np.sqrt(((x[:, None] - centres) ** 2).sum(axis=2))
    return Examples(x, (distances < 0.62).astype(float))


def gate(*answers: int) -> Draw:
    """The four rows of a truth table."""
    rows = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    return lambda rng, n, classes: labelled(rows, np.array(answers))


def curve(target: Callable[[Array], Array], span: tuple[float, float] = (-1, 1)) -> Draw:
    """One input, and a real number that depends on it."""

    def draw(rng: Generator, n: int, classes: int) -> Examples:
        x = rng.uniform(*span, (n, 1))
        return Examples(x, target(x))

    return draw


def curve_generator(
    name: str, label: str, truth: Callable[[Array], Array], span: tuple[float, float] = (-1, 1)
) -> DatasetGenerator:
    return DatasetGenerator(
        name, label, curve(truth, span), REGRESSION, ("x",), ("y",), truth=truth, span=span
    )


def sawtooth(x: Array) -> Array:
    """Eight teeth between -1 and 1, each rising from 0 to 1 and falling back."""
    return 1 - np.abs(8 * x % 2 - 1)


def surface(height: Callable[[Array, Array], Array]) -> Draw:
    """Two inputs, and a real number that depends on both."""

    def draw(rng: Generator, n: int, classes: int) -> Examples:
        x = rng.uniform(-1.2, 1.2, (n, 2))  # wide enough to hold the outer bumps whole
        return Examples(x, height(*x.T)[:, None])

    return draw


def bumps(x1: Array, x2: Array) -> Array:
    """Three hills and three hollows, like a chequerboard."""
    cones = [
        sign * row * np.maximum(0, 1 - np.hypot(x1 - centre, x2 - 0.5 * row) / 0.4)
        for centre, sign in [(-0.8, 1), (0.0, -1), (0.8, 1)]
        for row in (1, -1)
    ]
    return np.asarray(np.sum(cones, axis=0))


def houses(rng: Generator, n: int, classes: int) -> Examples:
    """Made-up prices that depend on three things which the table does not list."""
    a, b, c, d = rng.random((n, 4)).T
    size, bedrooms = 40 + 180 * a, np.floor(1 + 2.5 * a + 2.5 * b)
    postcode, wealth = np.floor(1 + 20 * c), 20 + 80 * d  # postcodes count outwards from the centre
    family_size = np.maximum(0, 0.02 * size + 0.6 * bedrooms - 2)
    walkability = np.maximum(0, 10 - postcode)
    schools = np.maximum(0, 0.1 * wealth + 0.1 * postcode - 5)
    price = 120 + 50 * family_size + 20 * walkability + 30 * schools
    return Examples(np.column_stack([size, bedrooms, postcode, wealth]), price[:, None])


_ALL = [
    DatasetGenerator("xor", "XOR", xor),
    DatasetGenerator("circles", "Circles", circles),
    DatasetGenerator("moons", "Moons", moons),
    DatasetGenerator("blobs", "Blobs", blobs, any_classes=True),
    DatasetGenerator("spirals", "Spirals", spirals, any_classes=True),
    DatasetGenerator("rings", "Rings", rings),
    DatasetGenerator("xor-clusters", "XOR clusters", xor_clusters),
    DatasetGenerator("and-gate", "AND gate", gate(0, 0, 0, 1), fixed=True),
    DatasetGenerator("or-gate", "OR gate", gate(0, 1, 1, 1), fixed=True),
    DatasetGenerator("xor-gate", "XOR gate", gate(0, 1, 1, 0), fixed=True),
    DatasetGenerator("overlap", "Overlapping labels", overlap, MULTI_LABEL, outputs=("A", "B", "C")),
    curve_generator("line", "A line", lambda x: 2 * x + 1),
    curve_generator("line-far", "A line, 0 to 10", lambda x: 2 * x + 1, span=(0, 10)),
    curve_generator("sine", "Sine wave", lambda x: np.sin(np.pi * x)),
    curve_generator("step", "A step", lambda x: 0.7 * np.sign(x)),
    curve_generator("bump", "A bump", lambda x: np.exp(-16 * x * x)),
    curve_generator("sawtooth", "Sawtooth", sawtooth),
    DatasetGenerator(
        "plane", "Tilted plane", surface(lambda x1, x2: (x1 + x2) / 2), REGRESSION, outputs=("y",)
    ),
    DatasetGenerator("bumps", "Hills and hollows", surface(bumps), REGRESSION, outputs=("y",)),
    DatasetGenerator(
        "houses",
        "House prices",
        houses,
        REGRESSION,
        inputs=("size (m²)", "bedrooms", "postcode", "wealth (k$)"),
        outputs=("price (k$)",),
        real_units=True,
    ),
]

DATASETS = {generator.name: generator for generator in _ALL}


def make_dataset(
    name: str, points: int = 400, test_points: int = 400, noise: float = 0.05, classes: int = 2, seed: int = 1
) -> Dataset:
    """A training set of `points` examples, and a test set drawn in the same way."""
    generator = DATASETS[name]
    classes = classes if generator.any_classes else 2

    def draw(split: str, n: int) -> Examples:
        x, y = generator.draw(stream(seed, split), n, classes)
        rng = stream(seed, f"{split} noise")
        if generator.fixed:
            return Examples(x, y)
        if generator.head is REGRESSION:
            scale = y.std() if generator.real_units and n else 1
            return Examples(x, y + noise * scale * rng.normal(size=y.shape))
        return Examples(x + noise * rng.normal(size=x.shape), y)

    head = SOFTMAX if classes > 2 else generator.head
    outputs = generator.outputs or tuple(f"class {label}" for label in range(classes))
    return Dataset(draw("train", points), draw("test", test_points), head, generator.inputs, outputs)
