"""The Prediction card for pictures: one to draw or choose, its probabilities, and the mistakes."""

from math import isqrt

import numpy as np
from bokeh.models import Block, Line, Text

from nnlib.arrays import Array

from ....analysis.images import misread
from ....analysis.maps import Picture, trace_at
from ....data.digits import is_blank, strokes_as_pixels
from ....grammar import plural
from ....session.commands.display import select
from ....session.state import State
from ....training.experiment import NAMES
from ....training.metrics import Metrics, metrics_of
from ....training.run import Run
from ...toolkit.figures import Figure, Tiles
from ...toolkit.images import as_tiles, ink_pixels
from ...toolkit.markup import percent
from ...toolkit.names import told_apart
from ...toolkit.view import SHEET, View, memoised

_TILES = "x y width height pixels"
_BLANK = "The square is blank."
_MOST_POINTS = 2000  # of all strokes together


class DigitView(View):
    def make(self) -> None:
        pad, bars, wrong = figures = [Figure(self.frame, name) for name in ("digit", "chances", "misread")]
        self._pad, self._chances, self._misread = figures
        self._image = pad.marks(Tiles, _TILES)
        self._pen = pad.marks(
            Line, "x y", line_color="negative", line_width=4, line_cap="round", line_join="round"
        )
        self._bars = bars.marks(Block, "x y width height fill_color")
        self._labels = bars.marks(Text, "x y text text_align", text_color="ink", text_baseline="middle")
        self._wrong = wrong.marks(Tiles, _TILES)
        self._readings = wrong.marks(
            Text, "x y text", text_color="muted", text_align="center", text_baseline="top"
        )
        self._strokes: list[list[tuple[float, float]]] = []  # as shares of the pad, from its top left
        self._drawn_place: object = None  # what those strokes gave
        self._is_down = False

    def on_pointer(self, phase: str, x: float, y: float) -> None:
        self._is_down = phase == "down" or (self._is_down and phase == "move")
        if not self._is_down or self.session.state.run.problem.kind != "image":
            return
        if phase == "down" or not self._own_strokes(self.session.state):
            self._strokes = [*self._own_strokes(self.session.state), []]
        if sum(map(len, self._strokes)) < _MOST_POINTS:
            across, down = np.clip(np.array([x, y]) / np.maximum(1, self._pad.size), 0, 1).tolist()
            self._strokes[-1].append((across, down))
            strokes = [np.array(each) for each in self._strokes if each]
            self._drawn_place = tuple(
                strokes_as_pixels(strokes, self.session.state.run.problem.side).tolist()
            )
            self.session.do(select, place=self._drawn_place)

    def _own_strokes(self, state: State) -> list[list[tuple[float, float]]]:
        return self._strokes if state.selection.place == self._drawn_place else []

    def on_clear(self) -> None:
        self.session.do(select, place=(0.0,) * len(self.session.state.image))

    def on_next(self, by: int = 1) -> None:
        state = self.session.state
        point = ((state.selection.point or 0) + by) % max(1, len(state.run.problem.train.x))
        self.session.do(select, point=point)

    def on_key(self, key: str) -> None:
        if key.startswith("Arrow") and self.session.state.run.problem.kind == "image":
            self.on_next(1 if key in ("ArrowRight", "ArrowDown") else -1)
            self.frame.request("announce", _in_words(self.session.state))

    def draw(self, state: State) -> None:
        if state.run.problem.kind != "image":  # a frame can come just after the digits have gone
            return
        noun = state.run.problem.picture_noun
        self.frame.text("prediction-head", f"draw a {noun} in the square")
        self.frame.text("digit-next", f"Another {noun}")
        self.frame.show("digit-credit", state.settings.dataset == "digits")
        strokes = [point for each in self._own_strokes(state) for point in (*each, (np.nan, np.nan))]
        self._draw_pad(state.image, np.array(strokes).reshape(-1, 2))
        self._draw_chances(state.image, *state.experiment.runs)
        self._draw_mistakes(metrics_of(state.run), _owner(state))
        self.describe("digit", lambda: f"{_in_words(state)} Arrow keys choose a training {noun}.")

    @memoised
    def _draw_pad(self, image: Array, strokes: Array) -> None:
        self._pad.show_range((0, 1, 1, 0))
        zero, one = np.zeros(1), np.ones(1)
        pixels = as_tiles(ink_pixels(self.frame.palette, image), 128 // isqrt(len(image)))
        self._image.show(x=zero, y=zero, width=one, height=one, pixels=pixels)
        self._pen.show(x=strokes[:, 0], y=strokes[:, 1])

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
        kind = "class" if runs[0].problem.target else "digit"
        self.describe("chances", lambda: f"The probability of each {kind}. {' '.join(spoken) or _BLANK}")

    @memoised
    def _draw_mistakes(self, metrics: Metrics, owner: str) -> None:
        if not self.frame.is_due(SHEET):
            return
        (width, height), em, problem = self._misread.size, self.em, metrics.run.problem
        test, noun, names = problem.real.test, problem.picture_noun, told_apart(problem.real.outputs, 10)
        pitch = max(3.9, 2.6 + 1.1 * max(map(len, names))) * em
        wrong, size = misread(metrics), max(1, min(3 * em, height - 1.3 * em))
        shown = wrong[: int(width / pitch)]
        self._misread.show_range((0, width, height, 0))
        count = f"{len(wrong):,} of {plural(len(metrics.test_logits), f'test {noun}')}"
        self.frame.text("misread-count", owner + count if len(test.x) else f"there are no test {noun}s")
        x, sizes = (np.arange(len(shown)) + 0.5) * pitch, np.full(len(shown), float(size))
        read = _by_class(problem.head.predict(metrics.test_logits[shown])).argmax(axis=1)
        right = _by_class(test.y[shown]).argmax(axis=1)
        readings = [f"{names[one]}, not {names[other]}" for one, other in zip(read, right, strict=True)]
        self._readings.show_rows([(middle, size + 2, text) for middle, text in zip(x, readings, strict=True)])
        if len(shown):
            pixels = as_tiles(ink_pixels(self.frame.palette, test.x[shown]), max(2, 32 // problem.side))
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


def _in_words(state: State) -> str:
    if is_blank(state.image):
        return _BLANK
    point, runs = state.selection.point or 0, state.experiment.runs
    problem = state.run.problem
    classes, truth = problem.real.outputs, _by_class(problem.real.train.y[[point]]).argmax()
    what = f"Training {problem.picture_noun} {point + 1}, a {classes[truth]},"
    readings = []
    for name, run in zip(NAMES, runs, strict=False):
        chances, by = _chances(run, state.image), f" by {name}" if len(runs) > 1 else ""
        readings.append(f"as {classes[chances.argmax()]}{by}, with a probability of {percent(chances.max())}")
    return f"{'Your drawing' if state.selection.place else what} is read {', and '.join(readings)}."
