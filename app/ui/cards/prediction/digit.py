"""The Prediction card for pictures: one to draw or choose, its probabilities, and the mistakes."""

from math import isqrt
from typing import NamedTuple

import numpy as np
from bokeh.models import Block, Line, Text

from nnlib.arrays import Array

from ....analysis.images import misread
from ....analysis.maps import Picture, trace_at
from ....data import mnist
from ....data.digits import is_blank
from ....data.pad import strokes_as_pixels
from ....grammar import plural
from ....session.commands.display import select
from ....session.state import State
from ....training.experiment import NAMES
from ....training.metrics import Metrics, metrics_of
from ....training.run import Run
from ...toolkit.figures import ARROWS, Figure, Tiles
from ...toolkit.images import as_tiles, ink_pixels
from ...toolkit.markup import percent, tag
from ...toolkit.names import told_apart
from ...toolkit.view import SHEET, View, memoised

_TILES = "x y width height pixels"
_BLANK = "The square is blank."
_MOST_POINTS = 2000  # of all strokes together
_CORNER = 0.3  # of the pad's side
_CREDITS = {"digits": "Digits by Alpaydin and Kaynak (1998), CC BY 4.0.", **mnist.CREDITS}

Stroke = tuple[tuple[float, float], ...]  # as shares of the pad, from its top left


class Origin(NamedTuple):
    """Where the pixels of the selection came from. The state keeps only the pixels."""

    pixels: tuple[float, ...] = ()
    strokes: tuple[Stroke, ...] = ()
    test_row: int | None = None


