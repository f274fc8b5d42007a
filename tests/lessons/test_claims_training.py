"""What the lessons on approximation, depth, outputs, backpropagation, optimizers and houses say."""

import itertools
import math

import numpy as np
from pytest import approx

from nn_playground.analysis.worked_example import WorkedExample
from nn_playground.training.selection import Address
from nnlib import OPTIMIZERS, forward, predict
from nnlib.datasets import sawtooth
from nnlib.network import count_parameters
from nnlib.optimizers import Memory
from tests.driver import numbers
from tests.seeds import losses
from tests.student import built_in, plain, trained


def test_three_ramps_make_a_bump(learn):
    student = learn("universal", 1)
    student.type(student.answer)
    x = np.array([[-1], [-0.4], [0], [0.4], [1]])
    assert predict(student.a.run.network, x)[:, 0] == approx([0, 0, 1, 0, 0])


def test_width_buys_a_closer_fit(learn):
    student = learn("universal", 2)
    student.reads("below 0.003")
    ends = [trained(student.scene, 1000, hidden=[width]).test.loss for width in (1, 4, 16)]
    assert ends == sorted(ends, reverse=True)
    student.set("width", 8)
    student.play(limit=1000)


def test_a_jump_cannot_be_matched_everywhere(learn):
    student = learn("universal", 3)
    student.reads("from −0.7 to 0.7")
    student.play()
    assert set(student.a.examples.y[:, 0]) == {-0.7, 0.7}
    x = np.linspace(-1, 1, 20_000)[:, None]
    errors = np.abs(predict(student.a.run.network, x) - 0.7 * np.sign(x))
    assert np.median(errors) < 0.1 < 0.69 < errors.max()
    assert student.answer == "No"


def test_four_layers_draw_eight_teeth(learn):
    student = learn("depth", 5)
    student.reads("1, 2, 4, 8", "25 parameters")
    network, x = student.a.run.network, np.linspace(-1, 1, 65)[:, None]
    teeth = [np.isclose(hidden @ [2, -4], 1).sum() for hidden in forward(network, x).post]
    assert teeth == [1, 2, 4, int(student.answer)]
    assert len(network.parameters) == 25
    assert student.a.test.loss < 1e-20


def test_eight_corners_cannot(learn):
    student = learn("depth", 6)
    student.reads("15 corners", "0.083", "below 0.03")
    assert (len(student.a.run.network.parameters), student.answer) == (25, "No")
    x = np.linspace(-1, 1, 241)[:-1] + 1 / 240
    y = sawtooth(x)
    assert y.var() == approx(0.083, abs=0.001)
    # No curve with eight corners beats the best nine straight pieces that need not even meet.
    error = np.full((241, 241), np.inf)
    for first, last in itertools.combinations(range(241), 2):
        u, v = x[first:last] - x[first:last].mean(), y[first:last] - y[first:last].mean()
        error[first, last] = v @ v - (u @ v) ** 2 / (u @ u or 1)
    best = error[0]
    for _ in range(8):
        best = (best[:, None] + error).min(axis=0)
    assert 0.03 < best[-1] / 240 < 0.04


def test_training_misses_the_teeth(learn):
    student = learn("depth", 7)
    student.play()
    assert min(student.a.train.loss, student.a.test.loss) > 0.07
    student.reads("most of the units die")
    assert sum(layer.dead.sum() for layer in student.a.health) > 4
    assert student.answer == "About that of a flat line"


def test_matching_the_parameters(learn):
    student = learn("depth", 1)
    student.reads("24+72+72+9=177", "4×44+1=177")
    student.click("second-match")
    assert [layer.weights.size + layer.biases.size for layer in student.a.run.network.layers] == [
        24,
        72,
        72,
        9,
    ]
    assert student.b.run.settings.hidden == (int(student.answer),)
    assert len(student.b.run.network.parameters) == 177


def test_deep_beats_wide_on_the_rings(learn):
    student = learn("depth", 2)
    student.reads("nearly every point", "fewer than 70%")
    student.play()
    assert student.b.test.accuracy < 0.7 < 0.95 < student.a.test.accuracy
    assert student.answer == "A, the deep one"


def test_no_rate_rescues_the_wide_network(learn):
    student = learn("depth", 3)
    student.reads("No rate solves the rings")
    assert [row.solved for row in student.sweep().values()] == [0] * 4


