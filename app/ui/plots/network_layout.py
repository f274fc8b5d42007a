"""Where each unit's tile goes, in pixels from the top left. Wide layers fold into several stacks."""

import math
from dataclasses import dataclass

import numpy as np

from nnlib.arrays import Array

_FILL = 0.8  # of a tile's share of the height; the rest is for its bar and a gap
_COMFORTABLE = 17  # pixels: a layer whose tiles would be smaller folds, if that helps


@dataclass(frozen=True, eq=False)
class Column:
    """The tiles of one layer."""

    x: Array  # centres
    y: Array
    size: float
    pitch: float  # from one tile's centre to the next
    stacks: int
    margin: float = 0  # the room for names on the left, where there is none beneath the tiles

    @property
    def centre(self) -> float:
        return float(self.x.min() + self.x.max()) / 2

    def unit_at(self, x: float, y: float) -> int | None:
        distance = np.maximum(np.abs(self.x - x), np.abs(self.y - y))
        return int(distance.argmin()) if distance.min() <= min(self.pitch, self.size + 6) / 2 else None


def _fold(units: int, width: float, height: float, largest: float, fill: float) -> tuple[int, float]:
    """The number of stacks, and the size of a tile."""
    best = (1, 0.0)
    for stacks in range(1, 17):
        size = min(largest, fill * height / math.ceil(units / stacks), width / (1 + (stacks - 1) / _FILL))
        if size > 1.15 * best[1]:
            best = (stacks, size)
        if best[1] >= _COMFORTABLE:
            break
    return best


def arrange(sizes: tuple[int, ...], width: int, height: int, em: float) -> list[Column]:
    """`sizes` counts the tiles of each layer, inputs first."""
    top, bottom = 1.9 * em, 4.0
    room = max(20.0, height - top - bottom)
    share = width / len(sizes)
    largest = min(3.8 * em, 0.6 * share)
    folds = []
    for index, units in enumerate(sizes):
        # Inputs and outputs have their names beneath them, if they are few.
        named = index in (0, len(sizes) - 1) and units * 2.2 * em < room
        fill = 1 - units * 1.35 * em / room if named else _FILL
        folds.append((*_fold(units, 0.62 * share, room, largest, fill), named))
    # Folded inputs would lose their names, and look like two layers.
    margin = 0.0
    if not folds[0][2] and sizes[0] * 0.95 * em <= room:
        margin = min(7 * em, 0.18 * width)
        folds[0] = (1, min(largest, 0.88 * room / sizes[0]), False)
    hidden = [size for _, size, _ in folds[1:-1]]
    ends = max(2.4 * em, max(hidden, default=largest))
    first, last = (
        max(1.7 * em, (1 + (stacks - 1) / _FILL) * size / 2 + 5) for stacks, size, _ in (folds[0], folds[-1])
    )
    first = margin + folds[0][1] / 2 + 4 if margin else first
    columns = []
    for index, (units, (stacks, size, named)) in enumerate(zip(sizes, folds, strict=True)):
        size = math.floor(min(size, ends)) or size
        rows = math.ceil(units / stacks)
        pitch = min(room / rows, 1.25 * size + (2.2 * em if named else 0.6 * em))
        stack, row = np.divmod(np.arange(units), rows)
        centre = first + (width - first - last) * index / (len(sizes) - 1)
        x = centre + (stack - stack.max() / 2) * size / _FILL
        y = top + room / 2 + (row - (rows - 1) / 2) * pitch - (0.6 * em if named else 0.05 * size)
        # Edges on whole pixels keep the frames crisp.
        x, y = (np.round(middles - size / 2) + size / 2 for middles in (x, y))
        columns.append(Column(x, y, size, pitch, stacks, margin if index == 0 else 0))
    return columns
