"""What is measured about a run at one step, for all the views to share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from nnlib import ACTIVATIONS, Examples, Layer, backprop, diagnose, forward
from nnlib.arrays import Array, Indices
from nnlib.diagnostics import Health, layer_health
from nnlib.heads import MULTI_LABEL, Head
from nnlib.network import Trace, unflatten
from nnlib.training import Score, score

from ..data.drawing import class_of
from ..jobs import Job
from .readings import Own, Pass, Reading
from .run import Run

READINGS = WeakKeyDictionary[Run, Reading]()  # of the samples, for the latest runs with a student's code
_IDENTITY = ACTIVATIONS["identity"]
Measure = Callable[[Run, Examples, Examples], Job["Metrics"]]  # given training rows and test rows


@dataclass(frozen=True, eq=False)
class Metrics:
    """The figures for some training rows and some test rows. Each is worked out when first asked for."""

    run: Run
    examples: Examples
    test_examples: Examples
    reading: Reading | None = None  # what the student's code made of those rows

    @property
    def is_measured(self) -> bool:
        """Until it is, there are no scores, and all else is NaN."""
        return not self.run.awaits_start and (self.reading is not None or not self.run.own & Own.FIGURES)

    @property
    def _read(self) -> Reading:
        return self.reading or Reading()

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
        return trace_of(self.run, self.examples.x, self._read.train)

    @cached_property
    def test_logits(self) -> Array:
        return trace_of(self.run, self.test_examples.x, self._read.test).logits

    @cached_property
    def train(self) -> Score | None:
        return self._score(self.trace.logits, self.examples.y, self._read.train)

    @cached_property
    def test(self) -> Score | None:
        return self._score(self.test_logits, self.test_examples.y, self._read.test)

    @cached_property
    def validation(self) -> Score | None:
        (x, y), found = self.run.problem.sample(self.run.problem.validation), self._read.validation
        return self._score(trace_of(self.run, x, found).logits, y, found) if len(x) else None

    def _score(self, logits: Array, y: Array, found: Pass) -> Score | None:
        if not len(y) or not self.is_measured:
            return None
        result = score(self.run.network, logits, y)
        return result if found.loss is None else result._replace(loss=found.loss)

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
        if self.rows and Own.ACTIVATION in self.run.own:  # Of such a function, only its values are known.
            pairs = zip(self.trace.pre, self.trace.post, strict=False)
            return [
                layer_health(_IDENTITY, pre, post)._replace(dead=(post == 0).all(axis=0))
                for pre, post in pairs
            ]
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
        if self.run.own & Own.GRADIENTS:
            found, network = self._read.train.gradients, self.run.network
            return unflatten(np.nan * network.parameters if found is None else found, network.sizes)
        return backprop(self.run.network, self.trace, self.examples.y)

    @cached_property
    def tally(self) -> Indices:
        """How the test rows were classified, or the training rows if there are no others."""
        if len(self.test_examples.y):
            return _tally(self.run.problem.head, self.test_logits, self.test_examples.y)
        return _tally(self.run.problem.head, self.trace.logits, self.examples.y)


def sample_metrics(run: Run) -> Metrics:
    """Exact for built-in data. On a large table they cover the problem's sample of each split."""
    problem = run.problem
    return Metrics(run, problem.sample(problem.train), problem.sample(problem.test), READINGS.get(run))


def measure_here(run: Run, examples: Examples, test_examples: Examples) -> Job[Metrics]:
    yield
    return Metrics(run, examples, test_examples)


def trace_of(run: Run, x: Array, found: Pass) -> Trace:
    """The page's own forward pass, unless that is the student's. What `found` lacks is then NaN."""
    if not run.own & Own.FORWARD:
        return forward(run.network, x)
    *unknown, logits = (np.broadcast_to(np.nan, (len(x), units)) for units in run.network.sizes[1:])
    outputs, logits = found.outputs or unknown, logits if found.logits is None else found.logits
    layers = zip([x, *outputs], [*(found.sums or unknown), logits], [*outputs, logits], strict=True)
    values = [{"input": inputs, "sum": sums, "activation": made} for inputs, sums, made in layers]
    return Trace([plan.pieces for plan in run.network.plans], values)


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
