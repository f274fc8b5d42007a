"""What the lesson `digits` says."""

import numpy as np
import pytest

from nnlib import forward
from tests.seeds import (
    rates_for,
    refuted_by,
    runs,
    says,
    scores,
)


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


@pytest.mark.full
def test_the_middle_of_the_zero_is_negative_and_unused_pixels_fade():
    def holds(scene, steps):
        for run in runs(scene, steps, seeds=3):
            weights, unused = run.network.layers[0].weights, ~run.problem.train.x.any(axis=0)
            at_first = run.network.with_parameters(run.origin).layers[0].weights
            fades = np.abs(weights[:, unused]).mean() < 0.7 * np.abs(at_first[:, unused]).mean()
            if not (fades and (weights[0].reshape(8, 8)[3:5, 3:5] < 0).all()):
                return False
        return True

    assert not refuted_by(holds, says("digits", 2, "weights of unused pixels towards 0"), 500)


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
def test_a_hidden_layer_adds_little_at_the_best_rates():
    def adds_little(scene, steps):
        without, with_one = (
            max(
                np.median(scores(scene, steps, seeds=5, hidden=hidden, lr=rate))
                for rate in rates_for(scene, (0.3, 1, 3))
            )
            for hidden in ([], [32])
        )
        return 0.003 < with_one - without < 0.022

    scene = says("digits", 4, "one or two right answers in a hundred", "its best learning rate")
    assert not refuted_by(adds_little, scene, 1000)
