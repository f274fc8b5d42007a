"""What the lesson `features` says, step by step, and attempts to refute it."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from nnlib import evaluate
from tests.seeds import loss_of, refuted_by, runs, says, score, solved
from tests.student import is_straight


def test_the_product_is_the_feature_for_xor(learn):
    student = learn("features", 1)
    x, y = student.a.examples
    assert ((x[:, 0] * x[:, 1] < 0) == y[:, 0]).all()
    student.set("inputs", ["x1", "x2", "x1-squared", "x2-squared"])
    student.play()
    assert not student.reached
    student.set("inputs", ["x1", "x2", "product"])
    student.play()
    assert student.answer == "x1x2"


def test_neither_learned_feature_is_enough(learn):
    student = learn("features", 2)
    student.reads("Neither solves XOR alone")
    student.play()
    for feature in student.a.trace.post[0].T:
        right = ((feature > feature[:, None]) == student.a.examples.y[:, 0]).mean(axis=1)
        assert np.maximum(right, 1 - right).max() < 0.8


def test_the_border_is_straight_in_hidden_space(learn):
    student = learn("features", 3)
    student.reads("two groups of one colour end in the same corner")
    student.play()
    hidden = student.a.trace.post[0]
    assert is_straight(hidden, student.a.trace.logits)
    assert student.answer == "One straight line"
    centres = [hidden[corner::4].mean(axis=0) for corner in range(4)]
    assert min(np.linalg.norm(centres[corner] - centres[corner + 2]) for corner in (0, 1)) < 0.2


def test_one_feature_less_loses_a_cluster(learn):
    student = learn("features", 4)
    student.reads("at least one whole group is wrong")
    assert student.a.test.accuracy > 0.95
    student.click("unit-switch")
    right = (student.a.trace.logits > 0) == student.a.examples.y
    assert min(right[corner::4].mean() for corner in range(4)) == 0
    student.click("unit-switch")
    assert student.a.test.accuracy > 0.95


def test_a_hill_lies_between_two_equal_networks(learn):
    student = learn("features", 5)
    student.reads("Halfway, the two units are equal")
    student.settle()
    [along], losses = student.state.surface.ticks, student.state.surface.losses
    near, halfway, far = np.interp([0, 0.5, 1], along, losses)
    assert near == approx(far, rel=0.05) and halfway > 20 * near
    assert student.answer == "Much higher"
    assert "not convex" in student.text("landscape-note")


@pytest.mark.full
def test_the_product_always_solves_xor():
    def claim(scene, steps):
        return solved(scene, steps, inputs="x1,x2,product") == 10 and not solved(scene, steps)

    assert not refuted_by(claim, says("features", 1, "are not enough for it"), 300)


@pytest.mark.full
def test_two_units_are_only_just_enough():
    def claim(scene, steps):
        return solved(scene, steps, hidden=[1]) == 0 and 5 <= solved(scene, steps) <= 9

    scene = says("features", 2, "only just enough", "about 7 of 10")
    assert solved(scene, 600) == approx(7, abs=1)
    assert not refuted_by(claim, scene, 600)


@pytest.mark.full
def test_every_solution_has_a_hill_before_its_mirror_image():
    def halfway(run):
        hidden, output = run.network.layers
        parts = [hidden.weights[::-1], hidden.biases[::-1], output.weights[:, ::-1], output.biases]
        mirror = np.concatenate([part.ravel() for part in parts])
        far, middle = (
            evaluate(replace(run.network, parameters=place), run.problem.train).loss
            for place in (mirror, (mirror + run.network.parameters) / 2)
        )
        assert far == approx(loss_of(run, "train"))
        return middle / far

    def claim(scene, steps):
        return min(halfway(run) for run in runs(scene, steps) if score(run) >= 0.95) > 3

    assert not refuted_by(claim, says("features", 5, "a hill between two valleys"), 600)
