import numpy as np
import pytest

from nnlib import ACTIVATIONS, HEADS, diagnose, forward, make_network
from nnlib.diagnostics import layer_health


def health(name, *units):
    """Each unit is given as its pre-activations on all the examples."""
    pre = np.array(units, float).T
    return layer_health(ACTIVATIONS[name], pre, ACTIVATIONS[name].value(pre))


def test_the_active_share_counts_sums_above_zero():
    assert health("tanh", [1, 2, 3, 4], [-1, 0, 0, 1e-9], [0, 0, 0, 0]).active.tolist() == [1, 0.25, 0]


def test_one_active_example_keeps_a_unit_alive():
    found = health("relu", [-1] * 400, [0] * 400, [-1] * 399 + [1e-9])
    assert found.dead.tolist() == [True, True, False]


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_only_a_relu_dies_and_only_a_bounded_unit_saturates(name):
    found = health(name, [-50, -60])
    assert found.dead[0] == (name == "relu")
    assert found.saturated[0] == (name in ("step", "sigmoid", "tanh", "hard-tanh"))


def test_a_nan_unit_is_neither_dead_nor_saturated():
    assert not health("relu", [np.nan, np.nan], [-1, np.nan]).dead.any()
    assert not health("tanh", [np.nan, np.nan]).saturated.any()


def test_saturated_means_near_either_bound_on_95_percent_of_the_examples():
    found = health("tanh", [2] * 95 + [0] * 5, [2] * 94 + [0] * 6, [2, -2] * 50, [1.9] * 100)
    assert found.saturated.tolist() == [True, False, True, False]


def test_there_is_one_entry_for_each_hidden_unit():
    for hidden in [(), (3, 5)]:
        network = make_network((2, *hidden, 1), HEADS["binary"])
        found = diagnose(network, forward(network, np.ones((4, 2))))
        assert tuple(len(layer.dead) for layer in found) == hidden
