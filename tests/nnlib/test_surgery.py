import numpy as np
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
from nnlib.extras.surgery import can_collapse, collapse, kill, resize, revive
from tests.nnlib.cases import COMBINATIONS, EVERY_OPTION, QUICK, describe, random_examples, random_network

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


@pytest.mark.parametrize("steps", [0, 40])
@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_killing_and_reviving_work_with_every_option_and_last_through_training(options, steps):
    def trained(network, steps):
        return train(State(network), XOR, Recipe("sgd", 1e-4, None), steps).network

    network = trained(make_network((2, 6, 6, 1), HEADS["binary"], options=options), steps)
    before = forward(network, XOR.x).logits
    killed = kill(network, XOR.x, 1, 2)
    assert (killed.parameters != network.parameters).sum() == 1
    assert health(killed)[1].dead[2]
    assert health(trained(killed, 30))[1].dead[2]
    assert health(revive(killed, XOR.x, 1, 2))[1].active[2] == pytest.approx(0.5, abs=0.15)
    assert_array_equal(forward(network, XOR.x).logits, before)


@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_widening_with_options_keeps_what_was_learned(options):
    x = random_examples("binary", 50).x
    narrow = random_network("binary", (3, 3), "relu", options=options)
    wide = resize(narrow, make_network((3, 5, 5, 1), narrow.head, options=options), x)
    for old, new in zip(narrow.named(), wide.named(), strict=True):
        for name, array in old.items():
            assert_array_equal(new[name][: array.shape[0], : array.shape[1]], array)
    assert np.allclose(predict(wide, x), predict(narrow, x)) == (options.norm != "layer")
    assert not any(layer.dead[3:].any() for layer in diagnose(wide, forward(wide, x)))


def test_options_can_be_turned_on_and_off_under_trained_weights():
    plain, x = random_network("binary", (4, 4), "tanh"), random_examples("binary").x
    fresh = make_network(plain.sizes, plain.head, "tanh", options=EVERY_OPTION)
    full, count = resize(plain, fresh, x), len(plain.parameters)
    assert_array_equal(full.parameters, np.concatenate([plain.parameters, fresh.parameters[count:]]))
    back = resize(full, make_network(plain.sizes, plain.head, "tanh"), x)
    assert_array_equal(predict(back, x), predict(plain, x))


@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_layers_with_options_collapse_exactly_if_they_are_linear(options):
    network = random_network("regression", (4, 4, 5), "identity", options=options)
    x = random_examples("regression").x
    is_linear = np.allclose(predict(network, x) + predict(network, -x), 2 * predict(network, 0 * x))
    assert can_collapse(network) == is_linear
    if is_linear:
        assert_allclose(predict(collapse(network), x), predict(network, x), atol=1e-12)
    else:
        with pytest.raises(ValueError, match="do not multiply out"):
            collapse(network)
