"""What the lesson `regularization` says."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.summaries import NEAR_ZERO, all_weights
from nn_playground.analysis.sweep import final_losses
from tests.seeds import (
    INITS,
    losses,
    refuted_by,
    runs,
    says,
)
from tests.student import trained


def share_near_zero(run):
    return np.mean(np.abs(all_weights(run)) < NEAR_ZERO)


def typical(scene, steps, **changes):
    return np.median(losses(scene, steps, **changes))


def test_l2_trades_train_loss_for_test_loss(learn):
    student = learn("regularization", 1)
    student.reads("about 0.14", "about 0.6")
    student.play()
    assert (student.b.test.loss, student.a.test.loss) == approx((0.14, 0.6), rel=0.1)
    assert student.b.train.loss > 10 * student.a.train.loss
    assert student.answer == "Test"


@pytest.mark.full
def test_the_penalty_is_half_the_sum_of_squares():
    scene = says("regularization", 1, "Half of that sum", "λ2(w12+w22+⋯)").changed({"optimizer": "sgd"})
    plain, penalised = (runs(scene, 1, seeds=1, l2=strength)[0] for strength in (0, 0.03))
    pull = (plain.network.parameters - penalised.network.parameters) / scene.lr
    w = plain.origin
    assert pull == approx(0.03 / 2 * ((w + 1e-4) ** 2 - (w - 1e-4) ** 2) / 2e-4, abs=1e-9)


@pytest.mark.full
def test_l2_wins_with_every_seed_and_at_the_losers_best_rate():
    scene = says("regularization", 1, "A overfits most", "0.11 for B and 0.23 for A", "all ten seeds")
    plain, penalised = losses(scene, 500), losses(scene, 500, l2=0.03)
    assert plain.argmax() == 0 and (penalised < plain).all()
    assert np.median([penalised, plain], axis=1) == approx([0.11, 0.23], abs=0.005)
    assert np.median(penalised) < min(typical(scene, 500, lr=rate) for rate in (0.0001, 0.0003, 0.001))


def test_the_test_loss_is_a_u(learn):
    student = learn("regularization", 2)
    student.reads("the train loss is high too")
    train, test = np.array([final_losses(row)[1] for row in student.sweep().values()]).T
    assert test[0] > test[1] > test[2] < test[3] and student.answer == "0.03"
    assert train[3] > 0.25
    assert share_near_zero(trained(student.scene, 500, l2=0.3).run) > 0.99


@pytest.mark.full
def test_the_u_survives_the_whole_rule():
    def is_a_u(scene, steps):
        none, weak, right, strong = (typical(scene, steps, l2=each) for each in (0, 0.003, 0.03, 0.3))
        return none > weak > right < strong

    assert not refuted_by(is_a_u, says("regularization", 2, "lowest at 0.03"), 500)


def test_l1_leaves_few_weights(learn):
    student = learn("regularization", 3)
    student.reads("about 99%", "within 0.01 of 0", "about equal", "not exactly 0")
    student.play()
    assert share_near_zero(student.a.run) < 0.8 and share_near_zero(student.b.run) == approx(0.99, abs=0.005)
    assert student.b.test.loss == approx(student.a.test.loss, rel=0.1)
    assert all_weights(student.b.run).all()
    assert student.answer == "B, with L1"


@pytest.mark.full
def test_both_penalties_shrink_and_l1_leaves_fewer_weights():
    says("regularization", 5, "L1 leaves fewer in use")
    scene = says("regularization", 3, "about 70%", "about 3%").changed({"l2": 0})

    def ends(scene, steps):
        return [runs(scene, steps, **penalty) for penalty in ({}, {"l2": 0.03}, {"l1": 0.01})]

    def is_in_order(scene, steps):
        trios = ends(scene, steps)
        none, l2, l1 = (list(map(share_near_zero, each)) for each in trios)
        free, *penalised = ([np.abs(all_weights(run)).mean() for run in each] for each in trios)
        return max(none) < min(l2) and max(l2) < min(l1) and np.max(penalised) < min(free)

    assert not refuted_by(is_in_order, scene, 500)
    assert [share_near_zero(each[0]) for each in ends(scene, 500)] == approx([0.03, 0.7, 0.99], abs=0.025)


def test_dropout_helps(learn):
    student = learn("regularization", 4)
    student.reads("near 0.18")
    student.set("dropout", 0.5)
    student.play()
    assert student.a.test.loss == approx(0.18, abs=0.02)


@pytest.mark.full
@pytest.mark.parametrize("init", INITS)
def test_dropout_helps_at_the_same_rate(init):
    scene = says("regularization", 4, "our picked seed", "from 0.23 to 0.13").changed({"init": init})
    plain, dropped = losses(scene, 500), losses(scene, 500, dropout=0.5)
    assert (dropped < plain).all()
    assert init != "he" or np.median([plain, dropped], axis=1) == approx([0.23, 0.13], abs=0.005)


@pytest.mark.full
def test_slow_training_does_as_well_as_dropout(learn):
    student = learn("regularization", 5)
    student.reads("B is even a little better", "still 0.13", "from 0.11 to about 0.16")
    student.click("sweep-run")
    student.settle()
    dropped, slow = (row.middle.score for row in student.state.work.sweep.rows)
    assert 0 < slow - dropped < 0.05 and student.answer == "They will be close"
    a, b = (one.changed({"compare": 0}) for one in student.scene.per_network())
    assert [typical(a, 2500), typical(b, 500), typical(b, 2500)] == approx([0.13, 0.11, 0.16], abs=0.006)


@pytest.mark.full
def test_dropout_does_not_beat_the_best_rate_without_it():
    def is_no_better(scene, steps):
        slow = min(typical(scene, steps, dropout=0, lr=scene.lr * by) for by in (0.01, 0.03, 0.1))
        return slow < min(typical(scene, steps, lr=scene.lr * by) for by in (0.3, 1, 3))

    assert not refuted_by(
        is_no_better, says("regularization", 5, "did not beat that with any optimizer"), 500
    )
