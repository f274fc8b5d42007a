"""A goal counts only with the changes that its step offers."""

import pytest

from nn_playground.lessons.offers import objection
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.session.commands.edits import set_parameter
from nn_playground.session.commands.training import rewind
from tests.lessons.own import dropped, train


def text_with(*lines, version=3):
    scene = "\n".join(lines)
    return f"---\nformat: {version}\ntitle: T\n---\n## S\n```scene\n{scene}\n```\n### Try\nGo."


def is_reached(driver):
    return driver.state.step_index in driver.state.lesson_progress.reached


@pytest.mark.parametrize(
    ("scene", "change", "words"),
    [
        ("controls: lr", {"lr": 1, "speed": 5, "tab": "unit"}, ""),
        ("controls: lr", {"seed": 7}, "seed 7"),
        ("controls: lr", {"weight-seed": 7}, "weight seed 7"),
        ("controls: seed", {"seed": 7, "weight-seed": 3}, ""),
        ("controls: seed", {"dataset": "line", "noise": 0}, "A line"),
        ("controls: width", {"hidden": "3,5"}, ""),
        ("controls: width", {"hidden": "8"}, "1 × 8"),
        ("controls: depth", {"hidden": "8,8,8"}, ""),
        ("controls: depth", {"hidden": "8,9"}, "layers 8, 9"),
        ("controls: depth, width", {"hidden": "3"}, ""),
        ("controls: activation", {"activation": "custom"}, ""),
        ("controls: activation", {"activation": "custom", "formula": "z * z"}, "z * z"),
        ("controls: activation", {"init": "he"}, ""),
        ("controls: activation", {"activation": "tanh", "init": "he"}, "He start"),
        ("settings: hidden=", {"weights": "2-1:1,2,3"}, "weights that were changed by hand"),
        ("settings: hidden=", {"cut": "2-1:1"}, "weights that were changed by hand"),
        ("settings: hidden=\nallow: edit", {"weights": "2-1:1,2,3", "cut": "2-1:1"}, ""),
        ("settings: hidden=&lr=0", {"weights": "2-1:1,2,3"}, ""),
        ("settings: hidden=&weights=2-1:1,2,3\ncontrols: depth", {"hidden": "8", "weights": ""}, ""),
        ("controls: lr", {"compare": 1, "versus": "hidden:2"}, ""),
        ("settings: compare=1&versus=l2:0.1", {"compare": 0}, "network B switched off"),
        ("settings: compare=1&versus=l2:0.1", {"versus": ""}, "L2 0 in network B"),
        ("settings: compare=1\ncontrols: activation", {"activation": "tanh"}, ""),
        ("settings: compare=1\nallow: b.hidden", {"versus": "hidden:2"}, ""),
        ("settings: compare=1\nallow: b.hidden", {"hidden": "2"}, "1 × 2"),
    ],
)
def test_only_an_offered_change_counts(scene, change, words):
    [step] = read_lesson("", text_with(scene, "goal: step >= 1")).steps
    expected = f"The goal does not count after a change that this step does not ask for: {words}."
    assert objection(step, [step.settings().changed(change)]) == (expected if words else "")


def test_a_change_that_was_taken_back_counts_against_the_run_until_it_starts_again():
    driver = dropped(text_with("goal: step >= 10"))
    train(driver, 2)
    train(driver, 2, lr=1)
    train(driver, 10, lr=0.03)
    assert not is_reached(driver) and "ask for: rate 1." in driver.text("lesson-status")
    assert driver.visible("lesson-again")
    driver.send("lesson:again")
    train(driver, 10)
    assert is_reached(driver) and not driver.visible("lesson-again")
    train(driver, 1, seed=2)
    assert is_reached(driver) and driver.text("lesson-status") == "✓ Goal reached earlier."


def test_a_change_that_was_never_trained_with_does_no_harm():
    driver = dropped(text_with("goal: step >= 10"))
    train(driver, 2)
    driver.call("set", {"lr": 1})
    train(driver, 10, lr=0.03)
    assert is_reached(driver)


@pytest.mark.parametrize(("version", "counts"), [(2, True), (3, False)])
def test_an_edit_in_mid_run_counts_only_in_the_formats_that_could_not_allow_it(version, counts):
    driver = dropped(text_with("controls: lr", "goal: step >= 10", version=version))
    train(driver, 2)
    driver.send("run", lambda: driver.session.do(set_parameter, 0, 3))
    train(driver, 10, lr=0.1)
    assert is_reached(driver) == counts


def test_a_setting_cannot_be_chosen_after_the_run_that_should_have_had_it():
    driver = dropped(text_with("settings: stop=5", "controls: lr", "goal: finished and lr = 1"))
    train(driver, 5)
    driver.call("set", {"lr": 1})
    assert not is_reached(driver)
    assert driver.text("lesson-status") == "The goal counts only if the run has rate 1 from its first step."
    driver.click("reset")
    train(driver, 4)
    assert driver.text("lesson-status") == "Now: step 4 of 5"
    train(driver, 1)
    assert is_reached(driver)


def test_a_challenge_is_scored_at_its_last_step_alone():
    driver = dropped(text_with("settings: stop=5", "goal: finished", "best: lowest test-loss"))
    train(driver, 5)
    at_the_end = driver.call("state")["testLoss"]
    train(driver, 50)
    assert driver.call("state")["testLoss"] < at_the_end == driver.state.lesson_progress.solutions[0].best
    assert driver.text("lesson-status") == "Only the network at step 5 counts. Press Reset to try again."


def test_a_run_with_validation_points_may_end_at_its_best_step_but_at_no_other():
    settings = "settings: dataset=plane&points=50&noise=0.3&hidden=32,32&validation=20&stop=200"
    driver = dropped(text_with(settings, "goal: finished and step < 200"))
    for _ in range(12):
        train(driver, 5)
    train(driver, 140)
    driver.send("run", lambda: driver.session.do(rewind, 150))
    assert not is_reached(driver)
    driver.send("loss:best")
    driver.settle()
    assert is_reached(driver) and driver.state.experiment.step < 60


def test_a_kept_run_may_have_had_the_settings_of_the_step_before():
    second = "\n## Next\n```scene\nrun: keep\nsettings: lr=1\ngoal: step >= 4\n```\n### Try\nGo."
    driver = dropped(text_with("controls: l2") + second)
    train(driver, 2, l2=0.1)
    driver.send("lesson:go", "1")
    train(driver, 2)
    assert is_reached(driver)
