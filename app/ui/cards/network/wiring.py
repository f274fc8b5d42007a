"""The curves that stand for the weights, layer by layer."""

from itertools import pairwise

import numpy as np

from nnlib.arrays import Array, Indices
from nnlib.network import count_parameters, unflatten

from ....training.selection import Address
from .layout import Column

CURVE = "x0 y0 cx0 cy0 cx1 cy1 x1 y1"
_BEZIER = np.array(
    [[(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3] for t in np.linspace(0, 1, 41)]
)
_REACH = 6  # pixels from a line within which the pointer is on it
MOST_LINES = 480


class Wiring:
    def __init__(self, columns: list[Column], inputs: Indices, constants: Column | None = None) -> None:
        """`inputs` says which tile of the first column each input of the network has.

        With `constants`, each bias is a line too, from the constant under the layer before.
        """
        tiles = [inputs, *(np.arange(len(column.x)) for column in columns[1:])]
        sizes = [len(indices) for indices in tiles]
        places = unflatten(np.arange(count_parameters(sizes), dtype=float), sizes)
        curves, ends, self._counts = [], [], []
        for layer, (before, after) in enumerate(pairwise(columns)):
            starts = np.array([before.x[tiles[layer]] + before.size / 2, before.y[tiles[layer]]])
            positions, sources = places[layer].weights, np.arange(sizes[layer])
            if constants:
                starts = np.column_stack(
                    [starts, [constants.x[layer] + constants.size / 2, constants.y[layer]]]
                )
                positions = np.column_stack([positions, places[layer].biases])
                sources = np.append(sources, -1)
            unit, source = np.divmod(np.arange(positions.size), len(sources))
            (x0, y0), x1, y1 = starts[:, source], after.x[unit] - after.size / 2, after.y[unit]
            middle = (x0 + x1) / 2
            curves.append(np.array([x0, y0, middle, y0, middle, y1, x1, y1], np.float32))
            ends.append(np.array([np.full_like(unit, layer), unit, sources[source], positions.ravel()], int))
            self._counts.append(positions.size)
        self._curves = np.hstack(curves)
        self.layer, self.unit, self.source, self.positions = np.hstack(ends)
        self.is_bias = self.source < 0  # any other line starts at a unit of the layer before
        # The most lines that a layer may have. Small layers leave their share to the large ones.
        self._quota = next(
            q for q in range(MOST_LINES, 0, -1) if sum(min(q, n) for n in self._counts) <= MOST_LINES
        )
        # Units are numbered through the whole network, inputs first. A constant is none of them.
        first_unit = np.cumsum([0, *sizes])
        self.start = np.where(self.is_bias, -1, first_unit[self.layer] + self.source)
        self.end = first_unit[self.layer + 1] + self.unit

    def weight(self, line: int) -> Address:
        unit = int(self.layer[line]), int(self.unit[line])
        return (
            Address(*unit, array="biases") if self.is_bias[line] else Address(*unit, int(self.source[line]))
        )

    def into(self, layer: int, unit: int) -> Indices:
        return np.flatnonzero((self.layer == layer) & (self.unit == unit))

    def samples(self, lines: Indices) -> Array:
        """Points along each line, from its start to its end, of shape (lines, points, 2)."""
        return np.stack([(_BEZIER @ self._curves[axis::2, lines]).T for axis in (0, 1)], axis=-1)

    def strongest(self, weights: Array) -> Indices:
        """All lines if they are few, or else the strongest of each layer, so that none is left bare."""
        if len(weights) <= MOST_LINES:
            return np.arange(len(weights))
        quota = self._quota
        weakness, chosen, first = -np.abs(weights), [], 0
        for count in self._counts:
            layer = weakness[first : first + count]
            kept = np.arange(count) if count <= quota else np.argpartition(layer, quota)[:quota]
            chosen.append(first + kept)
            first += count
        return np.concatenate(chosen)

    def curves(self, lines: Indices) -> dict[str, Array]:
        return dict(zip(CURVE.split(), self._curves[:, lines], strict=True))

    def line_at(self, lines: Indices, x: float, y: float) -> int | None:
        lines = lines[(self._curves[0, lines] <= x) & (x <= self._curves[6, lines])]
        if not len(lines):
            return None
        across, down = _BEZIER @ self._curves[0::2, lines] - x, _BEZIER @ self._curves[1::2, lines] - y
        # The distance to each of the short straight pieces that make up a curve.
        dx, dy, across, down = np.diff(across, axis=0), np.diff(down, axis=0), across[:-1], down[:-1]
        along = np.clip(-(across * dx + down * dy) / (dx * dx + dy * dy + 1e-9), 0, 1)
        distance = np.hypot(across + along * dx, down + along * dy).min(axis=0)
        return int(lines[distance.argmin()]) if distance.min() <= _REACH else None
