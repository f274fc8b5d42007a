"""Playing, stepping and changing settings, through the real widgets."""

import numpy as np
import pytest

from nn_playground.settings.schema import CONTROLS, DECLARATIONS
from nn_playground.ui.toolkit.controls import SPECS
from nnlib import ACTIVATIONS, DATASETS, INITIALIZERS, OPTIMIZERS
from tests import by_hand
from tests.driver import Driver, numbers


def weights(driver):
    return driver.call("state")["layers"]


def slide(driver, key, value):
    driver.enter(key, list(SPECS[key].row.stops).index(value))


def test_every_step_takes_one_step_a_frame_and_pause_stops_it():
    driver = Driver()
    driver.click("play")
    driver.tick(14)
    assert (driver.text("step-count"), driver.text("epoch-count"), driver.widget("play").label) == (
        "14",
        "1",
        "Pause",
    )
    driver.click("play")
    driver.tick(5)
    assert (driver.text("step-count"), driver.widget("play").label) == ("14", "Play")
    driver.click("step")
    assert driver.text("step-count") == "15"


def test_slow_motion_takes_a_step_every_so_many_frames():
    driver = Driver("speed=0.25&play=1")
    driver.tick(17)
    assert driver.state.experiment.step == 5


@pytest.mark.parametrize("speed", ["0.5", "1", "7", "max"])
def test_the_weights_at_the_stop_step_do_not_depend_on_the_speed(speed):
    reference, driver = Driver(), Driver(f"speed={speed}&stop=30&play=1")
    reference.call("step", 30)
    driver.settle()
    assert driver.call("state")["step"] == 30
    assert weights(driver) == weights(reference)


def test_reset_and_the_link_give_the_same_run_and_only_a_new_seed_does_not():
    driver = Driver("dataset=xor&hidden=5,3&optimizer=momentum&lr=0.1&l2=0.001&seed=9")
    driver.call("step", 25)
    first, other = weights(driver), Driver(driver.call("link"))
    driver.click("reset")
    for each in (driver, other):
        each.call("step", 25)
        assert weights(each) == first
    driver.click("new-seed")
    driver.call("step", 25)
    assert weights(driver) != first


def test_training_settings_act_in_mid_run_and_are_marked():
    driver = Driver("play=1")
    driver.send("sidebar:more")
    for key, value in [("lr", 0.1), ("batch", 8), ("l1", 0.001), ("l2", 0.01)]:
        driver.tick(3)
        slide(driver, key, value)
    driver.tick(3)
    driver.enter("optimizer", "sgd")
    assert driver.state.playing
    changes = [(moment.step, moment.change) for moment in driver.state.experiment.timeline.changes]
    assert changes == [(3, "rate 0.1"), (6, "batch 8"), (9, "L1 0.001"), (12, "L2 0.01"), (15, "SGD")]


def test_a_new_architecture_restarts_keeps_playing_and_names_the_previous_run():
    driver = Driver("play=1&seed=4")
    driver.tick(40)
    for width in (7, 6, 5):  # a drag passes through short runs, which must not displace the real one
        slide(driver, "width", width)
        driver.tick(3)
    assert driver.state.playing
    assert driver.state.experiment.step == 2
    assert "previous run was set to “2 × 8”" in driver.text("loss-key")
    assert driver.text("parameter-count") == "2–5–5–1 · 51 parameters"
    assert driver.state.settings.seed == 4


def test_depth_through_zero_remembers_the_width():
    driver = Driver("hidden=5")
    slide(driver, "depth", 0)
    assert driver.widget("width").disabled
    slide(driver, "depth", 3)
    assert driver.state.settings.hidden == (5, 5, 5)


def test_noise_leaves_the_seed_and_the_starting_weights():
    driver = Driver("seed=3")
    before = weights(driver)
    slide(driver, "noise", 0.3)
    assert (driver.state.settings.seed, driver.state.settings.noise, weights(driver)) == (3, 0.3, before)


def test_each_entry_of_each_menu_selects_its_own_thing():
    driver = Driver()
    driver.send("sidebar:more")
    menus = {
        "activation-menu": ACTIVATIONS,
        "optimizer": OPTIMIZERS,
        "init": INITIALIZERS,
        "dataset": DATASETS,
    }
    for slot, records in menus.items():
        for name, record in records.items():
            driver.enter(slot, driver.widget(slot).options[record.label])
            assert driver.state.settings[slot.removesuffix("-menu")] == name
    for index, activation in enumerate(ACTIVATIONS.values()):
        driver.enter("activation", index)
        assert driver.metrics.run.network.activation is activation
        assert (driver.text("activation-formula"), driver.widget("activation-menu").value) == (
            activation.formula,
            activation.name,
        )


