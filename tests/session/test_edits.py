"""What an edit by hand does to the start weights, the timeline, the link and Undo."""

import pytest

from nn_playground.session.commands import edits
from tests.driver import Driver
from tests.samples import upload
from tests.session.test_lost_work import do, layers, stroke, type_weight, undo

COMPARE = "compare=1&versus=activation:tanh"


def parameters(driver):
    return [run.network.parameters.tolist() for run in driver.state.experiment.runs]


def linked(driver):
    return Driver(driver.call("link"))


def drag(driver):
    driver.frame(("gesture",), ("weights:grab", "0 0 0 0"), ("weights:drag", 30), ("weights:drag", 60))


EDITS = {
    "type": type_weight,
    "type in B": lambda driver: driver.send("weights:type", "1 0 0 0", "3"),
    "drag": drag,
    "nudge": lambda driver: driver.send("weights:nudge", "0 1 0 0 biases", 10),
    "kill": lambda driver: driver.session.do(edits.kill, 0, 1, driver.metrics.examples.x),
    "revive": lambda driver: driver.session.do(edits.revive, 0, 1),
}
each_edit = pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)


@each_edit
def test_an_edit_at_step_0_sets_the_start(edit):
    driver = Driver(COMPARE)
    before = parameters(driver)
    edit(driver)
    start = parameters(driver)
    assert sum(old != new for old, new in zip(before, start, strict=True)) == 1
    assert [run.origin.tolist() for run in driver.state.experiment.runs] == start
    driver.call("step", 5)
    driver.click("reset")
    assert parameters(driver) == parameters(linked(driver)) == start


@each_edit
def test_a_later_edit_is_only_part_of_the_timeline(edit):
    driver = Driver(COMPARE)
    start = parameters(driver)
    driver.call("step", 5)
    trained = parameters(driver)
    edit(driver)
    edited = parameters(driver)
    assert edited != trained
    assert parameters(linked(driver)) == start
    driver.enter("timeline", 0)
    assert parameters(driver) == parameters(linked(driver)) == start
    driver.call("step", 5)
    assert parameters(driver) == edited

    do(driver, "files:save-run")
    from_file = Driver()
    do(from_file, "files:run-file", *upload(driver.last("download")[2], "saved.json", "2"))
    for each in (driver.reloaded(), from_file):
        assert parameters(each) == edited
        each.click("reset")
        assert parameters(each) == start
    driver.enter("dataset", "xor")
    assert parameters(driver) == start


def test_a_later_edit_leaves_hand_set_start_weights_alone():
    driver = Driver()
    typed = type_weight(driver)
    driver.call("step", 5)
    type_weight(driver, "-3")
    driver.call("reset")
    assert layers(driver) == typed


def test_starting_from_trained_weights_is_a_choice_of_its_own():
    driver = Driver(COMPARE)
    assert not driver.visible("start-here-row")
    driver.send("sidebar:more")
    assert driver.visible("start-here-row")
    driver.call("step", 9)
    trained = parameters(driver)
    driver.send("sidebar:start-here")
    assert (driver.state.experiment.step, parameters(driver), parameters(linked(driver))) == (
        0,
        trained,
        trained,
    )
    driver.enter("dataset", "xor")
    assert parameters(driver) == trained
    undo(driver)
    undo(driver)
    assert (driver.state.experiment.step, driver.visible("edits-row")) == (9, False)


def test_a_lock_on_editing_keeps_the_start():
    driver = Driver("lock=edit")
    driver.call("step", 2)
    driver.send("sidebar:start-here")
    assert driver.state.experiment.step == 2 and "keeps fixed" in driver.text("notices")


@pytest.mark.parametrize("link", ["", "keep=1", "gated=1&norm=batch", COMPARE])
def test_a_new_unit_leaves_hand_set_weights_and_cuts_as_they_were(link):
    driver = Driver(f"hidden=2,2&activation=swish&{link}")
    type_weight(driver)
    driver.send("parameters:choose", "1", "1", "0")
    driver.click("parameter-cut")
    before, loss = parameters(driver), driver.call("state")["trainLoss"]
    driver.send("network:resize", "0", "0", "1")
    assert (driver.state.settings.hidden, driver.text("notices")) == ((3, 2), "")
    assert driver.call("state")["trainLoss"] == pytest.approx(loss, rel=1e-12)
    assert parameters(linked(driver)) == parameters(driver)
    assert driver.text("edits") == "Hand-set weights and 1 cut"
    driver.send("network:resize", "0", "0", "-1")
    assert (parameters(driver), driver.text("notices")) == (before, "")


