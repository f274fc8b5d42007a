"""What the lesson `matrices` says, step by step, and attempts to refute it."""

import pytest
from pytest import approx

from nn_playground.analysis import loops
from tests.driver import numbers


def test_a_sum_is_a_dot_product(learn):
    student = learn("matrices", 1)
    student.reads("(−1,3)", "3 and −1.5")
    assert student.a.trace.pre[0][3].tolist() == [3, float(student.answer), -1.5]
    assert student.a.run.network.layers[0].weights[1].tolist() == [-1, 3]
    student.call("set", {"phase": "forward"})
    student.select(point=3)
    assert numbers(student.text("phase-story"))[:6] == [1, -1, 1, 3, 0, 2]


def test_a_layer_is_a_matrix(learn):
    student = learn("matrices", 2)
    student.reads("(21−130.5−2)(11)=(32−1.5)")
    assert student.a.run.network.layers[0].weights.tolist() == [[2, 1], [-1, 3], [0.5, -2]]
    student.call("set", {"dataset": "moons", "inputs": "x1,x2,product", "hidden": [5]})
    assert student.a.run.network.layers[0].weights.size == int(student.answer)


def test_three_programs_give_the_same_sums(learn, monkeypatch):
    monkeypatch.setattr(loops, "_LEAST_TIME", 0.001)
    student = learn("matrices", 3)
    student.reads("448,000 multiplications", "400 points")
    student.send("loops:run")
    student.settle()
    assert numbers(student.text("loops-task"))[-1] == 448_000
    assert student.state.timings.difference < 1e-12
    assert student.answer == "All do the same number"


def test_twice_the_width_is_almost_four_times_the_work(learn):
    student = learn("matrices", 4)
    student.reads("121,600", "from 256 weights to 1,024")
    counts = []
    for width in (16, 32):
        student.set("width", width)
        counts.append((numbers(student.text("loops-task"))[-1], student.a.run.network.layers[1].weights.size))
    assert counts == [(121_600, 256), (448_000, 1024)]
    assert student.answer == "Almost four times as many"


@pytest.mark.full
def test_two_layers_are_one_product(learn):
    student = learn("matrices", 5)
    student.reads("W2=(21)W1=(123−1)", "5 and 3", "z=(W2W1)x+(W2b1+b2)")
    (w1, b1), (w2, b2) = student.a.run.network.layers
    assert (w1.tolist(), w2.tolist()) == ([[1, 2], [3, -1]], [[2, 1]])
    assert (w2 @ w1).tolist() == [[5, float(student.answer)]]
    assert student.a.examples.x @ (w2 @ w1).T + w2 @ b1 + b2 == approx(student.a.trace.logits)
    assert "All layers multiplied out" in student.text("matrices")
