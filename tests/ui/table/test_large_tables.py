"""A table with more rows than a frame can measure, and what a host page may learn of one."""

import json
import tracemalloc

import numpy as np
import pytest

from nn_playground.data.tables.table import Table
from nn_playground.jobs import finish
from nn_playground.session.commands.files import use_table
from nn_playground.session.table_state import TableSource
from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.metrics import Metrics
from nn_playground.training.run import advance, start
from nn_playground.training.totals import add_up
from nnlib import HEADS, evaluate, forward, train_step
from nnlib.network import flatten
from tests.driver import Driver, numbers
from tests.samples import flowers, upload


def table(rows, columns=2, head="regression"):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    y = x[:, :1] + 0.1 * rng.normal(size=(rows, 1))
    y[rng.choice(rows, 15)] = 999
    y, outputs = (y, ("y",)) if head == "regression" else ((y > 0) * 1.0, ("no", "yes"))
    names = tuple(f"x{column}" for column in range(columns))
    return Table("large", x, y, HEADS[head], names, outputs, "y", np.zeros(columns, bool))


def using(loaded, link=""):
    driver = Driver(link)
    driver.send("run", lambda: driver.session.do(use_table, TableSource("1", loaded)))
    return driver


def test_figures_are_marked_as_estimates_while_playing_and_are_whole_once_paused():
    driver = using(table(50_000))
    driver.reveal("unit", "gradients", "output")
    driver.select(layer=0, unit=0)
    driver.click("play")
    driver.tick(20)
    assert all("≈" in driver.text(slot) for slot in ("train-loss", "test-loss", "score"))
    driver.click("play")
    driver.settle()
    run = driver.state.run
    train, test = (evaluate(run.network, split).loss for split in (run.problem.train, run.problem.test))
    expected = {"train-loss": train, "test-loss": test, "score": 1 - test / run.problem.test.y.var()}
    assert {slot: numbers(driver.text(slot))[0] for slot in expected} == pytest.approx(expected, rel=0.01)
    assert driver.call("state")["testLoss"] == pytest.approx(test)
    active = (forward(run.network, run.problem.train.x).pre[0][:, 0] > 0).sum()
    assert f"active on {active:,} of 40,000 points" in driver.text("unit-title")
    assert not [
        slot for (slot, aspect), value in driver.shown.items() if "≈" in str(value) and "label" not in aspect
    ]


@pytest.mark.parametrize(("head", "activation"), [("regression", "relu"), ("binary", "tanh")])
def test_totals_are_what_one_pass_over_all_rows_gives(head, activation):
    changes = {"dataset": "table", "activation": activation, "hidden": "30,30", "init": "large"}
    run = start(DEFAULTS.changed(changes).with_table(table(12_000, head=head)))
    totals, whole = finish(add_up(run)), Metrics(run, run.problem.train, run.problem.test)
    for figure in (
        lambda figures: [*figures.losses, figures.test_score, figures.rows],
        lambda figures: np.concatenate([*figures.active, *figures.sum_ranges[1], figures.mean_squares]),
        lambda figures: np.array(figures.health),
        lambda figures: flatten(figures.gradients),
        lambda figures: figures.tally if head == "binary" else 0,
    ):
        np.testing.assert_allclose(figure(totals), figure(whole), atol=1e-9)


def test_many_seeds_judges_on_the_whole_test_split():
    driver = using(table(50_000), "sweep=lr&sweep-values=0.003&sweep-seeds=2&sweep-steps=200")
    driver.reveal("seeds")
    driver.click("sweep-run")
    driver.settle()
    [row] = driver.state.work.sweep.rows
    assert (row.solved, row.scores[2] < 0.5) == (0, True)


def test_a_huge_batch_is_the_same_step_in_little_memory_and_can_be_paused():
    changes = {"dataset": "table", "hidden": "64,64", "batch": "full", "l2": 0.1, "split": 90}
    run = start(DEFAULTS.changed(changes).with_table(table(40_000)))
    expected = train_step(run.state, run.problem.train, run.recipe)
    tracemalloc.start()
    try:
        [stepped] = finish(advance((run,), 5))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    np.testing.assert_allclose(stepped.network.parameters, expected.network.parameters, atol=1e-9)
    assert (stepped.state.step, stepped.state.epoch) == (1, 1)
    assert peak < 36_000 * 64 * 8 / 2  # half of one layer's sums

    driver = using(run.settings.table, "hidden=64,64,64,64&batch=full")
    driver.click("step")
    assert (driver.state.experiment.step, driver.widget("play").label) == (0, "Pause")
    driver.click("play")
    assert (driver.state.experiment.step, driver.state.running) == (0, False)


def test_kill_silences_a_unit_on_rows_outside_the_sample_too():
    driver = using(table(20_000))
    driver.reveal("unit")
    driver.select(layer=0, unit=1)
    driver.click("unit-kill")
    driver.settle()
    run = driver.state.run
    assert forward(run.network, run.problem.train.x).pre[0][:, 1].max() == pytest.approx(-1)


def test_predicted_against_actual_has_as_many_of_each():
    driver = using(table(2500, columns=400))
    driver.reveal("output", "fit")
    data = driver.view("output")._fit.points.data
    assert len(data["x"]) == len(data["y"]) == 250


def seen_by_host(secret):
    """All that a prying host gets, while the visitor trains on the table and edits the network."""
    driver = Driver()
    driver.send("environment", {"framed": True})
    driver.call("load", upload(secret), "kind")
    seen = []

    def ask(method, *arguments):
        try:
            seen.append(driver.call(method, *arguments, from_host=True))
        except RuntimeError as refusal:
            seen.append(str(refusal))
        driver.settle()

    driver.call("step", 9)
    driver.send("parameters:choose", "0", "0", "0")
    driver.enter("parameter-value", "2")
    for changes in (
        {},
        {"hidden": [], "init": "zero", "batch": 1, "optimizer": "sgd", "standardize": 0, "lr": 100, "l2": 1},
        {"hidden": [1, 1, 1], "weights": "2-1-1-1-1:" + ",".join(["1e76"] * 9)},
        {"lesson": "neuron", "lesson-step": 2, "dataset": "table"},
        {"lesson": ""},
        {"hidden": [8, 8], "init": "auto", "dataset": "moons", "lr": 0.03, "l2": 0},
    ):
        ask("set", changes)
        for call in (["step", 50], ["state"], ["data"], ["link"], ["undo"], ["state"], ["redo"]):
            ask(*call)
    return json.dumps([seen, [command for command in driver.commands if command[0] == "post"]])


def test_a_host_sees_the_same_whatever_is_in_the_visitors_table():
    other = flowers(44, kinds=("a", "b")).replace("\t3.", "\t3000.").replace("clay", "loam")
    assert seen_by_host(flowers(kinds=("a", "b"))) == seen_by_host(other)
