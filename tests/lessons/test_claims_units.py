"""What the lessons on neurons, gates, XOR, features and collapse say, step by step."""

import itertools

import numpy as np
import pytest
from pytest import approx

from nnlib import predict
from nnlib.extras.surgery import collapse
from tests.driver import numbers
from tests.student import is_straight


def test_a_neurons_sum(learn):
    student = learn("neuron", 1)
    student.reads("w1=2", "w2=−1", "b=0.5", "x1=0.5 and x2=0.5", "becomes 0.73")
    assert numbers(student.text("phase-story")) == [0.5, 2, 0.5, -1, 0.5, float(student.answer), 0.73]


def test_the_bias_slides_the_line(learn):
    student = learn("neuron", 2)
    student.reads("A bias near 0")
    before = student.a.trace.logits
    student.type(0)
    assert student.answer == "It slides it"
    assert np.ptp(student.a.trace.logits - before) < 1e-12


def test_a_neuron_learns_blobs(learn):
    student = learn("neuron", 3)
    student.play()
    p = predict(student.a.run.network, student.a.examples.x)
    assert student.a.train.loss == approx(-np.log(np.where(student.a.examples.y, p, 1 - p)).mean())


def test_a_neuron_fails_on_xor(learn):
    student = learn("neuron", 4)
    student.reads("near 0.5 everywhere")
    student.play()
    assert student.answer == "About half"
    assert student.a.test.accuracy == approx(0.5, abs=0.1)
    assert student.a.train.loss == approx(0.693, abs=0.005)
    assert predict(student.a.run.network, student.a.examples.x) == approx(0.5, abs=0.07)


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


def test_xor_needs_a_hidden_layer(learn):
    student = learn("xor", 1)
    student.play()
    x, y = student.a.examples
    assert ((x[:, 0] * x[:, 1] < 0) == y[:, 0]).mean() > 0.97  # noise moves a few points across
    assert student.a.test.accuracy < 0.7


@pytest.mark.parametrize("width", [3, 8])
def test_one_hidden_layer_learns_xor(learn, width):
    student = learn("xor", 2)
    assert student.answer.startswith("Yes")
    student.play(limit=500)
    assert not student.reached
    student.set("width", width)
    student.play(limit=500)


def test_more_units_give_more_chances(learn):
    student = learn("xor", 3)
    student.reads("One or two ReLUs never", "three do about half the time", "eight every time")
    solved = {width: row.solved for width, row in student.sweep().items()}
    assert (solved["1"], solved["2"], solved["8"]) == (0, 0, 10)
    assert 4 <= solved["3"] <= 6
    assert student.answer == "Only sometimes"


def test_one_absolute_unit_is_xor(learn):
    student = learn("xor", 4)
    student.reads("Absolute")
    student.play(limit=300)
    assert not student.reached
    student.enter("activation-menu", "abs")
    assert student.a.run.settings.activation == "abs"
    student.play(limit=300)
    x, y = student.a.examples
    assert (abs(x[:, 0] - x[:, 1]) == y[:, 0]).all()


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
    student.reads("at least one whole group of points is wrong")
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