class DigitView(View):
    def make(self) -> None:
        pad, bars, wrong = figures = [Figure(self.frame, name) for name in ("digit", "chances", "misread")]
        self._pad, self._chances, self._misread = figures
        self._image = pad.marks(Tiles, _TILES)
        self._corner = pad.marks(Block, "x y width height", line_color="faint")
        self._pen = pad.marks(
            Line, "x y", line_color="positive", line_width=6, line_cap="round", line_join="round"
        )
        self._bars = bars.marks(Block, "x y width height fill_color")
        self._labels = bars.marks(Text, "x y text text_align", text_color="ink", text_baseline="middle")
        self._wrong = wrong.marks(Tiles, _TILES)
        self._readings = wrong.marks(
            Text, "x y text", text_color="muted", text_align="center", text_baseline="top"
        )
        self._last = Origin()
        self._test_row = -1  # the last that was shown
        self._is_down = False

    def _origin(self, state: State) -> Origin:
        return self._last if state.selection.place == self._last.pixels else Origin()

    def _show(self, image: Array, strokes: tuple[Stroke, ...] = (), test_row: int | None = None) -> None:
        self._last = Origin(tuple(image.tolist()), strokes, test_row)
        self.session.do(select, place=self._last.pixels)

    def on_pointer(self, phase: str, x: float, y: float) -> None:
        state = self.session.state
        self._is_down = phase == "down" or (self._is_down and phase == "move")
        strokes = self._origin(state).strokes
        if self._is_down and _has_pen(state) and sum(map(len, strokes)) < _MOST_POINTS:
            across, down = np.clip(np.array([x, y]) / np.maximum(1, self._pad.size), 0, 1).tolist()
            *done, last = (*strokes, ()) if phase == "down" or not strokes else strokes
            strokes = (*done, (*last, (across, down)))
            self._show(strokes_as_pixels(list(map(np.array, strokes))), strokes)

    def on_clear(self) -> None:
        self._show(0 * self.session.state.image)

    def on_next(self, by: int = 1) -> None:
        state = self.session.state
        point = ((state.selection.point or 0) + by) % max(1, len(state.run.problem.train.x))
        self.session.do(select, point=point)
        self._announce()

    def on_test(self, by: int = 1) -> None:
        self.on_show(self._test_row + by)

    def on_show(self, row: int | str) -> None:
        problem = self.session.state.run.problem
        if problem.kind == "image" and len(x := problem.real.test.x):
            self._test_row = int(row) % len(x)
            self._show(x[self._test_row], test_row=self._test_row)
            self._announce()

    def on_key(self, key: str) -> None:
        if key in ARROWS and self.session.state.run.problem.kind == "image":
            right, up = ARROWS[key]
            self.on_next(right) if right else self.on_test(-up)

    def _announce(self) -> None:
        self.frame.request("announce", _in_words(self.session.state, self._origin(self.session.state)))

    def draw(self, state: State) -> None:
        problem, origin, frame = state.run.problem, self._origin(state), self.frame
        if problem.kind != "image":  # a frame can come just after the digits have gone
            return
        noun, has_pen = problem.picture_noun, _has_pen(state)
        invitation = f"draw a {noun} in the square" if has_pen else ""
        is_test = origin.test_row is not None
        frame.text("prediction-head", _name(state, origin) if is_test or not has_pen else invitation)
        frame.text("digit-next", f"Training {noun}")
        frame.text("digit-test", f"Test {noun}")
        frame.text("digit-credit", _CREDITS.get(state.settings.dataset, ""))
        frame.show("digit-test", len(problem.real.test.x) > 0)
        frame.show("digit-clear", has_pen)
        frame.show("digit-seen", has_pen)
        frame.attribute("digit-pad", "data-pen", has_pen)
        frame.attribute("digit-pad", "data-strokes", bool(origin.strokes))
        self._draw_pad(state.image, origin.strokes)
        self._draw_chances(state.image, *state.experiment.runs)
        self._draw_mistakes(metrics_of(state.run), _owner(state))
        keys = f"The left and right arrows choose a training {noun}, and up and down a test {noun}."
        self.describe("digit", lambda: f"{_in_words(state, origin)} {keys}")

    @memoised
    def _draw_pad(self, image: Array, strokes: tuple[Stroke, ...]) -> None:
        self._pad.show_range((0, 1, 1, 0))
        # The first point comes twice, so that a dot shows.
        points = [point for each in strokes for point in (each[0], *each, (np.nan, np.nan))]
        line, size = np.array(points).reshape(-1, 2), np.array([_CORNER if strokes else 1])
        corners = (1 - size) * np.array([[1, 1], [1, 0], [0, 1], [0, 0]])
        covered = (abs(line[:, None] - corners - size / 2) < size / 2).all(axis=2).sum(axis=0)
        x, y = corners[covered.argmin(), :, None]
        place, zoom = {"x": x, "y": y, "width": size, "height": size}, int(200 * size[0]) // isqrt(len(image))
        self._image.show(**place, pixels=as_tiles(ink_pixels(self.frame.palette, image), zoom))
        self._corner.show(**place) if strokes else self._corner.clear()
        self._pen.show(x=line[:, 0], y=line[:, 1])

    @memoised
    def _draw_chances(self, image: Array, *runs: Run) -> None:
        em, width, is_pair = self.em, self._chances.size[0], len(runs) > 1
        names = told_apart(runs[0].problem.real.outputs, 10)
        self._chances.show_range((0, width, len(names), -1 if is_pair else 0))
        left, column, height = (0.6 + 0.6 * max(map(len, names))) * em, 2.7 * em, 0.7 / len(runs)
        length = max(1, width - left - column * len(runs) - 0.3 * em)
        bars, labels = [], [(0.0, index + 0.5, name, "left") for index, name in enumerate(names)]
        spoken = []
        for index, run in enumerate(runs):
            colour = self.frame.palette["good" if index else "positive"]
            right = width - column * (len(runs) - 1 - index)
            # A network answers even to no ink at all, but that is no reading of a digit.
            chances = np.zeros(len(names)) if is_blank(image) else _chances(run, image)
            for digit, chance in enumerate(chances):
                top = digit + 0.15 + index * height
                bars += [(left, top, length, height, self.frame.palette["page"])]
                bars += [(left, top, length * chance, height, colour)]
            if is_pair:
                labels.append((right, -0.5, NAMES[index], "right"))
                bars.append((right - 1.8 * em, -0.5 - height / 2, 0.8 * em, height, colour))
            if chances.any():
                labels += [
                    (right, digit + 0.5, f"{chance:.0%}", "right") for digit, chance in enumerate(chances)
                ]
                listed = ", ".join(
                    f"{name}: {chance:.0%}" for name, chance in zip(names, chances, strict=True)
                )
                spoken.append(f"Network {NAMES[index]}. {listed}." if is_pair else f"{listed}.")
        self._bars.show_rows(bars)
        self._labels.show_rows(labels)
        kind = "digit" if runs[0].problem.picture_noun == "digit" else "class"
        self.describe("chances", lambda: f"The probability of each {kind}. {' '.join(spoken) or _BLANK}")

    @memoised
    def _draw_mistakes(self, metrics: Metrics, owner: str) -> None:
        if not self.frame.is_due(SHEET):
            return
        (width, height), em, problem = self._misread.size, self.em, metrics.run.problem
        test, noun, names = problem.real.test, problem.picture_noun, told_apart(problem.real.outputs, 10)
        longest = max(map(len, names))
        lines, pitch = 1 if longest == 1 else 2, max(3.9, 2.2 + 0.45 * longest) * em
        wrong, size = misread(metrics), max(1, min(3 * em, height - (0.3 + lines) * em))
        shown = wrong[: int(width / pitch)]
        self._misread.show_range((0, width, height, 0))
        among = plural(len(metrics.test_logits), f"test {noun}")
        count = f"{len(wrong):,} of {'the first ' if len(metrics.test_logits) < len(test.x) else ''}{among}"
        self.frame.text("misread-count", owner + count if len(test.x) else f"there are no test {noun}s")
        x, sizes = (np.arange(len(shown)) + 0.5) * pitch, np.full(len(shown), float(size))
        read = _by_class(problem.head.predict(metrics.test_logits[shown])).argmax(axis=1)
        right = _by_class(test.y[shown]).argmax(axis=1)
        readings = [f"{names[one]}, not {names[other]}" for one, other in zip(read, right, strict=True)]
        captions = [
            (middle, size + 2 + line * em, words)
            for middle, text in zip(x, readings, strict=True)
            for line, words in enumerate(text.replace(", not", ",\nnot", lines - 1).split("\n"))
        ]
        self._readings.show_rows(captions)
        buttons = (
            tag("button", type="button", data_action=f"digit:show {row}", aria_label=f"Show: read as {text}")
            for row, text in zip(shown, readings, strict=True)
        )
        self.frame.html("misread-buttons", tag("div", *buttons, style=f"width:{pitch * len(shown):.0f}px"))
        if len(shown):
            pixels = as_tiles(ink_pixels(self.frame.palette, test.x[shown]), max(2, 56 // problem.side))
            self._wrong.show(x=x - size / 2, y=0 * x, width=sizes, height=sizes, pixels=pixels)
        else:
            self._wrong.clear()
        self.describe(
            "misread", lambda: f"{owner}It misreads {count}. The first are read as {'; '.join(readings)}."
        )


def _chances(run: Run, image: Array) -> Array:
    return np.asarray(_by_class(run.network.head.predict(trace_at(run, Picture.of(run, image)).logits))[0])


def _by_class(outputs: Array) -> Array:
    """Two classes share one output."""
    return np.hstack([1 - outputs, outputs]) if outputs.shape[1] == 1 else outputs


def _owner(state: State) -> str:
    return f"{NAMES[state.selection.which]}: " if state.settings.compare else ""


def _has_pen(state: State) -> bool:
    """Nobody draws clothes, and the small digits have no plain 7 to learn from."""
    problem = state.run.problem
    return problem.kind == "image" and problem.side == mnist.SIDE and state.settings.dataset != "fashion"


def _name(state: State, origin: Origin) -> str:
    problem = state.run.problem
    if state.selection.place and origin.test_row is None:
        return "Your drawing" if origin.strokes else "This picture"
    split, examples, row = "Test", problem.real.test, origin.test_row
    if row is None:
        split, examples, row = "Training", problem.real.train, state.selection.point or 0
    truth = problem.real.outputs[_by_class(examples.y[[row]]).argmax()]
    return f"{split} {problem.picture_noun} {row + 1:,} ({truth})"


def _in_words(state: State, origin: Origin) -> str:
    if is_blank(state.image):
        return _BLANK
    classes, runs = state.run.problem.real.outputs, state.experiment.runs
    readings = []
    for name, run in zip(NAMES, runs, strict=False):
        chances, by = _chances(run, state.image), f" by {name}" if len(runs) > 1 else ""
        readings.append(f"as {classes[chances.argmax()]}{by}, with a probability of {percent(chances.max())}")
    return f"{_name(state, origin)} is read {', and '.join(readings)}."
