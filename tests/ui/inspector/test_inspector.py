"""Each number in the inspector against a calculation by hand, and what its buttons do."""

import math
import re
from functools import partial

import numpy as np
import pytest

from tests import by_hand
from tests.addresses import address
from tests.bench import Bench
from tests.driver import Driver, numbers
from tests.scene import Scene, box, row

HEADS = {
    "dataset=moons": "binary",
    "dataset=blobs&classes=3": "softmax",
    "dataset=overlap": "multi",
    "dataset=houses": "regression",
}


def test_the_inspector_costs_nothing_until_it_is_used():
    driver = Driver("play=1")
    models = len(driver.page.frame.document.models)
    driver.tick(3)
    assert "gradients" not in vars(driver.metrics)
    assert len(driver.page.frame.document.models) == models
    driver.reveal("gradients")
    assert "gradients" in vars(driver.metrics)
    driver.reveal("gradients", size=(0, 0))
    driver.tick()
    assert "gradients" not in vars(driver.metrics)


def test_unit_figures():
    scene = Scene("hidden=3,3&activation=tanh", "unit")
    start = Driver("hidden=3,3&activation=tanh").call("state")["layers"]
    scene.select(layer=1, unit=2)
    z = [by_hand.sums(scene.layers, "tanh", x)[1][2] for x in scene.x]
    loss = partial(by_hand.loss, activation="tanh", head="binary", rows=scene.x, targets=scene.y)
    gradient = math.hypot(*(by_hand.slope(loss, scene.layers, 1, 2, source) for source in (-1, 0, 1, 2)))
    now, then = ([*layers[1]["weights"][2], layers[1]["biases"][2]] for layers in (scene.layers, start))
    active = sum(value > 0 for value in z)
    assert numbers(scene.driver.text("unit-peers")) == pytest.approx(
        [active, gradient, math.dist(now, then)], rel=0.05
    )
    assert numbers(scene.driver.text("unit-title")) == [2, 3, active, 30]
    assert numbers(scene.driver.text("unit-story")) == pytest.approx(
        [min(z), max(z), now[-1]], rel=0.01, abs=0.001
    )
    bars = scene.driver.view("unit")._bars.data
    assert bars["top"][bars["left"] > 0].sum() / bars["top"].sum() == pytest.approx(active / 30)


def test_a_first_layer_units_zero_line_is_on_the_prediction_plot():
    scene = Scene("hidden=3", "unit")
    scene.select(layer=0, unit=1)
    line, (w1, w2) = scene.driver.view("prediction")._unit.data, scene.layers[0]["weights"][1]
    z = w1 * line["x"] + w2 * line["y"] + scene.layers[0]["biases"][1]
    assert np.isfinite(z).sum() > 20
    assert np.nanmax(np.abs(z)) < 1e-9


def test_kill_revive_leaky_and_switching_off():
    scene = Scene("hidden=4", "unit")
    driver = scene.driver
    scene.select(layer=0, unit=1)
    driver.click("unit-kill")
    assert [0, 1] in driver.call("state")["dead"]
    assert "dead now" in driver.text("unit-title")
    assert "this one since step 7" in driver.text("unit-strip")
    driver.call("step", 3)
    driver.click("unit-revive")
    assert [0, 1] not in driver.call("state")["dead"]
    assert "this one until step 10" in driver.text("unit-strip")
    before = driver.call("state")["layers"]
    driver.click("unit-switch")
    assert driver.call("state")["layers"][1]["weights"][0][1] == 0
    driver.click("unit-switch")
    assert driver.call("state")["layers"] == before
    driver.click("unit-leaky")
    state = driver.call("state")
    assert (state["settings"]["activation"], state["step"], state["layers"]) == ("leaky-relu", 10, before)
    assert not state["settings"]["keep"]


