"""What the lessons on norms and skips, gates and digits say."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.summaries import gradient_sizes
from nnlib import forward
from tests.driver import numbers
from tests.seeds import INITS, runs, says, scores, solved


def first_over_last(student):
    first, *_, last = gradient_sizes(student.a)
    return first / last


def test_batch_norm_keeps_the_gradient(learn):
    student = learn("normalization", 1)
    student.reads("two new parameters", "no longer vanishes")
    count = len(student.a.run.network.parameters)
    assert first_over_last(student) < 0.01
    student.set("norm", "batch")
    assert len(student.a.run.network.parameters) == count + 2 * 8 * 16
    student.play()
    assert first_over_last(student) > 0.1


@pytest.mark.full
def test_batch_norm_needs_a_batch(learn):
    student = learn("normalization", 2)
    student.play()
    assert student.a.test.accuracy < 0.7 and student.answer == "No"
    student.set("batch", 32)
    student.play_again()


def test_layer_norm_takes_each_point_alone(learn):
    student = learn("normalization", 3)
    student.set("norm", "layer")
    student.play()
    sums = forward(student.a.run.network, student.a.examples.x[:1]).values[0]["normalized"]
    assert (sums.size, sums.mean(), sums.std(), student.answer) == (16, approx(0), approx(1, abs=1e-3), "No")


def test_skips_keep_the_gradient(learn):
    student = learn("normalization", 4)
    student.reads("over 100 times as large")
    before = gradient_sizes(student.a)[0]
    student.set("residual", True)
    assert gradient_sizes(student.a)[0] > 100 * before
    student.play()


@pytest.mark.full
def test_only_runs_with_a_norm_are_solved(learn):
    student = learn("normalization", 5)
    student.reads("no run is solved", "most runs are solved")
    plain, *normed = (row.solved for row in student.sweep().values())
    assert plain == 0 and min(normed) >= 3


@pytest.mark.full
def test_norms_and_skips_make_the_start_matter_less():
    scene = says(
        "normalization",
        5,
        "higher learning rates do not help",
        "The same is true with skip connections",
        "He",
    )
    assert not any(solved(scene, 400, lr=rate) for rate in (0.1, 0.3, 1))
    for init in ("pytorch", "he"):
        for repair in ({"norm": "batch"}, {"norm": "layer"}, {"residual": 1}):
            assert solved(scene, 400, init=init, **repair) >= 7
    assert solved(scene, 400, init="he") == 10
    tiny = says("normalization", 2, "at each rate that we tried")
    assert max(scores(tiny, 500, seeds=5, lr=rate).max() for rate in (0.003, 0.03, 0.1)) < 0.85


def test_a_gated_unit_multiplies(learn):
    student = learn("gating", 1)
    student.reads("x1=0.5 and x2=0.6", "by −10")
    x = student.a.examples.x
    assert student.a.trace.logits[:, 0] == approx(-10 * x[:, 0] * x[:, 1])
    assert numbers(student.text("phase-story"))[-3:] == [0.5, 0.6, float(student.answer)]


def test_one_gated_unit_learns_xor(learn):
    student = learn("gating", 2)
    student.play()
    assert student.b.test.accuracy < 0.9 and student.answer == "Only A, with the gate"


def test_circles_take_two_gated_units(learn):
    student = learn("gating", 3)
    student.reads("Two gated units can")
    student.play()
    assert not student.reached and student.answer == "No"
    student.set("width", 2)
    student.play()


@pytest.mark.full
@pytest.mark.parametrize("init", INITS)
def test_what_a_gate_saves(init):
    xor = says("gating", 2, "at least 7 of 10 seeds", "No learning rate").changed({"init": init})
    circles = says("gating", 3, "Six ordinary units solve both").changed({"init": init})
    assert solved(xor, 500) >= 7 and solved(circles, 500, hidden=[2]) >= 9
    for rate in (0.03, 0.1, 0.3):
        assert solved(xor, 500, gated=0, lr=rate) == solved(circles, 500, lr=rate) == 0
    assert min(solved(scene, 500, gated=0, hidden=[6]) for scene in (xor, circles)) >= 8


def test_digits_need_no_hidden_layer(learn):
    student = learn("digits", 1)
    student.reads("about 96%", "650 parameters")
    student.play()
    assert (round(student.a.test.accuracy, 2), len(student.a.run.network.parameters)) == (0.96, 650)
    assert student.answer == "More than 90%"


def test_the_weights_for_zero_are_a_ring(learn):
    student = learn("digits", 2)
    student.reads("a blue ring")
    student.play()
    for run in (student.a.run, *runs(student.scene, 500, seeds=3, init="pytorch")):
        picture = run.network.layers[0].weights[0].reshape(8, 8)
        assert (picture[3:5, 3:5] < 0).all() and (picture[3:6, 2] > 0).all() and (picture[3:6, 6] > 0).all()
    assert student.answer == "Orange"


def test_rows_are_true_digits(learn):
    student = learn("digits", 3)
    x, y = student.a.run.problem.test
    guesses = forward(student.a.run.network, x).logits.argmax(axis=1)
    row = np.bincount(guesses[y[:, 8] == 1], minlength=10)
    assert " ".join(map(str, [8, *row])) in student.text("output-table")
    assert row[1] > 0 and student.answer == "An 8 that was read as a 1"


def test_a_hidden_layer_adds_little(learn):
    student = learn("digits", 4)
    student.reads("2,410 parameters", "about 96%")
    assert len(student.a.run.network.parameters) == 2410
    assert [round(row.middle.score, 2) for row in student.sweep().values()] == [0.96, 0.97]
    assert student.answer == "About 97%"


@pytest.mark.full
@pytest.mark.parametrize("init", ["auto", "pytorch"])
def test_a_hidden_layer_adds_little_at_the_best_rates(init):
    scene = says("digits", 4, "one or two right answers in a hundred", "its best learning rate")
    without, with_one = (
        max(
            np.median(scores(scene, 1000, seeds=5, hidden=hidden, lr=rate, init=init))
            for rate in (0.01, 0.03)
        )
        for hidden in ([], [32])
    )
    assert 0.003 < with_one - without < 0.022
