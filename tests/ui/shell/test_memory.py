"""WebAssembly never gives memory back, so an old step's traces and maps must go before new ones come."""

import gc
import weakref

import pytest

from nn_playground.settings.schema import TABS
from nn_playground.training import metrics
from tests.driver import Driver

CHANGES = {
    "a step": lambda driver: driver.call("step", 1),
    "a new rate": lambda driver: driver.call("set", {"lr": 0.1}),
    "a restart": lambda driver: driver.call("set", {"hidden": "3"}),
    "the end of the comparison": lambda driver: driver.call("set", {"compare": False}),
}


@pytest.fixture
def driver():
    driver = Driver("compare=1")
    driver.reveal(*TABS, "network-b", "prediction-b")
    driver.send("parameters:choose", "0", "1", "1")
    driver.call("step", 2)
    gc.disable()  # a cycle would wait for the collector, which counts objects and not bytes
    yield driver
    gc.enable()


def heavy_parts(state):
    return [
        weakref.ref(each) for each in (*state.experiment.metrics, *map(state.maps, state.experiment.runs))
    ]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("hidden_tabs", [(), TABS])
def test_old_metrics_and_maps_are_gone_before_the_next_forward_pass(driver, monkeypatch, change, hidden_tabs):
    driver.reveal(*hidden_tabs, size=(0, 0))
    old, alive, forward = heavy_parts(driver.state), [], metrics.forward

    def watched(*arguments):
        alive.append(sum(each() is not None for each in old))
        return forward(*arguments)

    monkeypatch.setattr(metrics, "forward", watched)
    CHANGES[change](driver)
    assert set(alive) == {0}