def test_display_options_and_resizing_leave_the_run_alone():
    driver, reference = Driver(), Driver()
    for each in (driver, reference):
        each.call("step", 20)
    driver.reveal("unit", "output", "gradients", "space", "backprop", "parameters")
    driver.send("network:key", "ArrowDown")
    for change in [
        {"threshold": 1},
        {"test-points": 0},
        {"theme": "dark"},
        {"layout": "compact"},
        {"speed": "max"},
        {"keep": 1},
    ]:
        driver.call("set", change)
    driver.reveal("network", "prediction", "loss", size=(300, 200))
    driver.send("environment", {"dark": True, "em": 20})
    for each in (driver, reference):
        each.call("step", 20)
    assert weights(driver) == weights(reference)
    assert np.array_equal(*(each.state.experiment.records[0].losses for each in (driver, reference)))


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("dataset=plane&optimizer=sgd&lr=10&batch=1", "learning rate, 10"),
        ("optimizer=sgd&lr=3&l2=1", "L2 penalty is 3"),
    ],
)
def test_divergence_stops_names_the_step_and_shows_nothing_infinite(link, cause):
    driver = Driver(f"{link}&play=1&speed=max")
    driver.reveal("output", "gradients", "backprop", "parameters", "space")
    driver.settle()
    state = driver.call("state")
    [notice] = state["notices"]
    assert not state["playing"]
    assert f"at step {state['step'] + 1}:" in notice
    assert cause in notice
    assert not any(word in str(value) for value in driver.shown.values() for word in ("nan", "NaN", "inf "))
    driver.click("reset")
    assert driver.call("state")["notices"] == []


def test_a_bad_link_value_costs_only_its_key_and_its_notice_stays_until_dismissed():
    driver = Driver("lr=<b>fast</b>&hidden=3")
    driver.call("step", 3)
    driver.call("set", {"seed": 2})
    assert (driver.state.settings.lr, driver.state.settings.hidden) == (0.03, (3,))
    assert "lr: “&lt;b&gt;fast&lt;/b&gt;”" in driver.html("notices")
    driver.send("notices:dismiss", "link", "0")
    assert driver.html("notices") == ""


@pytest.mark.parametrize(
    "changes",
    [{"lr": 0.5, "hidden": [999]}, {"lr": 0.5, "colour": 1}, {"lr": 0.5, "dataset": "table"}, [1], None],
)
def test_set_is_all_or_nothing(changes):
    driver = Driver()
    driver.call("step", 4)
    before = driver.call("state")
    with pytest.raises(RuntimeError):
        driver.call("set", changes)
    assert driver.call("state") == before


def test_the_settings_of_the_state_can_be_set_again():
    driver = Driver(
        "hidden=&batch=full&speed=max&compare=1&versus=lr:0.1;hidden:2,2&weights=2-1:1,2,3&cut=2-1:0&hide=lr,seed"
    )
    settings, other = driver.call("state")["settings"], Driver()
    other.call("set", settings)
    assert other.state.settings == driver.state.settings
    assert set(settings) == set(DECLARATIONS)


@pytest.mark.parametrize(
    ("link", "head"),
    [
        ("lr=0.3", "binary"),
        ("dataset=blobs&classes=4", "softmax"),
        ("dataset=overlap", "multi"),
        ("dataset=houses", "regression"),
    ],
)
def test_the_state_and_the_figures_on_screen_match_a_calculation_by_hand(link, head):
    driver = Driver(f"{link}&points=60")
    driver.call("step", 12)
    state, data = driver.call("state"), driver.call("data")
    for split in ("train", "test"):
        expected = by_hand.loss(state["layers"], "relu", head, data[split]["x"], data[split]["y"])
        assert state[f"{split}Loss"] == pytest.approx(expected, rel=1e-6)
        assert numbers(driver.text(f"{split}-loss")) == [pytest.approx(expected, rel=0.05)]
    assert state["dead"] == by_hand.dead(state["layers"], data["train"]["x"])
    assert driver.text("network-status") == f"{len(state['dead'])} of 16 units dead"
    assert (state["testAccuracy"] is None) == (head == "regression")


