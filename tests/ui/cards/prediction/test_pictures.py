"""A table of 784 pixel columns is shown as pictures."""

import re

import numpy as np
import pytest

from nn_playground.settings.schema import TABS
from tests.data.tables.files import table_of, text_of
from tests.driver import Driver
from tests.samples import upload


def pictures(names, rows=30, ink=255):
    """Each class is a bar at its own height. The margins are blank in every picture."""
    greys = np.zeros((rows, 28, 28), int)
    for row in range(rows):
        greys[row, 4 + 5 * (row % len(names)), 3 + row % 7 : 20] = ink
    return greys, text_of([names[row % len(names)], *greys[row].ravel()] for row in range(rows))


def test_blank_pixels_stay_and_greys_run_from_0_to_1():
    greys, text = pictures("012", 12)
    table = table_of(text, 0)
    assert table.side == 28 and np.array_equal(table.x, greys.reshape(12, -1) / 255)
    assert table_of(pictures("012", 12, ink=300)[1], 0).side == 0


@pytest.mark.full
@pytest.mark.parametrize("names", [("hat", "shoe"), ("bag", "hat", "shoe")])
def test_every_view_shows_them_and_they_are_learned(names):
    driver = Driver("hidden=6,4&lr=0.03")
    driver.call("load", upload(pictures(names)[1]), 0)
    for tab in TABS:
        driver.call("set", {"tab": tab})
        driver.reveal("network", "prediction", "digit", "chances", "misread", "loss", tab)
        driver.call("step", 15)
    assert driver.state.prediction_view == "digit" and driver.call("state")["trainAccuracy"] == 1
    driver.send("digit:key", "ArrowRight")
    truth, reading = re.fullmatch(
        r"Training picture 2 \((\w+)\) is read as (\w+),.*", driver.last("announce")[0]
    ).groups()
    assert truth == reading in names and not driver.text("digit-credit")
    for phase, y in (("down", 10), ("move", 90), ("up", 90)):
        driver.send("digit:pointer", phase, 50, y)
    assert driver.state.image.shape == (784,) and driver.state.image.max() == 1
    assert driver.reloaded().state.run.problem.kind == "image"
