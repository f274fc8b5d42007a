"""From what a network computes to the colours and lines that show it."""

from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from nnlib.arrays import Array
from nnlib.heads import BINARY, REGRESSION, SOFTMAX, Head

from ...analysis.maps import Maps
from ...data.problem import Problem
from .palette import Palette, Pixels

_NO_MASK: Any = None
_CONTOURS: dict[str, Any] = {
    "line_type": LineType.ChunkCombinedNan,
    "fill_type": FillType.OuterOffset,
    "z_interp": ZInterp.Linear,
    "corner_mask": False,
    "quad_as_tri": False,
}


def target_range(problem: Problem) -> tuple[float, float]:
    """The values, as the network sees them, that get the strongest orange and the strongest blue."""
    y = problem.sample(problem.train).y
    low, high = float(y.min()), float(y.max())
    return (low, high) if high > low else (low - 1, high + 1)


def levels(problem: Problem, predictions: Array) -> Array:
    """Predictions or targets on a scale from −1 to 1."""
    low, high = target_range(problem) if problem.head is REGRESSION else (0, 1)
    return (2 * predictions - (low + high)) / (high - low)


def output_pixels(palette: Palette, problem: Problem, predictions: Array) -> Pixels:
    """A map for each output unit, given predictions of shape (units, rows, columns)."""
    if problem.head in (BINARY, REGRESSION):
        return palette.signed_pixels(levels(problem, predictions))
    return palette.class_pixels(predictions[..., None] * np.eye(len(predictions))[:, None, None, :])


def prediction_pixels(palette: Palette, maps: Maps, hard: bool) -> Pixels:
    """One map of the whole prediction, pale enough for the points to stand out."""
    problem, predictions, strength = maps.run.problem, maps.predictions, 0.44
    if problem.head is REGRESSION:
        scaled = np.clip(levels(problem, predictions), -1, 1)
        pixels = palette.signed_pixels(0.8 * (np.sign(scaled) if hard else scaled))
    elif problem.head is BINARY:
        pixels = palette.signed_pixels(strength * (np.sign(maps.logits) if hard else 2 * predictions - 1))
    elif problem.head is SOFTMAX:
        top, chance = predictions.max(axis=1, keepdims=True), 1 / predictions.shape[1]
        confidence = 1 if hard else (top - chance) / (1 - chance)
        pixels = palette.class_pixels(strength * confidence * (predictions == top))
    else:
        pixels = palette.class_pixels(0.3 * ((predictions > 0.5) * 1.0 if hard else predictions))
    return pixels.reshape(1, maps.grid.side, maps.grid.side)


def zero_lines(ticks: list[Array], values: Array) -> Array:
    """Where any column of `values`, sampled on a grid, crosses 0: (x, y) rows with NaN between lines."""
    pieces = [np.full((1, 2), np.nan)]
    x, y = np.array(np.meshgrid(*ticks), np.float64)
    for surface in values.T.reshape(-1, *x.shape):
        # `contourpy.contour_generator` takes longer to check its arguments than this does to draw.
        points = SerialContourGenerator(x, y, surface, _NO_MASK, **_CONTOURS).lines(0)[0][0]
        if points is not None:
            pieces += [np.asarray(points), pieces[0]]
    return np.concatenate(pieces)


def margins(head: Head, logits: Array) -> Array:
    """Values that are 0 on the decision boundaries. Logits are straighter than probabilities."""
    if head is not SOFTMAX:
        return logits
    ranked = np.sort(logits, axis=1)
    best, second = ranked[:, -1:], ranked[:, -2:-1]
    return logits - np.where(logits == best, second, best)
