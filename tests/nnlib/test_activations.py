import math
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnlib import ACTIVATIONS, INITIALIZERS
from nnlib.gaussian import normal_cdf

pytestmark = pytest.mark.filterwarnings("error")

# The textbook forms, one number at a time.
DEFINITIONS = {
    "identity": lambda z: z,
    "step": lambda z: float(z > 0),
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "tanh": math.tanh,
    "hard-tanh": lambda z: max(-1, min(1, z)),
    "relu": lambda z: max(0, z),
    "leaky-relu": lambda z: z if z > 0 else 0.01 * z,
    "softplus": lambda z: math.log(1 + math.exp(z)),
    "gelu": lambda z: z * (1 + math.erf(z / math.sqrt(2))) / 2,
    "elu": lambda z: z if z > 0 else math.exp(z) - 1,
    "selu": lambda z: 1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * (math.exp(z) - 1)),
    "swish": lambda z: z / (1 + math.exp(-z)),
    "mish": lambda z: z * math.tanh(math.log(1 + math.exp(z))),
    "abs": abs,
}
Z = np.linspace(-6, 6, 241)


def test_the_menu_has_the_fourteen_activations_of_the_link_format():
    assert list(ACTIVATIONS) == list(DEFINITIONS)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_each_entry_is_its_own_function(name):
    assert_allclose(ACTIVATIONS[name].value(Z), [DEFINITIONS[name](z) for z in Z], rtol=0, atol=1e-11)


def test_no_two_entries_look_alike():
    for one, other in combinations(ACTIVATIONS.values(), 2):
        assert one.label != other.label
        assert one.formula != other.formula
        assert np.abs(one.value(Z) - other.value(Z)).max() > 0.01


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_slope_is_the_derivative(name):
    activation, z, h = ACTIVATIONS[name], Z + 0.013, 1e-5  # off the kinks
    difference = (activation.value(z + h) - activation.value(z - h)) / (2 * h)
    assert_allclose(activation.slope(z), difference, rtol=0, atol=1e-7)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_huge_sums_give_finite_results_without_warnings(name):
    z = np.array([[-1e100, -1000.0], [1000.0, 1e100]])
    for result in (ACTIVATIONS[name].value(z), ACTIVATIONS[name].slope(z)):
        assert result.shape == z.shape
        assert np.isfinite(result).all()


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_a_nan_is_passed_on_so_that_divergence_shows(name):
    with np.errstate(invalid="ignore"):
        assert np.isnan(ACTIVATIONS[name].value(np.array([np.nan]))).all()


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_record_describes_the_function(name):
    activation = ACTIVATIONS[name]
    ends = activation.value(np.array([-1000.0, 1000.0]))
    assert activation.bounds == (tuple(ends) if np.abs(ends).max() < 10 else None)
    silent = (activation.value(Z) == 0) & (activation.slope(Z) == 0)
    assert activation.can_die == (np.array_equal(silent, Z <= 0) and activation.slope(Z).any())
    assert activation.init in INITIALIZERS


def test_the_normal_cdf_matches_erf_between_its_table_entries():
    z = np.random.default_rng(0).uniform(-12, 12, 50_000)
    assert_allclose(normal_cdf(z), [(1 + math.erf(v / math.sqrt(2))) / 2 for v in z], rtol=0, atol=1e-12)