@pytest.mark.parametrize(
    "rest",
    [
        "optimizer=sgd",
        "optimizer=sgd&l2=0.1",
        "optimizer=adam",
        "optimizer=momentum",
        "optimizer=rmsprop&l1=0.01",
        "l2=0.1",
    ],
)
def test_a_unit_said_to_be_unable_to_wake_never_does(rest):
    verdicts = 0
    for seed in range(4):
        scene = Scene(f"hidden=4,3&lr=0.2&seed={seed}&{rest}", "unit", steps=10)
        doomed = []
        for layer, unit in [(0, 0), (1, 0)]:
            scene.select(layer=layer, unit=unit)
            scene.driver.click("unit-kill")
        for layer, unit in scene.driver.call("state")["dead"]:
            scene.select(layer=layer, unit=unit)
            story = scene.driver.text("unit-story")
            verdicts += " wake" in story
            doomed += [(layer, unit)] * ("cannot wake" in story)
        experiment = Bench(scene.driver.state.settings, scene.driver.state.experiment)
        for _ in range(80):
            experiment.advance(1)
            assert all(experiment.metrics[0].health[layer].dead[unit] for layer, unit in doomed)
    assert verdicts >= 8


@pytest.mark.parametrize(
    ("link", "layer", "words"),
    [
        ("optimizer=sgd", 0, "no stored momentum and no penalty"),
        ("optimizer=sgd&l2=0.01", 0, "shrinks its weights and bias alike, so it cannot wake"),
        ("l2=0.01", 0, "may wake"),
        ("optimizer=sgd", 1, "can wake if the layers before it change"),
        ("lr=0", 1, "nothing moves"),
    ],
)
def test_the_sentence_on_waking_follows_layer_optimizer_and_penalty(link, layer, words):
    scene = Scene(link, "unit")
    scene.select(layer=layer, unit=0)
    scene.driver.click("unit-kill")
    assert words in scene.driver.text("unit-story")


def test_gradient_sizes_and_activation_scales():
    scene = Scene("hidden=2,2&activation=sigmoid", "gradients")
    loss = partial(by_hand.loss, activation="sigmoid", head="binary", rows=scene.x, targets=scene.y)

    def rms(values):
        return math.sqrt(sum(value**2 for value in values) / len(values))

    sizes = [
        rms(
            [
                by_hand.slope(loss, scene.layers, layer, unit, source)
                for unit in range(units)
                for source in range(2)
            ]
        )
        for layer, units in enumerate([2, 2, 1])
    ]
    passes = [by_hand.sums(scene.layers, "sigmoid", x) for x in scene.x]
    scales = [
        rms([by_hand.FUNCTIONS["sigmoid"](z) for each in passes for z in each[layer]]) for layer in (0, 1)
    ]
    view = scene.driver.view("gradients")
    assert view._gradients.bars.data["top"] == pytest.approx(sizes, rel=1e-4)
    assert view._scales.bars.data["top"] == pytest.approx([rms(np.ravel(scene.x)), *scales])
    assert numbers(scene.driver.text("gradients-ratio")) == pytest.approx(
        [sizes[0], sizes[2], sizes[0] / sizes[2]], rel=0.05
    )
    assert scene.driver.text("gradients-copies") == ""


def test_copies_are_flagged():
    assert "all 8 units of layer 1; all 8 units of layer 2" in Scene(
        "init=constant", "gradients", 40
    ).driver.text("gradients-copies")
    some = Scene("hidden=3&weights=2-3-1:1,2,2,1,1,2,0,0,0,1,1,1,0", "gradients", 0)
    assert some.driver.text("gradients-copies") == "Copies of each other: units 1, 3 of layer 1."


def test_hidden_space_shows_the_units_outputs_and_the_exact_line():
    scene = Scene("hidden=2&activation=tanh&dataset=xor-clusters", "space", 150)
    view = scene.driver.view("space")
    expected = np.tanh([by_hand.sums(scene.layers, "tanh", x)[0] for x in scene.x])
    assert np.column_stack([view._points.data["x"], view._points.data["y"]]) == pytest.approx(expected)
    (w1, w2), [bias] = scene.layers[1]["weights"][0], scene.layers[1]["biases"]
    logits = w1 * view._boundary.data["x"] + w2 * view._boundary.data["y"] + bias
    assert np.isfinite(logits).any()
    assert np.nanmax(np.abs(logits)) < 1e-9


