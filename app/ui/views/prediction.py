"""What the network predicts across the window, under the points that it learns from."""

import numpy as np
from bokeh.models import Line, Scatter
from markupsafe import Markup

from nnlib import Examples, predict
from nnlib.arrays import Array
from nnlib.heads import BINARY, REGRESSION, SOFTMAX

from ...analysis.maps import Maps
from ...data.problem import Problem
from ..frame import Frame
from ..markup import fixed, joined, number, percent, shortened, tag
from ..palette import MARKER_SIGNS
from ..plots.figures import Borders, Figure, Tiles, Tint, broken_line, round_ticks
from ..plots.pen import Pen
from ..plots.points import POINT_COLUMNS, point_marks
from ..plots.shading import margins, prediction_pixels, target_range, zero_lines
from ..plots.tooltip import Tooltip
from ..session import Session
from ..view import View

_MOST_CONTRIBUTIONS = 32


class PredictionView(View):
    def __init__(self, session: Session, frame: Frame, which: int = 0) -> None:
        super().__init__(session, frame)
        self._which = which
        self._slot = "prediction" if which == 0 else "prediction-b"
        figure = self._figure = Figure(frame, self._slot)
        self._map = figure.marks(Tiles, "x y width height pixels", line_color=None, corner=6)
        self._parts = figure.marks(Line, "x y", line_color=Tint("positive"), line_alpha=0.45)
        self._line = figure.marks(Line, "x y", line_color=Tint("ink"), line_width=1.6, line_join="round")
        self._unit = figure.marks(Line, "x y", line_color=Tint("test"), line_width=2, line_dash=[6, 4])
        self._points = figure.marks(Scatter, POINT_COLUMNS, True)
        self._chosen = figure.marks(
            Scatter, "x y", True, size=17, fill_color=None, line_color=Tint("ink"), line_width=2
        )
        self._axes = figure.axis("below"), figure.axis("left")
        figure.mount()
        self._tooltip = Tooltip(frame, self._slot)
        self._pen = Pen(session)
        frame.on(f"{self._slot}-pointer", self._pointer)
        frame.on(f"{self._slot}-key", self._key)

    def draw(self) -> None:
        session = self.session
        if not session.has_network(self._which):
            return
        maps, settings, palette = session.maps(self._which), session.settings, self.frame.palette
        problem, selection = maps.run.problem, session.selection
        if self.changed(
            "frame", problem, maps.grid.axes, self._figure.size, self.em, palette, settings.test_points
        ):
            self._draw_frame(maps)
            self._draw_points(maps)
        if self.changed("map", maps, palette, settings.threshold):
            self._draw_curve(maps) if len(maps.grid.axes) == 1 else self._draw_map(maps)
        unit = (selection.layer, selection.unit) if selection.which == self._which else (None, 0)
        if self.changed("unit", maps, unit):
            self._draw_unit(maps, *unit)
        cursor = self._pen.cursor if self._pen.active else None
        if self.changed("chosen", problem, maps.grid.axes, selection.point, cursor):
            self._chosen.clear()
            if cursor:
                self._chosen.show_rows([cursor])
            elif selection.point is not None:
                x, y = self._places(
                    maps, Examples(*(part[[selection.point]] for part in problem.real.train))
                ).T
                self._chosen.show(x=x, y=y)
        if self._which == 0 and self.changed(
            "key", problem, maps.grid.axes, settings.test_points, bool(self._unit.data)
        ):
            self._draw_key(maps)
        self.frame.attribute(self._slot, "data-drawing", self._pen.active)
        self._draw_tooltip(maps)
        if self.calm:
            self._describe(maps)

    def _window(self, maps: Maps) -> list[float]:
        problem = maps.run.problem
        window = [float(bound) for axis in maps.grid.axes for bound in problem.window[:, axis]]
        if len(window) == 4:
            return window
        if problem.head is not REGRESSION:
            return [*window, -0.1, 1.1]
        low, high = problem.target_scaling.undo(np.array(target_range(problem)))
        return [*window, low - 0.3 * (high - low), high + 0.3 * (high - low)]

    def _draw_frame(self, maps: Maps) -> None:
        problem, window, em = maps.run.problem, self._window(maps), self.em
        names = [problem.real.inputs[axis] for axis in maps.grid.axes]
        names.append(problem.outputs[0] if problem.head is REGRESSION else "probability")
        self._line.glyph.line_width = 2.6 if len(maps.grid.axes) == 1 else 1.6
        side = min(self._figure.size)
        roomy = side >= 17 * em or (side >= 11 * em and not problem.features)
        ticks = [round_ticks(low, high, 4) if roomy else [] for low, high in (window[:2], window[2:])]
        digits = max((len(f"{tick:,g}") for tick in ticks[1]), default=0)
        left, bottom = (round((2.1 + 0.55 * digits) * em), round(2.7 * em)) if roomy else (0, 0)
        self._figure.show_range(window, em, Borders(left, 0, max(0, left - bottom), bottom))
        for axis, values, name in zip(self._axes, ticks, names, strict=False):
            axis.show(values, em, shortened(name, int(side / em * 1.5)) if roomy else "")

    def _places(self, maps: Maps, real: Examples) -> Array:
        if len(maps.grid.axes) == 2:
            return real.x[:, maps.grid.axes]
        return np.column_stack([real.x[:, 0], real.y[:, 0] if real.y.shape[1] == 1 else np.ones(len(real.y))])

    def _draw_points(self, maps: Maps) -> None:
        problem = maps.run.problem
        splits = [problem.sample(problem.real.train), problem.sample(problem.real.test)]
        if not self.session.settings.test_points or np.array_equal(splits[0].x, splits[1].x):
            splits.pop()
        real = Examples(*(np.vstack(parts) for parts in zip(*splits, strict=True)))
        is_test = np.arange(len(real.x)) >= len(splits[0].x)
        size = min(self._figure.size) / (22 if len(real.x) <= 8 else 56 if len(real.x) < 1500 else 80)
        plain = len(maps.grid.axes) == 1 and problem.head is REGRESSION
        self._points.show(
            **point_marks(self.frame.palette, problem, self._places(maps, real), real.y, is_test, size, plain)
        )

    def _show_background(self, maps: Maps, pixels: np.ndarray) -> None:
        left, right, bottom, top = np.array(self._window(maps))[:, None]
        self._map.show(x=left, y=bottom, width=right - left, height=top - bottom, pixels=pixels)

    def _draw_map(self, maps: Maps) -> None:
        self._show_background(
            maps, prediction_pixels(self.frame.palette, maps, self.session.settings.threshold)
        )
        self._parts.clear()
        if maps.run.problem.head is REGRESSION:
            self._line.clear()
        else:
            x, y = zero_lines(maps.grid.ticks, margins(maps.run.problem.head, maps.logits)).T
            self._line.show(x=x, y=y)

    def _draw_curve(self, maps: Maps) -> None:
        problem, x = maps.run.problem, maps.grid.ticks[0]
        self._show_background(maps, self.frame.palette.signed_pixels(np.zeros((1, 2, 2))))
        curves = problem.target_scaling.undo(maps.predictions).T
        self._line.show(x=broken_line(np.broadcast_to(x, curves.shape)), y=broken_line(curves))
        self._parts.clear()
        if problem.head is REGRESSION and maps.post:
            parts = _contributions(maps)
            parts = parts[np.argsort(-np.ptp(parts, axis=1))[:_MOST_CONTRIBUTIONS]]
            self._parts.show(x=broken_line(np.broadcast_to(x, parts.shape)), y=broken_line(parts))

    def _draw_unit(self, maps: Maps, layer: int | None, unit: int) -> None:
        """Where the chosen hidden unit's sum is 0 or, along a line, what it adds to the output."""
        depth = len(maps.post)
        if layer is None or layer == depth:
            self._unit.clear()
        elif len(maps.grid.axes) == 2:
            x, y = zero_lines(maps.grid.ticks, maps.unit_pre(layer, unit)).T
            self._unit.show(x=x, y=y)
        elif layer == depth - 1 and maps.run.problem.head is REGRESSION:
            self._unit.show(x=maps.grid.ticks[0], y=_contributions(maps)[unit])
        else:
            self._unit.clear()

    def _draw_key(self, maps: Maps) -> None:
        problem, on_a_line = maps.run.problem, len(maps.grid.axes) == 1
        head = problem.head
        self.frame.text("prediction-head", f"{head.output} output, {head.loss_name}")
        entries: list[object] = []
        if head is not REGRESSION:
            prefix = "class " if len(problem.classes) > 3 else ""
            for index, name in enumerate(problem.classes):
                sign = tag("i", MARKER_SIGNS[index], style=f"color:var(--class-{index})", aria_hidden="true")
                entries.append(joined([sign, shortened(name.removeprefix(prefix), 20)]))
        elif not on_a_line:
            low, high = problem.target_scaling.undo(np.array(target_range(problem)))
            entries.append(
                joined(
                    [
                        f"{shortened(problem.outputs[0], 20)}: {number(low, 2)}",
                        tag("i", cls="ramp"),
                        number(high, 2),
                    ]
                )
            )
        train, test = problem.real.train.x[:5], problem.real.test.x[:5]
        if self.session.settings.test_points and len(test) and not np.array_equal(train, test):
            entries.append("hollow: test")
        if on_a_line:
            entries += ["line: prediction"] + ["thin: each last unit’s part"] * (head is REGRESSION)
        elif head is not REGRESSION:
            entries.append("line: a tie" if head is SOFTMAX else "line: p = 0.5")
        if self._unit.data:
            entries.append("dashed: chosen unit" if on_a_line else "dashed: z = 0")
        self.frame.html("prediction-key", joined(tag("span", entry) for entry in entries))
        notes = ["Click or drag to draw."] * self._pen.active
        if len(problem.real.inputs) > 2:
            notes.append(
                f"Maps are a slice over 2 of {len(problem.real.inputs)} inputs, the others at their mean."
            )
        if problem.sampled:
            notes.append(f"Points, losses and bars use a sample of {problem.sample_size:,} rows.")
        self.frame.text("prediction-note", " ".join(notes))

    def _draw_tooltip(self, maps: Maps) -> None:
        at = self._figure.data_at(*self._tooltip.at) if self._tooltip.at and not self._pen.active else None
        if at is None:
            self._tooltip.hide()
            return
        problem, axes = maps.run.problem, maps.grid.axes
        row = maps.grid.place(at[None, : len(axes)])
        values = problem.target_scaling.undo(predict(maps.run.network, problem.encode(row)))[0]
        place = ", ".join(
            f"{shortened(problem.real.inputs[axis], 16)} = {fixed(row[0, axis], 2)}" for axis in axes
        )
        self._tooltip.show(
            joined([tag("b", place), *(tag("div", line) for line in _outputs(problem, values))])
        )

    def _describe(self, maps: Maps) -> None:
        reading, problem = self.session.experiment.metrics[self._which], maps.run.problem
        axes = " and ".join(problem.real.inputs[axis] for axis in maps.grid.axes)
        text = f"Prediction over {axes}, with {len(problem.train.x):,} training points. "
        if problem.head is BINARY:
            text += f"{percent(float((maps.logits > 0).mean()))} of the picture is {problem.outputs[0]}. "
        if reading.train and reading.train.accuracy is not None:
            text += f"{percent(reading.train.accuracy)} of the training points are classified rightly. "
        elif reading.train:
            text += f"The mean squared error on them is {number(reading.train.loss)}. "
        keys = "move the pen, and Enter uses it" if self._pen.active else "choose a point"
        self.describe(self._slot, f"{text}Arrow keys {keys}.")

    def _pointer(self, phase: str, x: float, y: float) -> None:
        self._tooltip.follow(phase, x, y)
        at = self._figure.data_at(x, y)
        if self._pen.active:
            self._pen.follow(phase, at)
        elif phase == "click" and at is not None and self.session.has_network(self._which):
            maps = self.session.maps(self._which)
            problem, window = maps.run.problem, self._window(maps)
            offsets = (self._places(maps, problem.sample(problem.real.train)) - at) / np.diff(window)[::2]
            if len(offsets):
                self._choose(int(np.hypot(*offsets.T).argmin()))

    def _key(self, key: str) -> None:
        if self._pen.active:
            self.frame.command("announce", self._pen.press(key))
        elif key != "Enter":
            self._step_through_points(key)

    def _step_through_points(self, key: str) -> None:
        point, rows = self.session.selection.point, len(self.session.reading.examples.x)
        if key == "Escape" or not rows:
            self.session.select(point=None)
            return
        point = 0 if point is None else (point + (1 if key in ("ArrowRight", "ArrowDown") else -1)) % rows
        self._choose(point)
        self.frame.command("announce", f"Training point {point + 1}")

    def _choose(self, point: int) -> None:
        self.session.select(which=self._which, point=point)
        if self.session.settings.tab not in ("output", "backprop", "space"):
            self.session.change({"tab": "output"})


def _contributions(maps: Maps) -> Array:
    """Each last-layer unit's output times its weight, in the target's units, one row for each."""
    spread = maps.run.problem.target_scaling.spread
    return np.asarray((maps.post[-1] * maps.run.network.layers[-1].weights[0] * spread).T)


def _outputs(problem: Problem, values: Array) -> list[str | Markup]:
    names = [shortened(name, 20) for name in problem.outputs]
    if problem.head is REGRESSION:
        return [f"{names[0]} = {number(values[0], 4)}"]
    lines: list[str | Markup] = [
        f"p({name}) = {value:.3f}" for name, value in zip(names, values, strict=True)
    ]
    return lines + [f"sum = {values.sum():.3f}"] * (len(values) > 1)
