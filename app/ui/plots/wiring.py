"""The curves that stand for the weights, in the order of `Network.parameters` without the biases."""

from itertools import pairwise

import numpy as np

from nnlib.arrays import Array, Indices
from nnlib.network import unflatten

from .network_layout import Column

_CURVE_COLUMNS = ("x0", "y0", "cx0", "cy0", "cx1", "cy1", "x1", "y1")
_BEZIER = np.array(
    [[(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3] for t in np.linspace(0, 1, 41)]
)
_REACH = 6  # pixels from a line within which the pointer is on it
MOST_LINES = 480


class Wiring:
    def __init__(self, columns: list[Column], inputs: Indices) -> None:
        """`inputs` says which tile of the first column each input of the network has."""
        tiles = [inputs, *(np.arange(len(column.x)) for column in columns[1:])]
        sizes = [len(indices) for indices in tiles]
        curves, ends = [], []
        for layer, (before, after) in enumerate(pairwise(columns)):
            unit, source = np.divmod(np.arange(sizes[layer] * sizes[layer + 1]), sizes[layer])
            x0, y0 = before.x[tiles[layer][source]] + before.size / 2, before.y[tiles[layer][source]]
            x1, y1 = after.x[unit] - after.size / 2, after.y[unit]
            middle = (x0 + x1) / 2
            curves.append(np.array([x0, y0, middle, y0, middle, y1, x1, y1], np.float32))
            ends.append(np.array([np.full_like(unit, layer), unit, source]))
        self._curves = np.hstack(curves)
        self.layer, self.unit, self.source = np.hstack(ends)
        self._counts = [fan_in * fan_out for fan_in, fan_out in pairwise(sizes)]
        # The most lines that a layer may have. Small layers leave their share to the large ones.
        self._quota = next(
            q for q in range(MOST_LINES, 0, -1) if sum(min(q, n) for n in self._counts) <= MOST_LINES
        )
        everything = np.arange(sum(self._counts) + sum(sizes[1:]), dtype=float)
        self.positions = np.concatenate(
            [layer.weights.ravel() for layer in unflatten(everything, sizes)]
        ).astype(int)
        # Units are numbered through the whole network, inputs first.
        first_unit = np.cumsum([0, *sizes])
        self.start, self.end = first_unit[self.layer] + self.source, first_unit[self.layer + 1] + self.unit

    def strongest(self, weights: Array) -> Indices:
        """All lines if they are few, or else the strongest of each layer, so that none is left bare."""
        if len(weights) <= MOST_LINES:
            return np.arange(len(weights))
        quota = self._quota
        weakness, chosen, first = -np.abs(weights), [], 0
        for count in self._counts:
            layer = weakness[first : first + count]
            chosen.append(
                first + (np.arange(count) if count <= quota else np.argpartition(layer, quota)[:quota])
            )
            first += count
        return np.concatenate(chosen)

    def curves(self, lines: Indices) -> dict[str, Array]:
        return dict(zip(_CURVE_COLUMNS, self._curves[:, lines], strict=True))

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
