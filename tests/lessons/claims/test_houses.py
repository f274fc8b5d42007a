"""What the lesson `houses` says."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.training.run import start
from nnlib import forward
from tests.seeds import (
    at_best_rate,
    losses,
    rates_for,
    refuted_by,
    runs,
    says,
    score,
    scores,
    trace,
)


def test_the_hand_wired_network_is_the_rule_of_the_prices(learn):
    student = learn("houses", 1)
    reads = student.a.run.network.layers[0].weights != 0
    assert reads.tolist() == [
        [True, True, False, False],
        [False, False, True, False],
        [False, False, True, True],
    ]
    assert student.answer == "Unit 1"
    assert student.a.test_score > 0.995


def test_unscaled_inputs_diverge(learn):
    student = learn("houses", 2)
    student.reads("up to 220", "only up to 5", "about 0.9")
    assert student.a.examples.x.max(axis=0)[:2] == approx([220, 5], rel=0.01)
    student.play()
    assert "diverged" in student.text("notices")
    assert student.answer == "The loss grows without limit"
    student.set("standardize", True)
    student.play()
    student.call("step", 300)
    assert student.a.test_score == approx(0.9, abs=0.03)


@pytest.mark.full
def test_no_rate_suits_unscaled_houses():
    scene = says("houses", 2, "very slow for the other inputs")
    with np.errstate(all="ignore"):
        assert not any((scores(scene, 300, lr=10.0**-power) > 0.7).any() for power in range(1, 7))
    assert scores(scene, 300, standardize=1) == approx(0.9, abs=0.04)


@pytest.mark.full
def test_standardising_helps_every_optimizer():
    scene = says("houses", 2, "Adam does not diverge", "also learns much faster")

    def helps(scene, steps):
        unscaled = at_best_rate(scene, steps, np.logspace(-6, 0, 13), goal=0.85)
        return 3 * at_best_rate(scene, steps, rates_for(scene), goal=0.85, standardize=1) < unscaled

    assert not refuted_by(helps, scene, 300)
    assert (losses(scene, 1500, optimizer="adam") < losses(scene, 0)).all()


def test_learned_units_are_not_ours(learn):
    student = learn("houses", 3)
    student.play()
    assert (student.a.run.network.parameters == student.a.run.origin).all()
    assert not student.b.run.cut.any()
    assert student.b.test_score == approx(student.a.test_score, abs=0.02)
    ours, learned = (forward(each.run.network, each.examples.x).post[0] for each in (student.a, student.b))
    assert max(np.corrcoef(ours[:, unit], learned[:, unit])[0, 1] for unit in range(3)) < 0.8
    assert student.answer == "No"


@pytest.mark.full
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
