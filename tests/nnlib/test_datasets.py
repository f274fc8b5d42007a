from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlib import DATASETS, HEADS, make_dataset
from nnlib.randomness import stream

RANDOM = [name for name, source in DATASETS.items() if not source.fixed]


def rows(dataset):
    return np.vstack([np.hstack(dataset.train), np.hstack(dataset.test)])


def clean(name, **options):
    return make_dataset(name, noise=0, **options).train


@pytest.mark.parametrize("name", RANDOM)
def test_shapes_names_and_range(name):
    dataset = make_dataset(name, points=301, test_points=7, noise=0)
    columns = 1 if dataset.head is HEADS["binary"] else len(dataset.outputs)
    for (x, y), n in [(dataset.train, 301), (dataset.test, 7)]:
        assert (x.shape, y.shape) == ((n, len(dataset.inputs)), (n, columns))
        assert x.dtype == y.dtype == float
    assert (0.8 < np.abs(dataset.train.x).max() / DATASETS[name].span[1] < 1.25) != DATASETS[name].real_units


@pytest.mark.parametrize("name", RANDOM)
def test_the_seed_decides_the_points_and_the_test_set_is_new(name):
    assert_array_equal(rows(make_dataset(name, seed=7)), rows(make_dataset(name, seed=7)))
    one, other = make_dataset(name, seed=7), make_dataset(name, seed=8)
    assert not np.isin(one.train.x[:, 0], [other.train.x[:, 0], one.test.x[:, 0]]).any()


@pytest.mark.parametrize("name", RANDOM)
def test_more_training_points_add_to_the_old_ones_and_leave_the_test_set_alone(name):
    few, many = make_dataset(name, points=50), make_dataset(name, points=80)
    assert_array_equal(few.train.x, many.train.x[:50])
    assert_array_equal(np.hstack(few.test), np.hstack(many.test))


@pytest.mark.parametrize("name", RANDOM)
def test_noise_moves_the_same_points_further_the_same_way(name):
    none, some, more = (make_dataset(name, noise=noise).train for noise in (0, 0.1, 0.3))
    moved, still = (1, 0) if DATASETS[name].head is HEADS["regression"] else (0, 1)
    assert_array_equal(more[still], none[still])
    assert_allclose(more[moved] - none[moved], 3 * (some[moved] - none[moved]), atol=1e-9)
    unit = none.y.std() if DATASETS[name].real_units else 1
    assert (some[moved] - none[moved]).std() == pytest.approx(0.1 * unit, rel=0.1)


def test_each_entry_is_its_own_dataset():
    for one, other in combinations(DATASETS, 2):
        assert not np.array_equal(rows(make_dataset(one, 8, 8)), rows(make_dataset(other, 8, 8)))
        assert DATASETS[one].label != DATASETS[other].label


@pytest.mark.parametrize("name", ["xor", "circles", "moons", "blobs", "spirals", "rings", "xor-clusters"])
def test_two_classes_are_balanced(name):
    y = clean(name, points=26).y
    assert sorted(y.ravel()) == [0] * 13 + [1] * 13


@pytest.mark.parametrize("classes", range(3, 7))
@pytest.mark.parametrize("name", ["blobs", "spirals"])
def test_more_classes_are_balanced_and_get_a_softmax(name, classes):
    dataset = make_dataset(name, points=60, classes=classes)
    assert dataset.head is HEADS["softmax"]
    assert dataset.train.y.sum(axis=0).tolist() == [60 / classes] * classes
    assert dataset.train.y.max(axis=1).tolist() == dataset.train.y.sum(axis=1).tolist() == [1] * 60


@pytest.mark.parametrize("classes", range(2, 7))
@pytest.mark.parametrize("name", ["blobs", "spirals"])
def test_classes_lie_apart(name, classes):
    dataset = make_dataset(name, points=900, classes=classes)
    nearest = np.linalg.norm(dataset.test.x[:, None] - dataset.train.x, axis=2).argmin(axis=1)
    assert (dataset.train.y[nearest] == dataset.test.y).all(axis=1).mean() > 0.95


def test_other_datasets_ignore_the_number_of_classes():
    assert_array_equal(rows(make_dataset("moons", classes=5)), rows(make_dataset("moons")))


@pytest.mark.parametrize("name", ["xor", "xor-clusters"])
def test_xor_is_1_where_the_signs_differ(name):
    x, y = clean(name)
    assert_array_equal(y[:, 0], x.prod(axis=1) < 0)
    assert np.unique(np.sign(x), axis=0, return_counts=True)[1].tolist() == [100] * 4
    assert np.abs(x).min() >= 0.06


def test_circles_are_a_disc_inside_a_ring():
    x, y = clean("circles")
    radius = np.hypot(*x.T)
    assert radius[y[:, 0] == 1].max() <= 0.5 < 0.7 <= radius[y[:, 0] == 0].min()


def test_six_rings_take_turns_and_have_gaps_between_them():
    x, y = clean("rings", points=600)
    ring, within = np.divmod(6 * np.hypot(*x.T), 1)
    assert np.bincount(ring.astype(int)).tolist() == [100] * 6
    assert_array_equal(y[:, 0], ring % 2)
    assert 0.25 <= within.min() < within.max() <= 0.75


def test_the_sawtooth_has_eight_teeth():
    x, y = clean("sawtooth")
    assert_allclose(y, np.interp(x, np.linspace(-1, 1, 17), np.arange(17) % 2), atol=1e-12)


@pytest.mark.parametrize(("name", "rule"), [("and-gate", np.all), ("or-gate", np.any), ("xor-gate", np.ptp)])
def test_a_gate_is_its_truth_table_whatever_the_options(name, rule):
    dataset = make_dataset(name, points=99, noise=0.5, seed=3)
    for x, y in (dataset.train, dataset.test):
        assert x.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
        assert_array_equal(y[:, 0], rule(x, axis=1))


def test_overlap_has_every_subset_of_its_labels():
    assert len(np.unique(clean("overlap").y, axis=0)) == 8


def test_the_plane_and_the_bumps():
    x, y = clean("plane")
    assert_allclose(y[:, 0], x.mean(axis=1))
    x, y = clean("bumps", points=20_000)
    peaks = [(-0.8, 0.5), (0, 0.5), (0.8, 0.5), (-0.8, -0.5), (0, -0.5), (0.8, -0.5)]
    heights = [y[np.hypot(*(x - peak).T).argmin(), 0] for peak in peaks]
    assert_allclose(heights, [1, -1, 1, -1, 1, -1], atol=0.1)


def test_houses_are_plausible():
    x, price = clean("houses")
    size, bedrooms, postcode, _ = x.T
    assert set(bedrooms) == set(range(1, 6))
    assert set(postcode) == set(range(1, 21))
    assert np.corrcoef(size, bedrooms)[0, 1] > 0.5
    assert np.corrcoef(size, price[:, 0])[0, 1] > 0.5
    assert 100 < price.min() < price.max() < 1000


def test_streams_differ_in_seed_purpose_and_index():
    keys = [(seed, purpose, i) for seed in (0, 1, 2**32 - 1) for purpose in ("a", "b", "a b") for i in (0, 1)]
    draws = np.array([stream(*key).normal(size=4000) for key in keys])
    assert np.abs(np.corrcoef(draws) - np.eye(len(keys))).max() < 0.07
    assert_array_equal(stream(*keys[0]).normal(size=4000), draws[0])
