"""Figures and labels that could mislead, each beside its true value."""

import re
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_playground.grammar import isolated
from nn_playground.settings.describe import training_words
from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.phases import Phase, name_curve
from nn_playground.ui.toolkit.sums import rounded_sum
from tests.driver import Driver, numbers
from tests.nnlib.cases import QUICK
from tests.samples import upload
from tests.scene import Scene, box


def with_table(text, link=""):
    driver = Driver(link)
    driver.call("load", upload(text), "y")
    return driver


LINE = "x,y\n" + "".join(f"{step / 4},{4 - 0.7 * step / 4}\n" for step in range(-20, 21))


def test_without_standardising_a_line_is_fitted_in_its_own_units():
    driver = with_table(LINE, "hidden=&batch=full&optimizer=sgd")
    assert "standardised target" in driver.text("loss-note")
    driver.call("set", {"standardize": 0})
    driver.call("step", 400)
    [layer] = driver.call("state")["layers"]
    assert (layer["biases"], layer["weights"]) == (pytest.approx([4]), [pytest.approx([-0.7])])
    assert driver.text("loss-note") == "The loss is in squared units of y."


def test_a_scaled_target_gives_the_error_in_its_own_units_too():
    driver = Driver("dataset=houses")
    driver.call("step", 30)
    real, problem = driver.state.run.problem.real, driver.state.run.problem
    predicted = driver.metrics.test_logits * real.train.y.std() + real.train.y.mean()
    error = np.sqrt(np.mean((predicted - real.test.y) ** 2))
    assert problem.outputs[0] in driver.text("loss-note")
    assert numbers(driver.text("loss-note"))[-1] == pytest.approx(error, rel=0.01)


def test_a_column_that_varies_only_in_the_test_rows_is_named_and_spoils_nothing():
    rows = [f"{step % 9 / 4},{1e5 * (step == 3) + 0.5},{step % 9 + step % 2 / 50}\n" for step in range(40)]
    driver = with_table("x,odd,y\n" + "".join(rows), "hidden=&batch=full")
    assert driver.state.run.problem.inputs == ("x", "odd")
    seed = next(seed for seed in range(99) if driver.state.settings.table.split(0.8, seed).test.x.max() > 1e4)
    driver.call("set", {"seed": seed})
    driver.call("step", 300)
    assert numbers(driver.text("score")) == [pytest.approx(1, abs=0.01)]
    assert "Only the test rows vary in odd" in driver.text("loss-note")


def previous_run(driver):
    return driver.text("loss-key").partition("previous run")[2].strip()


def test_the_previous_run_is_named_by_what_it_trained_with():
    driver = Driver()
    driver.call("step", 40)
    driver.call("set", {"lr": 1})
    driver.click("reset")
    assert previous_run(driver) == "was set to “rate 0.03”."
    driver.call("set", {"lr": 0.03})
    assert previous_run(driver) == ""
    driver.call("step", 20)
    driver.call("set", {"lr": 0.1})
    driver.call("step", 20)
    driver.call("set", {"hidden": [3]})
    both = "was set to “2 × 8, rate 0.03 then rate 0.1”."
    assert previous_run(driver) == previous_run(driver.reloaded()) == both


def test_the_previous_run_is_named_in_a_sentence_whatever_the_setting():
    for key, words in training_words(DEFAULTS).items():
        assert name_curve((Phase(0, "", {key: words}),), {key: "another"}) == f"was set to “{words}”"
    phases = Phase(0, "", {"gated": "not gated"}), Phase(5, "killed a unit", {"gated": "not gated"})
    assert (
        name_curve(phases, {"gated": "gated"}) == "was set to “not gated” and had the change “killed a unit”"
    )


def sweep(link):
    driver = Driver(f"points=60&sweep-seeds=4&sweep-steps=30&{link}")
    driver.reveal("seeds", "sweep-plot")
    return run_again(driver)


def run_again(driver):
    driver.click("sweep-run")
    driver.settle()
    return driver


def replay(driver, row):
    """Returns the accuracy that the row showed, in percent, and its seed."""
    cells = driver.html("sweep-table").split("<tr>")[2 + row]
    driver.send(*re.search('data-action="([^"]*)"', cells)[1].split())
    driver.settle()
    return numbers(" ".join(re.search("<b>(.*?)</b> <small>seed (.*?)<", cells).groups()))


