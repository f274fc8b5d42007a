"""What the lesson `backprop` says, step by step, and attempts to refute it."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.probe import Probe
from nn_playground.training.selection import Address
from nnlib.network import count_parameters
from tests.addresses import BIAS
from tests.driver import numbers


def test_the_forward_pass_by_hand(learn):
    student = learn("backprop", 1)
    student.reads("give 2 and 0", "2×0.8+0×1−1.6=0", "0.5−0=0.5", "by 0.1, the loss grows by about 0.05")
    run = student.a.run
    working = Probe(run, student.state.selection.point)
    assert (working.trace.inputs[0].tolist(), working.trace.post[0].tolist()) == ([[1, 1]], [[2, 0]])
    assert run.network.parameters[-3:].tolist() == [0.8, 1, -1.6]
    assert working.prediction[0] == working.errors[1][0] == 0.5
    assert numbers(student.text("phase-story"))[:6] == [2, 0.8, 0, 1, -1.6, 0]
    before = student.state.probe.loss
    student.type(-1.5, (1, 0, BIAS))
    assert student.state.probe.loss - before == approx(0.05, abs=0.002)
    assert student.answer == "It should shrink"


def check_chain_rule(student, index, factors):
    gradient = float(student.answer)
    assert "gradient" not in student.text("phase-story")
    student.call("set", {"phase": "backward"})
    assert math.prod(factors) == gradient
    assert Probe(student.a.run, 3).finite_difference(index) == approx(gradient, abs=1e-7)
    assert student.a.trace.pre[0][3] == approx([2, -0.3])
    value, slope, weight, error, shown, *_, measured = numbers(student.text("phase-story"))
    assert [value, slope, weight * error, shown, measured] == [*factors, gradient, gradient]


def test_the_chain_rule_by_hand(learn):
    student = learn("backprop", 2)
    check_chain_rule(student, 0, [1, 1, 0.4])
    student.reads("by 0.1, and the loss rises by about 0.04")
    before = student.state.probe.loss
    student.type(0.6)
    assert student.state.probe.loss - before == approx(0.04, abs=0.002)


def test_a_slope_of_zero_closes_the_chain(learn):
    student = learn("backprop", 3)
    check_chain_rule(student, 2, [1, 0, 0.5])
    student.reads("When it passes −0.7")
    for weight, has_gradient in ((-0.71, False), (-0.69, True)):
        student.type(weight)
        assert (student.state.probe.gradient(Address(0, 1, 0)) != 0) == has_gradient


def test_one_step_by_hand(learn):
    student = learn("backprop", 4)
    student.reads("0, 0, −0.552 and 0.4", "−0.038", "0.5038")
    student.call("set", {"phase": "update"})
    assert numbers(student.text("phase-story"))[:4] == [0.5, 0.1, -0.038, 0.5038]
    gradients = [Probe(student.a.run, point).finite_difference(0) for point in range(4)]
    assert [*gradients, np.mean(gradients)] == approx([0, 0, -0.552, 0.4, -0.038], abs=5e-4)
    student.click("step")
    assert student.a.run.network.parameters[0] == approx(0.5038, abs=5e-5)
    assert student.answer == "Up"


def test_a_gradient_for_every_parameter(learn):
    student = learn("backprop", 5)
    student.reads("12+4+4+1=21", "109,386")
    assert [part.size for layer in student.a.gradients for part in layer] == [12, 4, 4, 1]
    assert student.answer == "21"
    assert count_parameters((784, 128, 64, 10)) == 109_386
    assert "109,386" in student.text("calculator-result")


@pytest.mark.full
def test_automatic_differentiation_gives_the_same_gradients(learn):
    import torch

    student = learn("backprop", 5)
    student.reads("automatic differentiation")
    x, y = map(torch.tensor, student.a.examples)
    parts = [
        torch.tensor(part, requires_grad=True) for layer in student.a.run.network.layers for part in layer
    ]
    w1, b1, w2, b2 = parts
    torch.nn.BCEWithLogitsLoss()(torch.relu(x @ w1.T + b1) @ w2.T + b2, y).backward()
    for theirs, ours in zip(parts, itertools.chain(*student.a.gradients), strict=True):
        assert theirs.grad.numpy() == approx(ours)
