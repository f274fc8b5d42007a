"""The network: a live map for every unit, and a line for every weight."""

from itertools import pairwise

import numpy as np
from bokeh.models import Bezier, Block, Line, Segment

from nnlib import forward
from nnlib.arrays import Array, Flags, Indices
from nnlib.dropout import dropped_units
from nnlib.features import FEATURES, expand
from nnlib.heads import REGRESSION
from nnlib.layers import Options, has_skip

from ...analysis.maps import Maps
from ...analysis.probe import Probe
from ...data.digits import SIDE
from ...glossary import TERMS
from ...grammar import plural
from ...session.commands import shape
from ...session.commands.display import select
from ...session.commands.settings import change
from ...session.session import Session
from ...session.state import State
from ...settings.describe import network_name
from ...settings.schema import PHASES, Settings
from ...training.experiment import NAMES
from ...training.metrics import Metrics, metrics_of
from ...training.run import Run
from ...training.selection import switched_off
from ...training.totals import Figures
from ..frame import Frame
from ..markup import estimated, joined, percent, tag
from ..phase_story import phase_story
from ..plots.diagram import Diagram
from ..plots.figures import Figure, Tiles, Tint, broken_line
from ..plots.images import ink_pixels, unit_tiles
from ..plots.network_layout import MOST_NUMBERED, arrange, as_image, constant_inputs
from ..plots.network_marks import NetworkMarks
from ..plots.overlay import Overlay
from ..plots.pointing import Pointing
from ..plots.shading import levels, output_pixels
from ..plots.wiring import Wiring
from ..view import SHEET, View, memoised

_ABOUT_IMAGES = [
    "First-layer squares are weights.",
    "Later ones are the mean of the digits that excite them most.",
    "A bar is the unit’s output for this digit.",
]
_IMAGE_FRAMES = 2  # for which the units' images may stand during fast play


