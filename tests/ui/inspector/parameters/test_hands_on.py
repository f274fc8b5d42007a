"""The Parameters tab, and changing a network by hand."""

import pytest

from tests import by_hand
from tests.addresses import address
from tests.driver import Driver
from tests.scene import Scene, row


def type_weight(driver, layer, unit, source, text):
    driver.send("parameters:choose", *address(layer, unit, source).text.split())
    driver.enter("parameter-value", text)


def test_wiring_xor_by_hand_fills_the_truth_table_and_travels_in_the_link():
    driver = Driver("dataset=xor-gate&hidden=2&activation=step")
    driver.reveal("parameters", "output")
    wiring = {(0, 0): ["1", "−1", "-0,5"], (0, 1): ["-1", "+1", "-.5"], (1, 0): ["1", "1e0", " -0.5 "]}
    for (layer, unit), texts in wiring.items():
        for source, text in zip((0, 1, -1), texts, strict=True):
            type_weight(driver, layer, unit, source, text)
    assert "4 of 4 right" in driver.text("output-table")
    assert "1 0 1 0 0.50 0.62 1 ✓" in driver.text("output-table")
    assert row(driver.html("matrices"), "unit 2") == [-1, 1, -0.5]
    assert "weights=2-2-1:1,-1,-1,1,-0.5,-0.5,1,1,-0.5" in driver.call("link")
    driver.call("step", 3)
    driver.click("reset")
    assert Driver(driver.call("link")).call("state")["layers"] == driver.call("state")["layers"]


@pytest.mark.parametrize("text", ["abc", "nan", "inf", "1e400", "1,000", "1 2", "<b>", "0x10"])
def test_nonsense_typed_as_a_weight_is_refused_in_place(text):
    scene = Scene("", "parameters")
    type_weight(scene.driver, 0, 0, 0, text)
    assert "is not a number" in scene.driver.text("parameter-value-error")
    assert scene.driver.call("state")["layers"] == scene.layers


def test_too_many_hand_set_weights_for_a_link_are_announced():
    scene = Scene("hidden=32,32", "parameters", 0)
    type_weight(scene.driver, 0, 0, 0, "2")
    assert "A link cannot carry this many hand-set weights" in scene.driver.text("notices")
    assert "weights=" not in scene.driver.call("link")


def test_a_cut_connection_stays_zero_and_travels_in_the_link():
    driver = Scene("l2=0.01", "parameters").driver
    driver.send("parameters:choose", "1", "2", "3")
    driver.click("parameter-cut")
    for each in (driver, Driver(driver.call("link"))):
        each.call("step", 20)
        assert each.call("state")["layers"][1]["weights"][2][3] == 0


def test_a_large_matrix_comes_in_parts_that_hold_every_weight():
    scene = Scene("hidden=21,20", "parameters")
    driver, layer = scene.driver, scene.layers[1]
    driver.send("parameters:layer", "1")
    menu = driver.widget("parameter-inputs").options
    assert list(menu) == ["Inputs 1 to 10", "Inputs 11 to 20", "Input 21"]
    weights = []
    for part in menu.values():
        driver.enter("parameter-inputs", part)
        *some, bias = row(driver.html("matrices"), "unit 20")
        weights += some
        assert bias == pytest.approx(layer["biases"][19], abs=1e-3)
    assert weights == pytest.approx(layer["weights"][19], abs=1e-3)


def test_the_part_on_screen_follows_the_chosen_weight_but_not_a_bias():
    driver = Scene("hidden=21,20", "parameters").driver
    for source in ("14", "0 biases"):
        driver.send("parameters:choose", "1", "3", *source.split())
        assert f'"parameters:choose 1 3 {source}" aria-pressed="true"' in driver.html("matrices")
        assert "from 11 from 12" in driver.text("matrices")
    driver.send("parameters:choose", "1", "3", "20")
    driver.enter("parameter-inputs", 0)
    driver.send("prediction:key", "ArrowRight")
    assert "from 1 from 2" in driver.text("matrices")
    driver.send("parameters:choose", "0", "3", "0", "biases")
    assert "x1 x2 bias" in driver.text("matrices")
    assert not driver.visible("parameter-inputs")


def test_identity_layers_collapse_to_one_matrix():
    scene = Scene("hidden=3,4&activation=identity", "parameters")
    bias, along_x1, along_x2 = (
        by_hand.sums(scene.layers, "identity", x)[-1][0] for x in ([0, 0], [1, 0], [0, 1])
    )
    assert row(scene.driver.html("matrices"), "unit 1") == pytest.approx(
        [along_x1 - bias, along_x2 - bias, bias], abs=1e-3
    )
    assert row(scene.driver.html("shapes"), "In all") == [9 + 16 + 5]


def test_the_calculator():
    driver = Scene("", "parameters", 0).driver
    assert driver.text("calculator-result") == "100,480 + 8,256 + 650 = 109,386"
    driver.enter("calculator", "3, 4 – 1")
    assert driver.text("calculator-result") == "16 + 5 = 21"
    driver.enter("calculator", "3-0-1")
    assert "“0” is not" in driver.text("calculator-error")


def test_keep_weights_widens_without_changing_the_function():
    driver = Driver("keep=1&hidden=3,3")
    driver.call("step", 30)
    before = driver.call("state")
    driver.enter("width", 5)
    after = driver.call("state")
    assert (after["step"], after["settings"]["hidden"]) == (30, [6, 6])
    assert after["trainLoss"] == pytest.approx(before["trainLoss"], rel=1e-12)
    driver.call("step", 30)
    assert all(driver.call("state")["layers"][2]["weights"][0][3:])
