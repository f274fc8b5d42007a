"""What the lesson `optimizers` says, step by step, and attempts to refute it."""

import math

import numpy as np
import pytest
from pytest import approx

from nn_playground.ui.toolkit.controls import SPECS
from nnlib import OPTIMIZERS
from nnlib.optimizers import Memory
from tests.seeds import (
    USUAL_RATE,
    at_best_rate,
    every_so_often,
    loss_of,
    losses,
    refuted_by,
    says,
    scores,
    typical_steps,
)
from tests.student import built_in, plain, words_of

RATES = np.array([rate for rate in SPECS["lr"].row.stops if rate >= 0.001])


def test_the_rate_must_be_neither_low_nor_high(learn):
    student = learn("optimizers", 1)
    student.reads("At 0.01", "From 0.3 to 1", "At 10")
    first = student.a.train.loss
    student.play()
    assert 0.2 < student.a.train.loss < first
    for rate, low, high in ((10.0, 0.4, 0.6), (0.3, 0.99, 1)):
        assert not student.reached
        student.set("lr", rate)
        student.click("reset")
        student.play()
        assert low <= student.a.test.accuracy <= high


def test_thirteen_steps_make_an_epoch(learn):
    student = learn("optimizers", 2)
    student.reads("Twelve batches of 32", "the 16 that are left")
    student.call("step", 12)
    assert len(student.a.run.state.waiting) == 16
    assert not student.reached
    student.click("step")
    assert student.a.run.state.step == int(student.answer)


def test_one_point_is_noisy_and_cheap(learn):
    student = learn("optimizers", 3)
    student.reads("160,000 points, and A at only 400", "close together", "about 0.001")
    curves = []
    for _ in range(100):
        student.call("step", 4)
        curves.append([student.a.train.loss, student.b.train.loss])
    rises = (np.diff(curves, axis=0) > 0).sum(axis=0)
    assert rises[1] == 0 < 25 < rises[0]
    assert student.answer.startswith("B")
    assert (student.a.run.state.epoch, student.b.run.state.epoch) == (1, 400)
    assert 1 < curves[-1][0] / curves[-1][1] < 2
    student.set("lr", 1.0)
    student.click("reset")
    student.play()
    assert student.b.train.loss == approx(0.001, rel=0.5)
    student.reads("A’s ends near 1")
    assert student.a.train.loss == approx(1, abs=0.05)


def test_adam_steps_by_the_rate(learn):
    student = learn("optimizers", 4)
    student.call("step")
    moves = np.abs(student.b.run.network.parameters - student.b.run.origin)
    assert moves[moves > 0] == approx(0.03, rel=0.02)
    student.play()
    assert student.b.train.loss < student.a.train.loss / 10
    assert student.answer == "Adam’s"


def test_the_formula_for_adam_is_the_one_that_trains():
    formulas = words_of(built_in()["optimizers"].steps[3])
    for part in ("m←0.9m+0.1g", "v←0.999v+0.001g2", "mˆ=m/(1−0.9t)", "vˆ=v/(1−0.999t)", "w←w−ηmˆvˆ+ϵ"):
        assert part in formulas
    m, v, memory = 0, 0, Memory()
    for t, g in enumerate([0.5, -2.0, 0.01], 1):
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        change, memory = OPTIMIZERS["adam"].update(np.array([g]), memory, 0.03)
        assert change == approx(-0.03 * (m / (1 - 0.9**t)) / math.sqrt(v / (1 - 0.999**t)))


def test_sgd_keeps_up_at_its_own_rate(learn):
    student = learn("optimizers", 5)
    student.reads("in under 100 steps")
    while not student.reached and student.a.run.state.step < 99:
        student.call("step")
    assert student.reached and student.answer == "Also under 100"
    student.reads("Adam’s loss also ends lower")
    student.play()
    assert student.b.train.loss < student.a.train.loss


def test_decay_comes_to_rest_at_the_bottom(learn):
    student = learn("optimizers", 6)
    student.reads("all ten seeds")
    student.play()
    assert student.b.train.loss < student.a.train.loss
    assert student.answer == "B, with decay"
    fixed, decaying = (losses(scene, 200, "train") for scene in student.scene.per_network())
    assert (decaying < fixed).all()


@pytest.mark.full
def test_a_larger_batch_allows_a_larger_rate():
    scene = says("optimizers", 3, "about 0.001", "good only for short steps", "It does about as well as B")

    def typical(batch, rate):
        return np.median(losses(scene, 400, "train", batch=batch, lr=rate))

    assert min(typical(1, rate) for rate in (0.03, 0.1, 0.2, 0.3, 1)) == approx(0.1, rel=0.5)
    assert (typical("full", 1), typical(32, 1)) == approx((0.001, 0.001), rel=0.6)


