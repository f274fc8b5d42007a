import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nnlib import (
    ACTIVATIONS,
    HEADS,
    OPTIMIZERS,
    Recipe,
    State,
    diagnose,
    evaluate,
    forward,
    make_dataset,
    make_network,
    predict,
    train,
)
from nnlib.surgery import collapse, kill, resize, revive
from tests.nnlib.cases import QUICK, random_examples, random_network

XOR = make_dataset("xor").train
WIDTHS = st.integers(1, 6)


def relu(*hidden, seed=1):
    return make_network((2, *hidden, 1), HEADS["binary"], seed=seed)


def health(network):
    return diagnose(network, forward(network, XOR.x))


@pytest.mark.parametrize("layer", [0, 1])
def test_killing_and_reviving_change_one_bias_of_a_copy(layer):
    network = relu(6, 6)
    killed = kill(network, XOR.x, layer, 2)
    revived = revive(killed, XOR.x, layer, 2)
    assert health(killed)[layer].dead[2]
    assert health(revived)[layer].active[2] == pytest.approx(0.5, abs=0.1)
    assert (killed.parameters != network.parameters).sum() == 1
    assert (revived.parameters != killed.parameters).sum() == 1
    assert_array_equal(network.parameters, relu(6, 6).parameters)


def test_killing_never_raises_a_bias():
    network = relu(3)
    network.layers[0].biases[0] = -50
    assert_array_equal(kill(network, XOR.x, 0, 0).parameters, network.parameters)


def test_a_unit_whose_inputs_are_all_dead_can_be_revived():
    network = kill(kill(relu(1, 1), XOR.x, 0, 0), XOR.x, 1, 0)
    assert health(revive(network, XOR.x, 1, 0))[1].active[0] == 1


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_unit_dead_from_the_start_moves_exactly_zero(optimizer):
    before = kill(relu(4), XOR.x, 0, 1)
    after = train(State(before), XOR, Recipe(optimizer, 0.01), 50).network
    hidden, output = after.with_parameters(after.parameters - before.parameters).layers
    for moved in (hidden.weights.any(axis=1), hidden.biases != 0, output.weights[0] != 0):
        assert moved.tolist() == [True, False, True, True]


@QUICK
@given(
    st.sampled_from(list(ACTIVATIONS)),
    st.sampled_from(list(HEADS)),
    st.lists(st.tuples(WIDTHS, st.integers(0, 4)), max_size=4),
)
def test_widening_leaves_the_function_and_narrowing_undoes_it(activation, head, layers):
    x = random_examples(head).x
    narrow = random_network(head, [width for width, _ in layers], activation)
    fresh = random_network(head, [width + extra for width, extra in layers], activation, seed=1)
    wide = resize(narrow, fresh, x)
    assert wide.sizes == fresh.sizes
    assert_allclose(predict(wide, x), predict(narrow, x), atol=1e-12)
    blank = narrow.with_parameters(0 * narrow.parameters)
    assert_array_equal(resize(wide, blank, x).parameters, narrow.parameters)


def test_new_units_are_alive_and_learn_what_the_old_ones_could_not():
    narrow = train(State(relu(1, 2)), XOR, Recipe(), 300).network
    wide = resize(narrow, relu(8, 8), XOR.x)
    assert not health(wide)[0].dead[1:].any()
    assert not health(wide)[1].dead[2:].any()
    trained = train(State(wide), XOR, Recipe(), 500).network
    assert evaluate(narrow, XOR).accuracy < 0.8 < 0.95 < evaluate(trained, XOR).accuracy


@QUICK
@given(st.lists(WIDTHS, max_size=8))
def test_identity_layers_collapse_into_one(hidden):
    network, x = random_network("regression", hidden, "identity"), random_examples("regression").x
    assert collapse(network).sizes == (3, 2)
    assert_allclose(predict(collapse(network), x), predict(network, x), atol=1e-12)
