"""What the lesson `dead-relu` says."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.summaries import distances_moved
from nn_playground.training.run import start
from tests.bench import Bench
from tests.seeds import (
    INITS,
    dead,
    every_so_often,
    refuted_by,
    runs,
    says,
    trace,
)


def test_a_killed_unit_has_no_gradient(learn):
    student = learn("dead-relu", 1)
    student.reads("0 of 400")
    student.click("unit-kill")
    weights, biases = student.a.gradients[0]
    assert [*weights[0], biases[0]] == [0, 0, 0]
    assert student.answer == "Exactly 0"
    assert "active on 0 of 400" in student.text("unit-title")


@pytest.mark.full
def test_about_half_of_the_units_give_zero():
    scene = says("dead-relu", 1, "active on 200 of the points", "about half of a ReLU network’s hidden units")
    assert (trace(start(scene)).pre[0][:, 0] > 0).sum() == 200

    def is_about_half(scene, steps):
        shares = [np.median((np.hstack(trace(run).post) == 0).mean(axis=1)) for run in runs(scene, steps)]
        return 0.25 <= np.median(shares) <= 0.75

    assert not refuted_by(is_about_half, scene, 300)
    assert not refuted_by(is_about_half, scene.changed({"hidden": [16, 16]}), 300)


def test_a_unit_dead_from_the_start_never_moves(learn):
    student = learn("dead-relu", 2)
    assert student.a.health[0].dead.tolist() == [True, False, False, False]
    student.play()
    moved = distances_moved(student.a.run, 0)
    assert moved[0] == 0 < moved[1:].min()
    assert student.answer == "Not at all"


@pytest.mark.full
def test_no_optimizer_moves_a_dead_unit_of_the_first_layer():
    def stays(scene, steps):
        return all(distances_moved(run, 0)[0] == 0 and dead(run)[0] for run in runs(scene, steps))

    assert not refuted_by(stays, says("dead-relu", 2, "however long we train"), 300, but=INITS)


def test_a_leak_rescues_the_unit_under_adam_only(learn):
    student = learn("dead-relu", 3)
    student.reads("stays inactive for all 300 steps")
    student.click("unit-leaky")
    assert not student.reached
    student.play()
    plain = Bench(student.scene.changed({"activation": "leaky-relu", "optimizer": "sgd"}))
    for _ in range(300):
        plain.advance(1)
        assert plain.metrics[0].health[0].active[0] == 0


@pytest.mark.full
def test_a_leak_makes_a_rescue_possible_but_not_certain():
    scene = says("dead-relu", 3, "30 times as long", "not certain").changed({"activation": "leaky-relu"})

    def active(scene, steps, **changes):
        return np.array([(trace(run).pre[0][:, 0] > 0).sum() for run in runs(scene, steps, **changes)])

    assert refuted_by(lambda *case: active(*case).min() >= 20, scene, 300, but=INITS) == {"sgd", "momentum"}
    assert not active(scene, 1500, optimizer="sgd", lr=30 * scene.lr).any()


def test_a_high_rate_kills(learn):
    student = learn("dead-relu", 4)
    student.reads("about six of the 16", "about one", "still solve this")
    rows = student.sweep()
    assert rows["0.3"].solved == 10
    dead = {rate: row.median_dead for rate, row in rows.items()}
    assert (dead["0.01"], dead["0.3"]) == approx((1, 6), abs=1)
    assert student.answer == max(dead, key=dead.get)


@pytest.mark.full
def test_which_rate_kills_depends_on_the_optimizer():
    scene = says("dead-relu", 4, "at 0.3 it leaves only about one unit dead", "3, it kills about half")

    def deaths(scene, steps=300, **changes):
        return np.median([dead(run).sum() for run in runs(scene, steps, **changes)])

    def long_steps_kill(scene, steps):
        return deaths(scene, steps, lr=10 * scene.lr) > deaths(scene, steps, lr=scene.lr / 3)

    assert not refuted_by(long_steps_kill, scene, 300)
    for init in INITS:
        assert deaths(scene, init=init, lr=0.3) >= deaths(scene, init=init, lr=0.01) + 2
    assert deaths(scene, optimizer="sgd", lr=0.3) == approx(1, abs=0.5)
    assert deaths(scene, optimizer="sgd", lr=3) == approx(8, abs=2)


def test_a_second_layer_unit_wakes_without_having_moved(learn):
    student = learn("dead-relu", 5)
    assert "dead now" in student.text("unit-title")
    while student.a.health[1].dead[5]:
        student.call("step")
    assert student.a.run.state.step > 10
    assert distances_moved(student.a.run, 1)[5] == 0
    assert student.answer == "Yes"
    student.play()


@pytest.mark.full
def test_most_dead_units_stay_dead():
    def most_stay(scene, steps):
        early, *_, late = (
            np.concatenate(list(map(dead, now))) for now in every_so_often(scene, steps, 20, 40)
        )
        return late[early].mean() > 0.6

    assert not refuted_by(most_stay, says("dead-relu", 5, "most dead units stayed dead"), 100)
