"""The network: a live map for every unit, and a line for every weight."""

import numpy as np
from bokeh.models import Bezier, Line, Segment

from nnlib.arrays import Array, Flags, Indices
from nnlib.features import FEATURES, expand
from nnlib.heads import REGRESSION

from ...analysis.maps import Maps
from ...data.problem import applies
from ...grammar import plural
from ...settings.schema import DEFAULTS
from ...training.experiment import NAMES
from ..frame import Frame
from ..markup import percent
from ..plots.diagram import Diagram
from ..plots.figures import Figure, Tiles, Tint, broken_line
from ..plots.network_layout import arrange
from ..plots.network_marks import NetworkMarks
from ..plots.pointing import Pointing
from ..plots.shading import levels, output_pixels
from ..plots.wiring import Wiring
from ..session import Session
from ..view import View


class NetworkView(View):
    def __init__(self, session: Session, frame: Frame, which: int = 0) -> None:
        super().__init__(session, frame)
        self._which = which
        self._slot = "network" if which == 0 else "network-b"
        figure = self._figure = Figure(frame, self._slot)
        self._lines = figure.marks(Bezier, "x0 y0 cx0 cy0 cx1 cy1 x1 y1 line_color line_width")
        self._tiles = figure.marks(Tiles, "x y width height pixels", line_color=None)
        self._curves = figure.marks(Line, "x y", line_color=Tint("ink"), line_width=1.5)
        self._bars = figure.marks(Segment, "x0 y0 x1 y1 line_width", line_color=Tint("muted"))
        self._marks = NetworkMarks(figure)
        figure.mount()
        self._diagram: Diagram
        self._pointing = Pointing(session, frame, self._slot, which)
        self._drawn_lines: Indices = np.arange(0)

    def draw(self) -> None:
        session = self.session
        if not session.has_network(self._which):
            return
        maps = session.maps(self._which)
        run, (width, height) = maps.run, self._figure.size
        spare_inputs = self._spare_inputs()
        if self.changed(
            "layout", run.network.sizes, run.problem.inputs, spare_inputs, width, height, self.em
        ):
            self._lay_out(maps, spare_inputs)
        diagram, palette = self._diagram, self.frame.palette
        reading = session.experiment.metrics[self._which]
        census = session.experiment.records[self._which].census
        hidden_units = sum(run.network.sizes[1:-1])
        dead = census.dead if census else np.zeros(hidden_units, bool)
        saturated = np.concatenate([np.zeros(0, bool), *(health.saturated for health in reading.health)])
        if self.changed("maps", maps, diagram, palette, session.at_rest):
            self._draw_tiles(maps)
        selection = session.selection if session.selection.which == self._which else None
        if self.changed("weights", run, diagram, palette, dead.tobytes()):
            self._draw_lines(maps, dead)
            self._draw_bars(np.concatenate([np.zeros(0), *(health.active for health in reading.health)]))
        if self.changed(
            "marks",
            diagram,
            palette,
            dead.tobytes(),
            saturated.tobytes(),
            run.settings.cut,
            run.problem,
            selection,
        ):
            self._marks.draw(diagram, run, dead, saturated, selection, self.em)
        self._pointing.draw(diagram, self._drawn_lines)
        self._draw_captions(maps, dead, saturated, census.step if census else None)

    def _spare_inputs(self) -> bool:
        """Whether to show the inputs that are switched off as well, ready to be clicked."""
        session, settings = self.session, self.session.settings
        usually = session.more_settings or settings.inputs != DEFAULTS.inputs
        wanted = usually if session.featured is None else "inputs" in session.featured
        return wanted and applies("inputs", settings) and session.allows("inputs") and not settings.compare

    def _lay_out(self, maps: Maps, spare_inputs: bool) -> None:
        problem, sizes, (width, height) = maps.run.problem, maps.run.network.sizes, self._figure.size
        features = tuple(FEATURES) if spare_inputs else ()
        inputs = np.array(
            [features.index(name) for name in problem.features] if features else range(sizes[0])
        )
        columns = arrange((len(features) or sizes[0], *sizes[1:]), width, height, self.em)
        self._diagram = Diagram(columns, Wiring(columns, inputs), inputs, features)
        self._figure.show_range((0, width, height, 0), self.em)
        self._tiles.glyph.corner = self._diagram.corner

    def _draw_tiles(self, maps: Maps) -> None:
        diagram, grid, palette, problem = self._diagram, maps.grid, self.frame.palette, maps.run.problem
        on_a_line = len(grid.axes) == 1
        # A tile needs one sample for every two pixels or so; smoothing does the rest.
        cells, wanted = grid.side - 1, diagram.usual_size / (1 if self.session.at_rest else 2.7)
        stride = max(
            step for step in range(1, 9) if cells % step == 0 and (step == 1 or cells / step >= wanted)
        )
        sparse = (slice(None), *[slice(None, None, stride)] * len(grid.axes))
        inputs = expand(grid.real, diagram.features, problem.scale) if diagram.features else grid.inputs
        units = [grid.shaped(values)[sparse] for values in (inputs, *maps.post)]
        outputs = grid.shaped(maps.predictions)[sparse]
        if on_a_line:
            self._draw_curves(units, levels(problem, outputs) if problem.head is REGRESSION else outputs)
            pixels = palette.signed_pixels(np.zeros((len(diagram.x), 2, 2)))
        else:
            self._curves.clear()
            pixels = np.concatenate(
                [palette.unit_pixels(np.concatenate(units)), output_pixels(palette, problem, outputs)]
            )
        self._tiles.show(**diagram.blocks, pixels=pixels)

    def _draw_curves(self, units: list[Array], outputs: Array) -> None:
        """With one input, each unit is a curve. Its tile's middle is 0, and its edge is 1 or its peak."""
        diagram, values = self._diagram, np.concatenate([*units, outputs])
        heights = values / np.maximum(1, np.abs(values).max(axis=1, keepdims=True))
        size = diagram.size[:, None]
        x = diagram.x[:, None] + size * np.linspace(-0.46, 0.46, values.shape[1])
        self._curves.show(x=broken_line(x), y=broken_line(diagram.y[:, None] - 0.42 * size * heights))

    def _draw_lines(self, maps: Maps, dead: Flags) -> None:
        wiring, palette, sizes = self._diagram.wiring, self.frame.palette, maps.run.network.sizes
        weights = maps.run.network.parameters[wiring.positions]
        lines = self._drawn_lines = wiring.strongest(weights)
        weights = weights[lines]
        idle = np.concatenate([np.zeros(sizes[0], bool), dead, np.zeros(sizes[-1], bool)])
        greyed = idle[wiring.start[lines]] | idle[wiring.end[lines]]
        strength = np.abs(weights)
        strength /= strength + 1.5
        colour = np.where(
            weights > 0, np.uint32(palette.rgba("positive")), np.uint32(palette.rgba("negative"))
        )
        # A hairline is far quicker to paint than a wider line, so weak weights fade and do not thin.
        width = np.maximum(1, self._diagram.thickest * strength * strength)
        alpha = np.where(greyed, 90, np.minimum(215, 520 * strength) * self._diagram.ink).astype(np.uint32)
        self._lines.show(
            **wiring.curves(lines),
            line_color=np.where(greyed, np.uint32(palette.rgba("faint")), colour) | alpha,
            line_width=np.where(greyed, 1, width),
        )

    def _draw_bars(self, active: Array) -> None:
        bars = self._diagram.bars
        self._bars.show(**bars | {"x1": bars["x0"] + active * (bars["x1"] - bars["x0"])})

    def _draw_captions(self, maps: Maps, dead: Flags, saturated: Flags, counted_at: int | None) -> None:
        frame, slot, network = self.frame, self._slot, maps.run.network
        units, dead_count, saturated_count = len(dead), int(dead.sum()), int(saturated.sum())
        if network.activation.can_die:
            status = (
                f"{dead_count} of {plural(units, 'unit')} dead" if counted_at is not None else "counting…"
            )
            if maps.run.problem.sampled and counted_at is not None:
                status += f" at step {counted_at:,}"
        else:
            status = (
                f"{saturated_count} of {plural(units, 'unit')} saturated" if network.activation.bounds else ""
            )
        frame.text(f"{slot}-status", status if units else "")
        frame.attribute(f"{slot}-status", "data-tone", "trouble" if dead_count else "plain")
        if self._which == 0:
            marks = ["hatched or ×: dead"] * bool(dead_count) + ["dashed: saturated"] * bool(saturated_count)
            frame.text("network-marks", " ".join(marks))
        drawn, total = len(self._drawn_lines), len(self._diagram.wiring.positions)
        frame.text(
            f"{slot}-lines", f"only the {drawn} strongest of {total:,} weights" if drawn < total else ""
        )
        if self.calm:
            name = f"Network {NAMES[self._which]}" if self.session.settings.compare else "Network"
            reading = self.session.experiment.metrics[self._which]
            activity = ", ".join(percent(float(health.active.mean())) for health in reading.health)
            self.describe(
                slot,
                f"{name} of {', '.join(map(str, network.sizes))} units, {network.activation.label}. "
                + (f"{status}. " if status and units else "")
                + (f"Share active in each hidden layer: {activity}. " if activity else "")
                + "Arrow keys choose a unit.",
            )
