"""After a rewind, the next step can end in a change that the user made there."""

import re

import pytest

from tests.driver import Driver, numbers


def just_before(change, link=""):
    driver = Driver(f"dataset=xor-gate&hidden=2&activation=tanh&phase=update&{link}")
    driver.reveal("network", size=(900, 420))
    driver.call("step", 3)
    change(driver)
    driver.send("transport:shortcut", "back")
    assert driver.state.experiment.step == 2
    return driver


def cut(driver):
    driver.send("parameters:choose", "0", "0", "0")
    driver.click("parameter-cut")


@pytest.mark.parametrize(
    "change",
    [
        lambda driver: driver.send("weights:type", "0 0 0 0", "7"),
        lambda driver: driver.send("weights:type", "0 1 0 0", "7"),
        lambda driver: driver.call("set", {"lr": 1}),
        cut,
    ],
    ids=["this weight", "another weight", "the rate", "a cut"],
)
def test_update_announces_the_weight_that_step_gives(change):
    driver = just_before(change)
    driver.select(layer=0, unit=0, column=0, array="weights")
    announced = numbers(re.findall('<b class="back">(.*?)</b>', driver.html("phase-story"))[-1])
    [on_the_line] = numbers(re.search('id="note-0-0-0"[^>]*>(.*?)<', driver.html("network-numbers"))[1])
    before = driver.state.run.network.parameters[0]
    driver.call("step", 1)
    after = driver.state.run.network.parameters[0]
    assert announced == [pytest.approx(after, abs=1e-4)]
    assert on_the_line == pytest.approx(after - before, abs=0.01)


def test_update_says_so_if_the_step_removes_the_weight():
    driver = just_before(lambda driver: driver.call("set", {"hidden": [1]}), "keep=1")
    driver.select(layer=0, unit=1, column=0, array="weights")
    assert driver.text("phase-story").startswith("The next step removes this unit or its input.")
