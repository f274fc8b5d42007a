"""A loaded table as numbers, ready to be split for training."""

from dataclasses import dataclass

import numpy as np

from nnlib import Dataset, Examples
from nnlib.arrays import Array, Flags, Indices
from nnlib.heads import BINARY, SOFTMAX, Head
from nnlib.randomness import stream
from nnlib.scaling import standardize


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    x: Array  # (rows, inputs) in real units, NaN where missing; at least two rows; measurements come first
    y: Array  # (rows, output units)
    head: Head
    inputs: tuple[str, ...]  # a name for each column of x
    outputs: tuple[str, ...]  # a name for each class or label, or that of the target
    target: str
    indicators: Flags  # which inputs are 0 or 1, for a category or a word
    notes: tuple[str, ...] = ()  # what was left out, and why
    is_test: Flags | None = None  # for each row, if the file has a split of its own
    side: int = 0  # in pixels, if each row is a square picture with greys from 0 to 1
    digest: str = ""  # of its content, if it is a lesson's table and so not the visitor's own

    def telling_inputs(self) -> tuple[int, int]:
        """For the maps: the two that correlate most with an output. A yes-or-no one makes a poor axis."""
        if len(self.inputs) <= 2:
            return 0, 1
        every = 1 + self.x.size // 200_000
        [filled] = _filled(self.x[::every].copy())
        x, y = (standardize(values).apply(values) for values in (filled, self.y[::every]))
        strength = np.abs(x.T @ y).max(axis=1) / len(x)
        two_valued = ((x == x.min(axis=0)) | (x == x.max(axis=0))).all(axis=0)
        across, up = sorted(np.argsort(two_valued - strength, kind="stable")[:2].tolist())
        return across, up

    def split(self, train_share: float, seed: int) -> Dataset:
        """Training and test rows, shuffled, so that the first few of each are a fair sample."""
        rng = stream(seed, "table split")
        order = rng.permutation(len(self.x))
        if self.is_test is not None:
            order = order[np.argsort(self.is_test[order], kind="stable")]
            train_share = 1 - float(self.is_test.mean())
        elif self.head is BINARY or self.head is SOFTMAX:
            labels = (self.y[:, 0] > 0.5).astype(np.intp) if self.head is BINARY else self.y.argmax(axis=1)
            order = order[_in_proportion(labels[order])]
        cut = min(max(1, round(train_share * len(order))), len(order) - (train_share < 1))
        train, test = rng.permutation(order[:cut]), rng.permutation(order[cut:])
        x_train, x_test = _filled(self.x[train], self.x[test])
        splits = Examples(x_train, self.y[train]), Examples(x_test, self.y[test])
        return Dataset(*splits, self.head, self.inputs, self.outputs)


def _filled(train: Array, *others: Array) -> tuple[Array, ...]:
    """Puts the training rows' median in each gap, so that nothing is learned from the test rows."""
    parts = (train, *others)
    for index in np.flatnonzero(np.isnan(sum(part.sum(axis=0) for part in parts))):
        known = train[~np.isnan(train[:, index]), index]
        median = np.median(known) if len(known) else 0.0
        for part in parts:
            part[np.isnan(part[:, index]), index] = median
    return parts


def _in_proportion(labels: Indices) -> Indices:
    """An order that starts with one row of each class, and keeps their shares wherever it is cut."""
    progress = np.zeros(len(labels))
    for label, count in enumerate(np.bincount(labels)):
        progress[labels == label] = np.arange(count) / max(count, 1)
    return np.argsort(progress, kind="stable")
