"""Handwritten digits of 8 × 8 pixels, and a student's strokes in the same form. digits.txt has the credit."""

from functools import cache
from pathlib import Path

import numpy as np

from nnlib import Dataset, Examples
from nnlib.arrays import Array
from nnlib.heads import SOFTMAX
from nnlib.randomness import stream

from ..refusal import Refusal

SIDE = 8
FILE = Path(__file__).with_name("digits.txt")  # which the page fetches when it is first needed

# The digits were scaled to fill the height of 32 × 32 dots, and each pixel counts the ink in 4 × 4 of them.
# MNIST's are 20 pixels high, in a square of 28.
_DOTS_IN_A_PIXEL = 4
_SMALL, _LARGE = (1, 2.9, 15), (20 / 28, 5, 60)  # the share of the height, the pen's radius, the most width
_MOST_SEGMENTS = 120


@cache
def _all_digits() -> Examples:
    rows = [line.split() for line in FILE.read_bytes().splitlines() if not line.startswith(b"#")]
    ink = np.frombuffer(b"".join(pixels for _, pixels in rows), np.uint8).reshape(-1, SIDE * SIDE) - ord("a")
    return Examples(ink / 16, np.eye(10)[[int(digit) for digit, _ in rows]])


def digits_dataset(share: float, seed: int) -> Dataset:
    """`share` of them are for training. A pixel runs from 0, for blank, to 1."""
    if not FILE.exists():
        raise Refusal("dataset: the digits could not be fetched. Check the connection, and try again.")
    x, y = _all_digits()
    train, test = np.split(stream(seed, "split").permutation(len(x)), [round(share * len(x))])
    names = tuple(f"pixel {row + 1},{column + 1}" for row in range(SIDE) for column in range(SIDE))
    return Dataset(
        Examples(x[train], y[train]), Examples(x[test], y[test]), SOFTMAX, names, tuple("0123456789")
    )


def is_blank(image: Array | None) -> bool:
    return image is not None and not image.any()


def strokes_as_pixels(strokes: list[Array], side: int = SIDE) -> Array:
    """Each stroke has rows of (x, y), with y downwards, in any unit and at any place."""
    dots, (filled, radius, widest) = side * _DOTS_IN_A_PIXEL, _SMALL if side <= SIDE else _LARGE
    points = np.vstack(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    width, height = np.maximum(high - low, 1e-9)
    down = (filled * dots - 2 * radius) / max(height, width / 2)  # a dash stays flat
    scale = np.array([min(1.25 * down, widest / width), down])
    stride = 1 + len(points) // _MOST_SEGMENTS
    lines = [(np.vstack([each[::stride], each[-1:]]) - (low + high) / 2) * scale for each in strokes]
    starts, ends = np.vstack([each[:-1] for each in lines]), np.vstack([each[1:] for each in lines])
    ticks = np.arange(dots) - (dots - 1) / 2
    x, y = (
        mesh.reshape(-1, 1) - start for mesh, start in zip(np.meshgrid(ticks, ticks), starts.T, strict=True)
    )
    dx, dy = (ends - starts).T
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-12), 0, 1)
    inked = ((x - along * dx) ** 2 + (y - along * dy) ** 2).min(axis=1) <= radius**2
    return np.asarray(inked.reshape(side, _DOTS_IN_A_PIXEL, side, -1).mean(axis=(1, 3)).ravel())
