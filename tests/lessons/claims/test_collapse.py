"""What the lesson `collapse` says, step by step, and attempts to refute it."""

import numpy as np
import pytest
from pytest import approx

from nnlib import predict
from nnlib.extras.surgery import collapse
from tests.seeds import INITS, rates_for, refuted_by, runs, says, score, solved, trace
from tests.student import is_straight, scene_of


def test_identity_layers_stay_straight(learn):
    student = learn("collapse", 1)
    student.reads("177 of them")
    student.play()
    assert len(student.a.run.network.parameters) == 177
    assert is_straight(student.a.examples.x, np.hstack(student.a.trace.pre))
    assert student.answer == "A straight line"


def test_two_layers_multiplied_out(learn):
    student = learn("collapse", 2)
    student.reads("h1=x1+2x2+1", "h2=3x1−x2", "z=2h1+h2−1", "All layers multiplied out")
    assert student.a.run.network.parameters.tolist() == [1, 2, 3, -1, 1, 0, 2, 1, -1]
    assert collapse(student.a.run.network).parameters.tolist() == [5, 3, 1]
    assert student.answer == "5x1+3x2+1"
    assert "All layers multiplied out" in student.text("matrices")


def test_eight_layers_multiplied_out(learn):
    student = learn("collapse", 3)
    student.reads("537 parameters")
    student.set("depth", 8)
    network, x = student.a.run.network, student.a.examples.x
    assert (len(network.parameters), len(collapse(network).parameters)) == (537, 3)
    assert predict(collapse(network), x) == approx(predict(network, x), abs=1e-14)


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_a_bend_solves_circles(learn, activation):
    student = learn("collapse", 4)
    student.set("activation", activation)
    student.play(limit=300)
    assert student.reached


@pytest.mark.full
def test_only_a_bend_closes_the_border():
    def claim(scene, steps):
        ends = [
            run for rate in rates_for(scene, (0.1, 0.3, 1)) for run in runs(scene, steps, seeds=5, lr=rate)
        ]
        is_line = all(is_straight(run.problem.train.x, trace(run).logits) for run in ends)
        bent = min(solved(scene, 2 * steps, activation=name) for name in ("tanh", "relu"))
        return is_line and max(map(score, ends)) < 0.75 and bent >= 9

    scene = says("collapse", 1, "The border stays straight")
    assert not refuted_by(claim, scene, 300)
    assert all(solved(scene_of("collapse", 4), 300, activation="tanh", init=init) >= 9 for init in INITS)
