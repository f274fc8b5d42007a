"""Handwritten digits of 8 × 8 pixels. digits.txt has the credit."""

from functools import cache
from pathlib import Path

import numpy as np

from nnlib import Dataset, Examples
from nnlib.arrays import Array
from nnlib.heads import SOFTMAX
from nnlib.randomness import stream

SIDE = 8
FILE = Path(__file__).with_name("digits.txt")  # which the page fetches when it is first needed


@cache
def _all_digits() -> Examples:
    rows = [line.split() for line in FILE.read_bytes().splitlines() if not line.startswith(b"#")]
    ink = np.frombuffer(b"".join(pixels for _, pixels in rows), np.uint8).reshape(-1, SIDE * SIDE) - ord("a")
    return Examples(ink / 16, np.eye(10)[[int(digit) for digit, _ in rows]])


def digits_dataset(share: float, seed: int) -> Dataset:
    """`share` of them are for training. A pixel runs from 0, for blank, to 1."""
    x, y = _all_digits()
    train, test = np.split(stream(seed, "split").permutation(len(x)), [round(share * len(x))])
    names = tuple(f"pixel {row + 1},{column + 1}" for row in range(SIDE) for column in range(SIDE))
    return Dataset(
        Examples(x[train], y[train]), Examples(x[test], y[test]), SOFTMAX, names, tuple("0123456789")
    )


def is_blank(image: Array | None) -> bool:
    return image is not None and not image.any()
