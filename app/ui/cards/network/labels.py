"""Finding places for labels, so that none covers another."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Box(NamedTuple):
    """In pixels. `x` and `y` are its centre."""

    x: float
    y: float
    width: float
    height: float

    @property
    def style(self) -> str:
        return f"left:{self.x:.0f}px;top:{self.y:.0f}px;width:{self.width:.0f}px;height:{self.height:.0f}px"


class Room:
    """A figure, and the boxes in it that are taken."""

    def __init__(self, size: tuple[int, int], taken: Iterable[Box]) -> None:
        self._size = np.array(size, float)
        self._taken = np.array([*taken], float).reshape(-1, 4)

    def take(self, centres: ArrayLike, width: float, height: float) -> Box | None:
        """The first of these places that is free. One that sticks out at a side is moved inside."""
        size = np.array([width, height])
        centres = np.array(centres, float)
        centres[:, 0] = np.clip(centres[:, 0], width / 2, self._size[0] - width / 2)
        inside = ((centres >= size / 2) & (centres <= self._size - size / 2)).all(axis=1)
        apart = np.abs(centres[:, None] - self._taken[:, :2]) >= (size + self._taken[:, 2:]) / 2 + 1
        free = np.flatnonzero(inside & apart.any(axis=2).all(axis=1))
        if not len(free):
            return None
        box = Box(float(centres[free[0], 0]), float(centres[free[0], 1]), width, height)
        self._taken = np.vstack([self._taken, box])
        return box
