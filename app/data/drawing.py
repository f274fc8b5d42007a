"""Points drawn by hand, and the text that carries them in a link.

A point is five characters of the URL-safe base-64 alphabet: two for x1, two for x2 (each on a grid
of 4,096 steps from −2.048), and one for its class, plus 8 for a test point.
"""

from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple
from zlib import crc32

import numpy as np

from nnlib import Dataset, Examples
from nnlib.arrays import Array, Flags, Indices
from nnlib.datasets import labelled
from nnlib.heads import BINARY, SOFTMAX

from ..settings.schema import MAX_DRAWN

_ALPHABET = np.frombuffer((ascii_uppercase + ascii_lowercase + digits + "-_").encode(), np.uint8)
_DIGIT_OF = np.zeros(128, int)
_DIGIT_OF[_ALPHABET] = np.arange(64)
_STEPS_PER_UNIT = 1000
_ORIGIN = 2048
_TEST = 8


class Drawing(NamedTuple):
    x: Array
    labels: Indices
    is_test: Flags

    def where(self, kept: Flags) -> "Drawing":
        return Drawing(self.x[kept], self.labels[kept], self.is_test[kept])


def encode(drawing: Drawing) -> str:
    cells = np.clip(np.rint(drawing.x * _STEPS_PER_UNIT) + _ORIGIN, 0, 4095).astype(int)
    high, low = np.divmod(cells, 64)
    mark = drawing.labels + _TEST * drawing.is_test
    code = np.column_stack([high[:, 0], low[:, 0], high[:, 1], low[:, 1], mark])
    return bytes(_ALPHABET[code].ravel()).decode()


def decode(text: str) -> Drawing:
    code = _DIGIT_OF[np.frombuffer(text.encode(), np.uint8)].reshape(-1, 5)
    cells = 64 * code[:, [0, 2]] + code[:, [1, 3]]
    return Drawing((cells - _ORIGIN) / _STEPS_PER_UNIT, code[:, 4] % _TEST, code[:, 4] >= _TEST)


def class_of(y: Array) -> Indices:
    """The class of each row of targets, whether they have one column or one per class."""
    return (y[:, 0] > 0.5).astype(int) if y.shape[1] == 1 else np.asarray(y.argmax(axis=1))


def trace_over(dataset: Dataset) -> str:
    """A drawing that starts as a copy of a dataset of classes in the plane, leaving room to add more."""
    train, test = (
        Examples(x[: MAX_DRAWN // 4], y[: MAX_DRAWN // 4]) for x, y in (dataset.train, dataset.test)
    )
    is_test = np.arange(len(train.x) + len(test.x)) >= len(train.x)
    return encode(Drawing(np.vstack([train.x, test.x]), class_of(np.vstack([train.y, test.y])), is_test))


def with_points(text: str, x: Array, label: int) -> str:
    return text + encode(Drawing(x, np.full(len(x), label), np.zeros(len(x), bool)))


def without_points_near(text: str, centre: Array, radius: float) -> str:
    drawing = decode(text)
    return encode(drawing.where(np.hypot(*(drawing.x - centre).T) > radius))


def drawn_dataset(text: str, classes: int, test_share: int = 0) -> Dataset:
    """Points of a class beyond `classes` stay in the drawing, but not in the dataset."""
    drawing = decode(text)
    if test_share:  # By its place, so that a point keeps its side while others are added and erased.
        lots = np.array([crc32(text[at : at + 4].encode()) % 100 for at in range(0, len(text), 5)])
        drawing = drawing._replace(is_test=lots < test_share)
    train, test = (
        drawing.where((drawing.is_test == flag) & (drawing.labels < classes)) for flag in (False, True)
    )
    return Dataset(
        labelled(train.x, train.labels, classes),
        labelled(test.x, test.labels, classes),
        BINARY if classes == 2 else SOFTMAX,
        ("x1", "x2"),
        tuple(f"class {label}" for label in range(classes)),
    )
