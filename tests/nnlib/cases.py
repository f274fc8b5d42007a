"""Small random networks and examples for any head."""

from itertools import product

import numpy as np
from hypothesis import settings

from nnlib import HEADS, Examples, Options, make_network, with_squared_loss
from nnlib.layers import NORMS, PLAIN

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=60)

OUTPUTS = {"regression": 2, "binary": 1, "softmax": 4, "multi-label": 3}

EVERY_OPTION = Options(0.3, "batch", residual=True, gated=True)
COMBINATIONS = [Options(*each) for each in product([0.0, 0.3], NORMS, [False, True], [False, True])]


def describe(options):
    """A test's name."""
    return "+".join(
        f"{key}={value}" for key, value in options._asdict().items() if value != getattr(PLAIN, key)
    )


def finite_differences(loss, array, h=1e-6):
    nudges = h * np.eye(array.size).reshape(-1, *array.shape)
    return np.reshape(
        [(loss(array + nudge) - loss(array - nudge)) / (2 * h) for nudge in nudges], array.shape
    )


def random_examples(head, n=12, inputs=3, seed=0):
    rng = np.random.default_rng(seed)
    x, shape = rng.normal(size=(n, inputs)), (n, OUTPUTS[head])
    if head == "regression":
        return Examples(x, rng.normal(size=shape))
    if head == "softmax":
        return Examples(x, np.eye(shape[1])[rng.integers(shape[1], size=n)])
    return Examples(x, rng.integers(2, size=shape).astype(float))


def random_network(head, hidden, activation, inputs=3, seed=0, options=PLAIN, squared=False):
    """Its biases are random too, so that no unit sits exactly on a kink. So are its running statistics."""
    chosen = with_squared_loss(HEADS[head]) if squared else HEADS[head]
    network = make_network((inputs, *hidden, OUTPUTS[head]), chosen, activation, options=options)
    rng = np.random.default_rng(seed)
    parameters = rng.normal(0, 0.6, network.parameters.shape)
    statistics = None if network.statistics is None else rng.uniform(0.5, 1.5, network.statistics.shape)
    return network.with_parameters(parameters, statistics)
