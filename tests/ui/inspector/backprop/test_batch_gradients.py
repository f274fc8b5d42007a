"""The gradients of many points as matrices, and the units of the loss that they are of."""

import re

import numpy as np
import pytest

from nn_playground.ui.toolkit.loss_units import loss_in_full, loss_unit
from tests.driver import Driver, numbers


def shown(driver, rows):
    """In the order of the parameters."""
    driver.reveal("backprop")
    driver.send("backprop:gradients", rows)
    values = []
    for body in re.findall('class="gradient-matrix".*?<tbody>(.*?)</tbody>', driver.html("backprop")):
        matrix = np.array(
            [numbers(" ".join(re.findall("<td>(.*?)</td>", row))) for row in body.split("</tr>")[:-1]]
        )
        values += [*matrix[:, :-1].ravel(), *matrix[:, -1]]
    return values


def test_the_next_batchs_gradients_are_the_step_that_sgd_then_takes():
    driver = Driver("hidden=3,2&activation=tanh&optimizer=sgd&lr=0.1&batch=4&l2=0.1&dropout=0.2")
    driver.call("step", 3)
    gradients, before = shown(driver, "batch"), driver.state.run.network.parameters
    assert "4 points of step 4" in driver.text("backprop")
    driver.call("step", 1)
    assert gradients == pytest.approx((before - driver.state.run.network.parameters) / 0.1, abs=5.1e-4)


def test_the_gradients_of_all_points_are_those_of_the_loss_as_it_is_described():
    driver = Driver("dataset=sine&hidden=2&activation=tanh&points=30")
    run = driver.state.run
    x, y = run.problem.train

    def loss(p):
        return np.mean((np.tanh(x * p[:2] + p[2:4]) @ p[4:6] + p[6] - y[:, 0]) ** 2)

    now = run.network.parameters
    slopes = [(loss(now + nudge) - loss(now - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(7)]
    assert shown(driver, "all") == pytest.approx(slopes, abs=5.1e-4)
    assert "mean of (answer − target)² over the points, with no factor ½" in driver.text("backprop")


@pytest.mark.parametrize(
    ("link", "unit", "words"),
    [
        ("", "nats", "−ln(probability of the right answer) over the points,"),
        ("dataset=blobs&classes=3", "nats", "over the points,"),
        ("dataset=blobs&classes=3&loss=squared", "squared probability", "over the points and outputs"),
        ("dataset=houses", "squared standard deviations", "standardised first"),
        ("dataset=houses&standardize=0", "squared units of", "no factor ½"),
    ],
)
def test_a_loss_says_its_units(link, unit, words):
    driver = Driver(f"{link}&phase=loss")
    driver.reveal("backprop", "output")
    assert loss_unit(driver.state.run).startswith(unit) and words in loss_in_full(driver.state.run)
    assert all(unit in driver.text(slot) for slot in ("phase-story", "backprop", "output-loss"))
    card = driver.text("loss-unit") + driver.text("loss-note")
    assert unit in card or "of the standardised target" in card
