"""Each challenge has a solution, which is the best that its text names and which holds on fresh points."""

import pytest
from pytest import approx

from nn_playground.jobs import finish
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.judge import Outcome
from nn_playground.training.selection import BIAS
from tests.lessons.own import hand_in
from tests.seeds import solved
from tests.student import built_in, trained


def graded_best(student):
    """Of the student's hand-in file, whose goal must be met when it is judged again."""
    [grade] = finish(grade_all([read_paper("mine", hand_in(student).encode())], built_in())).graded
    [verdict] = grade.verdicts.values()
    assert verdict.outcome is Outcome.MET, verdict.reason
    return verdict.best


def test_four_lines_surround_the_disc(learn):
    student = learn("challenge-by-hand", 1)
    student.reads("is 99%", "biases at 0.55")
    for unit, numbers in enumerate([(1, 0, 0.55), (-1, 0, 0.55), (0, 1, 0.55), (0, -1, 0.55)]):
        for source, number in zip((0, 1, BIAS), numbers, strict=True):
            student.type(number, (0, unit, source))
    assert student.a.test.accuracy == approx(0.99, abs=0.005)
    assert graded_best(student) > 0.95


def test_twenty_parameters_separate_the_spirals(learn):
    student = learn("challenge-spirals", 1)
    student.reads("105 parameters", "20 parameters", "3,2", "the seed 2, because most seeds fail")
    assert len(student.a.run.network.parameters) == 105
    student.set("hidden", "3,2")
    student.set("activation", "custom")
    student.set("seed", "2")
    student.play()
    student.call("step", 600)
    assert len(student.a.run.network.parameters) == 20
    assert graded_best(student) == 20
    assert solved(student.state.settings, 1000, every=100) < 5


@pytest.mark.full
def test_the_hints_for_the_spirals_help(learn):
    student = learn("challenge-spirals", 1)
    student.reads(
        "Two narrow layers do better here than one wide layer", "Swish, needs fewer units than ReLU"
    )
    deep, wide, relu = (
        solved(student.scene, 2000, every=200, hidden=hidden, activation=name)
        for hidden, name in (([5, 5], "swish"), ([13], "swish"), ([5, 5], "relu"))
    )
    assert deep > max(wide, relu) + 2
    student.set("hidden", "6,6")
    student.play()


def test_a_penalty_learns_from_forty_points(learn):
    student = learn("challenge-few-points", 1)
    student.reads("above 2", "is 0.27, with Swish and an L2 penalty of 0.01")
    assert trained(student.scene, 1000).test.loss > 2
    student.set("activation", "swish")
    student.set("l2", 0.01)
    student.play()
    assert student.a.test.loss == approx(0.27, abs=0.005)
    assert graded_best(student) < 0.3


def test_adam_and_skips_rescue_three_sigmoids_a_layer(learn):
    student = learn("challenge-deep", 1)
    student.reads("learns nothing", "a width of 3", "Adam and skip connections")
    assert trained(student.scene, 500).test.accuracy == 0.5
    student.set("width", 3)
    student.set("optimizer", "adam")
    student.set("residual", True)
    student.play()
    student.call("step", 200)
    assert graded_best(student) == 3


def test_two_layers_with_dropout_read_the_most_digits(learn):
    student = learn("challenge-digits", 1)
    student.reads("899 test digits", "98.7% at step 2,000", "64,64, GELU, a dropout of 0.3", "over 2,000")
    assert len(student.a.run.problem.test.x) == 899
    for control, value in (("hidden", "64,64"), ("activation", "gelu"), ("dropout", 0.3), ("decay", 2000)):
        student.set(control, value)
    student.play()
    assert graded_best(student) == approx(0.987, abs=0.003)
