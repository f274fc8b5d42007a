import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlib import HEADS, INITIALIZERS, Recipe, State, forward, make_dataset, make_network, train

BINARY = HEADS["binary"]

# For 200 inputs and 300 units: the weights' mean and variance, then the biases'.
MOMENTS = {
    "he": (0, 2 / 200, 0, 0),
    "xavier": (0, 2 / 500, 0, 0),
    "pytorch": (0, 1 / 600, 0, 1 / 600),
    "uniform": (0, 1 / 12, 0.1, 0),
    "zero": (0, 0, 0, 0),
    "constant": (0.1, 0, 0, 0),
    "small": (0, 1e-4, 0, 0),
    "large": (0, 9, 0, 0),
}


@pytest.mark.parametrize("init", INITIALIZERS)
def test_each_entry_draws_from_its_own_distribution(init):
    ((weights, biases),) = make_network((200, 300), BINARY, init=init).layers
    mean, variance, bias_mean, bias_variance = MOMENTS[init]
    assert weights.mean() == pytest.approx(mean, abs=0.02 * variance**0.5 + 1e-12)
    assert weights.var() == pytest.approx(variance, rel=0.03)
    assert biases.mean() == pytest.approx(bias_mean, abs=0.2 * bias_variance**0.5 + 1e-12)
    assert biases.var() == pytest.approx(bias_variance, rel=0.2)


@pytest.mark.parametrize(("activation", "init"), [("relu", "he"), ("gelu", "he"), ("tanh", "xavier")])
def test_auto_suits_the_activation(activation, init):
    auto, named = (make_network((2, 8, 1), BINARY, activation, name) for name in ("auto", init))
    assert_array_equal(auto.parameters, named.parameters)


def test_a_layers_weights_depend_on_the_seed_and_not_on_the_other_layers():
    def first_layer(sizes, seed):
        return make_network(sizes, BINARY, seed=seed).layers[0].weights

    assert_array_equal(first_layer((2, 8, 1), 5), first_layer((2, 8, 3, 3, 1), 5))
    assert (first_layer((2, 8, 1), 5) != first_layer((2, 8, 1), 6)).all()
    square = make_network((4, 4, 4), BINARY).layers
    assert (square[0].weights != square[1].weights).all()


@pytest.mark.parametrize(
    ("init", "low", "high"), [("he", 0.3, 3), ("small", 0, 1e-6), ("large", 1e6, np.inf)]
)
def test_only_a_fitting_variance_keeps_the_signal_through_eight_layers(init, low, high):
    x = np.random.default_rng(0).normal(size=(200, 64))
    pre = forward(make_network((64,) * 9 + (1,), BINARY, "relu", init), x).pre
    assert low < pre[7].std() / pre[0].std() < high


def test_units_that_start_equal_stay_equal():
    network = make_network((2, 4, 1), BINARY, "tanh", "constant")
    weights = train(State(network), make_dataset("moons").train, Recipe("sgd"), 100).network.layers[0].weights
    assert_allclose(weights, np.tile(weights[0], (4, 1)))
    assert np.abs(weights - 0.1).min() > 0.001
