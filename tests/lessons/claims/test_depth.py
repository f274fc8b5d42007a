"""What the lesson `depth` says."""

import itertools

import numpy as np
import pytest
from pytest import approx

from nnlib import forward
from nnlib.datasets import sawtooth
from tests.seeds import (
    at_best_rate,
    losses,
    rates_for,
    refuted_by,
    says,
    scores,
    solved,
)


def test_matching_the_parameters(learn):
    student = learn("depth", 1)
    student.reads("24+72+72+9=177", "4×44+1=177")
    student.click("second-match")
    assert [layer.weights.size + layer.biases.size for layer in student.a.run.network.layers] == [
        24,
        72,
        72,
        9,
    ]
    assert student.b.run.settings.hidden == (int(student.answer),)
    assert len(student.b.run.network.parameters) == 177


def test_deep_beats_wide_on_the_rings(learn):
    student = learn("depth", 2)
    student.reads("nearly every point", "fewer than 70%")
    student.play()
    assert student.b.test.accuracy < 0.7 < 0.95 < student.a.test.accuracy
    assert student.answer == "A, the deep one"


@pytest.mark.full
def test_the_deep_network_needs_its_optimizer_and_activation():
    scene = says("depth", 2, "at least 7 of 10 seeds", "only about 75% to 80%")
    assert refuted_by(lambda scene, steps: solved(scene, steps) >= 7, scene, 3000) <= {"sgd", "rmsprop"}
    for other, rates in [({"activation": "relu"}, (0.01, 0.03)), ({"optimizer": "sgd"}, (0.1, 0.3))]:
        best = max(np.median(scores(scene, 3000, seeds=7, lr=rate, **other)) for rate in rates)
        assert 0.72 < best < 0.85


def test_no_rate_rescues_the_wide_network(learn):
    student = learn("depth", 3)
    student.reads("No rate solves the rings")
    assert [row.solved for row in student.sweep().values()] == [0] * 4


@pytest.mark.full
@pytest.mark.parametrize("activation", ["abs", "relu", "tanh"])
def test_the_wide_network_never_solves_the_rings(activation):
    def fails(scene, steps):
        return all(
            scores(scene, steps, seeds=2, lr=rate).max() < 0.9 for rate in rates_for(scene, (1, 3, 10))
        )

    wide = says("depth", 3, "other optimizers", "five times as many steps", "with ReLU or tanh units")
    assert not refuted_by(fails, wide.changed({"activation": activation}), 3000)


def test_both_solve_the_spirals(learn):
    student = learn("depth", 4)
    student.play()
    assert min(student.a.test.accuracy, student.b.test.accuracy) >= 0.95
    assert student.answer == "Both"


@pytest.mark.full
def test_deep_and_wide_both_solve_the_spirals():
    scene = says("depth", 4, "about 400 steps", "about 600", "more often than the deep one")
    deep = at_best_rate(scene, 1000, (0.01, 0.02, 0.03), every=50)
    wide = at_best_rate(scene, 1000, (0.03, 0.05, 0.1), every=50, hidden=[44])
    assert (deep, wide) == approx((400, 600), rel=0.2)
    deep = max(solved(scene, 2000, init="pytorch", lr=rate) for rate in (0.01, 0.03))
    assert deep < solved(scene, 2000, init="pytorch", hidden=[44])


@pytest.mark.full
def test_sgd_favours_the_deep_network_on_the_spirals():
    scene = says("depth", 4, "With SGD, the deep one succeeds more often").changed({"optimizer": "sgd"})
    wide = max(solved(scene, 2000, hidden=[44], lr=rate) for rate in (0.3, 1, 3))
    assert solved(scene, 2000, lr=0.3) > wide + 3


def test_four_layers_draw_eight_teeth(learn):
    student = learn("depth", 5)
    student.reads("1, 2, 4, 8", "25 parameters")
    network, x = student.a.run.network, np.linspace(-1, 1, 65)[:, None]
    teeth = [np.isclose(hidden @ [2, -4], 1).sum() for hidden in forward(network, x).post]
    assert teeth == [1, 2, 4, int(student.answer)]
    assert len(network.parameters) == 25
    assert student.a.test.loss < 1e-20


def test_eight_corners_cannot(learn):
    student = learn("depth", 6)
    student.reads("15 corners", "0.083", "below 0.03")
    assert (len(student.a.run.network.parameters), student.answer) == (25, "No")
    x = np.linspace(-1, 1, 241)[:-1] + 1 / 240
    y = sawtooth(x)
    assert y.var() == approx(0.083, abs=0.001)
    # No curve with eight corners beats the best nine straight pieces that need not even meet.
    error = np.full((241, 241), np.inf)
    for first, last in itertools.combinations(range(241), 2):
        u, v = x[first:last] - x[first:last].mean(), y[first:last] - y[first:last].mean()
        error[first, last] = v @ v - (u @ v) ** 2 / (u @ u or 1)
    best = error[0]
    for _ in range(8):
        best = (best[:, None] + error).min(axis=0)
    assert 0.03 < best[-1] / 240 < 0.04


def test_training_misses_the_teeth(learn):
    student = learn("depth", 7)
    student.play()
    assert min(student.a.train.loss, student.a.test.loss) > 0.07
    student.reads("most of the units die")
    assert sum(layer.dead.sum() for layer in student.a.health) > 4
    assert student.answer == "About that of a flat line"


@pytest.mark.full
def test_training_does_not_find_the_sawtooth():
    def fails(scene, steps):
        return all(losses(scene, steps, lr=rate).min() > 0.07 for rate in rates_for(scene, (0.1, 1, 3)))

    assert not refuted_by(fails, says("depth", 7, "stays above 0.07", "optimizers"), 2000)


@pytest.mark.full
def test_circuits_for_an_odd_number_of_ones(learn):
    student = learn("depth", 8)
    student.reads("128 of the 256", "129 gates", "45 gates", "32,769", "one hidden layer of 8 units")
    network, patterns = student.a.run.network, np.array(list(itertools.product((0.0, 1.0), repeat=8)))
    assert forward(network, patterns[:4, -2:]).post[0].tolist() == [[0, 0], [0, 1], [1, 0], [0, 0]]
    odd = patterns.sum(axis=1) % 2

    results, gates = list(patterns.T), 0
    while len(results) > 1:
        pair = np.column_stack([results.pop(0), results.pop(0)])
        results.append(1.0 * (forward(network, pair).logits[:, 0] > 0))
        gates += sum(network.sizes[1:])
    assert (results[0] == odd).all() and gates == int(student.answer)

    # Flipping any one input changes the answer, so no AND gate can stand for two patterns.
    assert all((odd != odd[np.arange(256) ^ (1 << bit)]).all() for bit in range(8))
    assert (odd.sum() + 1, 3 * (16 - 1), 2**16 // 2 + 1) == (129, 45, 32_769)

    at_least = patterns @ np.ones((8, 8)) - np.arange(0.5, 8) > 0
    assert (at_least @ ([1, -1] * 4) == odd).all()
