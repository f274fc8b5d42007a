"""One setting varied over many seeds, because a single run proves little."""

from collections.abc import Generator
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from nnlib.arrays import Array

from ..grammar import plural
from ..refusal import Refusal
from ..settings.architecture import with_depth, with_width
from ..settings.describe import describe_one
from ..settings.schema import DECLARATIONS, MAX_DEPTH, MAX_WIDTH, Settings
from ..settings.value_types import Number, Series, Shaped, ValueType
from .dead_units import scan_dead_units
from .divergence import ceiling, has_diverged
from .metrics import Metrics, merit, score_in_chunks
from .run import advance, start

SOLVED = 0.95  # test accuracy, or R² for regression
CHECKS = 20
MOST_VALUES = 14
USUAL_VALUES = {
    "activation": "sigmoid,tanh,relu,leaky-relu,gelu",
    "width": "1,2,3,4,8",
    "depth": "0,1,2,4,8",
    "init": "he,xavier,pytorch,zero,small,large",
    "optimizer": "sgd,momentum,rmsprop,adam",
    "lr": "0.003,0.01,0.03,0.1,0.3",
    "batch": "1,8,32,full",
}
_SHAPE_KINDS: dict[str, ValueType] = {
    "width": Number(1, MAX_WIDTH, whole=True),
    "depth": Number(0, MAX_DEPTH, whole=True),
}
_SECONDS_BETWEEN_YIELDS = 0.01


class Outcome(NamedTuple):
    """Of one run."""

    settings: Settings
    losses: Array  # on the test set at each check; infinite once the run has diverged
    solved_at: int | None  # the first check that found it solved
    score: float | None  # at the end, on the whole test set; None if it diverged
    dead: int


@dataclass
class Row:
    """The runs of one value."""

    label: str
    settings: Settings
    outcomes: list[Outcome]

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
    def scores(self) -> tuple[float, float, float] | None:
        """The lowest, the median and the highest."""
        scores = [outcome.score for outcome in self.outcomes if outcome.score is not None]
        return (min(scores), float(np.median(scores)), max(scores)) if scores else None

    @property
    def median_dead(self) -> float | None:
        return float(np.median([outcome.dead for outcome in self.finished])) if self.finished else None

    @property
    def band(self) -> Array:
        """The lower quartile, the median and the upper quartile of the loss at each check."""
        losses = np.minimum([outcome.losses for outcome in self.outcomes], 1e30)
        return np.asarray(np.percentile(losses, [25, 50, 75], axis=0))

    @property
    def typical(self) -> Outcome:
        """The run that ended in the middle."""
        return sorted(self.outcomes, key=lambda outcome: outcome.losses[-1])[(len(self.outcomes) - 1) // 2]


def parse_values(key: str, text: str) -> tuple[Any, ...]:
    kind = _SHAPE_KINDS.get(key) or DECLARATIONS[key].kind
    return Series(kind, MOST_VALUES, least=1, distinct=True).parse(text.strip(" ,") or USUAL_VALUES[key])


def _row(base: Settings, key: str, value: Any) -> Row:
    if key == "width":
        return Row(plural(value, "unit"), base.with_values({"hidden": with_width(base.hidden, value)}), [])
    if key == "depth":
        return Row(plural(value, "layer"), base.with_values({"hidden": with_depth(base.hidden, value)}), [])
    # As in a comparison, every activation starts from the same weights.
    settings = base.with_values({"init": base.resolved_init} if key == "activation" else {}).with_values(
        {key: value}
    )
    return Row(describe_one(settings, key), settings, [])


class Sweep:
    def __init__(self, settings: Settings) -> None:
        self.settings = base = settings.with_values({"weights": Shaped(), "cut": Shaped(), "compare": False})
        self.rows = [_row(base, base.sweep, value) for value in parse_values(base.sweep, base.sweep_values)]
        self.checks = sorted({round(base.sweep_steps * check / CHECKS) for check in range(CHECKS + 1)})
        problem = start(base).problem
        self.head = problem.head
        if not len(problem.real.train.x) or not len(problem.real.test.x):
            raise Refusal("“Many seeds” needs both training points and test points.")

    @property
    def done(self) -> int:
        return sum(len(row.outcomes) for row in self.rows)

    @property
    def total(self) -> int:
        return len(self.rows) * self.settings.sweep_seeds

    def work(self) -> Generator[object, None, None]:
        """A job. Seed by seed, so that the rows can be compared before the end."""
        for offset in range(self.settings.sweep_seeds):
            seed = (self.settings.seed + offset) % 2**32
            for row in self.rows:
                row.outcomes.append((yield from self._train(row.settings.with_values({"seed": seed}))))

    def _train(self, settings: Settings) -> Generator[object, None, Outcome]:
        reading = Metrics(start(settings))
        limit, run = ceiling(reading), reading.run
        losses, solved_at = np.full(len(self.checks), np.inf), None
        for index, check in enumerate(self.checks):
            while run.state.step < check:
                [run] = advance((run,), check - run.state.step, perf_counter() + _SECONDS_BETWEEN_YIELDS)
                yield None
            reading = Metrics(run)
            # The test loss is at hand, and says cheaply whether the training loss is worth a look.
            if reading.test is None or (not reading.test.loss < limit / 100 and has_diverged(reading, limit)):
                return Outcome(settings, losses, solved_at, None, 0)
            losses[index] = reading.test.loss
            if solved_at is None and (reading.test_score or 0) >= SOLVED:
                solved_at = check
        final = reading.test
        if run.problem.sampled:
            final = yield from score_in_chunks(run.network, run.problem.test)
        census = yield from scan_dead_units(reading)
        return Outcome(
            settings, losses, solved_at, merit(final, run.problem.test.y) or 0.0, int(census.dead.sum())
        )
