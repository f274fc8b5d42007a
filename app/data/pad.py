"""A student's strokes as a picture like those of MNIST. docs/pad.md says how well it is read."""

import numpy as np

from nnlib.arrays import Array

from .mnist import SIDE

_BOX, _PEN_RADIUS = 20, 1.3  # in pixels, as in MNIST
# MNIST's digits have their centre of mass within half a pixel of (14, 14). Drawings are read best at the top
# of that range.
_MIDDLE = np.array([14, 13.5])
_MOST_SLANT = 0.6  # across for each step down. Anything flatter is a dash, and no leaning digit.
_NARROWER = 0.85  # which keeps a 1 with a flag from looking like a 7
_POINTS = 200  # along all the strokes


def strokes_as_pixels(strokes: list[Array]) -> Array:
    """Each stroke has rows of (x, y), with y downwards, in any unit and at any place."""
    points = _upright(_evenly_spaced(strokes)) * np.array([_NARROWER, 1])
    points = _MIDDLE + points * (_BOX - 2 * _PEN_RADIUS) / max(np.ptp(points, axis=0).max(), 1e-9)
    ink, ticks = _inked(points), np.arange(SIDE)
    centre = np.array([ink.sum(axis=0) @ ticks, ink.sum(axis=1) @ ticks]) / ink.sum()
    return _inked(points + _MIDDLE - centre).ravel()


def _evenly_spaced(strokes: list[Array]) -> Array:
    """So that the speed of the hand makes no difference."""
    distances = [np.cumsum([0, *np.hypot(*np.diff(each, axis=0).T)]) for each in strokes]
    total, points = sum(each[-1] for each in distances) or 1, []
    for stroke, distance in zip(strokes, distances, strict=True):
        along = np.linspace(0, distance[-1], 1 + round(_POINTS * distance[-1] / total))
        points.append(np.column_stack([np.interp(along, distance, each) for each in stroke.T]))
    return np.vstack(points)


def _upright(points: Array) -> Array:
    x, y = (points - points.mean(axis=0)).T
    slant = np.clip(x @ y / (y @ y + 1e-9), -_MOST_SLANT, _MOST_SLANT)
    return np.column_stack([x - slant * y, y])


def _inked(points: Array) -> Array:
    """A pixel is grey where the edge of the pen crosses it."""
    across, down = (np.arange(SIDE)[:, None] - points.T[:, None]) ** 2
    return np.asarray(np.clip(_PEN_RADIUS + 0.5 - np.sqrt((down[:, None] + across).min(axis=2)), 0, 1))