def test_a_wide_layer_shows_principal_components_and_no_line():
    scene = Scene("hidden=6&activation=tanh", "space")
    post = np.tanh([by_hand.sums(scene.layers, "tanh", x)[0] for x in scene.x])
    variances = np.linalg.svd(post - post.mean(axis=0), compute_uv=False) ** 2 / len(post)
    view = scene.driver.view("space")
    assert [view._points.data[axis].var() for axis in "xy"] == pytest.approx(variances[:2])
    assert numbers(scene.driver.text("space-note"))[0] == pytest.approx(
        100 * variances[:2].sum() / variances.sum(), abs=0.11
    )
    assert view._boundary.data == {}
    scene.driver.enter("space-across", 4)
    assert view._points.data["x"] == pytest.approx(post[:, 4])


@pytest.mark.parametrize(("layer", "unit", "source"), [(0, 2, 1), (1, 0, -1), (2, 0, 2)])
@pytest.mark.parametrize("link", HEADS)
def test_backprop_numbers(link, layer, unit, source):
    scene = Scene(f"{link}&hidden=3,3&activation=tanh&batch=full&optimizer=sgd&lr=0.1", "backprop")
    scene.select(**address(layer, unit, source)._asdict())
    scene.driver.enter("backprop-point", "5")
    html, sums = scene.driver.html("backprop"), by_hand.sums(scene.layers, "tanh", scene.x[4])
    own_loss = partial(
        by_hand.loss, activation="tanh", head=HEADS[link], rows=scene.x[4:5], targets=scene.y[4:5]
    )
    gradient = pytest.approx(by_hand.slope(own_loss, scene.layers, layer, unit, source), rel=2e-3)
    assert box(html, "∂loss/∂weight") == gradient
    assert box(html, "finite difference") == gradient
    *terms, z = row(html, "=")
    assert z == pytest.approx(sums[layer][unit], rel=1e-3)
    assert sum(terms) == pytest.approx(z, abs=3e-3)
    assert numbers(re.search("<dt>loss</dt><dd>(.*?)<", html)[1]) == [
        pytest.approx(own_loss(scene.layers), rel=1e-3)
    ]
    factors = [
        "a bias’s input" if source < 0 else "its input",
        *(["output’s error"] if layer == 2 else ["unit’s slope", "error arriving"]),
    ]
    assert math.prod(box(html, factor) for factor in factors) == gradient
    batch_loss = partial(by_hand.loss, activation="tanh", head=HEADS[link], rows=scene.x, targets=scene.y)
    mean = by_hand.slope(batch_loss, scene.layers, layer, unit, source)
    assert [box(html, "mean of 30"), box(html, "change")] == pytest.approx([mean, -0.1 * mean], rel=1e-3)
    scene.driver.call("step", 1)
    after = scene.driver.call("state")["layers"][layer]
    assert box(html, "after step 8") == pytest.approx(
        after["biases"][unit] if source < 0 else after["weights"][unit][source], rel=1e-3
    )


