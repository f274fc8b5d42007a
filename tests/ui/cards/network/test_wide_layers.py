"""Layers of up to 256 units on the diagram, and the ways to each unit and weight."""

import re

import numpy as np
import pytest

from nn_playground.training.selection import Address
from nn_playground.ui.cards.network.wiring import Wiring
from tests.driver import Driver, numbers

# Unit 1 is max(0, x1), and unit 2 is dead.
HALF_DEAD = "hidden=2&weights=2-2-1:1,0,0,0,0,-1,0.5,2,0"


def boxes(driver, slot, cls):
    found = re.findall(
        f'class="{cls}" style="left:(\\d+)px;top:(\\d+)px;width:(\\d+)px;height:(\\d+)', driver.html(slot)
    )
    return np.array(found, float)


def spoken(driver, *keys):
    for key in keys:
        driver.send("network:key", key)
    return driver.last("announce")[0]


def test_a_wide_layer_has_a_cell_for_each_unit_and_shows_the_dead_ones():
    driver = Driver("hidden=256,200&points=50")
    view, x = driver.view("network"), driver.state.run.problem.train.x
    shares = []
    for weights, biases in driver.state.run.network.layers[:2]:
        x = np.maximum(0, x @ weights.T + biases)
        shares += (x > 0).mean(axis=0).tolist()
    cells, dead = view._units._cells.data, np.equal(shares, 0)
    lightness = (cells["pixels"][:, 0, 0] & 255).astype(int)
    assert len(lightness) == 456 and np.corrcoef(lightness, shares)[0, 1] < -0.999
    assert dead.any() and view._marks._dead.data["x"].tolist() == cells["x"][dead].tolist()
    assert len(view._units.tiles.data["x"]) == 3 and "darker cell" in driver.text("network-marks")
    for unit in (0, 77, 199):
        at = 256 + unit
        driver.send("network:pointer", "click", cells["x"][at] + 2, cells["y"][at] + 2)
        assert driver.state.selection[1:3] == (1, unit) and driver.state.settings.tab == "unit"


@pytest.mark.parametrize("link", ["hidden=3,70,2&bias-input=1", "hidden=&dataset=blobs&classes=3"])
def test_each_line_joins_the_units_of_its_weight(link):
    driver = Driver(link)
    view, network = driver.view("network"), driver.state.run.network
    diagram, lines = view._diagram, view._wires.shown
    curves = diagram.wiring.curves(lines)
    for line, y0, y1 in zip(lines, curves["y0"], curves["y1"], strict=True):
        at = diagram.wiring.weight(line)
        source = diagram.y[diagram.tile(at.layer - 1, at.column)] if at.is_weight else diagram.constants.y[0]
        assert (at.position(network), y0, y1) == (line, source, diagram.y[diagram.tile(*at[:2])])


def test_during_fast_play_the_weights_are_searched_only_now_and_then(monkeypatch):
    driver, searches, strongest = Driver("hidden=70,70&points=20&speed=1"), [], Wiring.strongest
    monkeypatch.setattr(Wiring, "strongest", lambda *each: searches.append(1) or strongest(*each))
    driver.call("play")
    driver.tick(20)
    assert len(searches) <= 3
    driver.call("pause")
    view = driver.view("network")
    exact = strongest(view._diagram.wiring, driver.state.run.network.parameters)
    assert view._wires.shown.tolist() == exact.tolist()


@pytest.mark.parametrize("size", [(640, 420), (640, 300), (640, 220), (360, 300)])
def test_each_digits_output_has_its_name_on_its_own_line(size):
    driver = Driver("dataset=mnist")
    driver.reveal("network", size=size)
    marks = driver.view("network")._marks
    words, frames = marks._words.data, marks._frames.data
    assert list(words["text"][:10]) == list("0123456789")
    assert words["y"][:10] == pytest.approx((frames["y"] + frames["height"] / 2)[-10:], abs=1)
    assert (frames["x"] + frames["width"]).max() < min(words["x"][:10]) < size[0] - 4


def test_the_key_speaks_of_later_layers_only_if_there_are_any():
    assert "Later ones" in Driver("dataset=mnist").text("network-marks")
    assert (
        Driver("dataset=mnist&hidden=").text("network-marks").strip()
        == "Each output’s square shows its weights."
    )


def test_mnists_first_weights_are_pictures_and_have_no_lines():
    driver = Driver("dataset=mnist")
    view, weights = driver.view("network"), driver.state.run.network.layers[0].weights
    pictures = view._units.tiles.data["pixels"]
    assert len(pictures) == 128 + 64 + 10 and view._wires.shown.min() > weights.size
    blueness = (pictures[5] >> 16 & 255).astype(int) - (pictures[5] & 255)
    means = weights[5].reshape(14, 2, 14, 2).mean(axis=(1, 3))
    assert np.corrcoef(blueness[::-1].ravel(), means.ravel())[0, 1] > 0.98