def test_both_solve_the_spirals(learn):
    student = learn("depth", 4)
    student.play()
    assert min(student.a.test.accuracy, student.b.test.accuracy) >= 0.95
    assert student.answer == "Both"


def test_a_real_number(learn):
    student = learn("outputs", 1)
    student.play()
    z, y = student.a.trace.logits, student.a.examples.y
    assert student.a.train.loss == approx(np.mean((z - y) ** 2))
    assert y.min() < 0
    for name in ("Gaussian", "MSELoss"):
        student.reads(name)
        assert name in student.text("output-head")


def test_two_classes(learn):
    student = learn("outputs", 2)
    student.reads("4.6", "5×0.69≈3.5")
    sure, unsure = (
        student.a.run.network.head.loss(np.array([[z]]), np.ones((1, 1))) for z in (-math.log(99), 0)
    )
    assert (sure, 5 * unsure) == approx((4.6, 3.5), abs=0.05)
    assert student.answer.startswith("One prediction")
    for name in ("Bernoulli", "BCEWithLogitsLoss"):
        student.reads(name)
        assert name in student.text("output-head")


def test_three_classes(learn):
    student = learn("outputs", 3)
    student.reads("fewer than half right", "add up to 1", "0.67, 0.24 and 0.09")
    assert student.a.run.network.head.predict(np.array([[2.0, 1, 0]]))[0] == approx(
        [0.67, 0.24, 0.09], abs=0.005
    )
    student.play(limit=500)
    assert student.a.test.accuracy < 0.5
    student.set("depth", 2)
    student.play()
    assert predict(student.a.run.network, student.a.examples.x).sum(axis=1) == approx(1)
    for name in ("categorical", "CrossEntropyLoss"):
        student.reads(name)
        assert name in student.text("output-head")


def test_labels_need_not_sum_to_one(learn):
    student = learn("outputs", 4)
    student.reads("lies in all three", "BCEWithLogitsLoss")
    student.play()
    x, y = (part[[student.state.selection.point]] for part in student.a.examples)
    assert y.tolist() == [[1, 1, 1]]
    assert predict(student.a.run.network, x).sum() > 2.8
    assert student.answer == "Nearly 3"
    assert "BCEWithLogitsLoss" in student.text("output-head")


def test_the_forward_pass_by_hand(learn):
    student = learn("backprop", 1)
    student.reads("(1,1)", "y=0", "h1=2", "h2=0", "z=0.8h1+h2−1.6", "p−y=0.5")
    run = student.a.run
    working = WorkedExample(run, student.state.selection.point)
    assert (working.trace.inputs[0].tolist(), working.trace.post[0].tolist()) == ([[1, 1]], [[2, 0]])
    assert run.network.parameters[-3:].tolist() == [0.8, 1, -1.6]
    assert working.prediction[0] == working.errors[1][0] == float(student.answer)


def check_chain_rule(student, index, factors):
    gradient = float(student.answer)
    assert math.prod(factors) == gradient
    assert WorkedExample(student.a.run, 3).finite_difference(index) == approx(gradient, abs=1e-7)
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
    assert numbers(student.text("phase-story"))[:4] == [0.5, 0.1, -0.038, 0.5038]
    gradients = [WorkedExample(student.a.run, point).finite_difference(0) for point in range(4)]
    assert [*gradients, np.mean(gradients)] == approx([0, 0, -0.552, 0.4, -0.038], abs=5e-4)
    student.click("step")
    assert student.a.run.network.parameters[0] == approx(0.5038, abs=5e-5)
    assert student.answer == "Up"


def test_a_gradient_for_every_parameter(learn):
    student = learn("backprop", 5)
    student.reads("12+4+4+1=21", "784, 128, 64 and 10", "109,386")
    assert [part.size for layer in student.a.gradients for part in layer] == [12, 4, 4, 1]
    assert student.answer == "21"
    assert count_parameters((784, 128, 64, 10)) == 109_386


def test_the_rate_must_be_neither_low_nor_high(learn):
    student = learn("optimizers", 1)
    student.reads("At 0.01", "From 0.3 to 1", "At 10")
    first = student.a.train.loss
    student.play()
    assert 0.2 < student.a.train.loss < first
    for rate, low, high in ((10.0, 0.4, 0.6), (0.3, 0.99, 1)):
        assert not student.reached
        student.set("lr", rate)
        student.click("reset")
        student.play()
        assert low <= student.a.test.accuracy <= high


