"""A step's `lock` and `hide` hold for keys, scripts and links alike, and end with the step."""

import pytest

from nn_playground.session.commands import edits, sweeps
from nn_playground.settings.schema import TABS
from tests.lessons.own import dropped, train
from tests.lessons.test_questions import HEADER


def opened(scene):
    return dropped(f"{HEADER}## A\n```scene\n{scene}\n```\nHi.\n### Try\nDo it.\n## B\nFree.\n")


def do(driver, command, *arguments):
    driver.send("run", lambda: driver.session.do(command, *arguments))
    driver.settle()


BY_HAND = "settings: hidden=2\ntrained: 3\ncontrols: lr\nlock: play, step, edit\nhide: network, inspector"


@pytest.mark.parametrize(
    "call",
    [
        ("play",),
        ("step", 2),
        ("reset",),
        *(("set", each) for each in ({"play": 1}, {"seed": 5}, {"hidden": [3]}, {"phase": "backward"})),
        ("set", {"weights": "2-2-1:1,1,1,1,1,1,1,1,1"}),
    ],
)
def test_a_script_is_refused(call):
    driver = opened(BY_HAND)
    before = driver.state.experiment
    with pytest.raises(RuntimeError, match="the lesson locks"):
        driver.call(*call)
    assert driver.state.experiment is before and before.step == 3


def test_keys_links_and_many_seeds_are_refused_and_a_reload_changes_nothing():
    driver = opened(BY_HAND).reloaded()
    before, link = driver.state.run, driver.last("address")[0]
    for key in ("play", "step", "reset", "seed", "back"):
        driver.send("transport:shortcut", key)
    do(driver, edits.set_parameter, 0, "1")
    do(driver, sweeps.start)
    driver.send("link", f"{link}&play=1&seed=4")
    driver.settle()
    assert driver.state.run is before and not driver.state.work.sweep and driver.widget("play").disabled
    tab = driver.new_tab(f"{link}&play=1&seed=4")
    tab.settle()
    assert (tab.state.experiment.step, tab.state.settings.seed) == (3, 1)


def test_hidden_cards_are_not_drawn_and_the_steps_own_controls_stay_free():
    driver = opened(BY_HAND)
    driver.call("set", {"lr": 0.1, "tab": "backprop"})
    driver.reveal("backprop", "network", "unit", "code")
    for slot in ("network-card", *(f"{tab}-panel" for tab in TABS)):
        assert driver.shown[slot, "data-blank"] == "This step keeps this hidden."
    assert driver.page.views.keys().isdisjoint({"backprop", "unit", "code"})
    assert driver.call("state")["layers"] is None


@pytest.mark.parametrize("card", ["loss", "prediction", "network"])
def test_a_screen_reader_is_not_told_what_a_hidden_card_holds(card):
    driver = opened(f"settings: hidden=2\nhide: {card}")
    driver.send("report:say")
    said = driver.last("announce")[0]
    for name, word in {"loss": "loss", "prediction": "wrong", "network": "dead"}.items():
        assert (word in said) == (name != card), said


def test_the_locks_end_with_the_step_and_come_back_with_undo():
    driver = opened(BY_HAND)
    for event in (("lesson:go", "1"), ("lesson:leave",)):
        driver.send(*event)
        assert driver.state.settings.allows("play") and not driver.shown["network-card", "data-blank"]
        driver.call("undo")
        assert not driver.state.settings.allows("play")


@pytest.mark.parametrize("limit", ["step = 0", "step < 1", "step <= 5"])
def test_trained_weights_cannot_meet_a_goal_that_limits_the_steps(limit):
    driver = opened(
        f"settings: dataset=and-gate&hidden=&lr=0.3\nallow: edit\ngoal: {limit} and train-loss < 0.1"
    )
    if limit == "step <= 5":
        train(driver, 200)
        assert driver.call("state")["trainLoss"] < 0.1
    else:
        with pytest.raises(RuntimeError, match="the lesson locks"):
            train(driver, 200)
    do(driver, edits.start_from_here)
    assert not driver.state.lesson_progress.reached
    driver.call("reset")
    driver.call("set", {"weights": "2-1:9,9,-13"})
    driver.settle()
    assert driver.state.lesson_progress.reached == {0}
