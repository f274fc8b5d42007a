"""The plain network that a student reads first is the one that the general engine trains."""

import numpy as np
import pytest

import nnlib
from nnlib import mlp
from nnlib.randomness import stream


@pytest.mark.parametrize("sizes", [(3, 1), (2, 5, 3), (4, 6, 5, 7, 2)])
def test_it_starts_and_trains_as_the_general_engine_does(sizes):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(11, sizes[0])), rng.normal(size=(11, sizes[-1]))
    data, state = nnlib.Examples(x, y), nnlib.State(nnlib.make_network(sizes, nnlib.HEADS["regression"]))
    layers = [mlp.start_weights(*sizes[i : i + 2], stream(1, "weights", i)) for i in range(len(sizes) - 1)]
    memories, losses = [({}, {}) for _ in layers], []
    for _ in range(50):
        losses.append(mlp.loss(mlp.forward(layers, x)[-1], y))
        assert losses[-1] == pytest.approx(nnlib.evaluate(state.network, data).loss, abs=1e-12)
        layers = mlp.train_step(layers, memories, x, y, 0.02)
        state = nnlib.train_step(state, data, nnlib.Recipe("sgd", 0.02, batch=None))
    assert losses[-1] < 0.9 * losses[0]
    assert np.concatenate([part for layer in layers for part in layer], axis=None) == pytest.approx(
        state.network.parameters, abs=1e-12
    )
