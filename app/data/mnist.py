"""MNIST and Fashion-MNIST: pictures of 28 × 28 pixels. docs/images.md says where they come from.

A file has a row of bytes for each picture, which holds its pixels and then its class. The test rows are last.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlib import Examples
from nnlib.arrays import Array, Indices

from ..refusal import NotFetched

SIDE = 28
PIXELS = SIDE * SIDE
INPUTS = tuple(f"pixel {row + 1},{column + 1}" for row in range(SIDE) for column in range(SIDE))
FOLDER = "/images"  # into which the page unpacks the files
_CLOTHES = ("T-shirt", "Trousers", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Trainer", "Bag", "Boot")
CLASSES = {"mnist": tuple("0123456789"), "fashion": _CLOTHES}
CREDITS = {
    "mnist": "MNIST by Yann LeCun, Corinna Cortes and Christopher Burges, CC BY-SA 3.0.",
    "fashion": "Fashion-MNIST by Han Xiao, Kashif Rasul and Roland Vollgraf, © 2017 Zalando SE, MIT licence.",
}


class Archive(NamedTuple):
    dataset: str
    train: int  # rows
    test: int


ARCHIVES = {
    f"{dataset}{suffix}": Archive(dataset, *rows)
    for dataset in CLASSES
    for suffix, rows in (("", (10_000, 2000)), ("-all", (60_000, 10_000)))
}

# Where an archive's file lies. Outside the page, app/site/images.py puts the builder's cache in its place.
locate: Callable[[str], Path] = Path(FOLDER).joinpath


@dataclass(frozen=True, eq=False)
class Pixels:
    """A matrix with a row for each picture. It is kept as bytes, which take an eighth of the memory.

    Indexing gives those rows as an array of numbers from 0, for blank, to 1. They are not centred, as
    the engine saves time on pixels that are exactly 0.
    """

    ink: NDArray[np.uint8]
    ndim = 2

    @property
    def shape(self) -> tuple[int, ...]:
        return self.ink.shape

    def __len__(self) -> int:
        return len(self.ink)

    def __getitem__(self, rows: int | slice | list[int] | Indices) -> Array:
        return self.ink[rows] / 255

    def take(self, rows: Indices, axis: int) -> Array:
        assert axis == 0
        return self[rows]


def archive_for(dataset: str, images: int) -> str:
    """The smallest that has so many training images."""
    return next(name for name, each in ARCHIVES.items() if each.dataset == dataset and each.train >= images)


@cache
def _rows(archive: str) -> NDArray[np.uint8]:
    if not (path := locate(archive)).exists():
        raise NotFetched(archive)
    content = path.read_bytes()
    if path.parent == Path(FOLDER):  # The page's files lie in memory, where this one would be a second copy.
        path.unlink()
    return np.frombuffer(content, np.uint8).reshape(-1, PIXELS + 1)


def ink_of(examples: Examples) -> NDArray[np.uint8] | None:
    """The pixels as bytes, if these are rows of an image set."""
    x: object = examples.x
    return x.ink if isinstance(x, Pixels) else None


def splits(dataset: str, images: int, kept: int) -> list[Examples]:
    """The training, validation and test rows. Of the first `images` rows, `kept` are for training."""
    archive = archive_for(dataset, images)
    rows = _rows(archive)
    parts: list[Any] = [rows[:kept], rows[kept:images], rows[ARCHIVES[archive].train :]]
    return [Examples(Pixels(part[:, :-1]), np.eye(10)[part[:, -1]]) for part in parts]  # type: ignore[arg-type]
