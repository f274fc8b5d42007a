import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlib import OPTIMIZERS
from nnlib.optimizers import Memory

# At rate 0.01, the changes for a gradient of 1 and then one of 2.
BY_HAND = {
    "sgd": [-0.01, -0.02],
    "momentum": [-0.01, -0.029],
    "rmsprop": [-0.1, -0.02 / (0.0099 + 0.04) ** 0.5],
    "adam": [-0.01, -0.01 * (0.29 / 0.19) / (0.004999 / 0.001999) ** 0.5],
}


def changes(name, gradients, rate=0.01):
    memory, result = Memory(), []
    for g in gradients:
        change, memory = OPTIMIZERS[name].update(np.array(g, float), memory, rate)
        result.append(change)
    return np.array(result)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_each_entry_follows_its_own_rule(name):
    assert_allclose(changes(name, [1, 2]), BY_HAND[name], rtol=1e-6)


@pytest.mark.parametrize("g", [0.001, 1, 1000])
def test_adams_first_step_moves_a_weight_by_the_rate(g):
    assert changes("adam", [g])[0] == pytest.approx(-0.01, rel=1e-4)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_each_parameter_is_treated_on_its_own(name):
    together = changes(name, [[1, 0, -5], [2, 0, 3]])
    assert_array_equal(together[:, 0], changes(name, [1, 2]))
    assert not together[:, 1].any()


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_only_momentum_and_adam_move_on_after_the_gradient_is_gone(name):
    assert (changes(name, [1, 0])[1] != 0) == (name in ("momentum", "adam"))
