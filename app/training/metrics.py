"""What is measured about a run at one step, for all the views to share."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnlib import Examples, Layer, backprop, diagnose, evaluate, forward
from nnlib.arrays import Array, Indices
from nnlib.diagnostics import Health
from nnlib.heads import MULTI_LABEL, Head
from nnlib.network import Trace
from nnlib.training import Score, score

from ..data.drawing import class_of
from .run import Run


@dataclass(frozen=True, eq=False)
class Metrics:
    """The figures for some training rows and some test rows. Each is worked out when first asked for."""

    run: Run
    examples: Examples
    test_examples: Examples

    def of_all_rows(self, **figures: object) -> "Metrics":
        """With figures that totals.py has added up. `examples` and `trace` stay those of the sample."""
        vars(self).update(figures, is_estimate=False)
        return self

    @cached_property
    def rows(self) -> int:
        return len(self.examples.x)

    @cached_property
    def is_estimate(self) -> bool:
        return self.run.problem.sampled

    @cached_property
    def trace(self) -> Trace:
        return forward(self.run.network, self.examples.x)

    @cached_property
    def test_logits(self) -> Array:
        return forward(self.run.network, self.test_examples.x).logits

    @cached_property
    def train(self) -> Score | None:
        return score(self.run.network, self.trace.logits, self.examples.y) if self.rows else None

    @cached_property
    def test(self) -> Score | None:
        y = self.test_examples.y
        return score(self.run.network, self.test_logits, y) if len(y) else None

    @cached_property
    def validation(self) -> Score | None:
        held_out = self.run.problem.sample(self.run.problem.validation)
        return evaluate(self.run.network, held_out) if len(held_out.x) else None

    @cached_property
    def train_score(self) -> float | None:
        return merit(self.train, self.examples.y)

    @cached_property
    def test_score(self) -> float | None:
        return merit(self.test, self.test_examples.y)

    @property
    def losses(self) -> tuple[float, float]:
        """Train and test, with NaN for a split that has no points."""
        return self.train.loss if self.train else np.nan, self.test.loss if self.test else np.nan

    @cached_property
    def health(self) -> list[Health]:
        if self.rows:
            return diagnose(self.run.network, self.trace)
        network = self.run.network
        return diagnose(network, forward(network, np.full((1, network.sizes[0]), np.nan)))

    @cached_property
    def active(self) -> list[Indices]:
        """For each layer, the output layer too: on how many rows each unit's sum is above 0."""
        return [(pre > 0).sum(axis=0) for pre in self.trace.pre]

    @cached_property
    def sum_ranges(self) -> list[tuple[Array, Array]]:
        """For each layer: the lowest and the highest sum of each unit."""
        return [(pre.min(axis=0), pre.max(axis=0)) for pre in self.trace.pre]

    @cached_property
    def mean_squares(self) -> Array:
        """Of the inputs, then of each hidden layer's outputs."""
        return np.array([np.mean(values * values) for values in self.trace.inputs])

    @cached_property
    def gradients(self) -> list[Layer]:
        """Of the mean data loss over the training rows."""
        return backprop(self.run.network, self.trace, self.examples.y)

    @cached_property
    def tally(self) -> Indices:
        """How the test rows were classified, or the training rows if there are no others."""
        if len(self.test_examples.y):
            return _tally(self.run.problem.head, self.test_logits, self.test_examples.y)
        return _tally(self.run.problem.head, self.trace.logits, self.examples.y)


def sample_metrics(run: Run) -> Metrics:
    """Exact for built-in data. On a large table they cover the problem's sample of each split."""
    return Metrics(run, run.problem.sample(run.problem.train), run.problem.sample(run.problem.test))


# For the runs on screen. A trace can be tens of megabytes, so no state or history holds one.
metrics_of = lru_cache(maxsize=2)(sample_metrics)


def merit(result: Score | None, y: Array) -> float | None:
    """The accuracy or, for regression, R²: the share of the targets' variance that is explained."""
    if result is None:
        return None
    if result.accuracy is not None:
        return result.accuracy
    variance = float(y.var())
    return 1 - result.loss / variance if variance else None


def _tally(head: Head, logits: Array, y: Array) -> Indices:
    """A row for each true class, and a column for each predicted one and then for ties.

    With several labels: a row for each, and columns for right, missed and falsely given.
    """
    if head is MULTI_LABEL:
        missed, false = (y > 0.5) & (logits <= 0), (y <= 0.5) & (logits >= 0)
        return np.column_stack([(~missed & ~false).sum(axis=0), missed.sum(axis=0), false.sum(axis=0)])
    logits = np.hstack([-logits, logits]) if y.shape[1] == 1 else logits
    classes = logits.shape[1]
    is_tie = (logits == logits.max(axis=1, keepdims=True)).sum(axis=1) > 1
    cells = class_of(y) * (classes + 1) + np.where(is_tie, classes, logits.argmax(axis=1))
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, classes + 1)
