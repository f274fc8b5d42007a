"""The table dialog shows each guess, and one action changes it."""

import re

import numpy as np
import pytest

from nn_playground.data.tables.limits import MAX_CLASSES
from nn_playground.data.tables.reading import OPTIONS
from nn_playground.ui.toolkit.classes import confusion_table, key_entries
from nn_playground.ui.toolkit.palette import MARKER_SIGNS, MARKERS, palette
from tests.data.tables.files import columns_of, labelled, workbook_of
from tests.driver import Driver
from tests.samples import flowers, upload
from tests.ui.shell.files.test_files import choose, do, previewing

RNG = np.random.default_rng(1)
SAVED = RNG.integers(0, 2, 40)
SHIP = columns_of(
    survived=SAVED,
    deck=RNG.integers(1, 4, 40),
    age=["", *RNG.integers(1, 80, 39)],
    alive=np.where(SAVED, "yes", "no"),
    port=RNG.choice(["C", "Q", "S"], 40),
)


def shown(driver, slot):
    select = driver.widget(slot)
    return next(label for label, value in select.options.items() if value == select.value)


def inputs(driver):
    return driver.state.preview.table.inputs


def test_every_guess_is_on_show():
    driver = previewing("Title\nx;y\n1,5;é\n2,5;b\n4;é\n".encode("cp1252"))
    guesses = [shown(driver, f"table-{name}").removesuffix(" (guess)") for name in OPTIONS]
    assert guesses == ["Western European", "Semicolon", "Row 2", "1 row", "Comma", "Empty, NA", "Ignored"]
    assert not driver.visible("table-worksheet-choice")


def test_the_copy_follows_the_target():
    driver = previewing(SHIP)
    assert shown(driver, "table-target") == "survived" and "alive = yes" not in inputs(driver)
    assert "a copy of the target" in driver.text("table-columns")
    do(driver, "table:input", "1")
    choose(driver, "table-target", 4)
    assert shown(driver, "table-target") == "port"
    assert inputs(driver) == ("survived", "age", "alive = no", "alive = yes")


def test_an_uncertain_target_is_asked_for_and_one_click_answers():
    driver = previewing(SHIP, answers=False)
    assert driver.text("table-question") == "Which column should the network predict?"
    assert shown(driver, "table-target") == "Choose a column…" and driver.shown["table-use", "disabled"]
    choose(driver, "table-header", "1")
    assert driver.state.preview.choices is None
    do(driver, *re.search('"([^"]*)" aria-label="Predict age"', driver.html("table-columns"))[1].split())
    assert driver.state.preview.table.target == "age" and not driver.shown["table-use", "disabled"]


@pytest.mark.parametrize(
    ("content", "target", "is_guess"),
    [(SHIP, None, True), (SHIP, "survived", False), (labelled([4, 2]), None, False)],
)
def test_a_script_is_told_of_a_guess(content, target, is_guess):
    driver = Driver()
    driver.call("load", upload(content), target)
    assert ("Predicting “survived” is a guess" in driver.text("notices")) == is_guess
    assert ("guess" in driver.text("notices")) == is_guess


def test_long_categories_that_begin_alike_are_told_apart():
    cells = [f"Faculty_of_the_Natural_Sciences_{place}" for place in ("North", "South")] * 10
    assert "2 categories: “Faculty_…North” and “Faculty_…South”" in previewing(labelled(cells)).text(
        "table-columns"
    )


def test_a_copy_can_be_ticked_again_with_a_warning():
    driver = previewing(SHIP)
    do(driver, "table:input", "3")
    assert '<li class="error">The target is given away: “alive”' in driver.html("table-outcome")


def test_choices_outlast_another_reading_and_a_reload():
    driver = previewing(SHIP)
    do(driver, "table:input", "4")
    choose(driver, "table-gaps", True)
    do(driver, "table:kind", "1", "category")
    do(driver, "table:missing", "1", "3")
    assert inputs(driver) == ("age", "deck = 1", "deck = 2")
    do(driver, "table:use")
    again = driver.reloaded()
    assert again.call("data") == driver.call("data")
    again.reveal("table")
    again.settle()
    assert 'value="3" data-change="table:missing 1"' in again.html("table-columns")
    do(again, "table:kind", "1", "category")  # back to the guess
    assert inputs(again) == ("deck", "age")
    do(again, "table:closed")
    assert again.call("data") == driver.call("data") and "deck = 1" in again.state.settings.table.inputs


