"""The pieces, one by one and together."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.training.pieces import KINDS
from nnlib import (
    HEADS,
    Examples,
    Options,
    Piece,
    Recipe,
    State,
    backward,
    diagnose,
    forward,
    layers,
    make_network,
    predict,
    train,
    train_step,
    with_squared_loss,
)
from nnlib.core import Activate, forward_pass
from nnlib.dropout import dropout_masks, dropped_units
from nnlib.network import count_parameters, forward_in_training
from nnlib.training import gradient, next_batch
from tests.nnlib.cases import (
    COMBINATIONS,
    EVERY_OPTION,
    describe,
    finite_differences,
    random_examples,
    random_network,
)

pytestmark = pytest.mark.filterwarnings("error")


def traces(options, hidden=(4, 4), n=5):
    """In evaluation mode and in training mode."""
    network, x = random_network("binary", hidden, "swish", options=options), random_examples("binary", n).x
    return forward(network, x), forward_in_training(network, x, dropout_masks(network, 1, 0, n))


def every_piece():
    """Each with the arrays that it read."""
    return {
        f"{type(piece).__name__} makes {piece.makes}, {norm} norm": (piece, [values[n] for n in piece.reads])
        for norm in ("batch", "layer")
        for trace in traces(EVERY_OPTION._replace(norm=norm))
        for values in [trace.values[1]]
        for piece in trace.pieces[1]
    }


PIECES = every_piece()


def test_the_contract_covers_every_layer_type():
    ours = {kind for kind in vars(layers).values() if isinstance(kind, type) and issubclass(kind, Piece)}
    assert {type(piece) for piece, _ in PIECES.values()} == ours - {Piece, layers.Normalize} == set(KINDS)


@pytest.mark.parametrize("name", PIECES)
def test_the_contract_of_a_piece(name):
    """Its gradients match finite differences, it changes nothing, and it takes a stack."""
    piece, arrays = PIECES[name]
    grad = np.random.default_rng(1).normal(size=piece.forward(*arrays).shape)
    for array in (grad, *arrays):
        array.flags.writeable = False
    shares = piece.backward(grad, *arrays)
    stacked = [np.stack([2 * array, array]) for array in (grad, *arrays)]
    assert_array_equal(piece.forward(*stacked[1:])[1], piece.forward(*arrays))
    for index, (read, share) in enumerate(zip(piece.reads, shares, strict=True)):
        if share is None:
            assert read in ("mask", "mean", "variance")
            continue

        def loss(nudged, index=index):
            return (grad * piece.forward(*arrays[:index], nudged, *arrays[index + 1 :])).sum()

        assert_allclose(share, finite_differences(loss, arrays[index]), atol=1e-6, strict=True)
        assert_array_equal(piece.backward(*stacked)[index][1], share)


@pytest.mark.parametrize(("head", "squared", "n"), [("softmax", True, 6), ("multi-label", True, 1)])
@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_a_training_gradient_matches_finite_differences_with_any_options(options, head, squared, n):
    network = random_network(head, (3, 3), "swish", options=options, squared=squared)
    (x, y), masks = random_examples(head, n), dropout_masks(network, 1, 0, n)

    def loss(nudged):
        return network.head.loss(forward_in_training(network.with_parameters(nudged), x, masks).logits, y)

    found = gradient(network, x, y, Recipe(), masks)
    assert_allclose(found, finite_differences(loss, network.parameters), atol=1e-9)
    assert np.abs(network.layout.split(found)[0]["weights"]).max() > 1e-6  # or agreement would prove nothing


def test_one_point_has_a_true_gradient_at_every_piece():
    network, (x, y) = (
        random_network("binary", (4, 4), "swish", options=EVERY_OPTION),
        random_examples("binary", 1),
    )
    trace = forward(network, x)
    grads, pieces = backward(network, trace, y)[1], trace.pieces[1]
    made = ["sum", "normalized", "rescaled", "activation", "gate", "product", "with skip"]
    assert [piece.makes for piece in pieces] == made
    for index, name in enumerate(["input", *made]):

        def loss(nudged, index=index, name=name):
            replaced = Activate(name, (name,), lambda _: nudged, None)
            layers = [trace.pieces[0], [*pieces[:index], replaced, *pieces[index:]], trace.pieces[2]]
            return network.head.loss(forward_pass(layers, network.named(), x)[-1]["sum"], y)

        assert_allclose(grads[name], finite_differences(loss, trace.values[1][name]), atol=1e-7)


def test_a_hidden_layer_with_everything_worked_by_hand():
    # Both layers' sums are (1, 5), which layer norm turns into (−1, 1) and ReLU into (0, 1).
    # The gate is (3, 3), so the product is (0, 3). Dropout at 0.5 doubles what it keeps: (0, 6).
    # The second layer drops that unit, and so puts out only its input.
    network = make_network(
        (1, 2, 2, 1), HEADS["regression"], init="zero", options=Options(0.5, "layer", True, True)
    )
    for values in network.named()[:2]:
        values["biases"][:], values["gate biases"][:] = [1, 5], 3
    x, masks = np.ones((1, 1)), [np.array([[1.0, 1.0]]), np.array([[1.0, 0.0]])]
    assert_allclose(forward_in_training(network, x, masks).post, [[[0, 6]], [[0, 6]]], atol=1e-4)
    assert_allclose(forward(network, x).post, [[[0, 3]], [[0, 6]]], atol=1e-4)
    assert_allclose(forward(network, x).pre[0], [[-1, 1]], atol=1e-4)


def test_a_skip_joins_only_hidden_layers_of_equal_width():
    network = make_network((3, 3, 3, 4, 4, 4), HEADS["softmax"], options=Options(residual=True))
    skips = ["with skip" in values for values in forward(network, np.ones((1, 3))).values]
    assert skips == [False, True, False, True, False]


@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_in_evaluation_each_example_stands_alone(options):
    network, x = random_network("binary", (4, 4), "tanh", options=options), random_examples("binary").x
    assert_allclose(np.vstack([predict(network, row[None]) for row in x]), predict(network, x), atol=1e-12)


@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_options_leave_the_starting_weights_and_their_places_as_they_were(options):
    plain, network = (
        make_network((2, 5, 3, 1), HEADS["binary"], options=each) for each in (Options(), options)
    )
    assert_array_equal(network.parameters[:37], plain.parameters)
    count = 37 + 33 * options.gated + 16 * (options.norm != "none")
    assert count_parameters(network.sizes, options) == len(network.parameters) == count
    first = network.named()[0]
    if options.norm != "none":
        assert (first["gain"].tolist(), first["shift"].tolist()) == ([[1] * 5], [[0] * 5])
    if options.gated:
        assert first["gate weights"].all() and (first["gate weights"] != first["weights"]).all()


def test_the_layout_finds_each_number_both_ways():
    layout = make_network((2, 3, 3, 1), HEADS["binary"], options=EVERY_OPTION).layout
    named = layout.split(np.arange(layout.size))
    assert_array_equal(layout.join(named), np.arange(layout.size))
    for position in range(layout.size):
        layer, name, row, column = layout.locate(position)
        assert named[layer][name][row, column] == layout.position(layer, name, row, column) == position


def test_without_a_hidden_layer_the_options_do_nothing():
    data = random_examples("binary")
    starts = [make_network((3, 1), HEADS["binary"], options=each) for each in (Options(), EVERY_OPTION)]
    assert_array_equal(*(train(State(start), data, Recipe(), 3).network.parameters for start in starts))


def test_masks_depend_on_the_seed_the_step_and_the_example_alone():
    network = make_network((2, 30, 20, 1), HEADS["binary"], options=Options(dropout=0.3))
    masks = np.hstack(dropout_masks(network, 1, 7, 400))
    assert masks.mean() == pytest.approx(0.7, abs=0.01)
    assert len(np.unique(masks, axis=0)) == 400
    assert_array_equal(np.hstack(dropout_masks(network, 1, 7, 10, first=5)), masks[5:15])
    assert_array_equal(np.hstack(dropped_units(network, 1, 7, example=3)), masks[3] == 0)
    for seed, step in [(2, 7), (1, 8)]:
        assert (np.hstack(dropout_masks(network, seed, step, 400)) != masks).any()


def test_the_units_said_to_be_dropped_are_those_that_a_step_left_alone():
    start = State(random_network("binary", (20,), "tanh", options=Options(dropout=0.5)), step=4)
    end = train_step(start, random_examples("binary"), Recipe("sgd", batch=1, seed=3))
    unmoved = start.network.layers[0].biases == end.network.layers[0].biases
    assert_array_equal(dropped_units(start.network, 3, 4), [unmoved])
    assert 0 < unmoved.sum() < 20


def test_dropout_is_never_left_out_or_set_to_everything_without_a_word():
    with pytest.raises(ValueError, match="needs one mask"):
        gradient(
            random_network("binary", (4,), "tanh", options=EVERY_OPTION), *random_examples("binary"), Recipe()
        )
    with pytest.raises(ValueError, match="below 1"):
        random_network("binary", (4,), "tanh", options=Options(dropout=1))


def test_running_statistics_by_hand():
    network = make_network((1, 1, 1), HEADS["regression"], options=Options(norm="batch"))
    network.layers[0].weights[:] = 1
    data = Examples(np.array([[1.0], [5.0]]), np.zeros((2, 1)))  # mean 3 and unbiased variance 8
    assert_allclose(train_step(State(network), data, Recipe()).network.statistics, [0.3, 0.9 + 0.8])
    assert network.statistics.tolist() == [0, 1]


def test_a_last_batch_of_one_learns_as_in_evaluation_and_leaves_the_statistics():
    data, recipe = random_examples("binary", 9), Recipe("sgd", 0.1, 4)
    state = train(
        State(random_network("binary", (4,), "tanh", options=Options(norm="batch"))), data, recipe, 2
    )
    network, (row, _) = state.network, next_batch(state, 9, recipe)
    g = network.layout.join(backward(network, forward(network, data.x[row]), data.y[row]))
    after = train_step(state, data, recipe).network
    assert len(row) == 1 and network.layout.split(g)[0]["weights"].all()
    assert_allclose(after.parameters, network.parameters - 0.1 * g)
    assert_array_equal(after.statistics, network.statistics)


@pytest.mark.parametrize(("activation", "flag"), [("relu", "dead"), ("tanh", "saturated")])
def test_a_unit_is_judged_on_what_enters_its_activation(activation, flag):
    network = make_network((3, 2, 2, 1), HEADS["binary"], activation, options=EVERY_OPTION)
    values = network.named()[1]
    values["shift"][0, 0] = -100  # its sums are ordinary, and so is its output, thanks to the skip
    values["biases"][0, 1], values["mean"][0, 1] = -100, -100  # the norm undoes this
    health = diagnose(network, forward(network, random_examples("binary", 100).x))[1]
    assert getattr(health, flag).tolist() == [True, False]


def test_squared_loss_hardly_corrects_a_confident_mistake():
    squared, y = with_squared_loss(HEADS["binary"]), np.ones((1, 1))
    assert (squared.loss(0 * y, y), squared.error(0 * y, y)) == (0.25, -0.25)
    assert abs(squared.error(-10 * y, y)) < 1e-4 < 0.99 < abs(HEADS["binary"].error(-10 * y, y))
    assert with_squared_loss(HEADS["regression"]) is HEADS["regression"]


def test_the_rate_decays_to_zero_and_stays_there():
    recipe, data = Recipe("adam", 0.4, decay=4), random_examples("binary")
    assert_allclose([recipe.rate_at(step) for step in range(6)], [0.4, 0.3, 0.2, 0.1, 0, 0])
    start = State(random_network("binary", (4,), "tanh"))
    third, fourth, ninth = (train(start, data, recipe, steps).network.parameters for steps in (3, 4, 9))
    assert (third != fourth).all() and (fourth == ninth).all()
