"""Pasting a whole matrix of weights."""

import numpy as np
import pytest

from tests.driver import Driver

WEIGHTS = np.array([[1, -2], [0.5, 0], [3, 4]])


def opened(link="hidden=3"):
    driver = Driver(f"{link}&tab=parameters")
    driver.reveal("parameters")
    return driver


def layers(driver):
    return [[part.tolist() for part in layer] for layer in driver.state.run.network.layers]


def test_a_matrix_is_one_undo_and_travels_in_the_link():
    driver = opened()
    before = layers(driver)
    driver.send("weights:type", "0 0 0 0", "9")
    driver.click("parameter-cut")
    cut = layers(driver)
    driver.send("parameters:paste", str(WEIGHTS))
    assert layers(driver) == [[WEIGHTS.tolist(), before[0][1]], before[1]] and not driver.state.run.cut.any()
    assert layers(driver.reloaded()) == layers(driver)
    driver.send("transport:shortcut", "undo")
    assert layers(driver) == cut and driver.state.run.cut[0]


def test_biases_come_as_a_last_column_a_row_or_a_column():
    driver = opened()
    driver.send("parameters:paste", "1\t−2\t0,1\n0,5\t0\t0,2\n3\t4\t0,3\n")
    assert layers(driver)[0] == [WEIGHTS.tolist(), [0.1, 0.2, 0.3]]
    driver.enter("paste-into", 1)
    for text, biases in [("[4, 5, 6]", [4, 5, 6]), ("1,5\n2\n3", [1.5, 2, 3])]:
        driver.send("parameters:paste", text)
        assert layers(driver)[0] == [WEIGHTS.tolist(), biases]
    driver.send("parameters:paste", "array([7., 8., 9.])", "1", "0", "2")
    assert layers(driver)[1][0] == [[7, 8, 9]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (repr(WEIGHTS.T), "are 3 × 2, but these numbers are 2 × 3. They look transposed"),
        ("1 2\n3 4", "The weights of layer 1 are 3 × 2, but these numbers are 2 × 2."),
        ("[[1, ..., 2]]", "left out"),
    ],
)
def test_what_does_not_fit_changes_nothing_and_says_why(text, words):
    driver = opened()
    before = layers(driver)
    driver.send("parameters:paste", text)
    assert words in driver.text("paste-error") and layers(driver) == before
    assert driver.last("open") == ["paste"]


@pytest.mark.parametrize("limit", ["lock", "hide"])
def test_locked_weights_cannot_be_pasted_over(limit):
    driver = opened(f"hidden=3&{limit}=edit")
    before = layers(driver)
    driver.send("parameters:paste", str(WEIGHTS))
    assert layers(driver) == before and driver.shown["parameter-paste", "disabled"]