@pytest.mark.parametrize(
    ("content", "remedy", "slot", "value"),
    [
        (labelled([950, "1,234", 7], "\t"), "Choose the decimal mark", "table-mark", "."),
        ("x,y\n1,a\n3,5,b\n5,a\n7,b\n", "skip the rows with too many values", "table-skip", "long"),
        ("colour,eat\nred,yes\n", "at least two rows", "table-header", "none"),
    ],
    ids=["mark", "skip", "header"],
)
def test_a_refusal_has_its_remedy_in_the_dialog(content, remedy, slot, value):
    driver = previewing(content)
    assert remedy in driver.text("table-error") and driver.visible("table-reading")
    choose(driver, slot, value)
    choose(driver, "table-target", 1)
    assert (driver.text("table-error"), driver.shown["table-use", "disabled"]) == ("", False)


def test_a_reading_that_fails_can_be_taken_back_with_the_choices_intact():
    driver = previewing(SHIP)
    do(driver, "table:input", "4")
    choose(driver, "table-separator", "|")
    assert "Only one column" in driver.text("table-error") and not driver.visible("table-preview")
    assert driver.shown["table-use", "disabled"]
    choose(driver, "table-separator", "")
    assert inputs(driver) == ("deck", "age")


def test_a_target_with_an_odd_cell_can_be_mended():
    driver = previewing(columns_of(a=RNG.random(12), b=RNG.random(12), target=["ask", *RNG.random(11)]))
    assert "“ask” is not a number" in driver.text("table-error")
    do(driver, "table:kind", "2", "number")
    assert (shown(driver, "table-target"), inputs(driver)) == ("target", ("a", "b"))


def test_another_sheet_starts_afresh():
    driver = previewing(workbook_of(a=[["x", "y"], [1, 2], [3, 5], [4, 1]], b=[["u", "v"], [1, 2], [3, 5]]))
    do(driver, "table:inputs", "none")
    choose(driver, "table-worksheet", "b")
    assert driver.state.preview.choices is None
    do(driver, "table:target", "1")
    assert inputs(driver) == ("u",) and not driver.visible("table-encoding-choice")


def test_the_files_split_can_be_given_up():
    driver = previewing(columns_of(split=["test"] * 4 + ["train"] * 6, x=RNG.random(10), y="ab" * 5))
    for test_rows in (4, 2, 4):
        do(driver, "table:use")
        assert len(driver.call("data")["test"]["x"]) == test_rows
        do(driver, "table:split", "0")


def test_thirty_classes_train_and_each_has_a_mark_of_its_own():
    driver = previewing(flowers(150, kinds=[f"k{index}" for index in range(MAX_CLASSES)]))
    do(driver, "table:use")
    before = driver.call("state")["trainLoss"]
    for tab in ("output", "backprop", "parameters", "unit", "space", "gradients", "code"):
        driver.reveal("network", "prediction", "loss", tab)
        driver.call("step", 3)
    assert driver.call("state")["trainLoss"] < before
    assert re.findall(r"k\d+", driver.text("prediction-key")) == [f"k{index}" for index in range(MAX_CLASSES)]
    assert len(MARKERS) == len(MARKER_SIGNS) == MAX_CLASSES
    for dark in (False, True):
        assert len({palette(dark)[f"class-{index}"] for index in range(MAX_CLASSES)}) == MAX_CLASSES


def test_many_classes_are_named_briefly():
    names = [f"variety of bean {letter}x-{letter}" for letter in "abcdefghijkl"]
    assert key_entries(names)[11].striptags() == "■lx-l"
    html = confusion_table(names, (5 * np.eye(12, 13, dtype=int)).tolist())
    assert "12. lx-l" in html and html.count("<mark") == 12 and "a tie" not in html
