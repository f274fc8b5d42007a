"""Summaries of a network at one step: by layer, by unit and by class."""

import numpy as np

from nnlib import Layer, Network
from nnlib.arrays import Array, Indices
from nnlib.network import unflatten

from ..data.drawing import class_of
from ..training.metrics import Metrics


def root_mean_square(values: Array) -> float:
    return float(np.sqrt(np.mean(values * values)))


def gradient_sizes(reading: Metrics) -> list[float]:
    return [root_mean_square(layer.weights) for layer in reading.gradients]


def activation_scales(reading: Metrics) -> list[float]:
    """Of the inputs, then of each hidden layer's outputs."""
    return [root_mean_square(values) for values in reading.trace.inputs]


def unit_lengths(layer: Layer) -> Array:
    """The length of each unit's weights and bias, taken as one vector."""
    return np.asarray(np.linalg.norm(np.column_stack(layer), axis=1))


def distances_moved(reading: Metrics, layer: int) -> Array:
    network = reading.run.network
    return unit_lengths(unflatten(network.parameters - reading.run.origin, network.sizes)[layer])


def copies(network: Network, layer: int) -> list[list[int]]:
    """Groups of units that have the same weights and bias, and so compute the same thing."""
    rows = np.column_stack(network.layers[layer])
    groups: list[list[int]] = []
    # Sorted by an arbitrary weighted sum, copies become neighbours, even if rounding has parted them.
    sums = rows @ np.cos(np.arange(rows.shape[1]))
    order = np.argsort(sums, kind="stable")
    tolerance = 1e-9 * np.abs(rows).max()
    for place in np.flatnonzero(np.diff(sums[order]) <= tolerance * rows.shape[1]):
        one, other = int(order[place]), int(order[place + 1])
        if np.abs(rows[one] - rows[other]).max() <= tolerance:
            if groups and groups[-1][-1] == one:
                groups[-1].append(other)
            else:
                groups.append([one, other])
    return sorted(map(sorted, groups))


def confusion(logits: Array, y: Array) -> Indices:
    """Counts, with a row for each true class and a column for each predicted one."""
    classes = max(2, y.shape[1])
    predicted = class_of((logits > 0) * 1.0 if y.shape[1] == 1 else logits)
    return np.bincount(class_of(y) * classes + predicted, minlength=classes**2).reshape(classes, classes)


def principal_axes(values: Array) -> tuple[Array, float]:
    """The two directions, as columns, in which the rows vary most, and their share of the variance."""
    centred = values - values.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    total = variances.sum()
    return directions[:, [-1, -2]], float(min(1, variances[-2:].sum() / total)) if total > 0 else 1.0
