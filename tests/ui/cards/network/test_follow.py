"""One point through the network, against a calculation by hand."""

import math
import re

import numpy as np
import pytest

from tests.addresses import address
from tests.driver import Driver, numbers

# At (1, 1), whose target is 0, the ReLUs put out 2 and 0.5.
# The output's sum is 0.8 × 2 − 0.5 − 0.5 = 0.6.
BY_HAND = "dataset=xor-gate&hidden=2&optimizer=sgd&lr=0.1&batch=full"
BY_HAND += "&weights=2-2-1:0.5,1,-0.5,1.5,0.5,-0.5,0.8,-1,-0.5"
ANSWER = 1 / (1 + math.exp(-0.6))


def following(phase, link=BY_HAND, point=3):
    driver = Driver(f"{link}&phase={phase}")
    driver.reveal("weight-loss")
    driver.select(point=point)
    return driver


def labels(driver, kind):
    """By the rest of their id."""
    found = re.findall(rf'id="{kind}-([^"]*)"[^>]*>([^<]*)<', driver.html("network-numbers"))
    return {name: numbers(text)[-1] for name, text in found}


def drag(driver, *places):
    pixels = [driver.view("prediction")._figure.pixel_at(*place) for place in places]
    events = [("down", *pixels[0]), *(("move", *pixel) for pixel in pixels[1:]), ("up", *pixels[-1])]
    for event in [*events, ("click", *pixels[-1])]:
        driver.frame(("prediction:pointer", *event))


def test_forward_shows_every_value_and_what_each_line_carries():
    driver = following("forward")
    assert labels(driver, "value") == {"-1-0": 1, "-1-1": 1, "0-0": 2, "0-1": 0.5, "1-0": 0.65}
    assert labels(driver, "sum") == {"0-0": 2, "0-1": 0.5, "1-0": 0.6}
    carried = {"0-0-0": 0.5, "0-0-1": 1, "0-1-0": -0.5, "0-1-1": 1.5, "1-0-0": 1.6, "1-0-1": -0.5}
    assert labels(driver, "note") == carried
    assert driver.text("phase-story").startswith("sum = 1 × 0.5 + 1 × 1 + bias 0.5 = 2 ")


def test_loss_and_backward_spell_out_the_chain_rule():
    driver = following("loss")
    assert driver.text("phase-story").startswith("loss = −ln(1 − answer 0.646 ) ≈ 1.04")
    driver.send("network:phase", "backward")
    assert labels(driver, "error") == {"0-0": 0.52, "0-1": -0.65, "1-0": 0.65}
    gradients = {"0-0-0": 0.52, "0-0-1": 0.52, "0-1-0": -0.65, "0-1-1": -0.65, "1-0-0": 1.29, "1-0-1": 0.32}
    assert labels(driver, "note") == gradients
    assert "input 1 × slope 1 × next weight 0.8 × error 0.65 ≈ 0.52" in driver.text("phase-story")
    driver.send("weights:choose", "0 1 0 0")
    assert "input 2 × error 0.646 ≈ 1.29" in driver.text("phase-story")


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_update_foretells_what_step_then_does(optimizer):
    driver = following("update", BY_HAND.replace("sgd", optimizer))
    changes, story = labels(driver, "note"), driver.text("phase-story")
    before = driver.state.run.network.layers
    driver.click("step")
    driver.settle()
    for name, change in changes.items():
        layer, unit, source = map(int, name.split("-"))
        moved = driver.state.run.network.layers[layer].weights - before[layer].weights
        assert change == pytest.approx(moved[unit, source], abs=0.005)
    result = numbers(story.partition("This point")[0])[-1]
    assert len(changes) == 6
    assert result == pytest.approx(driver.state.run.network.parameters[0], abs=5e-5)


def test_the_curve_is_the_loss_against_the_weight_and_the_tangent_touches_it():
    view = following("backward").view("weight-loss")
    weight, loss = view._curve.data["x"], view._curve.data["y"]
    assert loss == pytest.approx(np.log1p(np.exp(0.8 * np.maximum(0, weight + 1.5) - 1)))
    x, y = view._tangent.data["x"], view._tangent.data["y"]
    assert (x.mean(), y.mean()) == pytest.approx((0.5, -math.log(1 - ANSWER)))
    assert np.diff(y) / np.diff(x) == pytest.approx(0.8 * ANSWER)


