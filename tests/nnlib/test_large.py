"""What makes a large network quick must not change what it learns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnlib import Examples, Options, Recipe, State, make_network, products, train_step
from nnlib.extras.factors import fastest_step
from nnlib.heads import SOFTMAX

SIDES = st.sampled_from([1, 16, 33, 201, 260])
SHARES = st.sampled_from([0.0, 0.02, 0.2, 1.0])


def sparse(rng, shape, share):
    values = rng.normal(size=shape) * (rng.random(shape) < share)
    return np.asfortranarray(values) if rng.random() < 0.5 else values


@given(st.integers(0, 99), SIDES, SIDES, SIDES, SHARES, SHARES)
def test_leaving_out_zeros_gives_the_same_product(seed, rows, inner, columns, of_a, of_b):
    rng = np.random.default_rng(seed)
    a, b = sparse(rng, (rows, inner), of_a), sparse(rng, (inner, columns), of_b)
    np.testing.assert_allclose(products.large_matmul(a, b), a @ b, atol=1e-12)


@pytest.mark.parametrize(
    ("recipe", "options"),
    [
        (Recipe(rate=0.002), Options()),
        (Recipe(rate=0.002, l2=0.01, decay=8), Options(frozen=(1,))),
        (Recipe(rate=0.002, cut=np.arange(109_386) % 7 == 0), Options(dropout=0.2)),
        (Recipe("rmsprop", 0.002), Options()),
    ],
)
def test_a_large_network_learns_the_same_by_the_quick_way(recipe, options, monkeypatch):
    rng = np.random.default_rng(1)
    data = Examples(np.abs(sparse(rng, (100, 784), 0.03)), np.eye(10)[rng.integers(10, size=100)])
    plain = quick = State(make_network((784, 128, 64, 10), SOFTMAX, "relu", options=options))
    for _ in range(12):
        plain = train_step(plain, data, recipe)
    monkeypatch.setattr(products, "_HAS_BLAS", False)
    for _ in range(12):
        quick = fastest_step(quick, data, recipe)
    pairs = [
        (quick.network.parameters, plain.network.parameters),
        *zip(quick.memory, plain.memory, strict=True),
    ]
    for ours, theirs in pairs:
        assert type(ours) is type(theirs)
        np.testing.assert_allclose(ours, theirs, atol=1e-11)
