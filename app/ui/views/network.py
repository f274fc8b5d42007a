"""The network: a live map for every unit, and a line for every weight."""

import numpy as np
from bokeh.models import Bezier, Line, Segment

from nnlib.arrays import Array, Flags, Indices
from nnlib.features import FEATURES, expand
from nnlib.heads import REGRESSION

from ...analysis.maps import Maps
from ...data.problem import Problem
from ...grammar import plural
from ...session.session import Session
from ...session.state import State
from ...settings.describe import network_name
from ...settings.schema import DEFAULTS, Settings
from ...training.experiment import NAMES
from ...training.run import Run
from ...training.selection import Selection
from ...training.totals import Figures
from ..frame import Frame
from ..markup import estimated, percent
from ..plots.diagram import Diagram
from ..plots.figures import Figure, Tiles, Tint, broken_line
from ..plots.network_layout import arrange
from ..plots.network_marks import NetworkMarks
from ..plots.pointing import Pointing
from ..plots.shading import levels, output_pixels
from ..plots.wiring import Wiring
from ..view import View, memoised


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

    def on_pointer(self, phase: str, x: float, y: float) -> None:
        self._pointing.pointer(phase, x, y)

    def on_key(self, key: str) -> None:
        self._pointing.key(key)

    def draw(self, state: State) -> None:
        if self._which >= len(state.experiment.runs):  # a frame can come just after network B has gone
            return
        run, found = state.experiment.runs[self._which], state.experiment.records[self._which].dead
        maps, figures = state.maps(run), state.figures(run)
        self._lay_out(run.network.sizes, run.problem.features, _shows_spare_inputs(state))
        diagram = self._diagram
        dead = found.dead if found else np.zeros(sum(run.settings.hidden), bool)
        saturated = np.concatenate([np.zeros(0, bool), *(health.saturated for health in figures.health)])
        selection = state.selection if state.selection.which == self._which else None
        self._draw_tiles(diagram, maps, state.at_rest)
        self._draw_lines(diagram, run, dead)
        self._draw_bars(diagram, figures)
        self._draw_marks(diagram, run.problem, run.network.sizes, run.cut, dead, saturated, selection)
        self._pointing.draw(diagram, self._drawn_lines, maps, figures)
        self._draw_name(state.settings)
        self._draw_captions(figures, dead, saturated, found.step if found else None, state.settings.compare)

    @memoised
    def _lay_out(self, sizes: tuple[int, ...], used: tuple[str, ...], spare_inputs: bool) -> None:
        (width, height), features = self._figure.size, tuple(FEATURES) if spare_inputs else ()
        inputs = np.array([features.index(name) for name in used] if features else range(sizes[0]))
        columns = arrange((len(features) or sizes[0], *sizes[1:]), width, height, self.em)
        self._diagram = Diagram(columns, Wiring(columns, inputs), inputs, features)
        self._figure.show_range((0, width, height, 0), self.em)
        self._tiles.glyph.corner = self._diagram.corner

    @memoised
    def _draw_marks(
        self,
        diagram: Diagram,
        problem: Problem,
        sizes: tuple[int, ...],
        cut: Flags,
        dead: Flags,
        saturated: Flags,
        selection: Selection | None,
    ) -> None:
        self._marks.draw(diagram, problem, sizes, cut, dead, saturated, selection, self.em)

    @memoised
    def _draw_name(self, settings: Settings) -> None:
        self.frame.text(f"{self._slot}-name", network_name(settings, self._which))

    @memoised
    def _draw_tiles(self, diagram: Diagram, maps: Maps, at_rest: bool) -> None:
        grid, palette, problem = maps.grid, self.frame.palette, maps.run.problem
        on_a_line = len(grid.axes) == 1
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
        self._tiles.show(**diagram.blocks, pixels=pixels)

    def _draw_curves(self, diagram: Diagram, units: list[Array], outputs: Array) -> None:
        """With one input, each unit is a curve. Its tile's middle is 0, and its edge is 1 or its peak."""
        values = np.concatenate([*units, outputs])
        heights = values / np.maximum(1, np.abs(values).max(axis=1, keepdims=True))
        size = diagram.size[:, None]
        x = diagram.x[:, None] + size * np.linspace(-0.46, 0.46, values.shape[1])
        self._curves.show(x=broken_line(x), y=broken_line(diagram.y[:, None] - 0.42 * size * heights))

    @memoised
    def _draw_lines(self, diagram: Diagram, run: Run, dead: Flags) -> None:
        wiring, palette, sizes = diagram.wiring, self.frame.palette, run.network.sizes
        weights = run.network.parameters[wiring.positions]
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
        width = np.maximum(1, diagram.thickest * strength * strength)
        alpha = np.where(greyed, 90, np.minimum(215, 520 * strength) * diagram.ink).astype(np.uint32)
        self._lines.show(
            **wiring.curves(lines),
            line_color=np.where(greyed, np.uint32(palette.rgba("faint")), colour) | alpha,
            line_width=np.where(greyed, 1, width),
        )

    @memoised
    def _draw_bars(self, diagram: Diagram, figures: Figures) -> None:
        bars, active = (
            diagram.bars,
            np.concatenate([np.zeros(0), *(health.active for health in figures.health)]),
        )
        self._bars.show(**bars | {"x1": bars["x0"] + active * (bars["x1"] - bars["x0"])})

    def _draw_captions(
        self, figures: Figures, dead: Flags, saturated: Flags, counted_at: int | None, comparing: bool
    ) -> None:
        frame, slot, network = self.frame, self._slot, figures.run.network
        units, dead_count, saturated_count = len(dead), int(dead.sum()), int(saturated.sum())
        if network.activation.can_die:
            status = (
                f"{dead_count} of {plural(units, 'unit')} dead" if counted_at is not None else "counting…"
            )
            if counted_at not in (None, figures.run.state.step):
                status += f" at step {counted_at:,}"
        else:
            status = (
                estimated(f"{saturated_count} of {plural(units, 'unit')} saturated", figures.is_estimate)
                if network.activation.bounds
                else ""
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

        def words() -> str:
            activity = ", ".join(percent(float(health.active.mean())) for health in figures.health)
            return (
                f"{f'Network {NAMES[self._which]}' if comparing else 'Network'} of "
                f"{', '.join(map(str, network.sizes))} units, {network.activation.label}. "
                + (f"{status}. " if status and units else "")
                + (f"Share active in each hidden layer: {activity}. " if activity else "")
                + "Arrow keys choose a unit."
            )

        self.describe(slot, words)


def _shows_spare_inputs(state: State) -> bool:
    """Whether to show the inputs that are switched off as well, ready to be clicked."""
    settings, step = state.settings, state.lesson_step
    wanted = (
        "inputs" in step.controls
        if step
        else state.panels.more_settings or settings.inputs != DEFAULTS.inputs
    )
    return wanted and settings.applies("inputs") and settings.allows("inputs") and not settings.compare
