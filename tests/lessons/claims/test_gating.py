"""What the lesson `gating` says."""

import pytest
from pytest import approx

from tests.driver import numbers
from tests.seeds import INITS, rates_for, refuted_by, says, solved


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


def never(scene, steps, **changes):
    return not any(solved(scene, steps, lr=rate, **changes) for rate in rates_for(scene, (0.3, 1, 3, 10)))


@pytest.mark.full
def test_only_a_gate_lets_one_unit_learn_xor():
    scene = says("gating", 2, "at least 7 of 10 seeds", "No learning rate")
    assert not refuted_by(lambda *case: solved(*case) >= 7 and never(*case, gated=0), scene, 500)


def test_circles_take_two_gated_units_or_three_plain_ones(learn):
    student = learn("gating", 3)
    student.reads("Two gated units can", "make 15 parameters", "solves the task with 13")
    student.play()
    assert not student.reached and student.answer == "No" and student.b.test.accuracy >= 0.95
    student.set("width", 2)
    assert [len(each.run.network.parameters) for each in (student.a, student.b)] == [15, 13]
    student.play()


@pytest.mark.full
def test_two_gated_units_are_more_reliable_than_three_plain_ones():
    scene = says("gating", 3, "cannot close a border", "B fails more often with some other start weights")
    assert not refuted_by(lambda *case: never(*case) and solved(*case, hidden=[2]) >= 9, scene, 500)
    plain = [solved(scene, 500, gated=0, hidden=[3], init=init) for init in INITS]
    assert plain[0] == 10 and 4 <= min(plain) <= 7
