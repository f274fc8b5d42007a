"""What is measured about a run at one step, for all the views to share."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnlib import Examples, Layer, Network, backprop, diagnose, forward
from nnlib.arrays import Array
from nnlib.diagnostics import Health
from nnlib.network import Trace
from nnlib.training import Score, score

from ..jobs import finish
from .run import Run

_MULTIPLICATIONS_PER_CHUNK = 5_000_000


@dataclass(frozen=True, eq=False)
class Metrics:
    """Exact for built-in data. On a large table it covers the problem's sample of each split."""

    run: Run

    @cached_property
    def examples(self) -> Examples:
        return self.run.problem.sample(self.run.problem.train)

    @cached_property
    def trace(self) -> Trace:
        return forward(self.run.network, self.examples.x)

    @cached_property
    def test_examples(self) -> Examples:
        return self.run.problem.sample(self.run.problem.test)

    @cached_property
    def test_logits(self) -> Array:
        return forward(self.run.network, self.test_examples.x).logits

    @cached_property
    def train(self) -> Score | None:
        y = self.examples.y
        return score(self.run.network, self.trace.logits, y) if len(y) else None

    @cached_property
    def test(self) -> Score | None:
        y = self.test_examples.y
        return score(self.run.network, self.test_logits, y) if len(y) else None

    @cached_property
    def health(self) -> list[Health]:
        if len(self.examples.x):
            return diagnose(self.run.network, self.trace)
        widths = self.run.network.sizes[1:-1]
        return [Health(np.zeros(width), np.zeros(width, bool), np.zeros(width, bool)) for width in widths]

    @cached_property
    def gradients(self) -> list[Layer]:
        """Of the mean data loss over the training rows."""
        return backprop(self.run.network, self.trace, self.examples.y)

    @property
    def test_score(self) -> float | None:
        return merit(self.test, self.test_examples.y)

    @property
    def losses(self) -> tuple[float, float]:
        """Train and test, with NaN for a split that has no points."""
        return self.train.loss if self.train else np.nan, self.test.loss if self.test else np.nan


def chunks(network: Network, examples: Examples) -> Iterator[Examples]:
    """The rows in pieces that each take a few milliseconds, and little memory, to pass forward."""
    size = min(4000, max(50, _MULTIPLICATIONS_PER_CHUNK // len(network.parameters)))
    for first in range(0, len(examples.x), size):
        yield Examples(examples.x[first : first + size], examples.y[first : first + size])


def score_in_chunks(network: Network, examples: Examples) -> Generator[None, None, Score | None]:
    """A job that finds the score on every row, however many there are."""
    logits = []
    for chunk in chunks(network, examples):
        logits.append(forward(network, chunk.x).logits)
        yield
    return score(network, np.vstack(logits), examples.y) if logits else None


def whole_score(network: Network, examples: Examples) -> Score | None:
    return finish(score_in_chunks(network, examples))


def merit(result: Score | None, y: Array) -> float | None:
    """The accuracy or, for regression, R²: the share of the targets' variance that is explained."""
    if result is None:
        return None
    if result.accuracy is not None:
        return result.accuracy
    variance = float(y.var())
    return 1 - result.loss / variance if variance else None