@pytest.mark.parametrize(
    "link", ["dataset=blobs&classes=3", "dataset=houses", "dataset=overlap", "dataset=sine"]
)
def test_the_slope_is_the_curves_own_for_every_kind_of_output(link):
    probe = following("backward", f"{link}&hidden=3,2&activation=tanh").state.probe
    for index, weight in [
        (0, (0, 0, 0)),
        (len(probe.run.network.parameters) - 1, (2, len(probe.prediction) - 1, -1)),
    ]:
        below, above = probe.losses_along(
            index, probe.run.network.parameters[index] + np.array([-1e-6, 1e-6])
        )
        assert probe.gradient(address(*weight)) == pytest.approx((above - below) / 2e-6, rel=1e-5)


def test_dragging_brings_out_the_probe_which_borrows_the_nearest_target():
    driver = Driver(BY_HAND)
    drag(driver, (0.5, 0.5), (0.7, 0.3), (0.75, 0.25))
    assert driver.state.settings.phase == "forward" and driver.state.settings.tab == "none"
    assert labels(driver, "value") == {
        "-1-0": 0.75,
        "-1-1": 0.25,
        "0-0": pytest.approx(1.125, abs=0.006),
        "0-1": 0,
        "1-0": 0.6,
    }
    driver.send("network:phase", "loss")
    assert "the target is 1, as for the nearest training point" in driver.text("phase-story")
    assert driver.reloaded().state.selection.place == driver.state.selection.place
    drag(driver, (0.75, 0.25), (0.98, 0.97))
    assert (driver.state.selection.point, driver.state.selection.place) == (3, None)


def test_the_keyboard_moves_the_probe_and_visits_the_points():
    driver = following("forward")
    driver.send("prediction:key", "ArrowLeft")
    assert driver.state.selection.place[0] < 1 == driver.state.selection.place[1]
    driver.send("prediction:key", "Enter")
    assert driver.last("announce") == ["Training point 4. Inputs 1, 1. Output 0.65."]
    driver.send("prediction:key", "Enter")
    assert driver.state.probe.point == 0
    driver.send("cards:escape")
    assert driver.state.probe is None and labels(driver, "value") == {}


@pytest.mark.parametrize("how", ["hide", "lock"])
def test_a_link_can_keep_the_probe_away(how):
    driver = Driver(f"{BY_HAND}&{how}=phase")
    drag(driver, (0.2, 0.5), (0.9, 0.5))
    driver.send("network:follow")
    assert driver.state.probe is None and driver.visible("follow") == (how == "lock")


def test_tiles_too_small_for_a_number_take_the_colour_of_their_value():
    driver = following("forward", "hidden=64,64")
    pixels = driver.view("network")._units.tiles.data["pixels"]
    values = driver.state.probe.trace.post[0][0]
    assert driver.visible("network-flat") and labels(driver, "value") == {}
    assert (pixels[2:66, 0, 0] == driver.page.frame.palette.unit_pixels(values)).all()
    driver.send("network:follow")
    assert driver.view("network")._units.tiles.data["pixels"].shape[1] > 2


def test_the_sheet_gives_each_layers_gradient_matrix():
    driver = following("none")
    driver.reveal("backprop")
    matrices = re.findall('class="gradient-matrix">(.*?)</table>', driver.html("backprop"))
    rows = [
        numbers(re.sub("<[^>]*>", " ", cells))
        for matrix in matrices
        for cells in re.findall(r"unit \d</th>(.*?)</tr>", matrix)
    ]
    expected = [[0.8] * 4, [-1] * 4, [1, 2, 0.5, 1]]  # the error, and then each weight's and the bias's
    assert np.array(rows) == pytest.approx(ANSWER * np.array(expected), abs=5e-4)


def test_following_starts_on_a_weight_that_has_a_gradient():
    driver = Driver("hidden=2&weights=2-2-1:0,0,1,1,-1,5,1,1,0")  # the first unit is dead
    driver.send("network:follow")
    assert driver.state.probe.gradient(driver.state.selection.weight) != 0
