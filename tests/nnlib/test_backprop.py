"""The forward pass and its gradient."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nnlib import (
    ACTIVATIONS,
    HEADS,
    Examples,
    Recipe,
    State,
    backprop,
    evaluate,
    forward,
    make_network,
    predict,
    train_step,
)
from nnlib.network import count_parameters, flatten, unflatten
from nnlib.training import gradient
from tests.nnlib.cases import QUICK, finite_differences, random_examples, random_network

SMOOTH = ["identity", "sigmoid", "tanh", "softplus", "gelu", "swish", "mish"]
SHAPES = st.lists(st.integers(1, 6), max_size=4)


def measured_gradient(loss, network):
    return finite_differences(lambda nudged: loss(network.with_parameters(nudged)), network.parameters)


@pytest.mark.parametrize("hidden", [(), (5,), (4, 3, 5)], ids=len)
@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("activation", [name for name in ACTIVATIONS if name != "step"])
def test_the_gradient_matches_finite_differences(activation, head, hidden):
    network, data = random_network(head, hidden, activation), random_examples(head)
    layers = backprop(network, forward(network, data.x), data.y)
    expected = measured_gradient(lambda nudged: evaluate(nudged, data).loss, network)
    assert_allclose(flatten(layers), expected, rtol=1e-6, atol=1e-8)
    assert np.abs(layers[0].weights).max() > 1e-5  # or agreement would prove nothing


@QUICK
@given(st.sampled_from(SMOOTH), st.sampled_from(list(HEADS)), SHAPES, st.integers(1, 9), st.integers(0, 999))
def test_the_gradient_is_right_for_any_shape_and_batch(activation, head, hidden, n, seed):
    network, data = random_network(head, hidden, activation, seed=seed), random_examples(head, n, seed=seed)
    expected = measured_gradient(lambda nudged: evaluate(nudged, data).loss, network)
    assert_allclose(gradient(network, *data, Recipe()), expected, rtol=1e-5, atol=1e-6)


def test_the_penalties_have_the_gradients_that_their_formulas_imply():
    network, data = random_network("binary", (4,), "tanh"), random_examples("binary")

    def penalised(nudged):
        theta = nudged.parameters
        return evaluate(nudged, data).loss + 0.3 * np.abs(theta).sum() + 0.7 * (theta**2).sum() / 2

    found = gradient(network, *data, Recipe(l1=0.3, l2=0.7))
    assert_allclose(found, measured_gradient(penalised, network), atol=1e-7)


def test_no_gradient_gets_through_step_units():
    network, data = random_network("binary", (4,), "step"), random_examples("binary")
    hidden, output = backprop(network, forward(network, data.x), data.y)
    assert not flatten([hidden]).any()
    assert output.weights.any()


def test_a_step_worked_by_hand():
    # x = (1, 2) and y = 1.
    # Unit 1:  0.5·1 + 0.25·2 + 0.5 =  1.5, which ReLU passes.
    # Unit 2: −1·1   + 0.25·2 + 0   = −0.5, which it does not.
    # Output:  2·1.5 + 3·0 − 0.5    =  2.5, so the loss is 1.5² and the output's error is 2·1.5 = 3.
    # Unit 1's error is 3·2 = 6, and unit 2's is 0.
    parameters = np.array([0.5, 0.25, -1, 0.25, 0.5, 0, 2, 3, -0.5])
    network = make_network((2, 2, 1), HEADS["regression"], "relu").with_parameters(parameters)
    data = Examples(np.array([[1.0, 2.0]]), np.array([[1.0]]))

    trace = forward(network, data.x)
    assert trace.pre[0].tolist() == [[1.5, -0.5]]
    assert trace.post[0].tolist() == [[1.5, 0]]
    assert predict(network, data.x).tolist() == [[2.5]]
    assert evaluate(network, data) == (2.25, None)

    hidden, output = backprop(network, trace, data.y)
    assert (hidden.weights.tolist(), hidden.biases.tolist()) == ([[6, 12], [0, 0]], [6, 0])
    assert (output.weights.tolist(), output.biases.tolist()) == ([[4.5, 0]], [3])

    after = train_step(State(network), data, Recipe("sgd", rate=0.1))
    assert_allclose(after.network.parameters, [-0.1, -0.95, -1, 0.25, -0.1, 0, 1.55, 3, -0.8])


def test_parameter_counts():
    assert count_parameters((3, 4, 1)) == 21
    assert count_parameters((784, 128, 64, 10)) == 100_480 + 8_256 + 650


@QUICK
@given(SHAPES)
def test_layers_and_the_vector_hold_the_same_numbers(hidden):
    sizes = (3, *hidden, 2)
    vector = np.arange(count_parameters(sizes), dtype=float)
    layers = unflatten(vector, sizes)
    assert [layer.weights.shape for layer in layers] == list(zip(sizes[1:], sizes[:-1], strict=True))
    assert_array_equal(flatten(layers), vector)


@QUICK
@given(st.sampled_from(SMOOTH), st.sampled_from(list(HEADS)), SHAPES)
def test_an_example_is_predicted_the_same_alone_as_in_a_batch(activation, head, hidden):
    network, x = random_network(head, hidden, activation), random_examples(head).x
    assert_allclose(np.vstack([predict(network, row[None]) for row in x]), predict(network, x), atol=1e-12)