@pytest.mark.parametrize(
    "link", ["dataset=mnist", "hidden=256,256&dataset=sine&residual=1&norm=batch&points=20"]
)
def test_the_last_unit_of_a_wide_layer_opens_in_each_tab(link):
    driver = Driver(link)
    driver.reveal("unit", "unit-map", "unit-histogram", "parameters", "backprop")
    width, last = driver.state.run.network.sizes[2], driver.state.run.network.sizes[1] - 1
    driver.select(layer=1, unit=0)
    driver.send("unit:step", "-1")
    assert driver.text("unit-title").startswith(f"Layer 2, unit {width}")
    driver.select(column=last, array="weights")
    assert f'"parameters:choose 1 {width - 1} {last}" aria-pressed' in driver.html("matrices")
    assert driver.html("matrices").count("<tr>") == 33
    assert f"Layer 2, unit {width}" in driver.text("backprop")
    driver.enter("unit-number", "40")
    assert driver.state.selection.unit == 39
    driver.call("set", {"phase": "update"})
    assert "new weight" in driver.text("phase-story")


def test_keys_speak_each_unit_and_weight_and_change_one():
    driver = Driver(HALF_DEAD)
    share = (driver.state.run.problem.train.x[:, 0] > 0).mean()
    assert spoken(driver, "ArrowDown").startswith(f"Layer 1, unit 1 of 2, active on {share:.1%}")
    assert spoken(driver, "d").startswith("Layer 1, unit 2 of 2, dead.")
    assert spoken(driver, "W") == "Bias of layer 1, unit 2: −1"
    assert spoken(driver, "ArrowRight", "w", "w") == "Weight from layer 1, unit 2 to the output: 2"
    assert spoken(driver, "+", "+", "-").endswith(": 2.1")
    driver.send("weights:type", "", "1/4")
    assert spoken(driver).endswith(": 0.25") and driver.state.run.network.parameters[7] == 0.25
    assert spoken(Driver("hidden=2&activation=tanh"), "d") == "No unit is dead."


def test_keys_cross_a_wide_layer_quickly_and_any_chosen_parameter_has_its_number():
    driver = Driver("hidden=200,30&gated=1&points=20")
    assert "unit 17 of 200" in spoken(driver, "Home", "PageDown") and "unit 200" in spoken(driver, "End")
    for array in ("weights", "biases", "gate weights"):
        at = Address(1, 29, 199 if "weights" in array else 0, array)
        driver.select(**at._asdict())
        assert re.search(f'data-weight="0 {at.text}"[^>]*data-chosen', driver.html("network-numbers"))


@pytest.mark.parametrize("touch", [False, True])
def test_no_button_moves_when_a_width_or_the_depth_changes(touch):
    driver = Driver()
    driver.reveal("network-touch" if touch else "network", size=(640, 400))
    corners, layers = set(), {}
    for hidden in ([], [1], [2], [9], [1, 1], [8, 3], [64, 65], [256, 9], [8] * 5, [8] * 8):
        driver.call("set", {"hidden": hidden})
        corners.add(boxes(driver, "network-shape", "add").tobytes())
        resizers = boxes(driver, "network-shape", "layer").tolist()
        assert layers.setdefault(len(hidden), resizers) == resizers and bool(resizers) == bool(hidden)
    assert len(corners) == 1 and len(boxes(driver, "network-shape", "add")) == 2


@pytest.mark.parametrize("link", ["hide=width", "", "activations=tanh,sigmoid,relu,relu,relu"])
def test_all_hidden_layers_are_headed_in_the_same_way(link):
    driver = Driver(f"hidden=8,8,8,8,8&points=10&{link}")
    for width in range(300, 900, 23):
        driver.reveal("network", size=(width, 300))
        words = re.findall(r'class="chooser"[^>]*>([^<]*)', driver.html("network-shape"))
        assert len(words) >= 4, width
        assert len({re.sub(r"\d|(?i:tanh|sigmoid|relu)", "", each) for each in words}) == 1, (width, words)


@pytest.mark.parametrize("size", [(640, 250), (640, 440), (900, 300)])
def test_one_units_numbers_stand_in_a_column_clear_of_the_word_dead(size):
    driver = Driver("hidden=8,8,8&seed=2&phase=none")
    driver.reveal("network", size=size)
    for unit in (1, 5):
        driver.select(layer=0, unit=unit)
        driver.reveal("unit")
        driver.click("unit-kill")
    driver.select(layer=1, unit=3)
    view, labels = driver.view("network"), boxes(driver, "network-numbers", "weight")
    assert len(set(labels[:8, 0])) == 1 and labels[:8, 1] == pytest.approx(view._diagram.columns[1].y, abs=1)
    words = view._marks._words.data
    dead = [
        (x, y) for x, y, text in zip(words["x"], words["y"], words["text"], strict=True) if text == "dead"
    ]
    assert (
        len(dead) + len(view._marks._crosses.data.get("x", ())) == numbers(driver.text("network-status"))[0]
    )
    for place in dead:
        assert (np.abs(labels[:, :2] - place) >= labels[:, 2:] / 2 + (14, 5)).any(axis=1).all()


@pytest.mark.parametrize(("norm", "strokes"), [("none", 0), ("layer", 2), ("batch", 7)])
def test_a_norm_is_marked_and_named(norm, strokes):
    driver = Driver(f"hidden=4,3&norm={norm}")
    assert len(driver.view("network")._marks._norms.data.get("x0", ())) == strokes
    assert (f"{norm} norm" in driver.text("network-marks")) == bool(strokes)


def test_a_stray_comma_in_the_widths_is_named():
    driver = Driver()
    with pytest.raises(RuntimeError, match=r"8,.* each comma needs a value on both sides"):
        driver.call("set", {"hidden": "8,"})
