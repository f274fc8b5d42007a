"""What has been measured about one network over its run, in bounded memory."""

from dataclasses import dataclass, replace

import numpy as np

from nnlib.arrays import Array

from . import divergence
from .dead_units import DeadUnits, known_dead_units
from .metrics import Metrics
from .stopping import is_judged

COLUMNS = 6
MAX_LOSSES = 640
MAX_DEATHS = 500
_BUCKETS = 96


@dataclass(frozen=True, eq=False)
class Record:
    history: Array  # in order of step: (step, train loss, test loss, their two scores, validation loss)
    ceiling: float  # the highest training loss that does not count as divergence
    deaths: tuple[DeadUnits, ...] = ()  # each scan that differed from the one before
    dead: DeadUnits | None = None  # the latest scan, which on a large table can lag behind training

    @staticmethod
    def start(metrics: Metrics) -> "Record":
        return Record(np.zeros((0, COLUMNS)), divergence.ceiling(metrics)).measured(metrics)

    @property
    def losses(self) -> Array:
        """Rows of (step, train loss, test loss)."""
        return self.history[:, :3]

    @property
    def scores(self) -> Array:
        """The same for the accuracy, or for R². A run file of version 1 has NaN here."""
        return self.history[:, [0, 3, 4]]

    @property
    def validation(self) -> Array:
        """Rows of (step, validation loss), for the steps at which that is judged."""
        return self.history[np.isfinite(self.history[:, 5])][:, [0, 5]]

    @property
    def last_step(self) -> int:
        return int(self.losses[-1, 0]) if len(self.losses) else -1

    def measured(self, metrics: Metrics) -> "Record":
        """At a step that training has reached."""
        step = metrics.run.state.step
        history = with_row(self.history, step, *_figures(metrics)) if step > self.last_step else self.history
        return Record(history, self.ceiling, self.deaths, self.dead).with_dead(known_dead_units(metrics))

    def completed(self, metrics: Metrics) -> "Record":
        """With the figures for this step that a student's code has only now given."""
        step, history = metrics.run.state.step, self.history.copy()
        history[(history[:, 0] == step) & np.isnan(history[:, 1])] = step, *_figures(metrics)
        is_new = history.tobytes() != self.history.tobytes()
        ceiling = max(self.ceiling, divergence.ceiling(metrics)) if is_new else self.ceiling
        return replace(self, history=history, ceiling=ceiling).with_dead(known_dead_units(metrics))

    def revisited(self, metrics: Metrics) -> "Record":
        """At a step that the timeline has jumped to."""
        return replace(self, dead=None).with_dead(known_dead_units(metrics))

    def branched(self, metrics: Metrics) -> "Record":
        """After a change by the user, which drops all later steps."""
        step = metrics.run.state.step
        rows = self.history[self.history[:, 0] <= step]
        # The loss just before the change stays, so that a jump shows. Earlier changes at this step go.
        if step == 0 or (len(rows) > 1 and rows[-2, 0] == step):
            rows = rows[:-1]
        deaths = tuple(each for each in self.deaths if each.step <= step)
        ceiling = max(self.ceiling, divergence.ceiling(metrics))
        return Record(with_row(rows, step, *_figures(metrics)), ceiling, deaths).revisited(metrics)

    def with_dead(self, found: DeadUnits | None) -> "Record":
        if found is None:
            return self
        last = self.deaths[-1] if self.deaths else None
        is_news = last is None or (found.step >= last.step and found.dead.tobytes() != last.dead.tobytes())
        deaths = (*self.deaths, found)[-MAX_DEATHS:] if is_news else self.deaths
        return Record(self.history, self.ceiling, deaths, found)


def _figures(metrics: Metrics) -> list[float]:
    scores = metrics.train_score, metrics.test_score
    is_due = len(metrics.run.problem.held_out.x) and is_judged(metrics.run)
    validation = metrics.validation.loss if is_due and metrics.validation else np.nan
    return [*metrics.losses, *(np.nan if score is None else score for score in scores), validation]


def with_row(rows: Array, step: int, *figures: float) -> Array:
    rows = np.concatenate([rows, [[step, *figures]]])
    return _thinned(rows) if len(rows) > MAX_LOSSES else rows


def _thinned(rows: Array) -> Array:
    """Keep the highest and lowest point of both losses in each stretch of steps, so no spike is lost."""
    steps = rows[:, 0]
    bucket = ((steps - steps[0]) * _BUCKETS / (steps[-1] - steps[0] + 1)).astype(int)
    last_of_bucket = np.append(bucket[1:] != bucket[:-1], True)
    kept = np.zeros(len(rows), bool)
    kept[[0, -1]] = True
    for losses in rows[:, 1:3].T:
        for sign in (1, -1):
            kept[np.lexsort((sign * losses, bucket))[last_of_bucket]] = True
    validation = np.nan_to_num(rows[:, 5], nan=np.inf)
    kept[np.lexsort((-validation, bucket))[last_of_bucket]] = True  # and the best step
    return rows[kept]
