"""What the lesson `overfitting` says."""

import numpy as np
import pytest
from pytest import approx

from tests.seeds import (
    INITS,
    every_so_often,
    loss_of,
    losses,
    refuted_by,
    runs,
    says,
    variants,
)
from tests.student import scene_of, trained


def test_a_large_network_learns_the_noise(learn):
    student = learn("overfitting", 1)
    student.reads("15 training points", "more than 1,000 parameters", "below 0.01", "about 0.4")
    student.play()
    student.set("test-points", True)
    assert len(student.a.run.network.parameters) > 1000
    assert student.a.train.loss < 0.01 and student.a.test.loss == approx(0.4, abs=0.05)
    assert student.answer == "The points, with their noise"


@pytest.mark.full
def test_every_seed_follows_the_noise():
    def beats_the_true_wave_only_in_training(scene, steps):
        return all(
            loss_of(run, "train") < run.problem.noise_floor < loss_of(run) for run in runs(scene, steps)
        )

    assert not refuted_by(beats_the_true_wave_only_in_training, scene_of("overfitting", 1), 1000)


def test_the_test_loss_falls_and_rises(learn):
    student = learn("overfitting", 2)
    student.reads("at 0.09", "near 0.6")
    student.play()
    test = student.state.experiment.records[0].losses[:, 2]
    assert 2 * test.min() < test[0] and test[-1] == approx(0.6, abs=0.06)
    assert student.a.train.loss < 0.01 and student.a.run.problem.noise_floor == approx(0.09)
    assert student.answer == "Fall, and then rise"


def curves(scene, steps, split="test"):
    """A row for every tenth step, and a column for each seed."""
    return np.array([[loss_of(run, split) for run in now] for now in every_so_often(scene, steps, 10)])


@pytest.mark.full
def test_the_loss_of_every_seed_falls_and_rises():
    scene = says("overfitting", 2, "the worst of ten seeds", "near 0.23", "with all of them", "much slower")

    def falls_and_rises(scene, steps):
        test = curves(scene, steps)
        return (test.min(axis=0) < 0.9 * np.minimum(losses(scene, 0), test[-1])).all()

    assert refuted_by(falls_and_rises, scene, 500) <= {"sgd", "momentum"}
    ends = losses(scene, 500)
    assert ends.argmax() == 0 and np.median(ends) == approx(0.23, abs=0.005)
    slow = np.median(curves(*variants(scene, 500)["sgd"]), axis=1)
    assert slow.min() < slow[-1] < 0.14


def test_more_points_cure_it(learn):
    student = learn("overfitting", 3)
    student.reads("With 400 points", "near 0.1")
    assert trained(student.scene, 500).test.loss > 0.2
    student.set("points", 400)
    student.play()
    assert student.a.test.loss == approx(0.1, abs=0.015)


@pytest.mark.full
def test_more_points_help_under_the_whole_rule():
    def helps(scene, steps):
        many = losses(scene, steps, points=400)
        return (many < losses(scene, steps)).sum() >= 9 and np.median(many) == approx(0.1, abs=0.01)

    scene = says("overfitting", 3, "close to the noise floor")
    assert not refuted_by(helps, scene, 500)
    for init in ("he", "pytorch"):
        assert losses(scene, 500, points=400, init=init) == approx(0.1, abs=0.02)


def test_the_best_step_comes_early(learn):
    student = learn("overfitting", 4)
    student.reads("10 more points", "about 0.12", "about 0.6")
    assert (len(student.a.examples.x), len(student.a.run.problem.validation.x)) == (40, 10)
    assert student.a.test.loss == approx(0.6, abs=0.06) and not student.reached
    student.send("loss:best")
    student.settle()
    assert student.a.run.state.step < 50 and student.a.test.loss == approx(0.12, abs=0.01)


@pytest.mark.full
def test_stopping_early_gains_what_overfitting_would_lose():
    scene = says("overfitting", 4, "9 of 10 seeds", "from 0.22 to 0.14", "there is less to gain")

    def last_and_best(scene, steps):
        test = curves(scene, steps)
        return test[-1], test[curves(scene, steps, "validation").argmin(axis=0), range(10)]

    def gains(scene, steps):
        last, best = last_and_best(scene, steps)
        return np.median(best) < np.median(last) and (best < last).sum() >= 7

    assert not refuted_by(gains, scene, 500)
    for init in INITS:
        assert np.greater(*last_and_best(scene.changed({"init": init}), 500)).sum() >= 9
    assert np.median(last_and_best(scene, 500), axis=1) == approx([0.22, 0.14], abs=0.01)
    last, best = np.median(last_and_best(*variants(scene, 500)["sgd"]), axis=1)
    assert 0 < last - best < 0.02
