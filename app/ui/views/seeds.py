"""“Many seeds”: the form, the progress, and the results as a table and a plot."""

import math
from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np
from bokeh.models import Line, Patch

from nnlib import ACTIVATIONS
from nnlib.heads import REGRESSION

from ...files.spreadsheet import to_csv
from ...grammar import plural
from ...jobs import Job
from ...session.locks import check_locks
from ...settings.describe import describe, file_stem, training_differences
from ...settings.schema import DECLARATIONS, SWEEPS, TRAINING_KEYS, Settings
from ...training.sweep import MOST_VALUES, SOLVED, USUAL_VALUES, Row, Sweep, parse_values
from ..frame import Frame
from ..markup import NOTHING, action, brief, joined, number, percent, stroke, table, tag
from ..palette import MARKERS
from ..plots.figures import Borders, Figure, Tint, decade_label, decade_ticks, round_ticks
from ..session import Session
from ..view import View
from ..widgets import Button, Field, Select

_BUDGET = 0.05  # seconds a frame: long enough to be efficient, short enough for Cancel to answer at once
_SECONDS_BETWEEN_RESULTS = 0.5
_DASHES = [("solid", []), ("dashed", [6, 3]), ("dotted", [2, 2])]


def _style(index: int) -> tuple[str, str, list[int]]:
    """Colour, CSS line style and dash pattern: no two rows have all three alike."""
    return f"class-{index % len(MARKERS)}", *_DASHES[index % len(_DASHES)]


def _is_gone(then: Settings, now: Settings) -> bool:
    """Whether a sweep was of a lesson's step that is over, or of a table that has been replaced."""
    other_table = then.dataset == "table" and then.table is not now.table
    return other_table or then.lesson_scene not in ("", now.lesson_scene)


