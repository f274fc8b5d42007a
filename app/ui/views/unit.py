"""One unit close up: its map, where its sums fall on the activation, and what can be done to it."""

from collections.abc import Callable

import numpy as np
from bokeh.models import Line, Quad
from markupsafe import Markup

from nnlib.activations import Activation
from nnlib.arrays import Array

from ...analysis.summaries import distances_moved, unit_lengths
from ...analysis.waking import prognosis
from ...training import edits
from ...training.experiment import Experiment, Record
from ...training.metrics import Metrics
from ...training.selection import unit_name
from ..frame import Frame
from ..markup import brief, fixed, joined, number, sentence, tag
from ..pictures import bars_among, spans_of
from ..plots.figures import Borders, Figure, Tiles, Tint, round_ticks, round_up
from ..plots.shading import output_pixels
from ..session import Session
from ..view import View
from ..widgets import Button, Select

_BINS = 30


class UnitView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._map = Figure(frame, "unit-map")
        self._pixels = self._map.marks(Tiles, "x y width height pixels", line_color=None, corner=6)
        self._curve = self._map.marks(Line, "x y", line_color=Tint("ink"), line_width=2)
        self._map.mount()
        figure = self._histogram = Figure(frame, "unit-histogram")
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        self._bars = figure.marks(Quad, "left right bottom top fill_color", line_color=None)
        self._slope = figure.marks(
            Line, "x y", True, line_color=Tint("muted"), line_width=1.3, line_dash=[3, 3]
        )
        self._value = figure.marks(Line, "x y", True, line_color=Tint("ink"), line_width=2)
        figure.mount()
        self._side = "post"
        Select(frame, "unit-side", {"post": "Its output", "pre": "Its sum z"}, self._choose_side)
        self._buttons = {
            "kill": Button(frame, "unit-kill", "Kill", lambda: self._edit(edits.kill)),
            "revive": Button(frame, "unit-revive", "Revive", lambda: self._edit(edits.revive)),
            "leaky": Button(frame, "unit-leaky", "Try leaky ReLU", self._try_leaky),
            "switch": Button(frame, "unit-switch", "Switch off", lambda: self._edit(edits.toggle)),
        }

    def _choose_side(self, side: str) -> None:
        self._side = side

    def _edit(self, edit: Callable[[Experiment, int, int, int], None]) -> None:
        which, layer, unit, *_ = self.session.selection
        reading = self.session.reading
        if layer is not None and layer < len(reading.health) and len(reading.examples.x):
            edit(self.session.experiment, which, layer, unit)

    def _try_leaky(self) -> None:
        edits.try_leaky(self.session.experiment, self.session.selection.which)

    def draw(self) -> None:
        session, reading = self.session, self.session.reading
        which, layer, unit, *_ = session.selection
        if layer is None:
            return
        maps, record = session.maps(which), session.experiment.records[which]
        look = (
            self._side,
            self.frame.palette,
            self._histogram.size,
            self.em,
            session.settings,
            session.playing,
        )
        if not self.changed("unit", maps, layer, unit, record.census and record.census.step, *look):
            return
        hidden = reading.run.network.sizes[1:-1]
        is_hidden = layer < len(hidden)
        dead = bool(is_hidden and record.census and record.census.dead[sum(hidden[:layer]) + unit])
        self._draw_map(layer, unit)
        if not len(reading.examples.x):
            self.frame.text("unit-story", "There are no training points yet.")
            return
        self._draw_histogram(reading, layer, unit, dead)
        self._draw_story(reading, layer, unit, dead)
        self._draw_buttons(reading, layer, unit, dead)
        self._draw_peers(reading, layer, unit)
        strip = Markup()
        if is_hidden and reading.run.network.activation.can_die:
            strip = _deaths(record, sum(hidden), sum(hidden[:layer]) + unit, session.experiment.step)
        self.frame.html("unit-strip", strip)

    def _draw_map(self, layer: int, unit: int) -> None:
        maps, palette = self.session.maps(self.session.selection.which), self.frame.palette
        is_prediction = self._side == "post" and layer == len(maps.post)
        outputs = [*maps.post, maps.predictions][layer][:, unit]
        [values] = maps.grid.shaped(maps.unit_pre(layer, unit) if self._side == "pre" else outputs)
        self._curve.clear()
        if len(maps.grid.axes) == 1:
            pixels = palette.signed_pixels(np.zeros((1, 2, 2)))
            heights = values / max(1, np.abs(values).max())
            self._curve.show(x=np.linspace(0.03, 0.97, len(heights)), y=0.5 + 0.45 * heights)
        elif is_prediction:
            pixels = output_pixels(palette, maps.run.problem, maps.grid.shaped(maps.predictions))[[unit]]
        else:
            pixels = palette.unit_pixels(values[None])
        self._map.show_range((0, 1, 0, 1), self.em)
        self._pixels.show(x=np.zeros(1), y=np.zeros(1), width=np.ones(1), height=np.ones(1), pixels=pixels)
        if self.calm:
            side = "before" if self._side == "pre" else "after"
            low, high = number(values.min()), number(values.max())
            self.describe("unit-map", f"The unit’s values {side} the activation run from {low} to {high}.")

    def _draw_histogram(self, reading: Metrics, layer: int, unit: int, dead: bool) -> None:
        network, pre, em = reading.run.network, reading.trace.pre[layer][:, unit], self.em
        is_hidden = layer < len(reading.health)
        reach = round_up(max(2, np.abs(pre).max()), (1, 1.5, 2, 3, 5, 10))
        if self.changed("curves", reach, network.activation, is_hidden, em):
            self._draw_curves(network.activation if is_hidden else None, reach)
        # An edge lies at 0, and a sum of exactly 0 counts as inactive.
        bins = np.clip(np.ceil(pre * (_BINS / 2 / reach)) + (_BINS // 2 - 1), 0, _BINS - 1).astype(int)
        counts, edges = np.bincount(bins, minlength=_BINS), np.linspace(-reach, reach, _BINS + 1)
        palette, gap = self.frame.palette, reach / _BINS / 6
        colours = np.where(
            edges[1:] > gap, palette.rgba("positive"), np.uint32(palette.rgba("trouble" if dead else "faint"))
        )
        self._bars.show(
            left=edges[:-1] + gap,
            right=edges[1:] - gap,
            bottom=np.zeros(_BINS),
            top=0.85 * counts / counts.max(),
            fill_color=colours.astype(np.uint32) | np.uint32(130),
        )
        if self.calm:
            self.describe(
                "unit-histogram",
                f"The unit’s weighted sums run from {number(pre.min())} to {number(pre.max())}.",
            )

    def _draw_curves(self, activation: Activation | None, reach: float) -> None:
        """They are scaled to the height of the bars, and the axis is labelled to match."""
        em, z = self.em, np.linspace(-reach, reach, 200)
        self._histogram.show_range(
            (-reach, reach, -0.02, 1.04), em, Borders(round(2.2 * em), 8, 4, round(1.4 * em))
        )
        # Long labels would run into each other, and off the ends.
        self._axes[0].show(round_ticks(-reach, reach, 5) if reach < 100 else [-reach / 2, 0, reach / 2], em)
        if activation is None:
            self._value.clear()
            self._slope.clear()
            self._axes[1].show([], em)
            self.frame.text("unit-histogram-key", "z of each training point")
            return
        value, slope = activation.value(z), activation.slope(z)
        low, high = activation.bounds or (min(value.min(), slope.min(), 0), max(value.max(), 1))
        # Magnified, or the slope would vanish beside a wide range of values.
        factor = round_up(high / 5) if high > 5 else 1
        self._value.show(x=z, y=(value - low) / (high - low))
        self._slope.show(x=z, y=(slope * factor - low) / (high - low))
        ticks = round_ticks(low, high, 3)
        self._axes[1].show(
            [(tick - low) / (high - low) for tick in ticks], em, labels=list(map(brief, ticks))
        )
        self.frame.text(
            "unit-histogram-key", "z of each point; dashed: slope" + f" × {brief(factor)}" * (factor > 1)
        )

    def _draw_story(self, reading: Metrics, layer: int, unit: int, dead: bool) -> None:
        run, pre = reading.run, reading.trace.pre[layer][:, unit]
        network, points = run.network, f"{len(pre):,}" + " sampled" * run.problem.sampled
        bias = f"Its bias is {fixed(network.layers[layer].biases[unit])}."
        span = f"Its sum z runs from {number(pre.min())} to {number(pre.max())}"
        if layer == len(reading.health):
            status, story = f"{network.head.output}", f"{span}, and the loss is computed from that. {bias}"
        else:
            status = f"active on {int((pre > 0).sum()):,} of {points} points"
            story = f"{span} over the training points; it is active where z is positive. {bias}"
            if dead:
                status = f"dead now · {status}"
                story = "Its sum is never above 0, so its output and gradient are 0. "
                story += prognosis(reading, layer, unit)
            elif edits.is_off(run, layer, unit):
                status, story = (
                    "switched off",
                    "Every connection out of it is cut, so it has no effect and gets no gradient.",
                )
            elif reading.health[layer].saturated[unit]:
                status = f"saturated · {status}"
                passing = "little gradient" if network.activation.slope(pre).any() else "no gradient"
                story = f"{span}, nearly always where the activation is flat, so {passing} passes."
        title = sentence(unit_name(run, layer, unit))
        self.frame.html(
            "unit-title", joined([title, " ", tag("small", status, cls="trouble" if dead else None)])
        )
        self.frame.text("unit-story", story)

    def _draw_buttons(self, reading: Metrics, layer: int, unit: int, dead: bool) -> None:
        is_hidden, can_die = layer < len(reading.health), reading.run.network.activation.can_die
        self.frame.show("unit-buttons", is_hidden and self.session.offers("edit"))
        if not is_hidden:
            return
        leaky = dead and self.session.allows("activation")
        shown = {"kill": can_die and not dead, "revive": dead, "leaky": leaky, "switch": True}
        for name, button in self._buttons.items():
            self.frame.show(button.slot, shown[name])
            button.update(disabled=not self.session.allows("edit"))
        self._buttons["switch"].update(
            label="Switch on" if edits.is_off(reading.run, layer, unit) else "Switch off"
        )

    def _draw_peers(self, reading: Metrics, layer: int, unit: int) -> None:
        active = (reading.trace.pre[layer] > 0).sum(axis=0)
        gradients, moved = unit_lengths(reading.gradients[layer]), distances_moved(reading, layer)
        charts = [
            _bar_chart("active", f"{active[unit]:,}", active, unit, "training points on which z is above 0"),
            _bar_chart(
                "gradient",
                number(gradients[unit], 2),
                gradients,
                unit,
                "length of the gradient of its weights and bias",
            ),
            _bar_chart(
                "moved",
                number(moved[unit], 2),
                moved,
                unit,
                "distance of its weights and bias from their start",
            ),
        ]
        self.frame.html("unit-peers", joined(charts))


def _bar_chart(name: str, figure: str, values: Array, unit: int, meaning: str) -> Markup:
    caption = tag("p", f"{name} ", tag("b", figure))
    return tag("div", bars_among(values, unit), caption, title=f"The {meaning}, beside the rest of its layer")


def _deaths(record: Record, units: int, chosen: int, now: int) -> Markup:
    censuses = [census for census in record.deaths if census.step <= now and len(census.dead) == units]
    if not censuses:
        return Markup()
    dead = np.array([census.dead for census in censuses])
    steps = [*(census.step for census in censuses), now + 1]
    turns = np.flatnonzero(np.diff(dead[:, chosen], prepend=False))
    caption = "not this one"
    if len(turns):
        caption = f"this one {'since' if dead[-1, chosen] else 'until'} step {steps[turns[-1]]:,}"
    meaning = "When units were dead, from step 0 to now: a row for each, this one dark"
    return tag("div", spans_of(dead, steps, chosen), tag("p", f"dead so far: {caption}"), title=meaning)