def test_a_field_refuses_nonsense_in_place_and_the_run_is_unharmed():
    driver = Driver()
    driver.send("sidebar:more")
    driver.call("step", 5)
    for slot, text in [("hidden", "8,banana"), ("hidden", "257"), ("seed", "1.5")]:
        driver.enter(slot, text)
        assert "is not a whole number" in driver.text(f"{slot}-error")
        assert (driver.widget(slot).value, driver.state.experiment.step) == (text, 5)
    driver.enter("hidden", " 4, 2 ")
    assert (driver.text("hidden-error"), driver.state.settings.hidden) == ("", (4, 2))


def test_hiding_a_control_removes_only_that_control():
    driver = Driver()
    driver.send("sidebar:more")
    links = {
        "classes": "dataset=blobs",
        "standardize": "dataset=houses",
        "slice": "dataset=houses",
        "draw": "dataset=drawn",
        "test-share": "dataset=drawn",
        "target": "dataset=curve",
        "formula": "activation=custom",
        "slope": "activation=custom",
        "patience": "validation=20",
        "hand-in": "lesson=xor",
        "show-dropped": "dropout=0.5",
        "code": "tab=code",
        "images": "dataset=mnist",
    }
    driver.reveal("code")
    for name in CONTROLS:
        base = links.get(name, "hidden=&weights=2-1:1,1,1" if name == "edit" else "")
        hidden = []
        for link in (base, f"{base}&hide={name}"):
            driver.send("link", link)
            hidden.append(
                {slot for (slot, aspect), value in driver.shown.items() if aspect == "hidden" and value}
            )
        expected = {
            "undo": {"undo-buttons"},
            "play": {"play", "intro-play"},
            "lessons": {"lessons-button", "intro-lesson"},
            "seed": {"seed-row", "weight-seed-row", "fresh-row"},
            "inspector": {"inspector", "fold", "pane-inspector"},
            "theme": {"themes"},
            "compare": {"compare-button", "pin"},
            "plot": {"loss-switch"},
            "phase": {"follow"},
            "focus": {f"{card}-fill" for card in ("network", "prediction", "loss", "inspector")},
            "draw": {"drawing"},
            "hand-in": {"lesson-hand-in"},
            "edit": {"edits-row", "start-here-row"},
            "files": {"files-button", "code-tab"},
            "code": {"code-switch"},
        }.get(name)
        gone = hidden[1] - hidden[0]
        assert (
            gone == expected
            if expected
            else len(gone) == 1 and gone < {name, f"{name}-row", f"{name}-button"}
        ), name


def test_locking_disables_the_control_and_its_shortcut():
    driver = Driver(f"dataset=blobs&lock={','.join(CONTROLS)}")
    driver.send("sidebar:more")
    locked = [
        slot
        for name in CONTROLS
        if driver.model(slot := name + (SPECS[name].slot_ending if name in SPECS else ""))
    ]
    assert len(locked) > 20
    assert all(driver.widget(name).disabled for name in locked)
    for shortcut in ("play", "step", "seed"):
        driver.send("transport:shortcut", shortcut)
    driver.send("transport:play-early")
    assert (driver.state.playing, driver.state.experiment.step, driver.state.settings.seed) == (
        False,
        0,
        1,
    )


def test_rewinding_and_playing_on_repeats_the_run_with_its_changes():
    driver = Driver("play=1")
    driver.tick(30)
    slide(driver, "lr", 0.1)
    driver.tick(30)
    end = weights(driver)
    driver.enter("timeline", 50)
    assert (driver.text("step-count"), driver.text("lr-value"), driver.state.playing) == (
        "15",
        "0.03",
        False,
    )
    driver.send("transport:shortcut", "back")
    driver.call("step", 46)
    assert (driver.text("lr-value"), weights(driver)) == ("0.1", end)


def test_only_a_pause_or_a_restart_may_be_painted_over_waiting_frames():
    driver = Driver("stop=2")
    calls = [("play",), ("set", {"lr": 0.1}), ("set", {"hidden": [3]}), ("state",), ("pause",)]
    interrupted = []
    for call in calls:
        driver.call(*call)
        interrupted.append(driver.page.interrupted)
    assert interrupted == [False, False, True, False, True]
    driver.call("play")
    while driver.state.playing:  # reaching the stop step is no input, so every step is shown
        driver.tick()
        assert not driver.page.interrupted