class SeedsView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._key = Select(
            frame, "sweep", SWEEPS, lambda key: session.change({"sweep": key, "sweep-values": ""})
        )
        self._fields = {
            key: Field(frame, key, partial(self._enter, key))
            for key in ("sweep-values", "sweep-seeds", "sweep-steps")
        }
        self._run = Button(frame, "sweep-run", "Run", self._start_or_cancel)
        figure = self._figure = Figure(frame, "sweep-plot", log_y=True)
        self._axes = figure.axis("below"), figure.axis("left", grid=True)
        styles = [_style(index) for index in range(MOST_VALUES)]
        self._bands = [
            figure.marks(Patch, "x y", line_color=None, fill_color=Tint(colour), fill_alpha=0.16)
            for colour, *_ in styles
        ]
        self._medians = [
            figure.marks(Line, "x y", line_color=Tint(colour), line_width=2, line_dash=dash)
            for colour, _, dash in styles
        ]
        figure.mount()
        self._job: Job[None] | None = None
        self._next_results = 0.0
        frame.on("sweep-open", self._open)
        frame.on("sweep-csv", self._download)

    def _enter(self, key: str, text: str) -> None:
        if key == "sweep-values":
            parse_values(self.session.settings.sweep, text)
        self.session.apply(self.session.settings.with_values({key: DECLARATIONS[key].kind.parse(text)}))

    def _start_or_cancel(self) -> None:
        if self._job:
            self._job = None
            return
        self.session.sweep = Sweep(self.session.settings)
        self._job = Job(self.session.sweep.work())
        self.session.pause()

    def work(self) -> bool:
        if self.session.sweep and _is_gone(self.session.sweep.settings, self.session.settings):
            self.session.sweep = self._job = None
        if self._job:
            self._job.work(perf_counter() + _BUDGET)
            if self._job.done:
                self._job = None
                self.frame.command("announce", "Many seeds has finished.")
        return self._job is not None

    def _open(self, index: str) -> None:
        """Replay the row's middle run on the page, up to the step at which the sweep left it."""
        if sweep := self.session.sweep:
            run = sweep.rows[int(index)].typical.settings
            replay = self.session.settings.with_values({key: run[key] for key in TRAINING_KEYS})
            check_locks(self.session.settings, replay)
            self.session.restart(replay)
            self.session.step(sweep.checks[-1])

    def _download(self) -> None:
        if sweep := self.session.sweep:
            header = [
                sweep.settings.sweep,
                "seeds",
                "solved",
                "median steps to solve",
                "lowest test score",
            ]
            header += ["median test score", "highest test score", "median dead units", "diverged"]
            rows = [
                [
                    row.label,
                    len(row.outcomes),
                    row.solved,
                    row.median_steps,
                    *(row.scores or [None] * 3),
                    row.median_dead,
                    len(row.outcomes) - len(row.finished),
                ]
                for row in sweep.rows
            ]
            self.frame.command(
                "download",
                f"{file_stem(sweep.settings)}-many-seeds.csv",
                "text/csv",
                to_csv(header, rows),
            )

    def draw(self) -> None:
        frame, settings, sweep, running = (
            self.frame,
            self.session.settings,
            self.session.sweep,
            self._job is not None,
        )
        if self.changed("form", settings, running, self.session.events):
            self._key.show(settings.sweep)
            for key, field in self._fields.items():
                field.show(settings.text(key) or USUAL_VALUES[settings.sweep])
            for control in (self._key, *self._fields.values()):
                control.update(disabled=running)
            self._run.update(label="Cancel" if running else "Run")
        frame.show("sweep-empty", sweep is None)
        frame.show("sweep-results", bool(sweep and sweep.done))
        frame.show("sweep-progress", running)
        if sweep is None:
            return
        frame.attribute("sweep-progress", "value", f"{sweep.done / sweep.total:.3f}")
        due = sweep.done and (not running or perf_counter() > self._next_results)
        if due and self.changed("results", sweep, sweep.done, running, settings, self._figure.size, self.em):
            self._next_results = perf_counter() + _SECONDS_BETWEEN_RESULTS
            self._draw_table(sweep, running)
            self._draw_plot(sweep)

    def _draw_table(self, sweep: Sweep, running: bool) -> None:
        regression = sweep.head is REGRESSION
        score: Callable[[float], str] = partial(number, digits=2) if regression else percent
        rows = [_cells(index, row, score) for index, row in enumerate(sweep.rows) if row.outcomes]
        header = ["", "solved", "steps", "test R²" if regression else "test accuracy", "range", "dead"]
        self.frame.html("sweep-table", table(header, rows))
        base, goal = sweep.settings, f"R² of {SOLVED}" if regression else f"{SOLVED:.0%} test accuracy"
        notes = [
            f"Cancelled after {sweep.done} of {sweep.total} runs."
            * (not running and sweep.done < sweep.total),
            f"Medians over the seeds from {base.seed} on, after {plural(sweep.checks[-1], 'step')}.",
            "A band holds the middle half of the seeds.",
            f"Solved: reached {goal} at one of {len(sweep.checks) - 1} checks; steps: when it first did.",
            "All activations start from the same weights." * (base.sweep == "activation"),
            "Select a row to replay its middle run.",
        ]
        varied = {"seed", "weights", "cut", "init" if base.sweep == "activation" else "", base.sweep}
        varied |= {"hidden"} if base.sweep in ("width", "depth") else set()
        stale = [key for key in training_differences(base, self.session.settings) if key not in varied]
        self.frame.text("sweep-stale", f"These results are for {describe(base, stale)}." if stale else "")
        download = action("Save as CSV", "sweep-csv", cls="quiet") if self.session.allows("files") else ""
        self.frame.html("sweep-note", joined([" ".join(filter(None, notes)), " ", download]))

    def _draw_plot(self, sweep: Sweep) -> None:
        steps, em, (width, height) = np.array(sweep.checks, float), self.em, self._figure.size
        bands = [np.maximum(row.band, 1e-12) for row in sweep.rows if row.outcomes]
        # Runs that blew up leave the top of the plot; they must not flatten all the others.
        high = 10.0 ** math.ceil(math.log10(max(band[1, 0] for band in bands)))
        low = min(high / 10, 10.0 ** math.floor(math.log10(min(band.min() for band in bands))))
        self._figure.show_range(
            (0, steps[-1], low / 1.15, high * 1.15),
            em,
            Borders(round(4.6 * em), round(1.4 * em), 5, round(2.6 * em)),
        )
        self._axes[0].show(
            round_ticks(0, steps[-1], max(2, int(width / (7 * em)))),
            em,
            "step",
        )
        ticks = decade_ticks(low, high, max(2, int(height / (2.6 * em))))
        self._axes[1].show(ticks, em, "test loss", list(map(decade_label, ticks)))
        for index, (area, line) in enumerate(zip(self._bands, self._medians, strict=True)):
            if index < len(bands):
                lower, median, upper = bands[index]
                area.show(x=np.concatenate([steps, steps[::-1]]), y=np.concatenate([lower, upper[::-1]]))
                line.show(x=steps, y=median)
            else:
                area.clear()
                line.clear()
        ends = ", ".join(
            f"{row.label} {number(band[1, -1], 2)}" for row, band in zip(sweep.rows, bands, strict=False)
        )
        self.describe("sweep-plot", f"Median test loss by step. At the end: {ends}.")


def _cells(index: int, row: Row, score: Callable[[float], str]) -> list[object]:
    colour, line, _ = _style(index)
    diverged = len(row.outcomes) - len(row.finished)
    low, median, high = map(score, row.scores) if row.scores else [NOTHING] * 3
    can_die = ACTIVATIONS[row.settings.activation].can_die
    return [
        action(joined([stroke(colour, line), row.label]), "sweep-open", index),
        joined(
            [
                f"{row.solved} of {len(row.outcomes)}",
                tag("div", f"{diverged} diverged", cls="trouble") if diverged else "",
            ]
        ),
        NOTHING if row.median_steps is None else brief(row.median_steps),
        tag("b", median),
        f"{low.removesuffix('%')} to {high}" if row.scores else NOTHING,
        brief(row.median_dead) if can_die and row.median_dead is not None else NOTHING,
    ]
