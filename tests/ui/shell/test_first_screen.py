"""The task, the two seeds, the accuracy, and which cards and controls are on screen."""

import numpy as np
import pytest

from nn_playground.ui.toolkit.controls import SPECS
from nnlib import ACTIVATIONS, make_network
from nnlib.heads import BINARY
from tests.driver import Driver, numbers


def cards(driver):
    return driver.shown.get(("page", "data-cards"))


def data_and_weights(driver):
    return driver.state.run.problem.train.x.tobytes(), driver.state.run.network.parameters.tobytes()


def test_the_task_leads_to_lesson_1_and_stays_out_of_lessons_and_frames():
    driver = Driver()
    assert driver.visible("intro") and "orange from blue" in driver.text("intro-question")
    driver.call("set", {"dataset": "sine"})
    assert "curve" in driver.text("intro-question")
    driver.send("intro:lesson")
    driver.settle()
    assert driver.state.settings.lesson == "neuron" and not driver.visible("intro")
    dismissed, framed = Driver(), Driver()
    dismissed.send("intro:dismiss")
    framed.send("environment", {"framed": True})
    assert not dismissed.visible("intro") and not framed.visible("intro")
    dismissed.call("step", 1)
    assert not dismissed.reloaded().visible("intro")
    assert not Driver("lock=lessons").visible("intro-lesson")


def test_new_data_and_new_weights_each_leave_the_other_alone():
    driver = Driver()
    driver.send("sidebar:more")
    seen = [data_and_weights(driver)]
    for name in ["new-weights", "new-data", "new-data", "new-weights", "new-seed"]:
        driver.click(name)
        seen.append(data_and_weights(driver))
        changed = [before != after for before, after in zip(*seen[-2:], strict=True)]
        assert changed == [name != "new-weights", name != "new-data"], name
    assert data_and_weights(Driver(driver.call("link"))) == seen[-1]


def test_without_a_weight_seed_the_seed_decides():
    driver = Driver("v=1&seed=7")
    assert parameters_of(driver) == make_network((2, 8, 8, 1), BINARY, seed=7).parameters.tolist()
    assert "weight-seed" not in driver.call("link")
    assert parameters_of(Driver("seed=2&weight-seed=7")) == parameters_of(driver)


def parameters_of(driver):
    return driver.state.run.network.parameters.tolist()


def test_hand_set_weights_outlast_new_data_and_a_locked_seed_locks_both():
    driver = Driver("hidden=&weights=2-1:1,2,3")
    driver.click("new-data")
    assert parameters_of(driver) == [1, 2, 3]
    driver.click("new-weights")
    assert parameters_of(driver) != [1, 2, 3] and "replaced" in driver.state.notices[-1].text
    locked = Driver("lock=seed")
    before = data_and_weights(locked)
    for name in ("new-data", "new-weights"):
        assert locked.widget(name).disabled
        locked.click(name)
    assert data_and_weights(locked) == before and not Driver("hide=seed").visible("fresh-row")


def test_many_seeds_varies_the_weights_even_after_new_weights():
    link = "dataset=xor-gate&sweep-values=tanh&sweep-seeds=3&sweep-steps=2"
    driver = Driver(f"{link}&weight-seed=9")
    driver.reveal("seeds")
    driver.click("sweep-run")
    driver.settle()
    assert len({outcome.losses[0] for outcome in driver.state.work.sweep.rows[0].outcomes}) == 3


def test_both_accuracies_are_shown_plotted_and_kept():
    driver, seen = Driver("points=50"), []
    for _ in range(4):
        state = driver.call("state")
        seen.append([state["trainAccuracy"], state["testAccuracy"]])
        driver.call("step", 1) if len(seen) < 4 else None
    assert [numbers(driver.text(slot))[0] / 100 for slot in ("train-score", "score")] == pytest.approx(
        seen[-1]
    )
    driver.send("cards:plot")
    assert driver.visible("accuracy") and not driver.visible("loss")
    for each in (driver, driver.reloaded()):
        each.reveal("accuracy")
        test, train = each.view("accuracy")._curves[0]
        assert np.column_stack([train.data["y"], test.data["y"]]).tolist() == seen


def test_test_points_are_hollow_and_on_top():
    marks = Driver("points=10").view("prediction")._points.data
    assert (marks["fill_color"] != marks["line_color"]).tolist() == [False] * 10 + [True] * 10


def test_the_gallery_offers_every_activation():
    driver = Driver()
    driver.reveal("activations")
    assert driver.html("activations").count('class="slope"') == len(ACTIVATIONS) + 1  # and one's own
    driver.send("activations:choose", "gelu")
    assert driver.state.settings.activation == "gelu" and driver.last("close") == ["activations"]


def test_the_inspector_is_folded_until_it_is_used():
    driver = Driver()
    assert driver.shown["inspector", "data-folded"]
    driver.send("inspector:tab", "unit")
    assert not driver.shown["inspector", "data-folded"] and driver.visible("unit")
    driver.send("inspector:fold")
    assert driver.shown["inspector", "data-folded"] and "tab=" not in driver.call("link")


def test_a_card_fills_the_window_until_escape():
    driver = Driver()
    driver.call("step", 3)
    driver.send("cards:focus", "loss")
    assert cards(driver) == "loss" and "focus=loss" in driver.call("link")
    driver.send("cards:escape")
    assert not cards(driver) and driver.state.experiment.step == 3
    assert not cards(Driver("focus=inspector&hide=inspector"))
    assert Driver("focus=inspector").visible("output-panel")


def test_a_frame_can_hold_one_figure_and_one_slider():
    driver = Driver("focus=prediction&controls=noise&hide=focus")
    driver.send("cards:escape")
    assert cards(driver) == "prediction" and not driver.visible("prediction-fill")
    assert [key for key in ("dataset", "fresh", *SPECS) if driver.visible(f"{key}-row")] == ["noise"]


def test_share_previews_the_very_link_until_it_closes():
    driver = Driver()
    driver.reveal("share")
    driver.enter("share-focus", "network")
    driver.enter("share-width", 800)
    driver.send("share:qr-size")
    link = driver.text("share-link")
    assert "focus=network" in link and not cards(driver)
    assert f'src="{link.replace("&", "&amp;")}"' in driver.html("share-preview")
    driver.send("share:closed")
    assert driver.html("share-preview") == "" and driver.shown["share-qr", "aria-pressed"] == "false"


def test_a_clicker_reveals_the_answer_and_then_turns_the_page():
    driver = Driver("lesson=neuron")
    places = []
    for by in (-1, 1, 1, -1, 1):
        driver.send("lesson:turn", by)
        places.append((driver.state.settings.lesson_step, driver.visible("lesson-why")))
    assert places == [(1, False), (1, True), (2, False), (1, True), (2, False)]


def test_a_step_shows_its_cards_and_leave_has_a_way_back():
    driver = Driver("lesson=neuron&lesson-step=3")
    assert set(cards(driver).split()) >= {"prediction", "loss"} and "inspector" not in cards(driver)
    driver.send("lesson:cards")
    assert not cards(driver)
    driver.send("lesson:leave")
    assert driver.visible("lesson-resume")
    driver.send("lesson:resume")
    assert (driver.state.settings.lesson, driver.state.settings.lesson_step) == ("neuron", 3)
    assert cards(driver) and not driver.visible("lesson-resume")
