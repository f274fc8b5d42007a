"""An activation for each hidden layer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.files.export.code import script_for
from nn_playground.files.export.script import as_python
from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.lessons.goals import parse_goal
from nn_playground.lessons.offers import _keys
from nn_playground.session.commands.settings import try_leaky
from nn_playground.settings.links import read_link
from nn_playground.training.sweep import Sweep
from nnlib import State, train
from tests.driver import Driver

MIXED = "hidden=3,4&activations=tanh,relu&points=30"


def names(driver, which=0):
    return [plan.activation.name for plan in driver.state.experiment.runs[which].network.plans[:-1]]


def choose(driver, layer, name, which=0):
    assert f'"activations:layer {which} {layer}"' in driver.html(["network-shape", "network-b-shape"][which])
    driver.send("activations:layer", str(which), str(layer))
    driver.send("activations:choose", name)


def test_the_loss_is_the_one_worked_out_by_hand():
    driver = Driver(MIXED)
    driver.call("step", 20)
    state, data = driver.call("state"), driver.call("data")["train"]
    x, y = np.array(data["x"]), np.ravel(data["y"])
    for layer, bend in zip(state["layers"], [np.tanh, lambda z: z * (z > 0), np.ravel], strict=True):
        x = bend(x @ np.transpose(layer["weights"]) + layer["biases"])
    assert state["trainLoss"] == pytest.approx(np.mean(np.log1p(np.exp(x)) - y * x), rel=1e-9)


def test_the_recorded_step_is_the_ordinary_one():
    driver = Driver(MIXED)
    run = driver.state.run
    driver.call("step", 5)
    expected = train(State(run.network), run.problem.train, run.recipe, 5).network
    assert_array_equal(driver.state.run.network.parameters, expected.parameters)


def test_auto_suits_each_layer_and_network_b_starts_from_the_same_weights():
    driver = Driver(f"{MIXED}&compare=1&versus=activation:gelu")
    a, b = (run.network for run in driver.state.experiment.runs)
    for layer, alone in enumerate(["tanh", "relu", "relu"]):
        alike = Driver(f"hidden=3,4&activation={alone}").state.run.network
        assert_array_equal(a.layers[layer].weights, alike.layers[layer].weights)
    assert_array_equal(a.parameters, b.parameters)
    driver.reveal("network-b", "compare")
    assert (driver.text("network-name"), driver.text("network-b-name")) == ("A: Tanh + ReLU", "B: GELU")
    assert "starting weights" in driver.text("second-note")


def test_a_heading_changes_its_own_layer_and_the_slider_changes_all():
    driver = Driver()
    choose(driver, 0, "tanh")
    assert names(driver) == ["tanh", "relu"] and driver.text("activation-value") == "Mixed"
    assert "8 Tanh" in driver.text("network-shape") and "activations=tanh,relu" in driver.call("link")
    driver.enter("activation-menu", "relu")
    assert names(driver) == ["relu", "relu"] and "activations" not in driver.call("link")
    driver.send("transport:shortcut", "undo")
    choose(driver, 1, "tanh")
    assert (driver.state.settings.activation, driver.state.settings.activations) == ("tanh", ())
    driver.send("activations:all")
    driver.send("activations:choose", "gelu")
    assert names(driver) == ["gelu", "gelu"]


def test_network_b_has_headings_of_its_own():
    driver = Driver(f"{MIXED}&compare=1&versus=lr:0.1")
    driver.reveal("network-b", "compare")
    choose(driver, 1, "gelu", which=1)
    assert (names(driver), names(driver, 1)) == (["tanh", "relu"], ["tanh", "gelu"])
    choose(driver, 1, "tanh", which=1)
    assert names(driver, 1) == ["tanh", "tanh"]
    choose(driver, 0, "abs", which=1)
    driver.enter("second-activation-menu", "elu")
    assert (names(driver), names(driver, 1)) == (["tanh", "relu"], ["elu", "elu"])


def test_each_layer_keeps_its_activation_as_layers_come_and_go():
    driver = Driver("hidden=2,1,2&activations=tanh,abs,relu&lock=lr")
    driver.send("network:add-layer", "0")
    assert names(driver) == ["tanh", "abs", "relu", "relu"]
    driver.send("network:resize", "0", "1", "-1")
    assert names(driver) == ["tanh", "relu", "relu"]
    driver.call("set", {"hidden": [2]})
    assert names(driver) == ["tanh"] and driver.state.settings.activation == "tanh"


def test_a_list_of_another_length_is_refused():
    opened = read_link("hidden=3&activations=tanh,abs&lr=0.1")
    assert (opened.settings.in_effect("activations"), opened.settings.lr) == (("relu",), 0.1)
    assert "1 hidden layer, and needs one entry for each" in opened.notices[0]
    with pytest.raises(RuntimeError, match="one entry for each"):
        Driver().call("set", {"activations": ["tanh"]})


def test_a_lock_holds_each_layer_but_lets_the_depth_change():
    driver = Driver(f"{MIXED}&lock=activation")
    assert "activations:layer" not in driver.html("network-shape")
    driver.send("activations:layer", "0", "0")
    driver.send("activations:choose", "gelu")
    assert "keeps fixed" in driver.state.notices[-1].text
    driver.send("network:add-layer", "0")
    assert names(driver) == ["tanh", "relu", "relu"]


def test_keep_weights_changes_one_layer_in_mid_run_and_a_reload_keeps_the_past():
    driver = Driver(f"{MIXED}&keep=1")
    driver.call("step", 5)
    before = driver.state.run.network.parameters
    choose(driver, 1, "gelu")
    assert_array_equal(driver.state.run.network.parameters, before)
    driver.call("step", 5)
    experiment = driver.reloaded().state.experiment
    assert experiment.settings.activations == ("tanh", "gelu")
    assert experiment.rewound(0).settings.activations == ("tanh", "relu")


def test_only_a_relu_layer_has_dead_units_and_only_it_turns_leaky():
    driver = Driver("hidden=1,1&activations=tanh,relu&weights=2-1-1-1:0,0,-1,1,-1,1,0")
    driver.reveal("unit")
    driver.settle()
    assert driver.text("network-status") == "1 of 2 units dead"
    for layer in (0, 1):
        driver.select(layer=layer, unit=0)
        assert ("dead now" in driver.text("unit-title")) == (layer == 1)
    driver.send("run", lambda: driver.session.do(try_leaky))
    assert names(driver) == ["tanh", "leaky-relu"]


def test_a_run_file_and_the_nnlib_script_go_on_alike(capsys):
    driver = Driver("hidden=3,3,3&activations=tanh,custom,relu&points=30&lr=0.01")
    start = driver.state.run
    driver.call("step", 9)
    saved = finish(read_run(finish(write_run(driver.state.experiment, driver.state.settings)).encode()))
    assert saved.settings.activations == ("tanh", "custom", "relu") and not saved.altered
    script = {}
    exec(finish(as_python(script_for(start, "nnlib", False))).replace("steps=1000", "steps=9"), script)
    assert_allclose(script["state"].network.parameters, driver.state.run.network.parameters, rtol=1e-9)


def test_many_seeds_varies_them_from_the_same_weights():
    for key, labels in [("activations", ["ReLU", "Tanh + ReLU"]), ("activation", ["Sigmoid", "Tanh"])]:
        sweep = Sweep.plan(read_link(f"{MIXED}&sweep={key}").settings)
        assert [row.label for row in sweep.rows][:2] == labels
        assert {row.settings.init for row in sweep.rows} == {"xavier,he"}


def test_a_lesson_judges_every_layer():
    mixed, alike = read_link(MIXED).settings, read_link("hidden=3,4&points=30").settings
    goals = ["activation = relu", "activations = relu,relu", "activations = tanh,relu"]
    for settings, expected in [(mixed, [False, False, True]), (alike, [True, True, False])]:
        assert [parse_goal(goal)[0].holds_in(settings) for goal in goals] == expected
    assert (_keys(alike, mixed, set()), _keys(alike, mixed, {"activation"})) == (["activations"], [])
    assert _keys(mixed, mixed.changed({"hidden": "3"}), {"depth"}) == []
