"""The data as a hidden layer sees it."""

from functools import partial

import numpy as np
from bokeh.models import Line, Scatter, Text

from nnlib import forward
from nnlib.arrays import Array
from nnlib.heads import BINARY, REGRESSION, SOFTMAX

from ....analysis.maps import Grid
from ....analysis.summaries import principal_axes
from ....data.drawing import class_of
from ....data.problem import Problem
from ....session.state import State
from ....session.view_state import SpaceState
from ....training.metrics import Metrics, metrics_of
from ...toolkit.figures import Borders, Figure, broken_line, round_ticks, round_up
from ...toolkit.markup import number, percent
from ...toolkit.points import POINT_COLUMNS, point_marks
from ...toolkit.shading import margins, zero_lines
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Select

_COMPONENTS = {-1: "Component 1", -2: "Component 2"}  # other coordinates are units, counted from 0
_MOST_POINTS = 400
_GRID_LINES, _ALONG_A_LINE = 9, 33


class SpaceView(View):
    def make(self) -> None:
        figure = self._figure = Figure(self.frame, "space-plot")
        self._axes = figure.axis("below"), figure.axis("left")
        self._grid = figure.marks(Line, "x y", line_color="faint", line_alpha=0.6)
        self._points = figure.marks(Scatter, POINT_COLUMNS)
        self._digits = figure.marks(Text, "x y text text_color", text_align="center", text_baseline="middle")
        self._boundary = figure.marks(Line, "x y", line_color="ink", line_width=1.6)
        self._chosen = figure.marks(Scatter, "x y", size=15, line_color="ink", line_width=2)
        self._components: Array = np.zeros((0, 2))
        self._layers = Select(self.frame, "space-layer", {0: "Hidden 1"}, self._choose_layer)
        self._selects = [
            Select(self.frame, f"space-{name}", _COMPONENTS, partial(self._choose_coordinate, side))
            for side, name in enumerate(("across", "up"))
        ]

    def _choose_layer(self, layer: int) -> None:
        self.session.show(SpaceState, layer=layer, axes=None)

    def _choose_coordinate(self, side: int, coordinate: int) -> None:
        if not self.session.state.run.settings.hidden:
            return
        _, coordinates = _choices(self.session.state)
        other = coordinates[1 - side]
        if coordinate == other:
            other = coordinates[side]
        elif (coordinate < 0) != (other < 0):  # units and components do not mix
            other = -3 - coordinate if coordinate < 0 else int(coordinate == 0)
        self.session.show(SpaceState, axes=(coordinate, other) if side == 0 else (other, coordinate))

    def draw(self, state: State) -> None:
        run = state.run
        hidden, possible = run.settings.hidden, bool(run.settings.hidden and len(run.problem.train.x))
        self.frame.show("space", possible)
        self.frame.show("space-empty", not hidden)
        if possible:
            layer, coordinates = _choices(state)
            self._draw_menus(hidden, layer, coordinates)
            self._draw_plot(metrics_of(run), state.maps(run).grid, layer, coordinates, state.selection.point)

    @memoised
    def _draw_menus(self, hidden: tuple[int, ...], layer: int, coordinates: tuple[int, int]) -> None:
        self._layers.show(layer, {index: f"Hidden {index + 1}" for index in range(len(hidden))})
        for select, coordinate in zip(self._selects, coordinates, strict=True):
            select.show(coordinate, _labels(hidden[layer]))

    def _projection(self, post: Array, coordinates: tuple[int, int]) -> tuple[Array, str]:
        """A column for each axis of the plot, and a sentence about it."""
        width = post.shape[1]
        if width == 1:
            return np.array([[1.0, 0.0]]), "One unit puts every point on a line."
        if coordinates[0] >= 0:
            return np.eye(width)[:, list(coordinates)], "Each point sits at these two units’ outputs."
        components, share = principal_axes(post)
        if components.shape == self._components.shape:  # their signs are arbitrary, and must not flicker
            components = components * np.where((components * self._components).sum(axis=0) < 0, -1, 1)
        self._components = components
        note = f"The two principal components hold {percent(share)} of the variance of {width} units."
        return components[:, [-1 - coordinate for coordinate in coordinates]], note

    @memoised
    def _draw_plot(
        self, metrics: Metrics, grid: Grid, layer: int, coordinates: tuple[int, int], point: int | None
    ) -> None:
        run, post, em = metrics.run, metrics.trace.post[layer], self.em
        projection, note = self._projection(post, coordinates)
        titles = [_labels(post.shape[1])[coordinate].lower() for coordinate in coordinates]
        if post.shape[1] == 1:
            titles[1] = ""
        places = post @ projection
        window = [bound for column in places.T for bound in _round_range(column)]
        self._figure.show_range(window, Borders(4.2 * em, 10, 5, 2.6 * em))
        for axis, title, (low, high) in zip(self._axes, titles, (window[:2], window[2:]), strict=True):
            axis.show(round_ticks(low, high, 4) if title else [], title)
        shown = places[:_MOST_POINTS]
        y, size = run.problem.real.train.y[: len(shown)], 12 if len(shown) <= 8 else 5.5
        self._points.show(
            **point_marks(self.frame.palette, run.problem, shown, y, np.zeros(len(shown), bool), size)
        )
        has_grid = run.problem.kind != "image"
        if has_grid:
            x, y = (forward(run.network, _input_grid(grid)).post[layer] @ projection).T
            self._grid.show(
                x=broken_line(x.reshape(-1, _ALONG_A_LINE)), y=broken_line(y.reshape(-1, _ALONG_A_LINE))
            )
        else:
            self._grid.clear()
        if has_grid or run.problem.target:  # a table's classes have their marks
            self._digits.clear()
        else:
            self._points.clear()
            colours = [self.frame.palette[f"class-{digit}"] for digit in y.argmax(axis=1)]
            self._digits.show(
                x=shown[:, 0], y=shown[:, 1], text=list(map(str, y.argmax(axis=1))), text_color=colours
            )
        self._chosen.show_rows([places[point].tolist()] if point is not None and point < len(places) else [])
        if len(shown) < len(run.problem.train.x):
            note += f" It shows {len(shown):,} of the {len(run.problem.train.x):,} training points."
        if has_grid:
            note += " Grey: the input grid, warped."
        note += f" {self._draw_boundary(metrics, layer, projection, window)}"
        self.frame.text("space-note", note)
        self.describe("space-plot", lambda: _in_words(run.problem, layer, places))

    def _draw_boundary(self, metrics: Metrics, layer: int, projection: Array, window: list[float]) -> str:
        """The output's own line, if the output reads nothing but the plotted coordinates."""
        network = metrics.run.network
        self._boundary.clear()
        if metrics.run.problem.head is REGRESSION:
            return ""
        weights, biases = network.layers[-1]
        if layer < len(network.layers) - 2 or not np.allclose(
            weights @ projection @ projection.T, weights, 0, 1e-12
        ):
            return "The output reads more than this picture, so no line here would be its boundary."
        ticks: list[Array] = [np.linspace(low, high, 41) for low, high in (window[:2], window[2:])]
        plane = np.column_stack([mesh.ravel() for mesh in np.meshgrid(*ticks)])
        x, y = zero_lines(
            ticks, margins(metrics.run.problem.head, plane @ (weights @ projection).T + biases)
        ).T
        self._boundary.show(x=x, y=y)
        return "Line: the output’s boundary, which is straight here."