@pytest.mark.full
def test_tuned_optimizers_are_close():
    scene = says("optimizers", 5, "about 65 steps", "about 45", "twice as fast", "0.005 to 0.3", "0.2 to 2")

    def typical(optimizer, init):
        options = {"goal": 0.99, "optimizer": optimizer, "init": init}
        return np.array([typical_steps(scene, 400, lr=rate, **options) for rate in RATES])

    sgd, adam = typical("sgd", "he"), typical("adam", "he")
    assert (sgd.min(), adam.min()) == approx((65, 45), rel=0.2)
    assert (sgd[RATES == 1], adam[RATES == 0.1]) == approx((sgd.min(), adam.min()), rel=0.3)
    assert RATES[np.isfinite(sgd)].tolist() == [0.2, 0.3, 0.5, 1, 2]
    assert RATES[np.isfinite(adam)].tolist() == [0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3]
    assert typical("sgd", "pytorch").min() / typical("adam", "pytorch").min() == approx(2, abs=0.5)


@pytest.mark.full
def test_the_middle_rates_are_the_fast_ones():
    def claim(scene, steps):
        slow, *fast = (np.median(losses(scene, steps, "train", lr=rate)) for rate in (0.01, 0.3, 1))
        return max(fast) < slow / 3 and np.median(scores(scene, steps, lr=10)) < 0.55

    scene = says("optimizers", 1, "It trains by gradient descent", "From 0.3 to 1 it falls fast")
    assert not refuted_by(claim, scene, 400, but=USUAL_RATE)


@pytest.mark.full
def test_a_full_batch_is_smoother_but_single_points_get_further_for_the_work():
    def rises(scene, steps, batch):
        curves = [
            [loss_of(run, "train") for run in now] for now in every_so_often(scene, steps, 20, 5, batch=batch)
        ]
        return (np.diff(curves, axis=0) > 0).sum()

    def claim(scene, steps):
        single, full = (
            min(np.median(losses(scene, count, "train", batch=batch, lr=rate)) for rate in rates)
            for batch, count, rates in ((1, steps, [scene.lr]), ("full", steps // 400, RATES))
        )
        return single < full and 3 * rises(scene, steps, "full") < rises(scene, steps, 1)

    assert not refuted_by(claim, says("optimizers", 3, "For the same work", "jumps up and down"), 400)


@pytest.mark.full
def test_adam_wins_the_unfair_race():
    def claim(scene, steps):
        return (losses(scene, steps, "train", optimizer="adam") < losses(scene, steps, "train")).all()

    assert not refuted_by(claim, says("optimizers", 4, "this race was not fair"), 400, but=USUAL_RATE)


@pytest.mark.full
def test_sgd_at_its_best_rate_is_never_far_behind():
    def claim(scene, steps):
        sgd, adam = (
            at_best_rate(scene, steps, rates, goal=0.99, optimizer=name)
            for name, rates in (("sgd", (0.5, 1, 2)), ("adam", (0.05, 0.1, 0.2, 0.3)))
        )
        return adam < sgd < 3 * adam

    assert not refuted_by(claim, says("optimizers", 5, "near its best"), 400, but=[*USUAL_RATE, "longer"])


@pytest.mark.full
def test_decay_ends_closer_than_the_best_fixed_rate():
    def claim(scene, steps):
        fixed, decaying = (
            np.array([losses(scene, steps, "train", lr=rate, decay=decay) for rate in RATES[RATES < 0.5]])
            for decay in (0, steps)
        )
        floor = np.minimum(fixed, decaying).min(axis=0)  # Each seed has other points.
        return np.median(decaying - floor, axis=1).min() < np.median(fixed - floor, axis=1).min()

    scene = says("optimizers", 6, "With the best rate for each")
    assert claim(scene, 200)
    assert not refuted_by(claim, scene.changed({"weights": ""}), 200)


@pytest.mark.full
def test_each_line_of_the_pytorch_loop(learn):
    import torch

    student = learn("optimizers", 7)
    lines = [
        "loss = loss_fn(model(inputs), targets)",
        "optimizer.zero_grad()",
        "loss.backward()",
        "optimizer.step()",
    ]
    student.reads(*lines, "def train")
    shown = plain(student.html("code-text"))
    assert "def train" in shown and "shuffle=True" in shown and " ".join(lines) in shown

    def two_steps(lines):
        """For the loss w², from w = 1, at the rate 0.1."""
        w = torch.ones(1, requires_grad=True)
        names = {"model": w.mul, "loss_fn": torch.nn.MSELoss(), "optimizer": torch.optim.SGD([w], lr=0.1)}
        exec("\n".join(2 * lines), names | {"inputs": torch.ones(1), "targets": torch.zeros(1)})
        return w.item()

    assert two_steps(lines) == approx(1 - 0.1 * 2 - 0.1 * 1.6)
    assert two_steps([lines[0], *lines[2:]]) == approx(1 - 0.1 * 2 - 0.1 * (2 + 1.6))
    assert student.answer == "The gradients of all the steps add up"
