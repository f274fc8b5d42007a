"""The tiles of a drawn network: each unit as a map, a curve or an image, over a bar for its activity.

A cell of a packed layer has no bar. It is shaded by that activity, unless it shows an image's weights.
"""

from math import isqrt

import numpy as np
from bokeh.models import Block, Line, Segment

from nnlib.arrays import Array, Flags
from nnlib.dropout import dropped_units
from nnlib.features import expand
from nnlib.heads import REGRESSION

from ....analysis.maps import Maps, Picture, trace_at
from ....analysis.probe import Probe
from ....session.state import State
from ....training.metrics import Metrics, metrics_of
from ....training.run import Run
from ...toolkit.figures import Figure, Tiles, broken_line
from ...toolkit.images import as_tiles, ink_pixels, unit_tiles
from ...toolkit.shading import levels, output_pixels
from ...toolkit.view import Part, View, memoised
from .diagram import Diagram

_PIXELS_A_FRAME = 6000  # during fast play, the units' images stand for long enough to keep within this


class NetworkTiles(Part):
    def __init__(self, view: View, figure: Figure) -> None:
        super().__init__(view)
        self.tiles = figure.marks(Tiles, "x y width height pixels")
        self._cells = figure.marks(Tiles, "x y width height pixels")
        self._image = figure.marks(Tiles, "x y width height pixels")
        self._curves = figure.marks(Line, "x y", line_color="ink", line_width=1.5)
        self._dropped = figure.marks(Block, "x y width height", fill_color="page", fill_alpha=0.9)
        self._bars = figure.marks(Segment, "x0 y0 x1 y1 line_width", line_color="muted")

    def draw_units(self, state: State, diagram: Diagram, run: Run, probe: Probe | None) -> None:
        """With a probe, each tile has the one colour of its unit's value there."""
        is_image = run.problem.kind == "image"
        is_shaded = diagram.is_cell.copy()
        is_shaded[: diagram.tile(1, 0) if is_image else 0] = False
        if probe:
            self._draw_flat_tiles(diagram, probe)
        elif is_image:
            self._draw_image(diagram, state.image)
            self._draw_images(diagram, metrics_of(run), is_shaded)
        else:
            self._image.clear()
            self._draw_tiles(diagram, state.maps(run), state.at_rest)
        shares = _excitement(run, state.image) if is_image else _activity(state.figures(run))
        self._draw_shares(diagram, shares, is_shaded & (probe is None))
        self._draw_dropped(diagram, _dropped(state, run))

    def _draw_flat_tiles(self, diagram: Diagram, probe: Probe) -> None:
        """Tiles that are too small for a number take the colour of their unit's value."""
        for name in ("_draw_tiles", "_draw_images", "_draw_image"):
            self.drawn.pop(name, None)
        self._image.clear()
        palette, inputs = self.frame.palette, np.zeros(diagram.hidden.start)
        inputs[diagram.inputs] = probe.trace.inputs[0][0]
        units = np.concatenate([inputs, *(values[0] for values in probe.trace.post)])
        ones = np.ones((2, 2))
        outputs = output_pixels(palette, probe.run.problem, probe.prediction[:, None, None] * ones)
        self._curves.clear()
        pixels = np.concatenate([palette.unit_pixels(units[:, None, None] * ones), outputs])
        self.tiles.show(**diagram.blocks(), pixels=pixels)

    @memoised
    def _draw_image(self, diagram: Diagram, image: Array) -> None:
        """The inputs share one tile, because a picture can have hundreds of pixels."""
        blocks = diagram.blocks(np.arange(1))
        blocks["width"] *= isqrt(len(image))  # the same array as the heights
        self._image.show(**blocks, pixels=as_tiles(ink_pixels(self.frame.palette, image), 4))

    @memoised
    def _draw_images(self, diagram: Diagram, metrics: Metrics, is_shaded: Flags) -> None:
        pixels = diagram.hidden.start
        tiles = pixels + np.flatnonzero(~is_shaded[pixels:])
        if not self.frame.is_due(max(2, len(tiles) * pixels // _PIXELS_A_FRAME)):
            return
        side = isqrt(pixels)
        # A tile that is too small for every pixel would show some of them, which looks like noise.
        pool = 2 if diagram.size[pixels] < side > 16 and side % 2 == 0 else 1
        zoom = 1 if pool > 1 else max(1, (32 if diagram.usual_size < 24 else 64) // side)
        layers = [layer for layer in range(len(diagram.columns) - 1) if not is_shaded[diagram.tile(layer, 0)]]
        units = [unit_tiles(self.frame.palette, metrics, layer, zoom, pool=pool) for layer in layers]
        self._curves.clear()
        self.tiles.show(**diagram.blocks(tiles), pixels=np.concatenate(units))

    @memoised
    def _draw_tiles(self, diagram: Diagram, maps: Maps, at_rest: bool) -> None:
        tiles = np.flatnonzero(~diagram.is_cell)
        if not self.frame.is_due(diagram.standing_frames):
            return
        grid, palette, problem = maps.grid, self.frame.palette, maps.run.problem
        on_a_line = problem.kind == "line"
        # A tile needs one sample for every two pixels or so; smoothing does the rest.
        cells, wanted = grid.side - 1, diagram.usual_size / (1 if at_rest else 2.7)
        stride = max(
            step for step in range(1, 9) if cells % step == 0 and (step == 1 or cells / step >= wanted)
        )
        sparse = (slice(None), *[slice(None, None, stride)] * len(grid.axes))
        inputs = expand(grid.real, diagram.features, problem.scale) if diagram.features else grid.inputs
        layers = zip((inputs, *maps.post), diagram.columns, strict=False)
        units = [grid.shaped(values)[sparse] for values, column in layers if not column.is_packed]
        outputs = grid.shaped(maps.predictions)[sparse]
        if on_a_line:
            self._draw_curves(
                diagram, units, levels(problem, outputs) if problem.head is REGRESSION else outputs
            )
            pixels = palette.signed_pixels(np.zeros((len(tiles), 2, 2)))
        else:
            self._curves.clear()
            pixels = np.concatenate(
                [palette.unit_pixels(np.concatenate(units)), output_pixels(palette, problem, outputs)]
            )
        self.tiles.show(**diagram.blocks(tiles), pixels=pixels)

    def _draw_curves(self, diagram: Diagram, units: list[Array], outputs: Array) -> None:
        """With one input, each unit is a curve. Its tile's middle is 0, and its edge is 1 or its peak."""
        values = np.concatenate([*units, outputs])
        heights = values / np.maximum(1, np.abs(values).max(axis=1, keepdims=True))
        x, y, size = (each[~diagram.is_cell, None] for each in (diagram.x, diagram.y, diagram.size))
        x = x + size * np.linspace(-0.46, 0.46, values.shape[1])
        self._curves.show(x=broken_line(x), y=broken_line(y - 0.42 * size * heights))

    @memoised
    def _draw_shares(self, diagram: Diagram, shares: Array, is_shaded: Flags) -> None:
        bars, lengths = diagram.bars, shares[~diagram.is_cell[diagram.hidden]]
        self._bars.show(**bars | {"x1": bars["x0"] + lengths * (bars["x1"] - bars["x0"])})
        if is_shaded.any():
            shades = 0.06 + 0.64 * np.nan_to_num(shares[is_shaded[diagram.hidden]])
            pixels = as_tiles(self.frame.palette.grey_pixels(shades[:, None], "muted"), 2)
            self._cells.show(**diagram.blocks(np.flatnonzero(is_shaded)), pixels=pixels)
        else:
            self._cells.clear()

    @memoised
    def _draw_dropped(self, diagram: Diagram, dropped: Flags) -> None:
        tiles = np.flatnonzero(dropped) + diagram.hidden.start
        self._dropped.show(**diagram.blocks(tiles))


def _activity(figures: Metrics) -> Array:
    return np.concatenate([np.zeros(0), *(health.active for health in figures.health)])


def _excitement(run: Run, image: Array) -> Array:
    """Each hidden unit's output for the image, as a share of the largest in its layer."""
    outputs = [np.abs(post[0]) for post in trace_at(run, Picture.of(run, image)).post]
    return np.concatenate([np.zeros(0), *(each / (each.max() or 1) for each in outputs)])


def _dropped(state: State, run: Run) -> Flags:
    """For the first point of the last batch. A change at this very step came after that batch."""
    step, changed = run.state.step, any(phase.step == run.state.step for phase in state.experiment.phases)
    is_shown = state.settings.show_dropped and step and not changed
    masks = dropped_units(run.network, run.settings.seed, step - 1) if is_shown else []
    return np.concatenate([np.zeros(0, bool), *masks])
