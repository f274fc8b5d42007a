"""What the lesson `descent` says, step by step, and attempts to refute it."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.training.selection import Address
from tests.driver import numbers
from tests.seeds import INITS, USUAL_RATE, every_so_often, loss_of, losses, refuted_by, says


def test_down_is_against_the_gradient(learn):
    student = learn("descent", 1)
    student.reads("is −1.5", "weight to 4")
    assert student.answer == "It should grow"
    for weight, gradient in ((1, -1.5), (4, 0), (5, 0.5)):
        student.type(weight)
        assert student.state.probe.gradient(Address(0, 0, 0)) == approx(gradient, abs=0.002)


def test_one_step_of_descent(learn):
    student = learn("descent", 2)
    student.reads("g=−0.881", "The bias has a gradient of its own")
    assert numbers(student.text("phase-story"))[:4] == [1, 0.1, -0.881, 1.0881]
    student.click("step")
    weight, bias = student.a.run.network.parameters
    assert weight == approx(float(student.answer), abs=0.0005) and bias > 0


def test_every_path_ends_at_the_bottom(learn):
    student = learn("descent", 3)
    student.reads("near the weight 2 and the bias 1")
    for start in ("-0.5,3", "4,-1", "0,-2"):
        student.call("set", {"weights": f"1-1:{start}"})
        student.play()
        assert student.a.run.network.parameters == approx([2, 1], abs=0.07)


def test_long_steps_zigzag_and_then_diverge(learn):
    student = learn("descent", 4)

    def steps():
        for _ in range(4):
            student.click("step")
            yield student.a.run.network.parameters[1] > 1, student.a.train.loss

    sides, falling = zip(*steps(), strict=True)
    assert sides == (False, True, False, True) and (np.diff(falling) < 0).all()
    assert not student.reached
    student.set("lr", 2.0)
    student.click("reset")
    assert (np.diff([loss for _, loss in steps()]) > 0).all()
    assert student.answer == "The loss grows at every step"
    scene = says("descent", 4, "below about 1")
    assert losses(scene, 100, lr=0.95).max() < 0.02 < 100 < losses(scene, 100, lr=1.05).min()


def test_a_narrow_valley_is_slow_at_every_rate(learn):
    student = learn("descent", 5)
    student.play()
    assert student.a.run.network.parameters == approx([2, 1], abs=0.07)
    assert student.answer == "More than 100"
    valley = says("descent", 5, "diverges at the rate 0.05", "fewer than 10 steps at its best rate")
    assert losses(valley, 20, lr=0.05).min() > 100
    for rate in (0.01, 0.02, 0.025, 0.028, 0.03):
        assert all(loss_of(run) > 0.02 for now in every_so_often(valley, 100, 20, lr=rate) for run in now)
    assert losses(valley, 9, dataset="line", lr=0.7).max() < 0.02


@pytest.mark.full
def test_the_bowl_has_one_bottom():
    def claim(scene, steps):
        return losses(scene, steps, lr=USUAL_RATE[scene.optimizer]).max() < 0.02

    assert not refuted_by(claim, says("descent", 3, "Every path leads").changed({"weights": ""}), 1000)


@pytest.mark.full
def test_the_valley_is_slow_for_plain_gradient_descent_alone():
    def claim(scene, steps):
        return all(
            not np.median(list(map(loss_of, now))) < 0.02
            for rate in (0.003, 0.01, 0.02, 0.028, 0.05, 0.3, 0.7)
            for now in every_so_often(scene, steps, 5, lr=rate)
        )

    valley = says(
        "descent", 5, "will gradient descent take", "other rules for the steps, which cross it sooner"
    )
    assert refuted_by(claim, valley, 100, but=[*INITS, "longer"]) == {"momentum", "rmsprop", "adam"}
