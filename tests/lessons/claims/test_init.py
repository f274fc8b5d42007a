"""What the lesson `init` says."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.summaries import distances_moved
from nn_playground.training.run import start
from nnlib import INITIALIZERS
from tests.seeds import (
    INITS,
    refuted_by,
    runs,
    says,
    score,
    solved,
    trace,
)


def test_zero_weights_freeze(learn):
    student = learn("init", 1)
    student.reads("right for neither class")
    assert student.a.test.accuracy == 0
    student.play()
    assert not student.a.run.network.parameters[:-1].any()
    assert (student.a.test.accuracy, student.answer) == (0.5, "Nothing")


def test_equal_units_stay_copies(learn):
    student = learn("init", 2)
    student.play()
    assert np.ptp(student.a.trace.post[0], axis=1).max() < 1e-9
    assert distances_moved(student.a.run, 0).min() > 0.1
    assert student.answer == "One"


@pytest.mark.full
def test_no_optimizer_breaks_a_tie():
    def is_frozen(scene, steps):
        return not any(run.network.parameters[:-1].any() for run in runs(scene, steps))

    def stays_equal(scene, steps):
        ends = runs(scene, steps)
        return all(np.ptp(trace(run).post[0], axis=1).max() < 1e-9 and score(run) < 0.75 for run in ends)

    assert not refuted_by(is_frozen, says("init", 1, "Only the output’s bias can move"), 200, but=INITS)
    assert not refuted_by(stays_equal, says("init", 2, "stay equal"), 300, but=INITS)


def test_random_weights_break_the_tie(learn):
    student = learn("init", 3)
    student.set("init", "xavier")
    student.play(limit=1000)
    assert np.ptp(student.a.trace.post[0], axis=1).min() > 0


@pytest.mark.full
def test_a_random_start_usually_succeeds():
    scene = says("init", 3, "about 9 of 10").changed({"init": "xavier"})
    assert not refuted_by(lambda scene, steps: solved(scene, steps) >= 8, scene, 1000)
    assert solved(scene, 1000) == approx(9, abs=1)


def test_he_keeps_the_scale(learn):
    student = learn("init", 4)
    student.reads("10−14", "about a million", "2/n")
    assert round(np.log10(np.sqrt(student.a.mean_squares)[-1])) == -14
    student.set("init", "large")
    assert round(np.log10(np.sqrt(student.a.mean_squares)[-1])) == 6
    student.set("init", "he")
    assert all(0.3 < scale < 3 for scale in np.sqrt(student.a.mean_squares)[1:])
    weights = INITIALIZERS["he"].draw(np.random.default_rng(0), 300, 200).weights
    assert weights.std() == approx(np.sqrt(2 / 300), rel=0.02)


@pytest.mark.full
def test_he_leaves_the_scale_to_chance_within_limits():
    scene = says("init", 4, "between about 0.02 and 1.3")
    scales = [np.sqrt(np.mean(trace(run).post[-1] ** 2)) for run in runs(scene, init="he")]
    assert (min(scales), max(scales)) == approx((0.02, 1.3), rel=0.3)


def spreads(run):
    return np.array([np.sqrt(np.mean(sums**2)) for sums in trace(run).pre[:-1]])


@pytest.mark.full
def test_xavier_lets_relu_layers_fade(learn):
    student = learn("init", 5)
    student.reads("He gives 0.18 and Xavier gives 0.125")
    he, level = student.a.run, np.sqrt(student.a.mean_squares)[1:]
    assert level.max() < 1.6 * level.min()
    student.set("init", "xavier")
    assert (np.diff(student.a.mean_squares) < 0).all() and student.answer == "Fall from layer to layer"
    both = he, student.a.run
    assert [run.network.layers[1].weights.std() for run in both] == approx([0.18, 0.125], rel=0.04)
    tanh = start(student.scene.changed({"activation": "tanh", "init": "xavier"}))
    table = np.transpose([spreads(run) for run in (*both, tanh)])
    for layer in (1, 2, 4, 6, 8):
        student.reads(" ".join([str(layer), *(f"{spread:.2f}" for spread in table[layer - 1])]))


@pytest.mark.full
def test_each_rule_keeps_the_spread_for_its_activation():
    scene = says("init", 5, "to 0.7 times its size in each layer", "Xavier is enough for it")

    def factor(**changes):
        return np.array([(each[-1] / each[0]) ** (1 / 7) for each in map(spreads, runs(scene, **changes))])

    assert factor(init="he") == approx(1, abs=0.12)
    assert factor(init="xavier") == approx(0.7, abs=0.1)
    assert factor(init="xavier", activation="tanh") == approx(1, abs=0.1)
    weights = INITIALIZERS["xavier"].draw(np.random.default_rng(0), 300, 100).weights
    assert weights.std() == approx(np.sqrt(2 / 400), rel=0.02)
