"""Hand-made features, and standardising."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from nnlib.features import FEATURES, expand
from nnlib.scaling import standardize, unscaled
from tests.nnlib.cases import QUICK

POINT = np.array([[0.4, -0.6]])


@pytest.mark.parametrize(
    ("scale", "expected"), [(1, [0.4, -0.6, 0.16, 0.36, -0.24]), (5, [2, -3, 4, 9, -6])], ids=["1", "5"]
)
def test_each_feature_is_its_own_function_of_the_stretched_plane(scale, expected):
    assert_allclose(expand(POINT, list(FEATURES), scale), [[*expected, math.sin(2), math.sin(-3)]])


def test_columns_come_in_the_order_asked_for():
    assert expand(POINT, ["x2", "x1"]).tolist() == [[-0.6, 0.4]]


def test_standardised_columns_have_mean_0_and_spread_1():
    x = np.random.default_rng(0).normal([5, -1e6], [0.001, 1e4], (50, 2))
    scaled = standardize(x).apply(x)
    assert_allclose([scaled.mean(axis=0), scaled.std(axis=0)], [[0, 0], [1, 1]], atol=1e-9)
    assert_array_equal(unscaled(2).apply(x), x)


@pytest.mark.parametrize("column", [[0.1] * 7, [0, 1e-200]])
def test_a_column_without_spread_is_only_shifted(column):
    assert standardize(np.array(column)[:, None]).spread.tolist() == [1]


@QUICK
@given(arrays(float, (6, 3), elements=st.floats(-1e6, 1e6)))
def test_undo_reverses_apply(x):
    scaling = standardize(x)
    assert_allclose(scaling.undo(scaling.apply(x)), x, atol=1e-6)
