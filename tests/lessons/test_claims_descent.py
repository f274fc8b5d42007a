"""What the lessons on losses, gradient descent and matrices say, step by step."""

import math

import numpy as np
from pytest import approx

from nn_playground.analysis import loops
from nn_playground.training.selection import Address
from tests.addresses import BIAS
from tests.driver import numbers
from tests.seeds import INITS, at_best_rate, every_so_often, loss_of, losses, says, solved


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


def test_down_is_against_the_gradient(learn):
    student = learn("descent", 1)
    student.reads("is −1.5", "weight to 4")
    assert student.answer == "It should grow"
    for weight, gradient in ((1, -1.5), (4, 0), (5, 0.5)):
        student.type(weight)
        assert slope(student) == approx(gradient, abs=0.002)


def test_one_step_of_descent(learn):
    student = learn("descent", 2)
    student.reads("g=−0.88", "The bias has a gradient of its own")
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


def test_a_sum_is_a_dot_product(learn):
    student = learn("matrices", 1)
    student.reads("(−1,3)", "3 and −1.5")
    assert student.a.trace.pre[0][3].tolist() == [3, float(student.answer), -1.5]
    assert numbers(student.text("phase-story"))[:6] == [1, -1, 1, 3, 0, 2]


def test_a_layer_is_a_matrix(learn):
    student = learn("matrices", 2)
    student.reads("(21−130.5−2)(11)=(32−1.5)")
    assert student.a.run.network.layers[0].weights.tolist() == [[2, 1], [-1, 3], [0.5, -2]]
    student.call("set", {"dataset": "moons", "inputs": "x1,x2,product", "hidden": [5]})
    assert student.a.run.network.layers[0].weights.size == int(student.answer)


def test_three_programs_give_the_same_sums(learn, monkeypatch):
    monkeypatch.setattr(loops, "_LEAST_TIME", 0.001)
    student = learn("matrices", 3)
    student.reads("448,000 multiplications", "400 points")
    student.send("loops:run")
    student.settle()
    assert numbers(student.text("loops-task"))[-1] == 448_000
    assert student.state.timings.difference < 1e-12
    assert student.answer == "All do the same number"


def test_twice_the_width_is_almost_four_times_the_work(learn):
    student = learn("matrices", 4)
    student.reads("121,600", "from 256 weights to 1,024")
    counts = []
    for width in (16, 32):
        student.set("width", width)
        counts.append((numbers(student.text("loops-task"))[-1], student.a.run.network.layers[1].weights.size))
    assert counts == [(121_600, 256), (448_000, 1024)]
    assert student.answer == "Almost four times as many"