def _in_words(problem: Problem, layer: int, places: Array) -> str:
    across, up = (f"{number(column.min())} to {number(column.max())}" for column in places.T)
    sentences = [f"Training points in hidden layer {layer + 1}, from {across} across and from {up} up."]
    if problem.head in (BINARY, SOFTMAX):
        labels = class_of(problem.train.y[: len(places)])
        present = np.flatnonzero(np.bincount(labels))
        middles = np.array([places[labels == label].mean(axis=0) for label in present])
        nearest = present[np.linalg.norm(places[:, None] - middles, axis=2).argmin(axis=1)]
        share = percent(float((nearest == labels).mean()))
        sentences.append(f"{share} of them lie nearest to the middle of their own class.")
    return " ".join(sentences)


def _labels(width: int) -> dict[int, str]:
    return (_COMPONENTS if width > 2 else {}) | {unit: f"Unit {unit + 1}" for unit in range(width)}


def _choices(state: State) -> tuple[int, tuple[int, int]]:
    """The layer and the two coordinates to show: those chosen if they exist, or else the usual ones."""
    hidden, axes = state.run.settings.hidden, state.view(SpaceState).axes
    wanted = (each for each in (state.view(SpaceState).layer, state.selection.layer) if each is not None)
    layer = min(next(wanted, len(hidden)), len(hidden) - 1)
    width = hidden[layer]
    if axes is None or not set(axes) <= set(_labels(width)):
        return layer, (-1, -2) if width > 2 else (0, width - 1)
    return layer, axes


def _input_grid(grid: Grid) -> Array:
    along = [np.linspace(ticks[0], ticks[-1], _ALONG_A_LINE) for ticks in grid.ticks]
    if len(along) == 1:
        return grid.problem.encode(grid.place(along[0][:, None]))
    mesh = np.stack(np.meshgrid(*along), axis=-1)
    stride = (_ALONG_A_LINE - 1) // (_GRID_LINES - 1)
    lines = np.concatenate([mesh[::stride], mesh.swapaxes(0, 1)[::stride]])
    return grid.problem.encode(grid.place(lines.reshape(-1, 2)))


def _round_range(values: Array) -> tuple[float, float]:
    """Wide enough for the values, and in round steps so that it seldom moves."""
    low, high = float(values.min()), float(values.max())
    step = (
        round_up(max(high - low, 1e-6 * max(abs(high), 1e-3)) / 4) if high > low else max(0.5, abs(high) / 4)
    )
    return step * (np.floor(low / step) - 0.25), step * (np.ceil(high / step) + 0.25)
