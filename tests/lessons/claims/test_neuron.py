"""What the lesson `neuron` says, step by step, and attempts to refute it."""

import numpy as np
import pytest
from pytest import approx

from nnlib import predict
from tests.driver import numbers
from tests.seeds import INITS, loss_of, rates_for, refuted_by, runs, says, score, solved, trace


def test_a_neurons_sum(learn):
    student = learn("neuron", 1)
    student.reads("z=2×x1−1×x2+0.5", "x1=0.5 and x2=0.5", "the number 0.73")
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
    student.reads("near 0 everywhere")
    student.play()
    assert student.answer == "About half"
    assert student.a.test.accuracy == approx(0.5, abs=0.1)
    assert student.a.train.loss == approx(0.693, abs=0.005)
    assert predict(student.a.run.network, student.a.examples.x) == approx(0.5, abs=0.07)


@pytest.mark.full
def test_blobs_are_always_solved():
    def claim(scene, steps):
        return any(solved(scene, steps, lr=rate) == 10 for rate in rates_for(scene, (1, 3)))

    scene = says("neuron", 3, "separates the classes").changed({"weights": ""})
    assert all(solved(scene, 100, init=init) == 10 for init in INITS)
    assert not refuted_by(claim, scene, 100)


@pytest.mark.full
def test_xor_is_never_solved():
    def claim(scene, steps):
        ends = runs(scene, steps)
        right = list(map(score, ends))
        is_unsure = [loss_of(run, "train") for run in ends] == approx([0.693] * 10, abs=0.01)
        return is_unsure and 0.4 < np.median(right) < 0.6 and max(right) < 0.75

    assert not refuted_by(claim, says("neuron", 4, "many points are on the wrong side"), 300)


@pytest.mark.full
def test_the_bias_is_the_weight_of_an_input_that_is_always_1():
    [run] = runs(says("neuron", 2, "that is always 1"), seeds=1)
    with_ones = np.column_stack([np.ones(len(run.problem.train.x)), run.problem.train.x])
    assert with_ones @ [4, 3, 3] == approx(trace(run).logits[:, 0])


@pytest.mark.full
def test_the_sigmoid_gives_a_probability(learn):
    student = learn("neuron", 5)
    student.reads("−4 −1 0 1 4 sigmoid 0.02 0.27 0.5 0.73 0.98", "At the ring, it is 1")
    z, network = np.array([-4.0, -1, 0, 1, 4]), student.a.run.network
    assert network.head.predict(z) == approx(1 / (1 + np.exp(-z)))
    assert network.head.predict(z) == approx([0.02, 0.27, 0.5, 0.73, 0.98], abs=0.005)
    assert numbers(student.text("phase-story"))[-2:] == approx([1, 0.73], abs=0.005)
    on_the_line = np.array([[0, 0.5], [-0.5, -0.5]])
    assert predict(network, on_the_line) == approx(float(student.answer))


@pytest.mark.full
def test_a_weight_says_how_much_one_input_counts(learn):
    student = learn("neuron", 6)
    student.reads("A weight says how much one input counts")
    before = student.a.trace.logits
    student.type(5, (0, 0, 0))
    assert student.a.trace.logits - before == approx((5 - 2) * student.a.examples.x[:, :1])
    assert student.answer == "A weight"
