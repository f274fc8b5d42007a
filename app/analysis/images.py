"""A picture for each unit of a network that reads images."""

import numpy as np

from nnlib.arrays import Array, Indices

from ..training.metrics import Metrics

MOST_EXCITING = 20


def unit_images(metrics: Metrics, layer: int) -> Array:
    """A row of pixels for each unit: its weights in the first layer, and its favourites in later ones."""
    if layer == 0:
        weights = metrics.run.network.layers[0].weights
        return np.asarray(weights / np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-12))
    return favourites(metrics, metrics.trace.pre[layer])


def favourites(metrics: Metrics, values: Array) -> Array:
    """For each column of values: the mean of the training images that give it its highest ones."""
    count = min(MOST_EXCITING, len(values))
    rows = np.argpartition(-values, count - 1, axis=0)[:count]
    return np.asarray(metrics.run.problem.real.train.x[rows].mean(axis=0))


def misread(metrics: Metrics) -> Indices:
    """The test images that the network gets wrong."""
    correct = metrics.run.network.head.correct
    assert correct
    return np.flatnonzero(~correct(metrics.test_logits, metrics.test_examples.y))