def test_thirteen_steps_make_an_epoch(learn):
    student = learn("optimizers", 2)
    student.reads("Twelve batches of 32", "the 16 that are left")
    student.call("step", 12)
    assert len(student.a.run.state.waiting) == 16
    assert not student.reached
    student.click("step")
    assert student.a.run.state.step == int(student.answer)


def test_one_point_is_noisy_and_cheap(learn):
    student = learn("optimizers", 3)
    student.reads("160,000 points, and A at 400", "end close together", "about 0.001")
    curves = []
    while not student.reached:
        student.call("step", 4)
        curves.append([student.a.train.loss, student.b.train.loss])
    rises = (np.diff(curves, axis=0) > 0).sum(axis=0)
    assert rises[1] == 0 < 25 < rises[0]
    assert student.answer.startswith("B")
    assert (student.a.run.state.epoch, student.b.run.state.epoch) == (1, 400)
    assert 1 < curves[-1][0] / curves[-1][1] < 2
    student.set("lr", 1.0)
    student.click("reset")
    student.play()
    assert student.b.train.loss == approx(0.001, rel=0.5)


def test_adam_steps_by_the_rate(learn):
    student = learn("optimizers", 4)
    student.call("step")
    moves = np.abs(student.b.run.network.parameters - student.b.run.origin)
    assert moves[moves > 0] == approx(0.03, rel=0.02)
    student.play()
    assert student.b.train.loss < student.a.train.loss / 10
    assert student.answer == "Adam’s"


def test_the_formula_for_adam_is_the_one_that_trains():
    formulas = plain(built_in()["optimizers"].steps[3].why)
    for part in ("m←0.9m+0.1g", "v←0.999v+0.001g2", "mˆ=m/(1−0.9t)", "vˆ=v/(1−0.999t)", "w←w−ηmˆvˆ+ϵ"):
        assert part in formulas
    m, v, memory = 0, 0, Memory()
    for t, g in enumerate([0.5, -2.0, 0.01], 1):
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        change, memory = OPTIMIZERS["adam"].update(np.array([g]), memory, 0.03)
        assert change == approx(-0.03 * (m / (1 - 0.9**t)) / math.sqrt(v / (1 - 0.999**t)))


def test_sgd_keeps_up_at_its_own_rate(learn):
    student = learn("optimizers", 5)
    student.reads("in under 100 steps")
    while not student.reached and student.a.run.state.step < 99:
        student.call("step")
    assert student.reached and student.answer == "Also under 100"
    student.reads("Adam’s loss also ends lower")
    student.play()
    assert student.b.train.loss < student.a.train.loss


def test_decay_comes_to_rest_at_the_bottom(learn):
    student = learn("optimizers", 6)
    student.reads("all ten seeds")
    student.play()
    assert student.b.train.loss < student.a.train.loss
    assert student.answer == "B, with decay"
    fixed, decaying = (losses(scene, 200, "train") for scene in student.scene.per_network())
    assert (decaying < fixed).all()


def test_the_hand_wired_network_is_the_rule_of_the_prices(learn):
    student = learn("houses", 1)
    reads = student.a.run.network.layers[0].weights != 0
    assert reads.tolist() == [
        [True, True, False, False],
        [False, False, True, False],
        [False, False, True, True],
    ]
    assert student.answer == "Unit 1"
    assert student.a.test_score > 0.995


def test_unscaled_inputs_diverge(learn):
    student = learn("houses", 2)
    student.reads("up to 220", "only up to 5", "about 0.9")
    assert student.a.examples.x.max(axis=0)[:2] == approx([220, 5], rel=0.01)
    student.play()
    assert "diverged" in student.text("notices")
    assert student.answer == "The loss grows without limit"
    student.set("standardize", True)
    student.play()
    student.call("step", 300)
    assert student.a.test_score == approx(0.9, abs=0.03)


def test_learned_units_are_not_ours(learn):
    student = learn("houses", 3)
    student.play()
    assert (student.a.run.network.parameters == student.a.run.origin).all()
    assert not student.b.run.cut.any()
    assert student.b.test_score == approx(student.a.test_score, abs=0.02)
    ours, learned = (forward(each.run.network, each.examples.x).post[0] for each in (student.a, student.b))
    assert max(np.corrcoef(ours[:, unit], learned[:, unit])[0, 1] for unit in range(3)) < 0.8
    assert student.answer == "No"
