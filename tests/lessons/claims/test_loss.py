"""What the lesson `loss` says, step by step, and attempts to refute it."""

import math

import numpy as np
import pytest
from pytest import approx

from nn_playground.training.selection import Address
from nnlib import predict
from tests.addresses import BIAS
from tests.driver import numbers
from tests.seeds import INITS, at_best_rate, loss_of, rates_for, refuted_by, runs, says, solved


def slope(student):
    return student.state.probe.gradient(Address(0, 0, 0))


def test_the_squared_error_of_one_point(learn):
    student = learn("loss", 1)
    student.reads("x=0.5 and the answer is 0.5", "The target is 2", "weight to 4")
    assert numbers(student.text("phase-story"))[:3] == [0.5, 2, float(student.answer)]
    student.type(4)
    assert student.state.probe.loss < 1e-6 < 1 < student.a.train.loss


def test_a_line_is_fitted_by_hand(learn):
    student = learn("loss", 2)
    student.reads("It is 1.5 now", "the weight is 2 and the bias is 1")
    assert student.a.train.loss == approx(1.5, abs=0.005)
    student.type(2)
    assert not student.reached
    student.type(1, (0, 0, BIAS))
    assert student.a.train.loss == approx(0)


def test_cross_entropy_grows_without_limit(learn):
    student = learn("loss", 3)
    student.reads("probability of 0.73", "1 0.73 0.5 0.1 loss 0 0.31 0.69 2.3", "grows by 2.3")
    assert [-math.log(p) for p in (1, 0.73, 0.5, 0.1)] == approx([0, 0.31, 0.69, 2.3], abs=0.005)
    assert numbers(student.text("phase-story"))[:2] == [0.73, 0.31]
    student.type(-100)
    assert student.state.probe.loss > 40
    assert student.answer == "It grows without limit"


def test_the_squared_error_is_flat_when_sure_and_wrong(learn):
    student = learn("loss", 4)
    student.reads("almost 1", "about −0.002", "is −0.5", "about 200 times")
    flat = slope(student)
    assert (student.state.probe.loss, flat) == approx((0.995, -0.002), abs=0.0005)
    student.set("loss", "auto")
    assert (slope(student), slope(student) / flat) == approx((-0.5, 200), rel=0.02)


def test_cross_entropy_recovers_from_a_bad_start(learn):
    student = learn("loss", 5)
    student.reads("hardly moved after 300")
    student.play()
    assert student.b.test.accuracy < 0.05 < 0.95 < student.a.test.accuracy
    assert student.b.run.network.parameters == approx(student.b.run.origin, abs=1)
    assert student.answer == "Only A"


def test_only_a_bad_start_holds_the_squared_error_back():
    scene = says("loss", 5, "about 60 steps", "A stays far ahead", "both learn these points quickly")
    assert at_best_rate(scene, 100, [0.3], every=5) == approx(60, abs=5)
    quick, slow = (at_best_rate(scene, 400, (3, 10, 30), every=5, loss=loss) for loss in ("auto", "squared"))
    assert 10 * quick < slow < 400
    for loss in ("auto", "squared"):
        assert all(solved(scene, 100, loss=loss, weights="", init=init) == 10 for init in INITS)


@pytest.mark.full
def test_the_formula_of_the_binary_cross_entropy():
    [run] = runs(says("loss", 3, "−ylnq−(1−y)ln(1−q)"), seeds=1)
    x, y = run.problem.train
    q = predict(run.network, x)
    assert loss_of(run, "train") == approx(np.mean(-y * np.log(q) - (1 - y) * np.log(1 - q)))


@pytest.mark.full
def test_the_flat_loss_holds_back_only_steps_that_follow_the_slope():
    def claim(scene, steps):
        quick, slow = (
            at_best_rate(scene, steps, (0.3, 1, 3, 10, 30, 100), every=5, loss=loss)
            for loss in ("auto", "squared")
        )
        return 10 * quick < slow

    scene = says("loss", 5, "with this rule A stays far ahead", "With that rule, B recovers")
    assert refuted_by(claim, scene, 300, but=INITS) == {"adam", "rmsprop"}
    assert solved(scene, 300, optimizer="adam", loss="squared") == 10


@pytest.mark.full
def test_both_losses_learn_from_small_weights():
    def claim(scene, steps):
        return any(
            solved(scene, steps, lr=rate, loss="squared") == solved(scene, steps, lr=rate) == 10
            for rate in rates_for(scene, (1, 3))
        )

    assert not refuted_by(claim, says("loss", 5, "From small random weights").changed({"weights": ""}), 100)