def test_removed_units_come_back_as_they_were_and_later_edits_stay():
    driver = Driver("hidden=20,20")
    driver.send("parameters:choose", "1", "19", "18")
    driver.click("parameter-cut")
    wanted = type_weight(driver)
    for width in range(19, 1, -1):
        driver.call("set", {"hidden": [width, width]})
    assert type_weight(driver, "5")[0]["weights"][1] == wanted[0]["weights"][1]
    wanted[0]["weights"][0][0] = 5
    driver = driver.reloaded()
    for width in range(3, 21):
        driver.call("set", {"hidden": [width, width]})
    assert (layers(driver), driver.text("edits")) == (wanted, "Hand-set weights and 1 cut")


def test_the_cut_of_a_gain_does_not_move_to_a_gate():
    driver = Driver("hidden=2&norm=layer&cut=2-2-1:0,9")
    driver.call("set", {"hidden": [3], "norm": "none", "gated": 1})
    assert driver.state.settings.cut.values == (0,)


def test_b_goes_on_following_the_weights_of_a():
    driver = Driver("hidden=2")
    type_weight(driver)
    driver.send("transport:compare")
    driver.send("network:resize", "0", "0", "1")
    first, second = parameters(driver)
    assert first == second and first[0] == 7
    driver.send("network:resize", "1", "0", "1")
    assert [each[0] for each in parameters(driver)] == [7, 7]


@pytest.mark.parametrize(
    "change",
    [
        lambda driver: driver.send("network:add-layer", "0"),
        lambda driver: driver.send("network:input", "x1-squared"),
        lambda driver: driver.enter("dataset", "line"),
        lambda driver: driver.enter("depth", 3, 4),
        lambda driver: driver.call("set", {"hidden": [8]}),
    ],
    ids=["layer", "input", "dataset", "slider", "script"],
)
def test_another_shape_says_that_it_puts_hand_set_weights_aside(change):
    driver = Driver()
    typed = type_weight(driver)
    change(driver)
    assert driver.text("notices").startswith("The hand-set weights do not fit this network")
    driver.call("set", {"hidden": [8, 8], "inputs": ["x1", "x2"], "dataset": "moons"})
    assert (layers(driver), driver.text("notices")) == (typed, "")


def test_after_a_rewind_the_link_has_the_points_on_screen():
    driver = Driver("dataset=drawn")
    for y in (100, 200):
        drawn = stroke(driver, y)
        driver.call("step", 10)
    driver.enter("timeline", 20)
    assert linked(driver).call("data") == driver.call("data")
    assert driver.state.settings.drawn != drawn
    for act in (
        lambda each: each.click("reset"),
        lambda each: each.send("link", "dataset=xor"),
        lambda each: each.send("weights:type", "0 0 0 0", "2"),
        lambda each: stroke(each, 150),
    ):
        act(again := driver.reloaded())
        assert again.state.settings.drawn.startswith(drawn)
        assert "drawing" not in again.text("notices")


def test_undoing_a_stroke_keeps_the_training_since():
    driver, drawings = Driver("dataset=drawn"), []
    for y in (100, 150, 200):
        drawings.append(stroke(driver, y))
        driver.call("step", 10)
    trained = layers(driver)
    for action, index in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2)):
        driver.call(action)
        assert (driver.state.experiment.step, layers(driver), driver.text("notices")) == (30, trained, "")
        assert len(driver.call("data")["train"]["x"]) == len(drawings[index]) // 5


@pytest.mark.parametrize("change", [{"lr": 1}, {"hidden": [3]}, {"keep": 1, "hidden": [9, 9]}], ids=str)
@pytest.mark.parametrize("since", [0, 4])
def test_undo_says_when_it_takes_back_training(change, since):
    driver = Driver()
    driver.call("step", 6)
    driver.call("set", change)
    driver.call("step", since)
    trained = layers(driver)
    undo(driver)
    assert driver.state.experiment.step == 6
    assert ("took back the training" in driver.text("notices")) == bool(since)
    driver.call("redo")
    assert (layers(driver), driver.text("notices")) == (trained, "")


def test_a_cancelled_touch_takes_back_its_own_change_and_no_other():
    driver = Driver()
    typed = type_weight(driver)
    for edit in (drag, lambda driver: None):
        driver.send("transport:touch")
        edit(driver)
        driver.frame(("transport:touch-cancelled",))
        assert (layers(driver), len(driver.state.past), driver.state.future) == (typed, 1, ())
