"""The lessons' general claims, tried on other seeds, other start weights and the losing side's best rate."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.training.run import start
from nnlib import backprop, forward
from tests.seeds import (
    INITS,
    at_best_rate,
    dead,
    every_so_often,
    losses,
    runs,
    says,
    score,
    scores,
    solved,
    trace,
    typical_steps,
)
from tests.student import scene_of

pytestmark = pytest.mark.full


@pytest.mark.parametrize("init", INITS)
def test_one_straight_border_solves_blobs_but_not_xor_or_circles(init):
    assert solved(scene_of("neuron", 3), 100, weights="", init=init) == 10
    assert losses(scene_of("neuron", 4), 300, "train", init=init) == approx(0.693, abs=0.01)
    assert scores(scene_of("collapse", 1), 300, seeds=5, init=init).max() < 0.75
    assert solved(scene_of("collapse", 4), 300, activation="tanh", init=init) >= 9
    assert np.median(scores(scene_of("outputs", 3), 300, seeds=5, init=init)) < 0.5


def test_how_many_units_xor_takes():
    scene = says("xor", 3, "One or two ReLUs never", "such as Absolute", "about half of the seeds")
    for init in ("he", "pytorch"):
        assert not any(solved(scene, 1000, hidden=[2], init=init, lr=rate) for rate in (0.01, 0.03, 0.1))
        assert solved(scene, 1000, hidden=[8], init=init) == 10
        for activation in ("swish", "abs"):
            assert 4 <= solved(scene, 1000, hidden=[2], activation=activation, init=init) <= 7
    assert solved(says("xor", 4, "about 7 of 10"), 300, activation="abs") == approx(7, abs=1)


def test_small_tanh_networks_usually_succeed():
    assert solved(says("features", 2, "about 7 of 10"), 600) == approx(7, abs=1)
    assert solved(says("init", 3, "about 9 of 10"), 1000, init="xavier") == approx(9, abs=1)
    assert scores(scene_of("init", 2), 300).max() < 0.75


def test_he_leaves_the_scale_to_chance_within_limits():
    scene = says("init", 4, "between about 0.02 and 1.3")
    scales = [np.sqrt(np.mean(trace(run).post[-1] ** 2)) for run in runs(scene, init="he")]
    assert (min(scales), max(scales)) == approx((0.02, 1.3), rel=0.3)


def test_relu_beats_the_sigmoid_at_the_best_rate_of_each():
    scene = says("activations", 4, "about 30 steps", "about 100")
    relu, sigmoid = (
        at_best_rate(scene, 300, (0.1, 0.3, 0.5, 1), activation=name) for name in ("relu", "sigmoid")
    )
    assert (relu, sigmoid) == approx((30, 100), rel=0.25)


@pytest.mark.parametrize("init", ["he", "xavier", "pytorch"])
def test_softplus_is_the_slowest_at_the_best_rate_of_each(init):
    scene = says("activations", 5, "Softplus is still the slowest")
    *others, softplus = (
        at_best_rate(scene, 300, (0.1, 0.2, 0.3, 0.5), activation=name, init=init)
        for name in ("relu", "gelu", "tanh", "softplus")
    )
    assert max(others) < min(2 * min(others), softplus / 2)


def test_which_rate_kills_depends_on_the_optimizer():
    scene = says("dead-relu", 4, "at 0.3 it leaves only about one unit dead")

    def deaths(**changes):
        return np.median([dead(run).sum() for run in runs(scene, 300, **changes)])

    for init in INITS:
        assert deaths(init=init, lr=0.3) >= deaths(init=init, lr=0.01) + 2
    assert deaths(optimizer="sgd", lr=0.3) == approx(1, abs=0.5)


def test_most_dead_units_stay_dead():
    scene = says("dead-relu", 5, "Most dead units stay dead")
    for init in ("he", "pytorch"):
        early, *_, late = (
            np.concatenate(list(map(dead, now))) for now in every_so_often(scene, 100, 20, 40, init=init)
        )
        assert late[early].mean() > 0.6


def test_how_far_a_sigmoids_gradient_vanishes():
    def factor(run):
        first, *_, last = backprop(run.network, trace(run), run.problem.train.y)
        return np.sqrt(np.mean(last.weights**2) / np.mean(first.weights**2))

    scene = says("vanishing", 1, "about 46,000 to 350,000").changed({"hidden": [8] * 8})
    factors = list(map(factor, runs(scene)))
    assert (min(factors), max(factors)) == approx((46_000, 350_000), rel=0.02)
    for init in INITS:
        assert np.median(list(map(factor, runs(scene, init=init)))) > 10_000


def test_what_rescues_a_deep_network():
    sigmoid = says("vanishing", 2, "Higher rates and He start weights do not rescue it")
    small = says("vanishing", 4, "a higher rate does not help", "all ten seeds", "about 8 of 10")
    for rate in (0.1, 0.5, 2):
        assert not any(solved(sigmoid, 500, seeds=5, lr=rate, init=init) for init in ("xavier", "he"))
        assert solved(small, 500, lr=rate) == 0
    for activation in ("relu", "tanh"):
        assert solved(small, 500, activation=activation, init="he") == 10
    assert solved(says("vanishing", 3, "Tanh works here too"), 500, activation="tanh") == 10
    assert solved(small, 500, optimizer="adam", lr=0.003) == approx(8, abs=1)


def test_the_width_that_fits_a_sine_depends_on_the_start():
    scene = says("universal", 2, "about 9 of 10 seeds", "all ten seeds fail", "64 units and 2,000 steps")

    def fits(width, steps, init):
        return (losses(scene, steps, hidden=[width], init=init) < 0.003).sum()

    assert fits(8, 1000, "he") == approx(9, abs=1)
    assert fits(8, 1000, "pytorch") == 0
    assert min(fits(64, 2000, "he"), fits(64, 2000, "pytorch")) >= 8


@pytest.mark.parametrize("init", INITS)
def test_training_does_not_find_the_sawtooth(init):
    scene = says("depth", 7, "stays above 0.07")
    for rate in (0.003, 0.03, 0.1):
        assert losses(scene, 2000, seeds=2, init=init, lr=rate).min() > 0.07


@pytest.mark.parametrize("init", INITS)
def test_only_the_deep_network_solves_the_rings(init):
    assert solved(says("depth", 2, "at least 7 of 10 seeds"), 3000, init=init) >= 7
    wide = says("depth", 3, "other start weights", "so did ReLU and tanh")
    for activation in ("abs", "relu", "tanh"):
        for rate in (0.03, 0.3):
            assert scores(wide, 3000, seeds=1, init=init, activation=activation, lr=rate).max() < 0.9


def test_deep_relus_do_not_solve_the_rings():
    scene = says("depth", 2, "only about 80%")
    best = max(np.median(scores(scene, 3000, seeds=7, activation="relu", lr=rate)) for rate in (0.01, 0.03))
    assert best == approx(0.8, abs=0.05)


def test_deep_and_wide_both_solve_the_spirals():
    scene = says("depth", 4, "about 400 steps", "about 600", "more often than the deep one")
    deep = at_best_rate(scene, 1000, (0.01, 0.02, 0.03), every=50)
    wide = at_best_rate(scene, 1000, (0.03, 0.05, 0.1), every=50, hidden=[44])
    assert (deep, wide) == approx((400, 600), rel=0.2)
    deep = max(solved(scene, 2000, init="pytorch", lr=rate) for rate in (0.01, 0.03))
    assert deep < solved(scene, 2000, init="pytorch", hidden=[44])


def test_a_larger_batch_allows_a_larger_rate():
    scene = says("optimizers", 3, "about 0.001", "near 0.1", "a batch of 32 does about as well")

    def typical(batch, rate):
        return np.median(losses(scene, 400, "train", batch=batch, lr=rate))

    assert min(typical(1, rate) for rate in (0.03, 0.1, 0.2, 0.3, 1)) == approx(0.1, rel=0.5)
    assert (typical("full", 1), typical(32, 1)) == approx((0.001, 0.001), rel=0.6)


def test_tuned_optimizers_are_close():
    scene = says("optimizers", 5, "about 65 steps", "about 45", "twice as fast", "0.01 to 0.3", "0.3 to 2")
    rates = (0.003, 0.01, 0.03, 0.1, 0.3, 1, 2, 10)

    def typical(optimizer, init):
        options = {"goal": 0.99, "optimizer": optimizer, "init": init}
        return np.array([typical_steps(scene, 400, lr=rate, **options) for rate in rates])

    sgd, adam = typical("sgd", "he"), typical("adam", "he")
    assert (sgd.min(), adam.min()) == approx((65, 45), rel=0.2)
    assert np.array(rates)[np.isfinite(sgd)].tolist() == [0.3, 1, 2]
    assert np.array(rates)[np.isfinite(adam)].tolist() == [0.01, 0.03, 0.1, 0.3]
    assert typical("sgd", "pytorch").min() / typical("adam", "pytorch").min() == approx(2, abs=0.5)


def test_no_rate_suits_unscaled_houses():
    scene = says("houses", 2, "very slow for the other inputs")
    with np.errstate(all="ignore"):
        assert not any((scores(scene, 300, lr=10.0**-power) > 0.7).any() for power in range(1, 7))
    assert scores(scene, 300, standardize=1) == approx(0.9, abs=0.04)


def test_training_sometimes_finds_the_units_that_made_the_prices():
    scene = says("houses", 3, "about 6 of 10", "none of the ten", "2 of 10", "fit best of all")
    by_hand, learner = start(scene).network, scene.second.changed({"versus": ""})

    def has_our_units(run):
        ours, learned = forward(by_hand, run.problem.real.train.x).post[0], trace(run).post[0]
        learned = learned[:, learned.std(axis=0) > 0]
        return np.corrcoef(ours.T, learned.T)[:3, 3:].max(axis=1).min() > 0.95

    he = runs(learner, 1000)
    assert sum(score(run) >= 0.95 for run in he) == approx(6, abs=1)
    assert not any(map(has_our_units, he))
    ranked = sorted(runs(learner, 1000, init="pytorch"), key=score)
    assert list(map(has_our_units, ranked)) == [False] * 8 + [True] * 2
