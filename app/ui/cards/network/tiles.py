"""The tiles of a drawn network: each unit as a map, a curve or an image, over a bar for its activity."""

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

_IMAGE_FRAMES = 2  # for which the units' images may stand during fast play


class NetworkTiles(Part):
    def __init__(self, view: View, figure: Figure) -> None:
        super().__init__(view)
        self.tiles = figure.marks(Tiles, "x y width height pixels")
        self._curves = figure.marks(Line, "x y", line_color="ink", line_width=1.5)
        self._dropped = figure.marks(Block, "x y width height", fill_color="page", fill_alpha=0.9)
        self._bars = figure.marks(Segment, "x0 y0 x1 y1 line_width", line_color="muted")

    def draw_units(self, state: State, diagram: Diagram, run: Run, probe: Probe | None) -> None:
        """With a probe, each tile has the one colour of its unit's value there."""
        is_image = run.problem.kind == "image"
        if probe:
            self._draw_flat_tiles(diagram, probe)
        elif is_image:
            self._draw_images(diagram, metrics_of(run), state.image)
        else:
            self._draw_tiles(diagram, state.maps(run), state.at_rest)
        self._draw_bars(diagram, _excitement(run, state.image) if is_image else _activity(state.figures(run)))
        self._draw_dropped(diagram, _dropped(state, run))

    def _draw_flat_tiles(self, diagram: Diagram, probe: Probe) -> None:
        """Tiles that are too small for a number take the colour of their unit's value."""
        for name in ("_draw_tiles", "_draw_images"):
            self.drawn.pop(name, None)
        palette, inputs = self.frame.palette, np.zeros(diagram.hidden.start)
        inputs[diagram.inputs] = probe.trace.inputs[0][0]
        units = np.concatenate([inputs, *(values[0] for values in probe.trace.post)])
        ones = np.ones((2, 2))
        outputs = output_pixels(palette, probe.run.problem, probe.prediction[:, None, None] * ones)
        self._curves.clear()
        pixels = np.concatenate([palette.unit_pixels(units[:, None, None] * ones), outputs])
        self.tiles.show(**diagram.blocks(), pixels=pixels)

    @memoised
    def _draw_images(self, diagram: Diagram, metrics: Metrics, image: Array) -> None:
        """The inputs share one tile, because a picture can have hundreds of pixels."""
        side = isqrt(len(image))
        blocks = diagram.blocks(np.r_[0, len(image) : len(diagram.x)])
        if not self.frame.is_due(_IMAGE_FRAMES) and len(self.tiles.data.get("x", ())) == len(blocks["x"]):
            return
        blocks["width"][0] *= side  # the same array as the heights
        palette, zoom = self.frame.palette, max(2, (32 if diagram.usual_size < 24 else 64) // side)
        inputs = as_tiles(ink_pixels(palette, image), zoom)
        units = [unit_tiles(palette, metrics, layer, zoom) for layer in range(len(diagram.columns) - 1)]
        self._curves.clear()
        self.tiles.show(**blocks, pixels=np.concatenate([inputs, *units]))

    @memoised
    def _draw_tiles(self, diagram: Diagram, maps: Maps, at_rest: bool) -> None:
        grid, palette, problem = maps.grid, self.frame.palette, maps.run.problem
        on_a_line = problem.kind == "line"
        # A tile needs one sample for every two pixels or so; smoothing does the rest.
        cells, wanted = grid.side - 1, diagram.usual_size / (1 if at_rest else 2.7)
        stride = max(
            step for step in range(1, 9) if cells % step == 0 and (step == 1 or cells / step >= wanted)
        )
        sparse = (slice(None), *[slice(None, None, stride)] * len(grid.axes))
        inputs = expand(grid.real, diagram.features, problem.scale) if diagram.features else grid.inputs
        units = [grid.shaped(values)[sparse] for values in (inputs, *maps.post)]
        outputs = grid.shaped(maps.predictions)[sparse]
        if on_a_line:
            self._draw_curves(
                diagram, units, levels(problem, outputs) if problem.head is REGRESSION else outputs
            )
            pixels = palette.signed_pixels(np.zeros((len(diagram.x), 2, 2)))
        else:
            self._curves.clear()
            pixels = np.concatenate(
                [palette.unit_pixels(np.concatenate(units)), output_pixels(palette, problem, outputs)]
            )
        self.tiles.show(**diagram.blocks(), pixels=pixels)

    def _draw_curves(self, diagram: Diagram, units: list[Array], outputs: Array) -> None:
        """With one input, each unit is a curve. Its tile's middle is 0, and its edge is 1 or its peak."""
        values = np.concatenate([*units, outputs])
        heights = values / np.maximum(1, np.abs(values).max(axis=1, keepdims=True))
        size = diagram.size[:, None]
        x = diagram.x[:, None] + size * np.linspace(-0.46, 0.46, values.shape[1])
        self._curves.show(x=broken_line(x), y=broken_line(diagram.y[:, None] - 0.42 * size * heights))

    @memoised
    def _draw_bars(self, diagram: Diagram, shares: Array) -> None:
        bars = diagram.bars
        self._bars.show(**bars | {"x1": bars["x0"] + shares * (bars["x1"] - bars["x0"])})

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
