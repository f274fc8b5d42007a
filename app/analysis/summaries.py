"""Summaries of a network at one step: by layer, by unit and by class."""

import numpy as np

from nnlib import Layer, Network
from nnlib.arrays import Array
from nnlib.extras.factors import fastest_step
from nnlib.layers import Add
from nnlib.layout import is_matrix
from nnlib.network import unflatten

from ..training.metrics import READINGS, Metrics
from ..training.run import Run

NEAR_ZERO = 0.01


def gradient_sizes(figures: Metrics) -> list[float]:
    """The root mean square of the weights' gradient in each layer."""
    return [float(np.sqrt(np.mean(layer.weights**2))) for layer in figures.gradients]


def update_ratios(run: Run) -> list[float]:
    """For each layer: the length of the next step's change to its weights, over their own length."""
    reading = READINGS.get(run)
    if reading and reading.next_parameters is not None:
        after = run.network.with_parameters(reading.next_parameters)
    else:
        after = fastest_step(run.state, run.problem.train, run.recipe).network
    pairs = zip(run.network.layers, after.layers, strict=True)
    return [
        float(np.linalg.norm(new.weights - old.weights) / np.linalg.norm(old.weights)) for old, new in pairs
    ]


def all_weights(run: Run) -> Array:
    """Without the biases, and without what is cut."""
    spans = [place.span for place in run.network.layout.places if is_matrix(place.name)]
    return np.concatenate([run.network.parameters[span][~run.cut[span]] for span in spans])


def unit_lengths(layer: Layer) -> Array:
    """The length of each unit's weights and bias, taken as one vector."""
    return np.asarray(np.linalg.norm(np.column_stack(layer), axis=1))


def distances_moved(run: Run, layer: int) -> Array:
    network = run.network
    return unit_lengths(unflatten(network.parameters - run.origin, network.sizes)[layer])


def copies(network: Network, layer: int) -> list[list[int]]:
    """Groups of units that have the same parameters, and so compute the same thing."""
    if network.plans[layer].has(Add):  # each unit adds an input of its own
        return []
    rows = np.hstack([each if is_matrix(name) else each.T for name, each in network.named()[layer].items()])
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


def principal_axes(values: Array) -> tuple[Array, float]:
    """The two directions, as columns, in which the rows vary most, and their share of the variance."""
    centred = values - values.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    total = variances.sum()
    return directions[:, [-1, -2]], float(min(1, variances[-2:].sum() / total)) if total > 0 else 1.0
