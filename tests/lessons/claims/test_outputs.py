"""What the lesson `outputs` says, step by step, and attempts to refute it."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from pytest import approx

from nnlib import predict
from tests.seeds import loss_of, rates_for, refuted_by, runs, says, scores
from tests.student import scene_of


def test_a_real_number(learn):
    student = learn("outputs", 1)
    student.play()
    z, y = student.a.trace.logits, student.a.examples.y
    assert student.a.train.loss == approx(np.mean((z - y) ** 2))
    assert y.min() < 0
    for name in ("Gaussian", "MSELoss"):
        student.reads(name)
        assert name in student.text("output-head")


def test_two_classes(learn):
    student = learn("outputs", 2)
    student.reads("4.6", "5×0.69≈3.5")
    sure, unsure = (
        student.a.run.network.head.loss(np.array([[z]]), np.ones((1, 1))) for z in (-math.log(99), 0)
    )
    assert (sure, 5 * unsure) == approx((4.6, 3.5), abs=0.05)
    assert student.answer.startswith("One prediction")
    student.reads("BCEWithLogitsLoss")
    for name in ("Bernoulli", "BCEWithLogitsLoss"):
        assert name in student.text("output-head")


def test_three_classes(learn):
    student = learn("outputs", 3)
    student.reads("fewer than half right", "add up to 1", "0.67, 0.24 and 0.09")
    assert student.a.run.network.head.predict(np.array([[2.0, 1, 0]]))[0] == approx(
        [0.67, 0.24, 0.09], abs=0.005
    )
    student.play(limit=500)
    assert student.a.test.accuracy < 0.5
    student.set("depth", 2)
    student.play()
    assert predict(student.a.run.network, student.a.examples.x).sum(axis=1) == approx(1)
    student.reads("CrossEntropyLoss")
    for name in ("categorical", "CrossEntropyLoss"):
        assert name in student.text("output-head")


def test_labels_need_not_sum_to_one(learn):
    student = learn("outputs", 4)
    student.reads("lies in all three", "BCEWithLogitsLoss")
    student.play()
    x, y = (part[[student.state.selection.point]] for part in student.a.examples)
    assert y.tolist() == [[1, 1, 1]]
    assert predict(student.a.run.network, x).sum() > 2.8
    assert student.answer == "Nearly 3"
    assert "BCEWithLogitsLoss" in student.text("output-head")


@pytest.mark.full
def test_without_a_hidden_layer_it_is_linear_or_logistic_regression():
    """Training ends where the methods of statistics do: least squares, and Newton's method."""
    simplest = {"seeds": 3, "hidden": [], "batch": "full", "optimizer": "momentum", "lr": 0.3}
    for run in runs(says("outputs", 1, "linear regression"), 1000, **simplest):
        x, y = run.problem.train
        assert run.network.parameters == approx(np.polyfit(x[:, 0], y[:, 0], 1))
    for run in runs(says("outputs", 2, "logistic regression"), 3000, **simplest):
        x, y = np.column_stack([run.problem.train.x, np.ones(400)]), run.problem.train.y[:, 0]
        weights = np.zeros(3)
        for _ in range(20):
            p = 1 / (1 + np.exp(-x @ weights))
            weights -= np.linalg.solve((x.T * p * (1 - p)) @ x, x.T @ (p - y))
        assert run.network.parameters == approx(weights, abs=1e-3)


@pytest.mark.full
def test_three_spirals_need_a_hidden_layer():
    def claim(scene, steps):
        straight = max(np.median(scores(scene, steps, seeds=5, lr=rate)) for rate in rates_for(scene))
        return straight < 0.5 and np.median(scores(scene, 1500, seeds=5, hidden=[8, 8])) > 0.6

    assert not refuted_by(claim, says("outputs", 3, "fewer than half right", "Hidden layers bend them"), 300)


@pytest.mark.full
def test_three_labels_share_no_total():
    def claim(scene, steps):
        totals = []
        for run in runs(scene, steps, seeds=5):
            x, y = run.problem.train
            totals.append(np.median(predict(run.network, x[y.all(axis=1)]).sum(axis=1)))
        return min(totals) > 2.5

    assert not refuted_by(claim, says("outputs", 4, "each output has its own sigmoid"), 500)


@pytest.mark.full
def test_a_loss_is_a_negative_log_likelihood(learn):
    student = learn("outputs", 5)
    student.reads("0.5×0.2=0.1", "0.69 and 1.61", "It is 2.3", "Bernoulli", "categorical", "Gaussian")
    assert -np.log([0.5, 0.2, 0.1]) == approx([0.69, 1.61, 2.3], abs=0.005)
    assert student.answer == "0.69+1.61"
    x, y = student.a.examples
    p = predict(student.a.run.network, x)
    assert -math.log(np.where(y, p, 1 - p).prod()) == approx(len(y) * student.a.train.loss)

    [run], s = runs(scene_of("outputs", 1), 20, seeds=1), 0.3
    x, y = run.problem.train
    heights = [NormalDist(z, s).pdf(target) for z, target in np.hstack([predict(run.network, x), y])]
    by_formula = loss_of(run, "train") / (2 * s**2) + math.log(s * math.sqrt(2 * math.pi))
    assert -np.log(heights).mean() == approx(by_formula)
