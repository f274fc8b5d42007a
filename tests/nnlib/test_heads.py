import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from nnlib import HEADS
from tests.nnlib.cases import QUICK, random_examples

pytestmark = pytest.mark.filterwarnings("error")

LN2, LN3 = math.log(2), math.log(3)


@pytest.mark.parametrize(
    ("head", "logits", "y", "prediction", "loss"),
    [
        ("regression", [1, 5], [2, 2], [1, 5], (1 + 9) / 2),
        ("binary", [LN3], [1], [3 / 4], -math.log(3 / 4)),
        ("softmax", [0, LN2, 0], [1, 0, 0], [1 / 4, 1 / 2, 1 / 4], -math.log(1 / 4)),
        ("multi-label", [LN3, 0], [0, 1], [3 / 4, 1 / 2], -math.log(1 / 4 * 1 / 2) / 2),
    ],
)
def test_one_example_by_hand(head, logits, y, prediction, loss):
    logits, y = np.array([logits], float), np.array([y], float)
    assert_allclose(HEADS[head].predict(logits), [prediction])
    assert HEADS[head].loss(logits, y) == pytest.approx(loss)


@pytest.mark.parametrize("head", HEADS)
def test_logits_of_a_thousand_give_finite_results_without_warnings(head):
    y = random_examples(head, n=40).y
    logits = np.random.default_rng(1).choice([-1000.0, 1000.0], y.shape)
    assert np.isfinite(HEADS[head].predict(logits)).all()
    assert np.isfinite(HEADS[head].error(logits, y)).all()
    assert 100 < HEADS[head].loss(logits, y) < math.inf


def test_a_confident_mistake_costs_its_logit_and_keeps_its_gradient():
    logits, y = np.array([[-1000.0]]), np.array([[1.0]])
    assert HEADS["binary"].loss(logits, y) == 1000
    assert HEADS["binary"].error(logits, y) == -1
    assert HEADS["softmax"].loss(np.array([[-1000.0, 1000.0]]), np.array([[1.0, 0.0]])) == 2000


def test_which_examples_count_as_right():
    logits, y = np.array([[2.0, 1.0], [2.0, -1.0], [-2.0, -1.0]]), np.array([[1.0, 0.0]] * 3)
    assert HEADS["multi-label"].correct(logits, y).tolist() == [False, True, False]
    assert HEADS["softmax"].correct(logits, y).tolist() == [True, True, False]
    assert HEADS["regression"].correct is None


@QUICK
@given(arrays(float, (12, 4), elements=st.floats(-1000, 1000)), st.floats(-1000, 1000))
def test_softmax_gives_probabilities_that_ignore_a_shift(logits, shift):
    head = HEADS["softmax"]
    assert_allclose(head.predict(logits).sum(axis=1), 1)
    assert_allclose(head.predict(logits + shift), head.predict(logits), atol=1e-9)
    assert head.loss(logits, random_examples("softmax").y) >= 0


@QUICK
@given(arrays(float, (12, 1), elements=st.floats(-1000, 1000)))
def test_the_binary_head_is_a_softmax_over_two_classes(logits):
    y = random_examples("binary").y
    two = HEADS["softmax"].loss(np.hstack([0 * logits, logits]), np.hstack([1 - y, y]))
    assert HEADS["binary"].loss(logits, y) == pytest.approx(two, abs=1e-10)


def test_a_tie_is_never_right():
    logits = np.array([[0.0], [0.0], [1e-9], [-1e-9]])
    y = np.array([[0.0], [1.0], [1.0], [0.0]])
    assert HEADS["binary"].correct(logits, y).tolist() == [False, False, True, True]
    logits = np.array([[1.0, 1.0, 0.0], [2.0, 1.0, 1.0], [0.0, 1.0, 0.0]])
    assert HEADS["softmax"].correct(logits, np.eye(3)[[0, 0, 0]]).tolist() == [False, True, False]
