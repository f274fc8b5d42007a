"""Dropout, norms, skips, gates, the loss, decay and formulas, in every part of the page."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from nn_playground.analysis.probe import Probe
from nn_playground.files.run_file import write_run
from nn_playground.jobs import finish
from nn_playground.session.commands.training import rewind
from nn_playground.settings.schema import TABS
from nn_playground.training.selection import addresses
from nn_playground.training.sweep_runs import train_seeds
from nnlib import evaluate, forward
from nnlib.layers import PLAIN
from tests.driver import Driver, numbers
from tests.samples import OPTIONS, experiment_on, flowers, upload

EVERY_OPTION = pytest.mark.parametrize("options", OPTIONS)
ALL_ON = OPTIONS[-1]


def numbers_of(driver):
    return driver.call("state")["layers"]


@EVERY_OPTION
def test_the_factors_shown_for_every_parameter_multiply_to_its_finite_difference(options):
    experiment = experiment_on(f"hidden=3,3&activation=tanh&points=20&{options}")
    experiment.advance(10)
    run = experiment.runs[0]
    probe, network = Probe(run, 3), run.network
    seen = set()
    for layer, width in enumerate(network.sizes[1:]):
        for unit in range(width):
            for at in addresses(network, layer, unit):
                index = at.position(network)
                product = math.prod(factor.value for factor in probe.chain(at))
                assert product == pytest.approx(probe.finite_difference(index), rel=1e-4, abs=1e-7)
                seen.add(index)
    assert seen == set(range(len(network.parameters)))


def trained(link, steps=12):
    driver = Driver(f"hidden=3,3&points=21&{link}")
    driver.call("step", steps)
    return driver


@EVERY_OPTION
@pytest.mark.full
def test_every_view_shows_every_kind_of_parameter(options):
    driver = trained(f"compare=1&show-dropped=1&{options}")
    driver.reveal(*TABS, "network-b", "prediction-b", "weight-loss", "code")
    network = driver.state.run.network
    for layer in range(3):
        for at in addresses(network, layer, 0)[1::2]:
            driver.select(**at._asdict(), point=2)
    for phase in ("forward", "loss", "backward", "update"):
        driver.call("set", {"phase": phase})
    driver.settle()
    assert not re.search(r"\bnan\b", " ".join(map(str, driver.shown.values())))
    assert numbers(driver.text("shapes").partition("In all")[2])[0] == len(network.parameters)


@EVERY_OPTION
@pytest.mark.full
def test_a_run_goes_on_alike_after_a_rewind_a_reload_and_a_run_file(options):
    driver = trained(options)
    run_file = finish(write_run(driver.state.experiment, driver.state.settings))
    others = [driver.reloaded(), Driver(), trained(options, 40)]
    others[1].send("files:run-file", *upload(run_file, "run.json"))
    others[1].settle()
    others[2].send("run", lambda: others[2].session.do(rewind, 12))
    for each in (driver, *others):
        each.settle()
        each.call("step", 21 - each.state.experiment.step)
    assert [numbers_of(each) for each in others] == [numbers_of(driver)] * 3
    assert numbers_of(trained(driver.last("address")[0].removeprefix("?"), 21)) == numbers_of(driver)


def test_undo_takes_each_option_back_with_the_run():
    driver = trained("")
    before = numbers_of(driver)
    for key, value in {"norm": "batch", "gated": True, "residual": True, "activation": "custom"}.items():
        driver.call("set", {key: value})
        driver.send("transport:shortcut", "undo")
        assert (numbers_of(driver), driver.state.experiment.step) == (before, 12)


@pytest.mark.parametrize("options", ["", "norm=layer", ALL_ON])
def test_each_seed_of_a_stack_gives_what_it_gives_alone(options):
    benches = [experiment_on(f"hidden=3,3&points=21&seed={seed}&{options}") for seed in (1, 2, 3)]
    outcomes = finish(train_seeds([bench.runs[0] for bench in benches], [0, 10, 30]))
    for bench, outcome in zip(benches, outcomes, strict=True):
        bench.advance(30)
        alone = evaluate(bench.runs[0].network, bench.runs[0].problem.test)
        assert (outcome.losses[-1], outcome.score) == pytest.approx(alone, rel=1e-9)


def test_the_losses_shown_are_without_dropout():
    driver = trained("dropout=0.9")
    run = driver.state.run
    without = replace(run.network, options=PLAIN)
    assert driver.call("state")["trainLoss"] == pytest.approx(evaluate(without, run.problem.train).loss)


def test_the_gate_is_in_the_page_api_and_in_the_unit_tab():
    driver = trained("gated=1&activation=tanh")
    [first, _, last] = numbers_of(driver)
    x = np.array(driver.call("data")["train"]["x"])
    activation = np.tanh(x @ np.transpose(first["weights"]) + first["biases"])
    gate = x @ np.transpose(first["gate"]["weights"]) + first["gate"]["biases"]
    np.testing.assert_allclose(forward(driver.state.run.network, x).inputs[1], activation * gate)
    assert "gate" not in last


@pytest.mark.parametrize(
    ("key", "text", "words"),
    [
        ("formula", "z * sine(z)", "sine"),
        ("formula", "__import__('os')", "character"),
        ("formula", "log(z)", "z = "),
        ("target", "1 / (x - x)", "x = "),
        ("target", "x +" * 500, "characters"),
    ],
)
def test_a_mistake_in_a_formula_is_placed_and_the_run_stays(key, text, words):
    driver = trained("dataset=curve&activation=custom")
    before = driver.state.experiment
    driver.enter(key, text)
    assert words in driver.text(f"{key}-error")
    assert driver.state.experiment is before


def test_a_typed_slope_is_checked_against_the_formula():
    driver = trained("activation=custom&formula=z*z")
    driver.enter("slope", "2 * z")
    assert driver.shown["slope-verdict", "class"] == "good"
    driver.enter("slope", "2 * abs(z)")
    assert driver.shown["slope-verdict", "class"] == "trouble"
    assert max(numbers(driver.text("slope-verdict"))[:2]) <= 0


@pytest.mark.parametrize("data", ["dataset=moons", "dataset=houses", "dataset=curve", "table"])
def test_with_every_point_in_training_no_test_figure_is_shown(data):
    driver = Driver(f"split=100&{data}" if "=" in data else "")
    if data == "table":
        driver.call("load", upload(flowers(), "flowers.csv"), None)
        driver.call("set", {"split": 100})
    driver.reveal(*TABS.keys() - {"compare"}, "accuracy", "code")
    driver.call("step", 5)
    driver.settle()
    assert (len(driver.call("data")["test"]["x"]), driver.call("state")["testLoss"]) == (0, None)
    assert not numbers(driver.text("test-loss"))