class NetworkView(View):
    def __init__(self, session: Session, frame: Frame, which: int = 0) -> None:
        super().__init__(session, frame)
        self._which = which
        self._slot = "network" if which == 0 else "network-b"
        figure = self._figure = Figure(frame, self._slot)
        self._lines = figure.marks(Bezier, "x0 y0 cx0 cy0 cx1 cy1 x1 y1 line_color line_width")
        self._skips = figure.marks(
            Bezier,
            "x0 y0 cx0 cy0 cx1 cy1 x1 y1",
            True,
            line_color=Tint("good"),
            line_width=1.5,
            line_dash=[5, 2],
        )
        self._tiles = figure.marks(Tiles, "x y width height pixels", line_color=None)
        self._curves = figure.marks(Line, "x y", line_color=Tint("ink"), line_width=1.5)
        self._dropped = figure.marks(
            Block, "x y width height", line_color=None, fill_color=Tint("page"), fill_alpha=0.9
        )
        self._bars = figure.marks(Segment, "x0 y0 x1 y1 line_width", line_color=Tint("muted"))
        self._marks = NetworkMarks(self, figure)
        figure.mount()
        self._diagram: Diagram
        self._pointing = Pointing(session, frame, self._slot, which)
        self._overlay = Overlay(self, self._slot, which)
        self._drawn_lines: Indices = np.arange(0)

    def on_pointer(self, phase: str, x: float, y: float) -> None:
        self._pointing.pointer(phase, x, y)

    def on_key(self, key: str) -> None:
        self._pointing.key(key)

    def on_resize(self, which: str, layer: str, by: str) -> None:
        self.session.do(shape.resize_layer, int(which), int(layer), int(by))

    def on_add_layer(self, which: str) -> None:
        self.session.do(shape.add_layer, int(which))

    def on_all_inputs(self) -> None:
        self.session.do(change, {"all-inputs": not self.session.state.settings.all_inputs})

    def on_input(self, feature: str) -> None:
        self.session.do(shape.switch_input, feature)

    def on_follow(self) -> None:
        self.on_phase("none" if self.session.state.is_following else "forward")
        state = self.session.state
        if state.probe and state.selection.layer is None:  # many a first weight has no gradient to show
            unit, source = (
                np.abs(state.probe.errors[0]).argmax(),
                np.abs(state.probe.trace.inputs[0]).argmax(),
            )
            self.session.do(select, layer=0, unit=int(unit), source=int(source))

    def on_phase(self, phase: str) -> None:
        self.session.do(change, {"phase": phase})

    def draw(self, state: State) -> None:
        if self._which >= len(state.experiment.runs):  # a frame can come just after network B has gone
            return
        run, found = state.experiment.runs[self._which], state.experiment.records[self._which].dead
        maps, figures, is_image = state.maps(run), state.figures(run), run.problem.kind == "image"
        self._lay_out(
            run.network.sizes,
            run.problem.features,
            _shows_spare_inputs(state),
            state.settings.bias_input,
            is_image,
        )
        diagram = self._diagram
        dead = found.dead if found else np.zeros(sum(run.settings.hidden), bool)
        saturated = np.concatenate([np.zeros(0, bool), *(health.saturated for health in figures.health)])
        selection = state.selection if state.selection.which == self._which else None
        probe = state.probe if selection else None
        self._overlay.draw_over(state, diagram, run)
        has_values = bool(self._overlay.layout.values)
        if probe and not has_values:
            self._draw_flat_tiles(diagram, probe)
        elif is_image:
            self._draw_images(diagram, metrics_of(run), state.image)
        else:
            self._draw_tiles(diagram, maps, state.at_rest)
        self._draw_lines(diagram, run, dead)
        self._draw_bars(diagram, _excitement(run, state.image) if is_image else _activity(figures))
        self._draw_skips(diagram, run.network.sizes, run.network.options)
        self._draw_dropped(diagram, _dropped(state, run))
        off = np.concatenate([np.zeros(0, bool), *switched_off(run)])
        self._marks.draw_marks(diagram, run.problem, run.cut, off, dead, saturated, selection, has_values)
        self._pointing.draw(diagram, self._drawn_lines, maps, figures)
        self._draw_name(state.settings)
        if selection:
            self.frame.show("network-flat", bool(probe) and not has_values)
        if self._which == 0:
            self._draw_phases(state.settings, bool(state.lesson))
            self._draw_story(state.probe, state.selection.weight, state.settings.phase)
        self._draw_captions(
            figures,
            dead,
            saturated,
            found.step if found else None,
            state.settings.compare,
            state.settings.show_dropped and bool(run.settings.dropout),
        )

    @memoised
    def _lay_out(
        self,
        sizes: tuple[int, ...],
        used: tuple[str, ...],
        spare_inputs: bool,
        bias_input: bool,
        is_image: bool,
    ) -> None:
        (width, height), features = self._figure.size, tuple(FEATURES) if spare_inputs else ()
        inputs = np.array([features.index(name) for name in used] if features else range(sizes[0]))
        columns = arrange((len(features) or sizes[0], *sizes[1:]), width, height, self.em, bias_input)
        if is_image:
            columns[0] = as_image(columns, SIDE, height)
        constants = constant_inputs(columns, height, self.em) if bias_input else None
        self._diagram = Diagram(columns, Wiring(columns, inputs, constants), inputs, features, constants)
        self._figure.show_range((0, width, height, 0), self.em)
        self._tiles.glyph.corner = self._diagram.corner

    @memoised
    def _draw_skips(self, diagram: Diagram, sizes: tuple[int, ...], options: Options) -> None:
        """An arc from the top of each unit to the top of the unit that it is added to."""
        arcs = []
        for layer, (before, after) in enumerate(pairwise(diagram.columns)):
            if has_skip(sizes, options, layer):
                x0, x1, y = before.x + before.size / 2, after.x - after.size / 2, after.y - 0.3 * after.size
                third, lifted = (x1 - x0) / 3, y - 0.55 * after.size
                arcs += np.column_stack([x0, y, x0 + third, lifted, x1 - third, lifted, x1, y]).tolist()
        self._skips.show_rows(arcs)

    @memoised
    def _draw_dropped(self, diagram: Diagram, dropped: Flags) -> None:
        tiles = np.flatnonzero(dropped) + diagram.hidden.start
        self._dropped.show(**{name: values[tiles] for name, values in diagram.blocks.items()})

    @memoised
    def _draw_name(self, settings: Settings) -> None:
        self.frame.text(f"{self._slot}-name", network_name(settings, self._which))

    @memoised
    def _draw_phases(self, settings: Settings, in_lesson: bool) -> None:
        frame, following = self.frame, settings.phase != "none"
        frame.text("network-title", "One point through the network" if following else "Network")
        frame.text("follow", "Done" if following else "Follow a point")
        frame.show("follow", settings.offers("phase") and not in_lesson)
        frame.attribute("follow", "disabled", not settings.allows("phase"))
        frame.show("phases", following and settings.offers("phase"))
        for phase in PHASES:
            frame.aria(f"phase-{phase}", "pressed", phase == settings.phase)
            frame.attribute(
                f"phase-{phase}", "disabled", phase != settings.phase and not settings.allows("phase")
            )
        frame.show("phase-story", following)
        frame.show("network-hint", not following)
        frame.show("network-key", not following)

    @memoised
    def _draw_story(self, probe: Probe | None, weight: tuple[int, int, int], phase: str) -> None:
        if phase != "none" and self.frame.is_due(SHEET):
            self.frame.html("phase-story", phase_story(probe, weight, phase))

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
        self._tiles.show(
            **diagram.blocks,
            pixels=np.concatenate([palette.unit_pixels(units[:, None, None] * ones), outputs]),
        )

    @memoised
    def _draw_images(self, diagram: Diagram, metrics: Metrics, image: Array) -> None:
        """Each input's tile is one pixel of the image."""
        if not self.frame.is_due(_IMAGE_FRAMES) and len(self._tiles.data.get("x", ())) == len(diagram.x):
            return
        palette, zoom = self.frame.palette, 2 if diagram.usual_size < 24 else 3
        inputs = np.broadcast_to(ink_pixels(palette, image)[:, None, None], (len(image), *[SIDE * zoom] * 2))
        units = [unit_tiles(palette, metrics, layer, zoom) for layer in range(len(diagram.columns) - 1)]
        self._curves.clear()
        self._tiles.show(**diagram.blocks, pixels=np.concatenate([inputs, *units]))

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
        lines = wiring.strongest(weights)
        if run.problem.kind == "image":  # whose first weights are the tiles themselves
            lines = lines[wiring.start[lines] >= sizes[0]]
        self._drawn_lines = lines
        weights = weights[lines]
        idle = np.concatenate([np.zeros(sizes[0], bool), dead, np.zeros(sizes[-1], bool)])
        silent = idle.copy()  # a dead unit with a skip still hands on its input
        for layer, first in enumerate(np.cumsum(sizes[:-1])):
            silent[first : first + sizes[layer + 1]] &= not has_skip(sizes, run.network.options, layer)
        greyed = silent[wiring.start[lines]] | (idle[wiring.end[lines]] & (run.settings.norm != "layer"))
        strength = np.abs(weights)
        strength /= strength + 1.5
        colour = np.where(
            weights > 0, np.uint32(palette.rgba("positive")), np.uint32(palette.rgba("negative"))
        )
        # A hairline is far quicker to paint than a wider line, so weak weights fade and do not thin.
        width = np.maximum(1, diagram.thickest * strength * strength)
        opacity = np.minimum(215, 520 * strength) * diagram.ink
        if len(weights) <= MOST_NUMBERED:  # so few can all be bold, and none may fade from under its number
            width, opacity = 1 + (diagram.thickest - 1) * strength**1.5, np.maximum(80, opacity)
        alpha = np.where(greyed, 90, opacity).astype(np.uint32)
        self._lines.show(
            **wiring.curves(lines),
            line_color=np.where(greyed, np.uint32(palette.rgba("faint")), colour) | alpha,
            line_width=np.where(greyed, 1, width),
        )

    @memoised
    def _draw_bars(self, diagram: Diagram, shares: Array) -> None:
        bars = diagram.bars
        self._bars.show(**bars | {"x1": bars["x0"] + shares * (bars["x1"] - bars["x0"])})

    def _draw_captions(
        self,
        figures: Figures,
        dead: Flags,
        saturated: Flags,
        counted_at: int | None,
        comparing: bool,
        is_dropping: bool,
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
        for badge in ["network-b-status"] if self._which else ["network-status", "network-a-status"]:
            frame.text(badge, status if units else "")
            frame.attribute(badge, "data-tone", "trouble" if dead_count else "plain")
            frame.attribute(
                badge, "data-meaning", TERMS["dead" if network.activation.can_die else "saturated"]
            )
        if self._which == 0:
            marks = ["Hatched squares are dead."] * bool(
                dead_count and self._diagram.usual_size < 2.4 * self.em
            )
            marks += ["Dashed squares are saturated."] * bool(saturated_count)
            marks += ["Dashed arcs add a unit to the next."] * bool(self._skips.data)
            marks += ["No skips: the widths differ."] * (
                network.options.residual and len(network.sizes) > 3 and not self._skips.data
            )
            marks += ["Faded squares were just dropped."] * is_dropping
            marks += ["The gates’ weights are not drawn."] * (network.options.gated and bool(units))
            is_image = figures.run.problem.kind == "image"
            marks += _ABOUT_IMAGES * is_image
            frame.show("network-squares", not is_image)
            frame.html("network-marks", joined([tag("span", f"{mark} ") for mark in marks]))
        drawn, total = len(self._drawn_lines), len(self._diagram.wiring.positions)
        if figures.run.problem.kind == "image":
            total = int((self._diagram.wiring.start >= network.sizes[0]).sum())
        frame.text(
            f"{slot}-lines",
            f"Only the {drawn} strongest of {total:,} weights are drawn." if drawn < total else "",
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


def _activity(figures: Figures) -> Array:
    return np.concatenate([np.zeros(0), *(health.active for health in figures.health)])


def _excitement(run: Run, image: Array) -> Array:
    """Each hidden unit's output for the image, as a share of the largest in its layer."""
    outputs = [np.abs(post[0]) for post in forward(run.network, run.problem.encode(image[None])).post]
    return np.concatenate([np.zeros(0), *(each / (each.max() or 1) for each in outputs)])


def _dropped(state: State, run: Run) -> Flags:
    """For the first point of the last batch. A change at this very step came after that batch."""
    step, changed = run.state.step, any(phase.step == run.state.step for phase in state.experiment.phases)
    masks = (
        dropped_units(run.network, run.settings.seed, step - 1)
        if state.settings.show_dropped and step and not changed
        else []
    )
    return np.concatenate([np.zeros(0, bool), *masks])


def _shows_spare_inputs(state: State) -> bool:
    """Whether to show the inputs that are switched off as well, ready to be clicked."""
    settings, featured = state.settings, state.featured
    wanted = settings.all_inputs or (featured is not None and "inputs" in featured)
    return wanted and settings.applies("inputs") and settings.offers("inputs") and not settings.compare
