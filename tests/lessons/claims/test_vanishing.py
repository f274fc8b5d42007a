"""What the lesson `vanishing` says."""

import itertools

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.summaries import gradient_sizes
from nnlib import backprop
from tests.seeds import (
    INITS,
    at_best_rate,
    first_over_last,
    rates_for,
    refuted_by,
    runs,
    says,
    solved,
    trace,
)


def test_sigmoid_layers_shrink_the_gradient(learn):
    student = learn("vanishing", 1)
    student.reads("1/65,000")
    assert round(0.25**-8 / 5000) * 5000 == 65_000
    student.set("depth", 8)
    assert student.answer == "More than 10,000"
    assert first_over_last(student.a) < 1e-4


@pytest.mark.full
def test_how_far_a_sigmoids_gradient_vanishes():
    def factor(run):
        first, *_, last = backprop(run.network, trace(run), run.problem.train.y)
        return np.sqrt(np.mean(last.weights**2) / np.mean(first.weights**2))

    scene = says("vanishing", 1, "about 46,000 to 350,000").changed({"hidden": [8] * 8})
    factors = list(map(factor, runs(scene)))
    assert (min(factors), max(factors)) == approx((46_000, 350_000), rel=0.02)
    for init in INITS:
        assert np.median(list(map(factor, runs(scene, init=init)))) > 10_000


def test_a_deep_sigmoid_network_stays_stuck(learn):
    student = learn("vanishing", 2)
    student.reads("less than a millionth in a step", "half of the points")
    student.call("step")
    run = student.a.run
    assert np.abs(run.network.parameters - run.origin)[:24].max() < 1e-6
    student.play()
    assert student.a.test.accuracy == 0.5


@pytest.mark.full
def test_only_slow_training_with_adam_rescues_the_sigmoids():
    scene = says("vanishing", 2, "do not rescue it, even in 2,500 steps", "about half of the seeds")
    for rate, init in itertools.product((0.1, 0.5, 2), INITS):
        assert solved(scene, 2500, seeds=5, lr=rate, init=init) == 0
    adam = scene.changed({"optimizer": "adam", "lr": 0.01, "init": "he"})
    assert (solved(adam, 500), solved(adam, 2500)) == (0, approx(5, abs=2))


def test_relu_with_he_keeps_the_gradient(learn):
    student = learn("vanishing", 3)
    student.reads("only about ten times the smallest")
    student.set("activation", "relu")
    sizes = gradient_sizes(student.a)
    assert max(sizes) / min(sizes) < 12
    assert student.a.run.settings.resolved_init == "he" != student.scene.resolved_init
    student.play()


def test_relu_alone_is_not_enough(learn):
    student = learn("vanishing", 4)
    student.reads("about 0.002")
    assert first_over_last(student.a) == approx(0.002, abs=0.0005)
    student.play()
    assert (student.a.test.accuracy, student.answer) == (0.5, "No")
    student.set("init", "he")
    student.play()


@pytest.mark.full
def test_what_rescues_a_deep_network():
    small = says("vanishing", 4, "a higher rate does not help", "all ten seeds", "about 8 of 10")
    assert not any(solved(small, 2500, lr=rate) for rate in (0.1, 0.5, 2))
    for activation in ("relu", "tanh"):
        assert solved(small, 500, activation=activation, init="he") == 10
    assert solved(says("vanishing", 3, "Tanh works here too"), 500, activation="tanh") == 10
    assert solved(small, 500, optimizer="adam", lr=0.003) == approx(8, abs=1)


@pytest.mark.full
@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_a_steeper_activation_beats_the_sigmoid(activation):
    def wins(scene, steps):
        rates = rates_for(scene, (0.1, 0.3, 1))
        steeper = at_best_rate(scene, steps, rates, activation=activation)
        return steeper < steps and at_best_rate(scene, steeper, rates) > steeper

    scene = says("vanishing", 4, "A steeper activation").changed({"activation": "sigmoid", "init": "he"})
    # The step itself shows that PyTorch's start is too small.
    assert not refuted_by(wins, scene, 1000, but={"pytorch"})
