"""The figures of a large table over all its rows, added up a chunk at a time."""

from functools import cached_property

import numpy as np

from nnlib import Examples, Network, forward
from nnlib.arrays import Array, Indices
from nnlib.diagnostics import NEARLY_ALL, Health
from nnlib.network import count_parameters, flatten, unflatten
from nnlib.training import Score, score

from ..jobs import Job, finish
from .chunks import chunks
from .metrics import Measure, Metrics, measure_here, merit, sample_metrics
from .readings import Own
from .run import Run


def add_up(run: Run, measure: Measure = measure_here) -> Job[Metrics]:
    """Each chunk is measured as a sample is, and the figures take the place of the sample's."""
    network, train, test = run.network, run.problem.train, run.problem.test
    rows, none = len(train.x), Examples(train.x[:0], train.y[:0])
    gradient, mean_squares = np.zeros(count_parameters(network.sizes)), np.zeros(len(network.layers))
    active: list[Indices] = [np.zeros(units, int) for units in network.sizes[1:]]
    flat: list[Array] = [np.zeros(units) for units in network.sizes[1:-1]]
    dead = [np.ones(units, bool) for units in network.sizes[1:-1]]
    ranges: list[tuple[Array, Array]] = [(np.full(n, np.inf), np.full(n, -np.inf)) for n in network.sizes[1:]]
    scores, tallies, is_remote = [], list[Indices](), Own.FORWARD in run.own
    for chunk in chunks(network, train, is_remote):
        part, share = (yield from measure(run, chunk, none)), len(chunk.x) / rows
        scores.append((share, part.train))
        tallies += [] if len(test.x) else [part.tally]
        gradient += share * flatten(part.gradients)
        mean_squares += share * part.mean_squares
        active = [total + count for total, count in zip(active, part.active, strict=True)]
        flat = [total + share * health.flat for total, health in zip(flat, part.health, strict=True)]
        dead = [so_far & health.dead for so_far, health in zip(dead, part.health, strict=True)]
        pairs = zip(ranges, part.sum_ranges, strict=True)
        ranges = [(np.minimum(old[0], new[0]), np.maximum(old[1], new[1])) for old, new in pairs]
    health = [
        Health(count / rows, flags, share >= NEARLY_ALL, share)
        for count, flags, share in zip(active, dead, flat, strict=False)
    ]

    def score_of(split: Examples) -> Job[Score | None]:
        scores = []
        for chunk in chunks(network, split, is_remote):
            part = yield from measure(run, none, chunk)
            scores.append((len(chunk.x) / len(split.x), part.test))
            tallies.extend([part.tally] if split is test else [])
        return _mean(scores) if scores else None

    test_score, validation = (yield from score_of(test)), (yield from score_of(run.problem.validation))
    return sample_metrics(run).of_all_rows(
        rows=rows,
        train=_mean(scores),
        train_score=merit(_mean(scores), train.y),
        test=test_score,
        test_score=merit(test_score, test.y),
        validation=validation,
        health=health,
        active=active,
        sum_ranges=ranges,
        mean_squares=mean_squares,
        gradients=unflatten(gradient, network.sizes),
        tally=np.sum(tallies, axis=0),
    )


class _OfAllRows(Metrics):
    is_estimate = False

    def _score_of(self, split: Examples) -> Score | None:
        return finish(score_in_chunks(self.run.network, split)) if len(split.x) else None

    @cached_property
    def _totals(self) -> Metrics:
        return finish(add_up(self.run))

    @cached_property
    def train(self) -> Score | None:
        return self._score_of(self.run.problem.train)

    @cached_property
    def test(self) -> Score | None:
        return self._score_of(self.run.problem.test)

    @cached_property
    def test_score(self) -> float | None:
        return merit(self.test, self.run.problem.test.y)

    @cached_property
    def health(self) -> list[Health]:
        return self._totals.health

    @cached_property
    def active(self) -> list[Indices]:
        return self._totals.active


def for_goals(sample: Metrics) -> Metrics:
    """The figures that a goal can name, over all rows. Only those that are asked for are worked out."""
    return _OfAllRows(sample.run, sample.examples, sample.test_examples) if sample.is_estimate else sample


def score_in_chunks(network: Network, examples: Examples) -> Job[Score]:
    scores: list[tuple[float, Score | None]] = []
    for chunk in chunks(network, examples):
        yield
        logits = forward(network, chunk.x).logits
        scores.append((len(chunk.x) / len(examples.x), score(network, logits, chunk.y)))
    return _mean(scores)


def row_with_highest_sum(run: Run, layer: int, unit: int) -> Job[Array]:
    """The training row that excites a unit most, as a matrix of one row."""
    best = []
    for chunk in chunks(run.network, run.problem.train):
        yield
        best.append(chunk.x[forward(run.network, chunk.x).pre[layer][:, unit].argmax()])
    x = np.array(best)
    return x[[forward(run.network, x).pre[layer][:, unit].argmax()]]


def _mean(scores: list[tuple[float, Score | None]]) -> Score:
    """Given each chunk's share of the rows."""
    known = [(share, each) for share, each in scores if each]
    accuracies = [share * each.accuracy for share, each in known if each.accuracy is not None]
    accuracy = round(sum(accuracies), 12) if accuracies else None  # all rows right is exactly 1
    return Score(sum(share * each.loss for share, each in known), accuracy)
