"""One setting varied over many seeds, because a single run proves little."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nnlib.arrays import Array

from ..data.problem import make_problem
from ..grammar import plural
from ..jobs import Job
from ..refusal import Refusal
from ..settings.architecture import reshaped
from ..settings.datasets import has_classes
from ..settings.describe import describe_one, network_name, training_differences
from ..settings.per_layer import FOR_EACH_LAYER
from ..settings.schema import DECLARATIONS, MAX_DEPTH, MAX_WIDTH, STOP_KEYS, SWEEPS, Settings
from ..settings.value_types import Choice, Flag, Number, Series
from .run import Run, start
from .sweep_runs import Outcome, most_in_a_stack, train_seeds

CHECKS = 20
MOST_VALUES = 14
# These two are no settings of their own, but ways to change the layer widths.
_SHAPES = {
    "width": (Number(1, MAX_WIDTH, whole=True), "1,2,3,4,8"),
    "depth": (Number(0, MAX_DEPTH, whole=True), "0,1,2,4,8"),
}
_ACTIVATIONS = ("activation", "activations")
_NEEDS_BOTH = "“Many seeds” needs both training points and test points. Change Train share or Test share."
_MOST_AT_ONCE = 20  # seeds. More gain little, and would delay the first results.


@dataclass(frozen=True, eq=False)
class Row:
    """The runs of one value."""

    label: str
    settings: Settings
    value: Any = None
    outcomes: tuple[Outcome, ...] = ()

    @property
    def is_regression(self) -> bool:
        return not has_classes(self.settings)

    @property
    def solved(self) -> int:
        return sum(outcome.solved_at is not None for outcome in self.outcomes)

    @property
    def median_steps(self) -> float | None:
        steps = [outcome.solved_at for outcome in self.outcomes if outcome.solved_at is not None]
        return float(np.median(steps)) if steps else None

    @property
    def finished(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.score is not None]

    @property
    def diverged(self) -> int:
        return len(self.outcomes) - len(self.finished)

    @property
    def middle(self) -> Outcome:
        """The run whose score lies in the middle, or the lower of two. Diverged runs count as the lowest."""
        ranked = sorted(
            self.outcomes, key=lambda each: (each.score is not None, each.score, -each.losses[-1])
        )
        return ranked[(len(ranked) - 1) // 2]

    @property
    def scores(self) -> tuple[float, float | None, float] | None:
        """The lowest, that of the middle run, and the highest."""
        scores = [outcome.score for outcome in self.outcomes if outcome.score is not None]
        return (min(scores), self.middle.score, max(scores)) if scores else None

    @property
    def median_dead(self) -> float | None:
        return float(np.median([outcome.dead for outcome in self.finished])) if self.finished else None

    @property
    def band(self) -> Array:
        """The lower quartile, the median and the upper quartile of the loss at each check."""
        losses = np.minimum([outcome.losses for outcome in self.outcomes], 1e30)
        return np.asarray(np.percentile(losses, [25, 50, 75], axis=0))


@dataclass(frozen=True, eq=False)
class Sweep:
    settings: Settings
    rows: tuple[Row, ...]

    @staticmethod
    def plan(settings: Settings) -> "Sweep":
        """Every run starts from random weights, without cuts."""
        base = settings.cleared("weights", "cut", "weight-seed")
        if not base.applies(base.sweep):
            raise Refusal(
                f"{SWEEPS[base.sweep]} has no effect on this set-up. Choose another setting to vary."
            )
        if base.sweep != "compare":
            rows = [_row(base, value) for value in parse_values(base.sweep, base.sweep_values)]
        elif base.compare:
            rows = [Row(network_name(base, which), each) for which, each in enumerate(base.per_network())]
        else:
            raise Refusal("There is no network B to set against A. Press Compare first.")
        for row in rows:
            real = make_problem(row.settings).real
            if not len(real.train.x) or not len(real.test.x):
                raise Refusal(_NEEDS_BOTH)
        return Sweep(base, tuple(rows))

    @property
    def checks(self) -> list[int]:
        return sorted({round(self.settings.sweep_steps * check / CHECKS) for check in range(CHECKS + 1)})

    @property
    def begun(self) -> list[Row]:
        """The rows with results. They take turns, so these are the first."""
        return [row for row in self.rows if row.outcomes]

    @property
    def done(self) -> int:
        return sum(len(row.outcomes) for row in self.rows)

    @property
    def total(self) -> int:
        return len(self.rows) * self.settings.sweep_seeds

    def outdated(self, now: Settings) -> list[str]:
        """In words, what the runs were trained with and the page no longer has."""
        base = self.settings
        varied = {"weights", "cut", "seed", "weight-seed", "hidden" if base.sweep in _SHAPES else base.sweep}
        varied.update(*(pair for pair in FOR_EACH_LAYER.items() if base.sweep in pair))

        def words(then: Settings, now: Settings) -> list[str]:
            stops = [key for key in STOP_KEYS if then[key] != now[key] and then.applies(key)]
            keys = training_differences(then, now) + stops
            return [*dict.fromkeys(describe_one(then, key) for key in keys if key not in varied)]

        of_second = words(base.second, now.second) if base.sweep == "compare" and now.compare else []
        return words(base, now) or [f"B: {each}" for each in of_second]

    def next_outcomes(self) -> Job[tuple[int, list[Outcome]]]:
        """The row and the runs that come next. Rows take turns, so they can be compared before the end."""
        index = min(range(len(self.rows)), key=lambda index: len(self.rows[index].outcomes))
        row = self.rows[index]
        runs: list[Run] = []
        for offset in range(len(row.outcomes), self.settings.sweep_seeds):
            runs.append(start(row.settings.with_values({"seed": (row.settings.seed + offset) % 2**32})))
            yield
            if len(runs) >= min(_MOST_AT_ONCE, most_in_a_stack(runs[0])):
                break
        return index, (yield from train_seeds(runs, self.checks))

    def with_outcomes(self, index: int, outcomes: list[Outcome]) -> "Sweep":
        rows = list(self.rows)
        rows[index] = replace(rows[index], outcomes=(*rows[index].outcomes, *outcomes))
        return replace(self, rows=tuple(rows))


def usual_values(key: str) -> str:
    """What is tried while no values are given. A against B has none."""
    if key == "compare":
        return ""
    if key in _SHAPES:
        return _SHAPES[key][1]
    declared = DECLARATIONS[key]
    if declared.usual:
        return declared.usual
    if isinstance(declared.type, Flag):
        return "0,1"
    if isinstance(declared.type, Choice):
        return ",".join(list(declared.type.labels)[:MOST_VALUES])
    stops = declared.row.stops if declared.row else ()
    return ",".join(map(declared.type.text, stops[:: 1 + len(stops) // 6]))


def parse_values(key: str, text: str) -> tuple[Any, ...]:
    if key == "compare":
        return ()
    item = _SHAPES[key][0] if key in _SHAPES else DECLARATIONS[key].type
    values = _separated(text.strip(" ,") or usual_values(key))
    if isinstance(item, Series):  # as in `x1+x2`. In a link, a bare + can arrive as a space.
        values = [",".join(value.replace("+", " ").split()) for value in values]
    if len(values) > MOST_VALUES:
        raise Refusal(f"That is {len(values)} values, and the most is {MOST_VALUES}")
    return tuple(dict.fromkeys(map(item.parse, values)))


def _separated(text: str) -> list[str]:
    """At the commas, except for those within a formula's brackets."""
    values: list[str] = []
    for part in text.split(","):
        if values and values[-1].count("(") > values[-1].count(")"):
            values[-1] += f",{part}"
        else:
            values.append(part)
    return values


def _row(base: Settings, value: Any) -> Row:
    key = base.sweep
    if key in _SHAPES:
        label = plural(value, "unit" if key == "width" else "layer")
        return Row(label, base.adjusted({"hidden": reshaped(base.hidden, key, value)}), value)
    # As in a comparison, every activation starts from the same weights.
    settings = base.adjusted({"init": base.resolved_init if key in _ACTIVATIONS else base.init, key: value})
    # A table is kept and dropped with the set-up that learns from it.
    if settings.dataset == "table" != base.dataset:
        raise Refusal("To have your table among the datasets, first choose it in the Dataset menu.")
    return Row(describe_one(settings, key), settings, value)
