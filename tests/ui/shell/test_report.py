"""What is announced about the run, and how seldom."""

import pytest

from nnlib import DATASETS
from tests import by_hand
from tests.driver import Driver, numbers


def news(driver):
    """Since the last time, with the page at rest."""
    driver.frame(rested=True)
    said = [text for name, text, *_ in (each for each in driver.commands if each[0] == "announce")]
    driver.commands.clear()
    return said


def test_a_run_is_announced_when_it_starts_stops_or_changes():
    driver = Driver("lr=1")
    assert news(driver) == []
    driver.click("play")
    driver.tick(80)
    assert news(driver) == ["Training."]
    driver.click("play")
    [paused], state, data = news(driver), driver.call("state"), driver.call("data")
    losses = [by_hand.loss(state["layers"], "relu", "binary", *data[split].values()) for split in data]
    dead = by_hand.dead(state["layers"], data["train"]["x"])
    step, train, _, test, _, count = numbers(paused)
    assert paused.startswith("Paused") and (step, count) == (state["step"], len(dead))
    assert [train, test] == pytest.approx(losses, rel=0.01)
    driver.enter("width", 1, 2, 3, 4)
    [changed] = news(driver)
    assert changed.startswith("Now at step 0. Training loss") and news(driver) == []


@pytest.mark.parametrize("dataset", [*DATASETS, "digits"])
def test_every_kind_of_problem_has_a_report(dataset):
    driver = Driver(f"dataset={dataset}&compare=1")
    driver.call("step", 3)
    driver.send("report:say")
    [report] = driver.last("announce")
    assert report.startswith("Paused at step 3. Network A. Training loss") and "Network B." in report
    assert report.count("The training loss") == 2 and "–" not in report


def test_an_empty_drawing_has_no_figures():
    driver = Driver("dataset=drawn")
    driver.send("report:say")
    assert news(driver) == ["Paused at step 0. There are no training points yet."]


def test_a_veiled_step_gives_nothing_away():
    driver = Driver("lesson=neuron")
    driver.settle()
    driver.send("report:say")
    assert news(driver) == ["Paused at step 0. Make your prediction first."]
