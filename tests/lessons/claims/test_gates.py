"""What the lesson `gates` says, step by step, and attempts to refute it."""

import itertools

import numpy as np
import pytest

from tests.seeds import (
    refuted_by,
    runs,
    says,
)


def test_the_or_gate(learn):
    student = learn("gates", 1)
    student.reads("−0.5, 0.5, 0.5 and 1.5")
    assert student.a.trace.logits[:, 0].tolist() == [-0.5, 0.5, 0.5, 1.5]
    assert student.answer == "At least one"
    assert "4 of 4 right" in student.text("output-table")


@pytest.mark.parametrize("bias", [-1.99, -1.01])
def test_the_and_gate(learn, bias):
    student = learn("gates", 2)
    student.reads("two of the four points", "between −2 and −1")
    assert student.a.train.accuracy == 0.5
    for wrong in (-2.01, -2, -1, -0.99):
        student.type(wrong)
    assert not student.reached
    student.type(bias)


def test_no_single_unit_is_xor(learn):
    student = learn("gates", 3)
    x, y = student.a.examples
    tries = np.array(list(itertools.product(np.linspace(-2, 2, 17), repeat=3)))
    right = (np.sign(tries[:, :2] @ x.T + tries[:, 2:]) == 2 * y.T - 1).sum(axis=1)
    assert (right.max(), student.answer, student.a.train.accuracy) == (3, "Three", 0.75)


@pytest.mark.parametrize("bias", [-0.99, -0.01])
def test_two_units_and_an_or_are_xor(learn, bias):
    student = learn("gates", 4)
    student.reads("above −1 and below 0", "always answers 0")
    assert student.a.trace.post[0].tolist() == [[0, 0], [0, 1], [1, 0], [0, 0]]
    assert (student.a.trace.logits < 0).all()
    for undecided in (-1, 0):
        student.type(undecided)
    assert not student.reached
    student.type(bias)


def test_step_units_never_move(learn):
    student = learn("gates", 5)
    student.play()
    run = student.a.run
    assert student.answer == "Not at all"
    assert (run.network.parameters[:6] == run.origin[:6]).all()
    assert (run.network.parameters[6:] != run.origin[6:]).any()
    assert "moved 0" in student.text("unit-peers")


@pytest.mark.full
def test_nothing_moves_the_weights_of_step_units():
    def claim(scene, steps):
        return all((run.network.parameters[:6] == run.origin[:6]).all() for run in runs(scene, steps))

    assert not refuted_by(claim, says("gates", 5, "the gradient is 0"), 200)
