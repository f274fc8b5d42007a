"""What the lessons on activations, dead units, vanishing gradients and starting weights say."""

import numpy as np
from pytest import approx

from nn_playground.analysis.summaries import distances_moved, gradient_sizes
from nnlib import ACTIVATIONS, INITIALIZERS
from tests.bench import Bench

Z = np.linspace(-30, 30, 6001)


def first_over_last(reading):
    sizes = gradient_sizes(reading)
    return sizes[0] / sizes[-1]


def steps_to_solve(settings):
    experiment = Bench(settings)
    while experiment.metrics[0].test.accuracy < 0.95 and experiment.step < 2000:
        experiment.advance(10)
    return experiment.step


def test_ranges_and_slopes(learn):
    student = learn("activations", 1)
    student.reads("slope of up to 1", "runs from 0 to 1", "at most 0.25", "0 or 1")
    tanh, sigmoid, relu = (ACTIVATIONS[name] for name in ("tanh", "sigmoid", "relu"))
    assert (tanh.value(Z).min(), tanh.value(Z).max(), tanh.slope(Z).max()) == approx((-1, 1, 1))
    assert (sigmoid.value(Z).min(), sigmoid.value(Z).max(), sigmoid.slope(Z).max()) == approx((0, 1, 0.25))
    assert set(relu.slope(Z)) == {0, 1}
    student.set("activation", "hard-tanh")
    assert not student.reached
    student.set("activation", "tanh")


def test_large_weights_saturate(learn):
    student = learn("activations", 2)

    def typical_slope():
        return np.median(ACTIVATIONS["tanh"].slope(student.a.trace.pre[1][:, 6]))

    assert typical_slope() > 0.75
    student.set("init", "large")
    assert typical_slope() < 0.01
    assert student.answer == "It gets close to 0"
    assert "saturated" in student.text("unit-title")


def test_softplus_approaches_relu(learn):
    student = learn("activations", 3)
    softplus, ends = student.a.run.network.activation, np.array([-10.0, 10.0])
    assert softplus.value(ends) == approx([0, 10], abs=1e-4)
    assert softplus.slope(ends) == approx([0, 1], abs=1e-4)
    student.reads("about 22,000")
    assert (round(np.exp(10), -3), student.answer) == (22_000, "About 10")


def test_relu_beats_the_sigmoid_from_the_same_weights(learn):
    student = learn("activations", 4)
    student.reads("under 200 steps", "about four times as many")
    assert (student.a.run.origin == student.b.run.origin).all()
    relu, sigmoid = (steps_to_solve(one.changed({"compare": 0})) for one in student.scene.per_network())
    assert relu < 200
    assert 3.5 < sigmoid / relu < 5
    assert student.answer == "ReLU"
    student.play()


def test_ten_races(learn):
    student = learn("activations", 5)
    student.reads("ReLU, GELU and tanh are about equally fast", "several times as many")
    steps = {name: row.median_steps for name, row in student.sweep().items()}
    assert (steps["gelu"], steps["tanh"]) == approx((steps["relu"],) * 2, rel=0.35)
    assert steps["softplus"] > 3 * steps["relu"]


def test_a_killed_unit_has_no_gradient(learn):
    student = learn("dead-relu", 1)
    student.reads("0 of 400")
    student.click("unit-kill")
    weights, biases = student.a.gradients[0]
    assert [*weights[0], biases[0]] == [0, 0, 0]
    assert student.answer == "Exactly 0"
    assert "active on 0 of 400" in student.text("unit-title")


def test_a_unit_dead_from_the_start_never_moves(learn):
    student = learn("dead-relu", 2)
    assert student.a.health[0].dead.tolist() == [True, False, False, False]
    student.play()
    moved = distances_moved(student.a.run, 0)
    assert moved[0] == 0 < moved[1:].min()
    assert student.answer == "Not at all"