def test_the_arriving_error_opens_a_layer_at_a_time():
    scene = Scene("hidden=2,2&activation=tanh", "backprop")
    own_loss = partial(by_hand.loss, activation="tanh", head="binary", rows=scene.x[:1], targets=scene.y[:1])
    errors = [by_hand.slope(own_loss, scene.layers, 1, unit, -1) for unit in (0, 1)]
    assert row(scene.driver.html("backprop"), "× its error") == pytest.approx(errors, rel=1e-3)
    scene.driver.send("backprop:open", "0", "1")
    slope, total = numbers(
        re.search("unit’s slope (.*?), from", scene.driver.text("backprop").partition("Error of")[2])[1]
    )
    assert slope * total == pytest.approx(errors[1], rel=2e-3)
    scene.driver.send("backprop:open", "1", "0")
    shown = numbers(re.search("prediction − target = (.*?) 4\\.", scene.driver.text("backprop"))[1])[-1]
    assert shown == pytest.approx(by_hand.slope(own_loss, scene.layers, 2, 0, -1), rel=1e-3)


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("dataset=moons", ["sigmoid", "Bernoulli", "binary cross-entropy", "BCEWithLogitsLoss"]),
        ("dataset=spirals&classes=3", ["softmax", "categorical", "CrossEntropyLoss"]),
        ("dataset=overlap", ["sigmoid per label", "BCEWithLogitsLoss"]),
        ("dataset=sine", ["identity", "Gaussian", "MSELoss"]),
    ],
)
def test_each_head_is_named(link, words):
    text = Scene(link, "output", 0).driver.text("output-head")
    assert all(word in text for word in words)


def test_the_confusion_matrix_counts_test_points():
    scene = Scene("dataset=spirals&classes=3", "output")
    counts = np.zeros((3, 3))
    for x, y in zip(*scene.data["test"].values(), strict=True):
        counts[np.argmax(y), np.argmax(by_hand.sums(scene.layers, "relu", x)[-1])] += 1
    assert [row(scene.driver.html("output-table"), f"class {label}") for label in range(3)] == counts.tolist()


@pytest.mark.parametrize("link", ["dataset=overlap", "dataset=blobs&classes=3"])
def test_a_chosen_points_probabilities_and_their_sum(link):
    scene = Scene(link, "output")
    scene.select(point=3)
    expected = sum(by_hand.predictions(HEADS[link], by_hand.sums(scene.layers, "relu", scene.x[3])[-1]))
    assert row(scene.driver.html("output-point"), "sum") == [pytest.approx(expected, abs=1e-3)]
    assert (abs(expected - 1) < 1e-9) == (HEADS[link] == "softmax")


def test_predicted_against_actual_is_in_real_units():
    scene = Scene("dataset=houses", "output")
    real = scene.driver.metrics.run.problem.real
    predicted = [
        by_hand.sums(scene.layers, "relu", x)[-1][0] * real.train.y.std() + real.train.y.mean()
        for x in scene.data["test"]["x"]
    ]
    points = scene.driver.view("output")._fit.points.data
    assert (points["x"].tolist(), points["y"]) == (real.test.y[:, 0].tolist(), pytest.approx(predicted))
    r2 = 1 - np.mean((real.test.y[:, 0] - predicted) ** 2) / real.test.y.var()
    assert numbers(scene.driver.text("score")) == [pytest.approx(r2, rel=0.01)]


def test_deselecting_leaves_no_unit_behind_for_a_narrower_layer():
    scene = Scene("hidden=2,8", "backprop")
    unselected = scene.driver.text("backprop")
    scene.select(layer=1, unit=5, column=1, array="weights")
    scene.driver.send("network:key", "Escape")
    assert scene.driver.text("backprop") == unselected


def test_a_hidden_tab_keeps_its_choices():
    driver = Scene("hidden=4,3", "space").driver
    view = driver.view("space")
    view._coordinates = [2, 0]
    driver.reveal("space", size=(0, 0))
    driver.call("step", 1)
    driver.reveal("space")
    assert view._coordinates == [2, 0]


@pytest.mark.parametrize("tab, slot", [("backprop", "backprop"), ("parameters", "matrices")])
def test_a_sheet_of_numbers_catches_up_on_pause(tab, slot):
    played, stepped = Scene("hidden=2", tab).driver, Scene("hidden=2", tab).driver
    played.call("play")
    played.tick(7)
    played.call("pause")
    stepped.call("step", played.state.experiment.step - stepped.state.experiment.step)
    assert played.text(slot) == stepped.text(slot)