@pytest.mark.parametrize("link", ["sweep-values=tanh,relu", "sweep=depth&sweep-values=0,1&hidden=3,3"])
@pytest.mark.parametrize("compare", ["", "&compare=1&versus=lr:0.01"])
def test_a_replay_gives_the_rows_figure_and_keeps_the_results_and_network_b(link, compare):
    driver = sweep(link + compare)
    table = driver.text("sweep-table")
    for row in (1, 0):
        accuracy, seed = replay(driver, row)
        state = driver.call("state")
        assert (100 * state["testAccuracy"], state["settings"]["seed"]) == (
            pytest.approx(accuracy, abs=0.06),
            seed,
        )
        assert (state["settings"]["versus"], driver.text("sweep-stale")) == (
            compare.partition("versus=")[2],
            "",
        )
    again = driver.reloaded()
    again.reveal("seeds", "sweep-plot")
    assert driver.text("sweep-table") == again.text("sweep-table") == table
    assert run_again(driver).text("sweep-table") == run_again(again).text("sweep-table")


def test_a_against_b_is_offered_with_compare_and_replays_both():
    assert "A against B" not in sweep("sweep-values=relu").widget("sweep").options
    driver = sweep("sweep=compare&compare=1&versus=activation:sigmoid")
    assert re.fullmatch(r".* A: ReLU .* B: Sigmoid .*", driver.text("sweep-table"))
    accuracy, _ = replay(driver, 1)
    assert numbers(driver.text("score-b")) == [accuracy]


def test_run_waits_for_a_refused_field_and_a_click_on_old_results_does_nothing():
    driver = sweep("sweep-values=tanh,relu")
    done = driver.state.work.sweep
    driver.enter("sweep-seeds", "many")
    driver.click("sweep-run")
    assert driver.state.work.sweep is done
    driver.enter("sweep-seeds", "100")
    driver.enter("sweep-values", "tanh")
    driver.click("sweep-run")
    driver.send("seeds:replay", "1", "2")
    assert (driver.state.settings.seed, driver.text("notices")) == (1, "")


def test_a_comparison_differs_in_one_thing_unless_the_student_says_otherwise():
    driver = Driver("hidden=8,8,8")
    driver.send("transport:compare")
    driver.reveal("compare", "network-b")
    driver.click("second-match")
    assert (driver.text("network-name"), driver.text("network-b-name")) == ("A: 3 × 8", "B: 1 × 44")
    driver.enter("second-activation-menu", "tanh")
    driver.click("second-match")
    assert driver.state.settings.second.activation == "tanh"


def test_a_match_that_fails_says_so():
    driver = Driver("hidden=32,32,32&compare=1")
    driver.reveal("compare")
    driver.click("second-match")
    assert "could not be matched" in driver.text("notices")
    assert numbers(driver.text("notices")) == [1, 1025, 2241]


def test_an_output_of_one_half_is_never_right():
    driver = Driver("dataset=xor-gate&hidden=2&weights=2-2-1:1,-1,-1,1,0,0,1,1,0")
    driver.reveal("output")
    assert "2 of 4 right" in driver.text("output-table")
    assert (driver.text("output-table").count("undecided"), driver.text("score")) == (2, "50.0% right")
    driver.call("set", {"dataset": "moons", "init": "zero"})
    assert driver.text("output-table").endswith("a tie class 0 0 0 200 class 1 0 0 200")


def test_a_unit_whose_bias_is_cut_cannot_be_killed_and_says_why():
    scene = Scene("hidden=2&cut=2-2-1:4", "unit")
    scene.select(layer=0, unit=0)
    scene.driver.click("unit-kill")
    assert "this one is cut" in scene.driver.text("notices")
    assert scene.driver.state.experiment.timeline.changes == ()


def test_the_next_update_names_its_point_and_a_change_that_will_be_replayed():
    driver = Scene("batch=1&optimizer=sgd&activation=tanh", "backprop").driver
    point = re.search(r"learns from point (\d+), not from point 1", driver.text("backprop"))[1]
    driver.send("backprop:point", point)
    sheet = driver.html("backprop")
    assert box(sheet, f"point {point}") == box(sheet, "∂loss/∂weight")
    driver.call("step", 1)
    driver.send("parameters:choose", "0", "0", "0")
    driver.enter("parameter-value", "7")
    driver.send("transport:shortcut", "back")
    assert "repeats your change (typed a weight), which sets this one to 7.000" in driver.text("backprop")


