import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.data.problem import make_problem
from nn_playground.refusal import Refusal
from nn_playground.settings.schema import DEFAULTS, MAX_POINTS
from nnlib import DATASETS


def problem(**values):
    return make_problem(DEFAULTS.changed(values))


@pytest.mark.parametrize("dataset", DATASETS)
def test_names_shapes_and_the_window_fit_the_data(dataset):
    found = problem(dataset=dataset, classes=3, noise=0.4, inputs="x1,product,sin-x2")
    assert found.sizes((5,)) == (found.train.x.shape[1], 5, found.train.y.shape[1])
    assert not found.sampled
    for split in (found.real.train, found.real.test):
        assert (found.window[0] <= split.x).all()
        assert (split.x <= found.window[1]).all()


def test_it_is_the_same_object_until_the_data_change():
    first = problem()
    assert problem(lr=1, hidden="3", theme="dark", classes=5, standardize=0) is first
    assert problem(noise=0.2) is not first


@pytest.mark.parametrize(
    ("points", "split", "test_points"), [(400, 50, 400), (400, 80, 100), (4, 90, 1), (2000, 10, MAX_POINTS)]
)
def test_the_train_share_sets_the_size_of_the_test_set(points, split, test_points):
    found = problem(points=points, split=split)
    assert (len(found.train.x), len(found.test.x)) == (points, test_points)


def test_features_and_scale_change_what_the_network_sees_and_not_the_points():
    found = problem(inputs="x2,product,sin-x1", scale=5)
    x1, x2 = 5 * problem().train.x.T
    assert_array_equal(found.real.train.x, problem().real.train.x)
    assert_allclose(found.train.x, np.column_stack([x2, x1 * x2, np.sin(x1)]))


@pytest.mark.parametrize(("scale", "label"), [(1, "sin 5x1"), (5, "sin x1"), (2, "sin 2.5x1")])
def test_a_sine_is_labelled_with_its_real_frequency(scale, label):
    assert problem(inputs="sin-x1", scale=scale).inputs == (label,)


def test_real_units_are_standardised_on_the_training_rows_alone():
    found = problem(dataset="houses")
    assert_allclose(np.hstack(found.train).mean(axis=0), 0, atol=1e-12)
    assert_allclose(np.hstack(found.train).std(axis=0), 1)
    assert np.abs(found.test.x.mean(axis=0)).min() > 1e-6
    assert_allclose(found.input_scaling.undo(found.test.x), found.real.test.x)
    assert_array_equal(problem(dataset="houses", standardize=0).train.x, found.real.train.x)


def test_the_table_dataset_needs_a_table():
    with pytest.raises(Refusal, match="no table"):
        problem(dataset="table")
