"""What the lessons on overfitting, regularization and capacity say."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.summaries import NEAR_ZERO, all_weights
from nn_playground.analysis.sweep import bias_and_variance, final_losses
from nnlib import predict
from tests.seeds import INITS, every_so_often, loss_of, losses, runs, says
from tests.student import trained

INPUTS = np.linspace(-0.99, 0.99, 100)[:, None]


def share_near_zero(run):
    return np.mean(np.abs(all_weights(run)) < NEAR_ZERO)


def parts(scene, steps=2000, **options):
    """The squared bias and the variance of ten fits of the wave."""
    fits = np.array([predict(run.network, INPUTS) for run in runs(scene, steps, **options)])
    return np.array([np.mean((fits.mean(axis=0) - np.sin(np.pi * INPUTS)) ** 2), fits.var(axis=0).mean()])


def test_a_large_network_learns_the_noise(learn):
    student = learn("overfitting", 1)
    student.reads("15 training points", "more than 1,000 parameters", "below 0.01", "about 0.4")
    student.play()
    student.set("test-points", True)
    assert len(student.a.run.network.parameters) > 1000
    assert student.a.train.loss < 0.01 and student.a.test.loss == approx(0.4, abs=0.05)
    assert student.answer == "The points, with their noise"


def test_the_test_loss_falls_and_rises(learn):
    student = learn("overfitting", 2)
    student.reads("at 0.09", "near 0.6")
    student.play()
    test = student.state.experiment.records[0].losses[:, 2]
    assert 2 * test.min() < test[0] and test[-1] == approx(0.6, abs=0.06)
    assert student.a.train.loss < 0.01 and student.a.run.problem.noise_floor == approx(0.09)
    assert student.answer == "Fall, and then rise"


def test_more_points_cure_it(learn):
    student = learn("overfitting", 3)
    student.reads("With 400 points", "near 0.1")
    assert trained(student.scene, 500).test.loss > 0.2
    student.set("points", 400)
    student.play()
    assert student.a.test.loss == approx(0.1, abs=0.015)


def test_the_best_step_comes_early(learn):
    student = learn("overfitting", 4)
    student.reads("10 more points", "about 0.12", "about 0.6")
    assert (len(student.a.examples.x), len(student.a.run.problem.validation.x)) == (40, 10)
    assert student.a.test.loss == approx(0.6, abs=0.06) and not student.reached
    student.send("loss:best")
    student.settle()
    assert student.a.run.state.step < 50 and student.a.test.loss == approx(0.12, abs=0.01)


@pytest.mark.full
@pytest.mark.parametrize("init", ["he", "pytorch"])
def test_every_seed_overfits_and_gains_by_stopping_or_by_more_points(init):
    says("overfitting", 2, "the worst of ten seeds", "with all of them")
    scene = says("overfitting", 4, "at least 9 of 10 seeds")
    moments = list(every_so_often(scene, 500, 10, init=init))
    test, validation = (
        np.array([[loss_of(run, split) for run in now] for now in moments])
        for split in ("test", "validation")
    )
    assert (test.min(axis=0) < 0.9 * np.minimum(losses(scene, 0, init=init), test[-1])).all()
    assert init != "he" or test[-1].argmax() == 0
    assert (test[validation.argmin(axis=0), range(10)] < test[-1]).sum() >= 9
    assert losses(says("overfitting", 3), 500, points=400, init=init) == approx(0.1, abs=0.02)


def test_l2_trades_train_loss_for_test_loss(learn):
    student = learn("regularization", 1)
    student.reads("about 0.14", "about 0.6")
    student.play()
    assert (student.b.test.loss, student.a.test.loss) == approx((0.14, 0.6), rel=0.1)
    assert student.b.train.loss > 10 * student.a.train.loss
    assert student.answer == "Test"


def test_the_test_loss_is_a_u(learn):
    student = learn("regularization", 2)
    student.reads("the train loss is high too")
    train, test = np.array([final_losses(row)[1] for row in student.sweep().values()]).T
    assert test[0] > test[1] > test[2] < test[3] and student.answer == "0.03"
    assert train[3] > 0.25
    assert share_near_zero(trained(student.scene, 500, l2=0.3).run) > 0.99


def test_l1_leaves_few_weights(learn):
    student = learn("regularization", 3)
    student.reads("about 99%", "within 0.01 of 0", "about equal", "not exactly 0")
    student.play()
    assert share_near_zero(student.a.run) < 0.8 and share_near_zero(student.b.run) == approx(0.99, abs=0.005)
    assert student.b.test.loss == approx(student.a.test.loss, rel=0.1)
    assert all_weights(student.b.run).all()
    assert student.answer == "B, with L1"


def test_dropout_helps(learn):
    student = learn("regularization", 4)
    student.reads("near 0.18")
    student.set("dropout", 0.5)
    student.play()
    assert student.a.test.loss == approx(0.18, abs=0.02)


@pytest.mark.full
@pytest.mark.parametrize("init", ["he", "xavier"])
def test_regularization_wins_with_every_seed(init):
    says("regularization", 4, "all ten seeds")
    scene = says("regularization", 1, "all ten seeds", "A lower learning rate also helps A").changed(
        {"init": init}
    )
    plain, l2, l1 = losses(scene, 500), runs(scene, 500, l2=0.03), runs(scene, 500, l1=0.01)
    assert (list(map(loss_of, l2)) < plain).all() and (losses(scene, 500, dropout=0.5) < plain).all()
    assert (losses(scene, 500, lr=0.0003) < plain).all()
    assert max(map(share_near_zero, l2)) < min(map(share_near_zero, l1))


def test_one_unit_cannot_follow_the_wave(learn):
    student = learn("capacity", 1)
    student.reads("With three units")
    student.play()
    assert not student.reached and student.answer == "No"
    student.set("width", 3)
    student.play()


def test_one_unit_has_a_large_bias(learn):
    student = learn("capacity", 2)
    student.reads("about 0.08")
    assert bias_and_variance(student.sweep()["1"]).squared_bias == approx(0.08, abs=0.005)


def test_many_units_have_a_large_variance(learn):
    student = learn("capacity", 3)
    student.reads("3 units give the smallest total")
    one, three, many = map(bias_and_variance, student.sweep().values())
    assert many.variance > three.variance > one.variance and student.answer == "64 units"
    assert many.squared_bias < one.squared_bias / 5
    assert sum(three) < min(sum(one), sum(many))


@pytest.mark.full
def test_more_points_lower_the_variance(learn):
    student = learn("capacity", 4)
    student.reads("less than a third")
    few, many = map(bias_and_variance, student.sweep().values())
    assert many.variance < few.variance / 3 and few.squared_bias < 0.01
    assert student.answer == "The variance"


@pytest.mark.full
def test_bias_and_variance_with_other_starts_and_rates():
    says("capacity", 1, "no learning rate cures it")
    says("capacity", 4, "Its squared bias stays")
    scene = says("capacity", 3, "stopped early can do as well")
    for init in INITS[1:]:
        one, three, many = (parts(scene, hidden=[width], init=init) for width in (1, 3, 64))
        assert many[0] < one[0] / 3 and many[1] > 2 * one[1]
        assert three.sum() < min(one.sum(), many.sum())
    assert min(parts(scene, lr=rate, points=200)[0] for rate in (0.01, 0.1, 0.3)) > 0.05
    assert parts(scene, 300, hidden=[64]).sum() < 1.1 * parts(scene, hidden=[3]).sum()
