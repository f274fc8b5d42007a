"""Small random networks and examples for any head."""

import numpy as np
from hypothesis import settings

from nnlib import HEADS, Examples, make_network

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=60)

OUTPUTS = {"regression": 2, "binary": 1, "softmax": 4, "multi-label": 3}


def random_examples(head, n=12, inputs=3, seed=0):
    rng = np.random.default_rng(seed)
    x, shape = rng.normal(size=(n, inputs)), (n, OUTPUTS[head])
    if head == "regression":
        return Examples(x, rng.normal(size=shape))
    if head == "softmax":
        return Examples(x, np.eye(shape[1])[rng.integers(shape[1], size=n)])
    return Examples(x, rng.integers(2, size=shape).astype(float))


def random_network(head, hidden, activation, inputs=3, seed=0):
    """Its biases are random too, so that no unit sits exactly on a kink."""
    network = make_network((inputs, *hidden, OUTPUTS[head]), HEADS[head], activation)
    return network.with_parameters(np.random.default_rng(seed).normal(0, 0.6, network.parameters.shape))
