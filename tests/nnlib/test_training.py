import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks import accuracy
from nnlib import (
    DATASETS,
    OPTIMIZERS,
    Examples,
    Recipe,
    State,
    evaluate,
    make_dataset,
    make_network,
    train,
    train_step,
)
from nnlib.features import FEATURES, expand
from nnlib.scaling import standardize
from nnlib.training import gradient, next_batch
from tests.nnlib.cases import QUICK, random_examples, random_network


def fresh():
    return State(random_network("binary", (4,), "tanh"))


def batches(points, sizes):
    """For each step, the rows that it used and the epochs complete after it."""
    state, data, steps = fresh(), random_examples("binary", points), []
    for size in sizes:
        recipe = Recipe("sgd", 0.1, size)
        rows, _ = next_batch(state, points, recipe)
        expected = state.network.parameters - 0.1 * gradient(
            state.network, data.x[rows], data.y[rows], recipe
        )
        state = train_step(state, data, recipe)
        assert_allclose(state.network.parameters, expected)
        steps.append((rows.tolist(), state.epoch))
    assert state.step == len(sizes)
    return steps


def test_25_points_with_batch_10_and_then_batch_100():
    rows, epochs = zip(*batches(25, [10] * 6 + [100] * 2), strict=True)
    assert [len(batch) for batch in rows] == [10, 10, 5, 10, 10, 5, 25, 25]
    assert epochs == (0, 0, 1, 1, 1, 2, 3, 4)
    first, second = [*rows[0], *rows[1], *rows[2]], [*rows[3], *rows[4], *rows[5]]
    assert sorted(first) == sorted(second) == sorted(rows[6]) == list(range(25))
    assert first != second


def test_a_full_batch_is_full_even_in_mid_epoch():
    assert batches(25, [10, None])[1] == (list(range(25)), 1)


@QUICK
@given(st.integers(8, 30), st.lists(st.integers(1, 7), min_size=30, max_size=40))
def test_each_epoch_uses_every_point_once_however_the_batch_size_changes(points, sizes):
    used, complete = [], 0
    for rows, epoch in batches(points, sizes):
        used += rows
        if epoch > complete:
            assert sorted(used) == list(range(points))
            used, complete = [], epoch
    assert complete > 0


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_training_changes_nothing_in_place_and_can_go_on_from_any_state(optimizer):
    data, recipe, start = random_examples("binary"), Recipe(optimizer, 0.01, 5, l1=0.01, l2=0.01), fresh()
    middle = train(start, data, recipe, 7)
    for array in (*data, middle.network.parameters, middle.waiting, *middle.memory[:2]):
        np.asarray(array).flags.writeable = False
    ends = train(middle, data, recipe, 13), train(start, data, recipe, 20)
    assert_array_equal(*(end.network.parameters for end in ends))
    assert evaluate(ends[0].network, data).loss < evaluate(start.network, data).loss


def test_the_seed_decides_the_order():
    one, other = (next_batch(fresh(), 100, Recipe(seed=seed))[0].tolist() for seed in (1, 2))
    assert one != other


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_cut_parameters_stay_zero(optimizer):
    cut = np.arange(21) % 3 == 0
    state = train(fresh(), random_examples("binary"), Recipe(optimizer, cut=cut), 10)
    assert_array_equal(state.network.parameters == 0, cut)


@pytest.mark.parametrize("dataset", accuracy.DATASETS)
def test_the_defaults_solve_the_main_datasets_by_step_500(dataset):
    results = accuracy.accuracies(dataset)
    assert len(results) == 20
    assert sum(result >= 0.95 for result in results) >= 19


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [name for name, source in DATASETS.items() if len(source.inputs) == 2])
def test_every_dataset_with_every_extra_input_is_stable_at_the_default_rate(name):
    dataset = make_dataset(name)
    for inputs in [list(FEATURES), *(["x1", "x2", extra] for extra in list(FEATURES)[2:])]:
        data = Examples(expand(dataset.train.x, inputs), dataset.train.y)
        network = make_network((len(inputs), 8, 8, data.y.shape[1]), dataset.head)
        trained = train(State(network), data, Recipe(), 200).network
        assert evaluate(trained, data).loss < evaluate(network, data).loss


def result(name, hidden, steps, seed, classes=2, activation="relu", **recipe):
    """Test accuracy, or R² for regression."""
    dataset = make_dataset(name, classes=classes, seed=seed)
    learn, test = dataset.train, dataset.test
    if DATASETS[name].real_units:
        x, y = standardize(learn.x), standardize(learn.y)
        learn, test = (Examples(x.apply(split.x), y.apply(split.y)) for split in (learn, test))
    network = make_network((learn.x.shape[1], *hidden, learn.y.shape[1]), dataset.head, activation, seed=seed)
    score = evaluate(train(State(network), learn, Recipe(seed=seed, **recipe), steps).network, test)
    return 1 - score.loss / test.y.var() if score.accuracy is None else score.accuracy


@pytest.mark.parametrize(
    ("name", "hidden", "steps", "options", "solved"),
    [
        ("spirals", (16, 16, 16), 2000, {"rate": 0.01}, True),
        ("spirals", (8, 8, 8), 3000, {"rate": 0.01}, True),
        ("spirals", (42,), 3000, {"rate": 0.01}, False),  # about as many parameters as 3 × 8
        ("spirals", (16, 16), 2000, {"rate": 0.01, "classes": 3}, True),
        ("spirals", (), 500, {"classes": 3}, False),
        ("xor", (8,), 1000, {}, True),
        ("xor", (2,), 2000, {}, False),
        ("xor", (8, 8), 500, {"activation": "identity"}, False),
        ("blobs", (), 200, {}, True),
        ("sine", (4,), 1000, {"activation": "tanh"}, True),
        ("sine", (1,), 1000, {"activation": "tanh"}, False),
        ("houses", (8,), 2000, {"optimizer": "sgd"}, True),
        ("houses", (), 500, {"optimizer": "sgd"}, False),
    ],
)
def test_the_datasets_are_as_hard_as_a_lecture_needs(name, hidden, steps, options, solved):
    median = np.median([result(name, hidden, steps, seed, **options) for seed in (1, 2, 3)])
    assert (median >= 0.95) == solved, median


@pytest.mark.parametrize(("outputs", "y_shape"), [(1, (-1,)), (2, (-1, 1))])
def test_targets_of_the_wrong_shape_are_refused(outputs, y_shape):
    data = make_dataset("moons")
    network = make_network((2, 3, outputs), data.head)
    examples = Examples(data.train.x, data.train.y.reshape(y_shape))
    with pytest.raises(ValueError, match="but the targets"):
        evaluate(network, examples)
    with pytest.raises(ValueError, match="but the targets"):
        train_step(State(network), examples, Recipe())


def test_a_new_optimizer_starts_with_an_empty_memory():
    data = make_dataset("moons")
    rolling = train(State(make_network((2, 8, 1), data.head)), data.train, Recipe("momentum"), steps=50)
    emptied = rolling._replace(memory=State(rolling.network).memory)
    one, other = (train(state, data.train, Recipe("adam"), steps=20) for state in (rolling, emptied))
    assert one.memory.t == 20
    assert np.array_equal(one.network.parameters, other.network.parameters)
    assert evaluate(one.network, data.train).loss < 1
