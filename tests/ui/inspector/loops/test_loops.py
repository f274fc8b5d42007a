import math

import numpy as np
import pytest

from nn_playground.analysis import loops
from nn_playground.analysis.loops import WAYS, forward_by, seconds_for, workload_of
from nn_playground.jobs import finish
from nnlib import forward
from tests.driver import Driver, numbers
from tests.samples import OPTIONS, experiment_on


@pytest.mark.parametrize("options", ["", "hidden=", *OPTIONS])
@pytest.mark.parametrize("at_once", [4, 10_000])
def test_every_way_is_the_forward_pass_of_the_network(options, at_once, monkeypatch):
    monkeypatch.setattr(loops, "_PRODUCTS_AT_ONCE", at_once)
    experiment = experiment_on(f"hidden=3,3&points=7&{options}")
    experiment.advance(3)
    network, x = experiment.runs[0].network, experiment.runs[0].problem.train.x
    for way in WAYS:
        logits, _ = finish(forward_by(way, network, x))
        np.testing.assert_allclose(logits, forward(network, x).logits, atol=1e-12)


def test_a_large_network_gets_fewer_points_in_short_calls_and_one_product_for_each_layer():
    [run] = experiment_on("hidden=64,64,64&gated=1").runs
    workload = workload_of(run)
    assert (workload.products, workload.points) == (2 * (2 * 64 + 2 * 64 * 64) + 64, 59)
    slow, quick = (
        finish(forward_by(way, run.network, run.problem.train.x[:59]))[1] for way in (WAYS[0], WAYS[2])
    )
    work = [len(call.args[0]) * np.size(call.args[1]) for call in slow]
    assert (sum(work), len(quick)) == (59 * workload.products, 7)
    assert max(work) <= 10_000


@pytest.mark.parametrize("tick", [1e-4, 1e-3, 0.016])
@pytest.mark.parametrize("cost", [2e-5, 3e-3])
def test_a_coarse_clock_and_the_pages_other_work_do_not_bend_the_time(tick, cost):
    now = [0.0]

    def spend(seconds):
        now[0] += seconds
        return math.floor(now[0] / tick) * tick

    job = seconds_for([lambda: spend(cost)] * 3, lambda: spend(cost / 100))
    with pytest.raises(StopIteration) as end:
        while True:
            next(job)
            spend(0.0123)
    assert end.value.value == pytest.approx(3 * cost, rel=0.13)


def test_run_shows_three_times_until_the_shape_changes(monkeypatch):
    monkeypatch.setattr(loops, "_LEAST_TIME", 0.01)
    driver = Driver("tab=loops&points=50")
    driver.reveal("loops")
    assert numbers(driver.text("loops-task"))[-1] == 50 * (16 + 64 + 8)
    assert "total += w[i] * x[i]" in driver.text("loops-ways")
    driver.send("loops:run")
    driver.settle()
    assert driver.text("loops-times").count(" ms") == 3
    assert numbers(driver.text("loops-result"))[0] < 1e-12
    driver.call("set", {"hidden": [4]})
    assert " ms" not in driver.text("loops-times")
    driver.call("set", {"dataset": "drawn"})
    driver.send("loops:run")
    driver.settle()
    assert driver.text("loops-task") == "There are no training points yet."