def exact(text):
    return Decimal(text.replace("−", "-").replace(",", ""))


@QUICK
@given(st.lists(st.floats(-1e9, 1e9).filter(lambda term: not 0 < abs(term) < 1e-200), min_size=1, max_size=8))
def test_a_sum_adds_up_in_the_digits_shown(terms):
    *shown, total = map(exact, rounded_sum(terms))
    assert sum(shown) == total
    assert list(map(float, shown)) == pytest.approx(terms, abs=1e-3 * max(map(abs, [*terms, sum(terms)])))


def test_a_small_difference_shows_the_digits_that_it_comes_from():
    assert rounded_sum([1 - 8.345e-7, -1]) == ["0.9999991655", "−1", "−0.0000008345"]


def test_nothing_of_the_last_network_stays_on_an_empty_drawing():
    driver = Driver()
    driver.reveal("gradients", "unit", "output")
    driver.select(layer=0, unit=0)
    driver.call("set", {"dataset": "drawn"})
    assert not any(map(driver.visible, ("gradients-charts", "unit-sums", "unit-peers", "unit-buttons")))
    assert "no training points" in driver.text("gradients-ratio")


def test_the_news_of_an_opened_file_goes_with_its_run():
    driver = Driver()
    driver.call("step", 37)
    driver.send("files:save-run")
    driver.send("files:run-file", *upload(driver.last("download")[2]))
    driver.settle()
    assert "after 37 steps" in driver.text("notices")
    driver.enter("dataset", "xor")
    assert driver.text("notices") == ""


def test_a_translated_link_has_the_axes_and_the_pace_of_its_source():
    driver = Driver("learningRate=0.03&play=1")
    assert "multiplied by 5" in driver.text("notices")
    assert {"5", "−5"} <= set(driver.model("prediction").below[0].major_label_overrides.values())
    driver.tick(2)
    while driver.state.experiment.step < 25:
        driver.tick()
    assert driver.state.settings.speed == len(driver.state.run.problem.train.x) / 10 == 25


def test_a_direction_control_cannot_reverse_the_pages_words():
    assert "\u202e" not in Driver("lr=%E2%80%AEfast").text("notices")
    assert isolated("\u202eשלום") == "\u2068שלום\u2069"
    driver = with_table("x\u202e,y\n1,a\u202e\n2,b\n3,a\u202e\n4,b\n")
    assert not [slot for slot, value in driver.shown.items() if "\u202e" in str(value)]


def test_copy_comes_after_what_was_just_typed():
    driver = Driver()
    driver.reveal("share")
    driver.frame(("run", lambda: setattr(driver.widget("share-stop"), "value", "77")), ("share:copy", "link"))
    assert driver.last("copyField") == ["share-link"] and "stop=77" in driver.text("share-link")


def test_drawn_points_can_be_split_and_keep_their_side():
    driver = Driver("dataset=circles&points=100")
    driver.enter("dataset", "drawn")
    driver.call("set", {"drawn": "".join(re.findall(".{4}[AB]", driver.state.settings.drawn[:500]))})
    assert "Raise Test share" in driver.text("loss-note")
    driver.enter("test-share", 3)
    test = driver.call("data")["test"]["x"]
    assert 15 < len(test) < 45 and numbers(driver.text("test-loss"))
    driver.call("set", {"drawn": driver.state.settings.drawn[250:]})
    assert all(point in test for point in driver.call("data")["test"]["x"])


def test_a_slope_is_drawn_to_the_scale_of_its_axis():
    driver = Driver("hidden=1&weights=2-1-1:15,0,0,1,0")
    driver.reveal("unit")
    driver.select(layer=0, unit=0)
    view = driver.view("unit")
    z, value, slope = view._value.data["x"], view._value.data["y"], view._slope.data["y"]
    assert z[-1] > 10 and slope[-1] / value[-1] == pytest.approx(1 / z[-1])  # ReLU is z there, with slope 1
