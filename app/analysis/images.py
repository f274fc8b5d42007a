"""A picture for each unit of a network that reads images."""

from math import isqrt

import numpy as np

from nnlib.arrays import Array, Indices

from ..training.metrics import Metrics

MOST_EXCITING = 20


def unit_images(metrics: Metrics, layer: int, units: slice = slice(None), pool: int = 1) -> Array:
    """A row of pixels for each unit: its weights in the first layer, and its favourites in later ones.

    Each pixel is the mean of `pool` × `pool` of the image's own.
    """
    if layer == 0:
        weights = _pooled(metrics.run.network.layers[0].weights[units], pool)
        return np.asarray(weights / np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-12))
    return favourites(metrics, metrics.trace.pre[layer][:, units], pool)


def favourites(metrics: Metrics, values: Array, pool: int = 1) -> Array:
    """For each column of values: the mean of the training images that give it its highest ones."""
    count = min(MOST_EXCITING, len(values))
    rows = np.argpartition(-values, count - 1, axis=0)[:count]
    images = _pooled(metrics.run.problem.real.train.x[: len(values)], pool)
    return np.asarray(sum(images[each] for each in rows) / count)


def _pooled(images: Array, pool: int) -> Array:
    side = isqrt(images.shape[1])
    squares = images.reshape(-1, side, side)
    parts = (squares[:, down::pool, across::pool] for down, across in np.ndindex(pool, pool))
    return np.asarray(sum(parts) / pool**2).reshape(len(images), -1)


def misread(metrics: Metrics) -> Indices:
    """The test images that the network gets wrong."""
    correct = metrics.run.network.head.correct
    assert correct
    return np.flatnonzero(~correct(metrics.test_logits, metrics.test_examples.y))
