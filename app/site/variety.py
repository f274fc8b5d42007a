"""Which training pictures make the small set. A random few would hold almost no 1 with a flag."""

import numpy as np

from nnlib.arrays import Indices


def varied_first(images: np.ndarray, labels: np.ndarray, count: int = 10_000) -> Indices:
    """An order of all the rows, whose first `count` have as many of each class, shuffled."""
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    picked = np.concatenate([rows[_varied(images[rows], count // len(classes))] for rows in classes])
    rest = np.setdiff1d(np.arange(len(labels)), picked)
    return np.concatenate([np.random.RandomState(0).permutation(picked), rest])  # whose stream never changes


def _varied(images: np.ndarray, count: int) -> list[int]:
    """Half are the first ones. Each of the others is the one that is least like any before it."""
    greys = images.reshape(len(images), -1).astype(float)  # whole numbers: every machine gets the same sums
    lengths = np.sqrt((greys**2).sum(axis=1))
    cosines = greys @ greys.T / lengths / lengths[:, None]
    picked = list(range(count // 2))
    likeness = cosines[picked].max(axis=0)
    while len(picked) < count:
        picked.append(int(likeness.argmin()))
        likeness = np.maximum(likeness, cosines[picked[-1]])
    return picked
