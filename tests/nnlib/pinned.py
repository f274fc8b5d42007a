"""Runs of plain networks, in only the calls that release 0.1.0 had.

Run with that release's nnlib, this file printed `pinned-0.1.0.json`.
"""

import hashlib
import json
from itertools import cycle

import numpy as np

from nnlib import (
    ACTIVATIONS,
    HEADS,
    INITIALIZERS,
    OPTIMIZERS,
    Layer,
    Network,
    Recipe,
    State,
    backprop,
    evaluate,
    forward,
    layer_errors,
    make_dataset,
    make_network,
    train,
)
from nnlib.network import flatten
from nnlib.surgery import collapse, kill, resize, revive

DATA = [("moons", 2), ("spirals", 3), ("overlap", 2), ("sine", 2), ("xor-gate", 2)]


def digest(arrays):
    return hashlib.sha256(np.concatenate(arrays, axis=None).tobytes()).hexdigest()[:16]


def arithmetic():
    """Processors and NumPy builds round differently. Two with the same digest round alike."""
    a = np.random.default_rng(1).uniform(0.1, 2, (40, 9))
    products = [a @ a.T, a.T @ a, a @ a[:1].T, a[:1] @ a.T, a[:, :2] @ a[:5, :2].T, a.sum(axis=0)]
    return digest([*products, *(f(a) for f in (np.tanh, np.exp, np.expm1, np.log, np.log1p, np.sin))])


def runs():
    menus = zip(ACTIVATIONS, cycle(DATA), cycle(OPTIMIZERS), cycle(INITIALIZERS), cycle([10, None, 1]))
    for seed, (activation, (name, classes), optimizer, init, batch) in enumerate(menus):
        data = make_dataset(name, 41, 20, classes=classes, seed=seed)
        (x, y), head = data.train, HEADS[data.head.name]
        sizes = (x.shape[1], 6, 5, y.shape[1])
        # As an exported script builds its network.
        drawn = make_network(sizes, head, activation, init, seed).layers
        layers = [Layer(np.array(weights.tolist()), np.array(biases.tolist())) for weights, biases in drawn]
        network = Network(sizes, flatten(layers), ACTIVATIONS[activation], head)
        cut = np.isin(np.arange(len(network.parameters)), [0, 20])
        recipe = Recipe(optimizer, 0.01, batch, 0.001 * (seed % 2), 0.01 * (seed % 3), seed, cut=cut)
        network = train(State(network), data.train, recipe, steps=30).network
        trace = forward(network, x)
        wider = resize(network, make_network((sizes[0], 7, 8, sizes[-1]), head, activation), x)
        edited = [wider, revive(kill(network, x, 1, 2), x, 1, 2), collapse(network)]
        arrays = [network.parameters, evaluate(network, data.test).loss, *trace.pre, *trace.post]
        arrays += [flatten(backprop(network, trace, y)), *layer_errors(network, trace, y)]
        arrays += [each.parameters for each in edited]
        yield (
            activation,
            {"digest": digest(arrays), "size": float(np.abs(np.concatenate(arrays, None)).sum())},
        )


if __name__ == "__main__":
    print(json.dumps({"arithmetic": arithmetic(), "runs": dict(runs())}, indent=1))
