"""What the lesson `activations` says."""

import numpy as np
import pytest
from pytest import approx

from nnlib import ACTIVATIONS, backprop, forward
from tests.bench import Bench
from tests.seeds import (
    INITS,
    at_best_rate,
    rates_for,
    refuted_by,
    runs,
    says,
    solved,
    typical_steps,
)

Z = np.linspace(-30, 30, 6001)


def steps_to_solve(settings):
    experiment = Bench(settings)
    while experiment.metrics[0].test.accuracy < 0.95 and experiment.step < 2000:
        experiment.advance(10)
    return experiment.step


def test_ranges_and_slopes(learn):
    student = learn("activations", 1)
    student.reads("slope of up to 1", "runs from 0 to 1", "at most 0.25", "0 or 1")
    tanh, sigmoid, relu = (ACTIVATIONS[name] for name in ("tanh", "sigmoid", "relu"))
    assert (tanh.value(Z).min(), tanh.value(Z).max(), tanh.slope(Z).max()) == approx((-1, 1, 1))
    assert (sigmoid.value(Z).min(), sigmoid.value(Z).max(), sigmoid.slope(Z).max()) == approx((0, 1, 0.25))
    assert set(relu.slope(Z)) == {0, 1}
    student.set("activation", "hard-tanh")
    assert not student.reached
    student.set("activation", "tanh")


@pytest.mark.full
def test_the_formulas_are_the_engines():
    says("activations", 1, "σ(z)=11+e−z", "ez−e−zez+e−z", "σ(z)(1−σ(z))", "1−tanh", "2σ(2z)−1")
    says("activations", 3, "zσ(z)", "zΦ(z)", "σ(1.7z)")

    def sigma(z):
        return 1 / (1 + np.exp(-z))

    tanh = (np.exp(Z) - np.exp(-Z)) / (np.exp(Z) + np.exp(-Z))
    bell = np.exp(-(Z**2) / 2)
    area = (bell.cumsum() - bell / 2) / bell.sum()
    for name, values in {"sigmoid": sigma(Z), "tanh": tanh, "swish": Z * sigma(Z), "gelu": Z * area}.items():
        assert ACTIVATIONS[name].value(Z) == approx(values, abs=1e-4)
    assert np.gradient(sigma(Z), Z) == approx(sigma(Z) * (1 - sigma(Z)), abs=1e-4)
    assert np.gradient(tanh, Z) == approx(1 - tanh**2, abs=1e-4)
    assert tanh == approx(2 * sigma(2 * Z) - 1)
    assert area == approx(sigma(1.7 * Z), abs=0.01)


def test_large_weights_saturate(learn):
    student = learn("activations", 2)

    def typical_slope():
        return np.median(ACTIVATIONS["tanh"].slope(student.a.trace.pre[1][:, 6]))

    assert typical_slope() > 0.75
    student.set("init", "large")
    assert typical_slope() < 0.01
    assert student.answer == "It gets close to 0"
    assert "saturated" in student.text("unit-title")


@pytest.mark.full
def test_the_points_on_the_steep_part_are_enough():
    scene = says("activations", 2, "enough for this small network to learn").changed({"init": "large"})
    assert not refuted_by(lambda scene, steps: solved(scene, steps) >= 9, scene, 300, but=INITS)


def test_softplus_approaches_relu(learn):
    student = learn("activations", 3)
    softplus, ends = student.a.run.network.activation, np.array([-10.0, 10.0])
    assert softplus.value(ends) == approx([0, 10], abs=1e-4)
    assert softplus.slope(ends) == approx([0, 1], abs=1e-4)
    student.reads("about 22,000")
    assert (round(np.exp(10), -3), student.answer) == (22_000, "About 10")


def test_relu_beats_the_sigmoid_from_the_same_weights(learn):
    student = learn("activations", 4)
    student.reads("under 200 steps", "about four times as many")
    assert (student.a.run.origin == student.b.run.origin).all()
    relu, sigmoid = (steps_to_solve(one.changed({"compare": 0})) for one in student.scene.per_network())
    assert relu < 200
    assert 3.5 < sigmoid / relu < 5
    assert student.answer == "ReLU"
    student.play()