def test_a_leak_rescues_the_unit_under_adam_only(learn):
    student = learn("dead-relu", 3)
    student.reads("stays inactive for all 300 steps")
    student.click("unit-leaky")
    assert not student.reached
    student.play()
    plain = Bench(student.scene.changed({"activation": "leaky-relu", "optimizer": "sgd"}))
    for _ in range(300):
        plain.advance(1)
        assert plain.metrics[0].health[0].active[0] == 0


def test_a_high_rate_kills(learn):
    student = learn("dead-relu", 4)
    student.reads("about six of the 16", "about one", "still solve this")
    rows = student.sweep()
    assert rows["0.3"].solved == 10
    dead = {rate: row.median_dead for rate, row in rows.items()}
    assert (dead["0.01"], dead["0.3"]) == approx((1, 6), abs=1)
    assert student.answer == max(dead, key=dead.get)


def test_a_second_layer_unit_wakes_without_having_moved(learn):
    student = learn("dead-relu", 5)
    assert "dead now" in student.text("unit-title")
    while student.a.health[1].dead[5]:
        student.call("step")
    assert student.a.run.state.step > 10
    assert distances_moved(student.a.run, 1)[5] == 0
    assert student.answer == "Yes"
    student.play()


def test_sigmoid_layers_shrink_the_gradient(learn):
    student = learn("vanishing", 1)
    student.reads("1/65,000")
    assert round(0.25**-8 / 5000) * 5000 == 65_000
    student.set("depth", 8)
    assert student.answer == "More than 10,000"
    assert first_over_last(student.a) < 1e-4


def test_a_deep_sigmoid_network_stays_stuck(learn):
    student = learn("vanishing", 2)
    student.reads("less than a millionth in a step", "half of the points")
    student.call("step")
    run = student.a.run
    assert np.abs(run.network.parameters - run.origin)[:24].max() < 1e-6
    student.play()
    assert student.a.test.accuracy == 0.5


def test_relu_with_he_keeps_the_gradient(learn):
    student = learn("vanishing", 3)
    student.reads("only about ten times the smallest")
    student.set("activation", "relu")
    sizes = gradient_sizes(student.a)
    assert max(sizes) / min(sizes) < 12
    assert student.a.run.settings.resolved_init == "he" != student.scene.resolved_init
    student.play()


def test_relu_alone_is_not_enough(learn):
    student = learn("vanishing", 4)
    student.reads("about 0.002")
    assert first_over_last(student.a) == approx(0.002, abs=0.0005)
    student.play()
    assert (student.a.test.accuracy, student.answer) == (0.5, "No")
    student.set("init", "he")
    student.play()


def test_zero_weights_freeze(learn):
    student = learn("init", 1)
    student.reads("right for neither class")
    assert student.a.test.accuracy == 0
    student.play()
    assert not student.a.run.network.parameters[:-1].any()
    assert (student.a.test.accuracy, student.answer) == (0.5, "Nothing")


def test_equal_units_stay_copies(learn):
    student = learn("init", 2)
    student.play()
    assert np.ptp(student.a.trace.post[0], axis=1).max() < 1e-9
    assert distances_moved(student.a.run, 0).min() > 0.1
    assert student.answer == "One"


def test_random_weights_break_the_tie(learn):
    student = learn("init", 3)
    student.set("init", "xavier")
    student.play(limit=1000)
    assert np.ptp(student.a.trace.post[0], axis=1).min() > 0


def test_he_keeps_the_scale(learn):
    student = learn("init", 4)
    student.reads("10−14", "about a million", "2/n")
    assert round(np.log10(np.sqrt(student.a.mean_squares)[-1])) == -14
    student.set("init", "large")
    assert round(np.log10(np.sqrt(student.a.mean_squares)[-1])) == 6
    student.set("init", "he")
    assert all(0.3 < scale < 3 for scale in np.sqrt(student.a.mean_squares)[1:])
    weights = INITIALIZERS["he"].draw(np.random.default_rng(0), 300, 200).weights
    assert weights.std() == approx(np.sqrt(2 / 300), rel=0.02)