@pytest.mark.full
def test_relu_beats_the_sigmoid_at_the_best_rate_of_each():
    scene = says("activations", 4, "about 30 steps", "about 100")
    relu, sigmoid = (
        at_best_rate(scene, 300, (0.1, 0.3, 0.5, 1), activation=name) for name in ("relu", "sigmoid")
    )
    assert (relu, sigmoid) == approx((30, 100), rel=0.25)


def fastest(scene, steps, **changes):
    return at_best_rate(scene, steps, rates_for(scene, (0.3, 1, 3, 10, 17, 33)), **changes)


@pytest.mark.full
def test_relu_beats_the_sigmoid_under_the_whole_rule():
    def relu_wins(scene, steps):
        return fastest(scene, steps) < fastest(scene, steps, activation="sigmoid")

    assert not refuted_by(relu_wins, says("activations", 4, "ReLU also won with the other start"), 300)


def test_ten_races(learn):
    student = learn("activations", 5)
    student.reads("ReLU, GELU and tanh are about equally fast", "several times as many")
    steps = {name: row.median_steps for name, row in student.sweep().items()}
    assert (steps["gelu"], steps["tanh"]) == approx((steps["relu"],) * 2, rel=0.35)
    assert steps["softplus"] > 3 * steps["relu"]


@pytest.mark.full
def test_softplus_is_the_slowest_at_the_best_rate_of_each():
    def is_slowest(scene, steps):
        *others, softplus = (
            fastest(scene, steps, activation=name) for name in ("relu", "gelu", "tanh", "softplus")
        )
        return max(others) < min(2 * min(others), softplus / 2)

    assert not refuted_by(is_slowest, says("activations", 5, "Softplus is still the slowest"), 400)


@pytest.mark.full
def test_a_unit_with_no_point_on_the_steep_part_is_stuck(learn):
    student = learn("activations", 6)
    student.reads("within 10 steps", "about 0.001", "it still guesses")
    assert (student.b.run.origin - student.a.run.origin).tolist() == [0, 0, 4, 0, 0]
    assert student.b.health[0].flat[0] == 1 and round(1 - np.tanh(4) ** 2, 3) == 0.001
    student.call("step", 10)
    assert student.a.test.accuracy >= 0.95
    student.play()
    assert (student.b.test.accuracy, student.answer) == (0.5, "More than 500 steps")


@pytest.mark.full
def test_the_saturated_unit_is_slower_with_every_optimizer():
    scene = says("activations", 6, "frees the unit sooner", "B was slower than A with every optimizer")
    stuck = {"weights": scene.second.text("weights")}

    def is_slower(scene, steps):
        return 1.5 * fastest(scene, steps, every=1) < fastest(scene, steps, every=1, **stuck)

    assert not refuted_by(is_slower, scene, 100, but=INITS)
    assert solved(scene, 500, **stuck) == 0
    assert solved(scene, 500, lr=10, **stuck) >= 9
    assert solved(scene, 500, optimizer="adam", lr=0.03, **stuck) == 10


@pytest.mark.full
def test_tanh_beats_tanh_plus_one(learn):
    student = learn("activations", 7)
    student.reads("about 100 steps", "about 200")
    assert (student.a.run.origin == student.b.run.origin).all()
    assert student.b.run.network.activation.value(Z) == approx(np.tanh(Z) + 1)
    needed = [steps_to_solve(one.changed({"compare": 0})) for one in student.scene.per_network()]
    assert needed == approx([100, 200], rel=0.1) and student.answer == "A, centred on zero"
    student.play()


@pytest.mark.full
def test_centred_outputs_allow_a_higher_rate():
    scene = says("activations", 7, "all of them down", "about equally fast", "when each has its best one")
    shifted = scene.second.values(["activation", "formula", "init"])
    [run] = runs(scene, seeds=1, **shifted)
    for x, y in zip(*run.problem.train, strict=True):
        signs = np.sign(backprop(run.network, forward(run.network, x[None]), y[None])[1].weights)
        assert (signs == signs[:, :1]).all()
    assert typical_steps(scene, 1000, lr=0.1) == approx(
        typical_steps(scene, 1000, lr=0.1, **shifted), rel=0.2
    )

    def centred_wins(scene, steps):
        return fastest(scene, steps) < fastest(scene, steps, **shifted | {"init": scene.resolved_init})

    assert not refuted_by(centred_wins, scene, 300)
