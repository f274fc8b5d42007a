"""A link that Office or a mail program would break is not the first thing that Share offers."""

import random

from nn_playground.jobs import finish
from nn_playground.lessons.reader.copy import students_copy
from nn_playground.ui.toolkit.long_links import is_too_long
from tests.driver import Driver
from tests.lessons.own import HOMEWORK, dropped
from tests.lessons.packaged import WEEK_1

LONG = HOMEWORK + "\n" + " ".join(f"{each:x}" for each in random.Random(0).sample(range(10**6), 600)) + "\n"


def shared(driver):
    driver.reveal("share")
    driver.settle()
    return driver


def test_the_limit_is_2048_characters():
    assert [is_too_long("x" * length) for length in (2048, 2049)] == [False, True]


def test_a_short_link_needs_no_advice():
    driver = shared(dropped())
    assert driver.text("share-advice") == ""
    assert not driver.visible("share-lesson-file") and not driver.visible("share-run-file")


def test_a_long_lesson_is_offered_as_a_file_and_by_a_link_to_that_file():
    driver = shared(dropped(LONG, driver=Driver("hide=reset")))
    advice = driver.text("share-advice")
    assert f"{len(driver.text('share-link')):,} characters" in advice
    assert driver.visible("share-lesson-file") and not driver.visible("share-run-file")
    driver.send("share:save-lesson")
    name, _, text = driver.last("download")
    assert (name, text) == ("homework-1.md", LONG)

    student = Driver()
    student.site_files[name] = text.encode()
    student.send("link", advice.split()[-1])
    student.settle()
    assert (student.state.lesson.title, student.state.settings.hide) == ("Homework 1", ("reset",))


def test_share_says_when_a_lesson_gives_its_keys_away():
    assert shared(dropped(WEEK_1)).visible("share-keys")
    assert not shared(dropped(finish(students_copy(WEEK_1)))).visible("share-keys")


def test_any_other_long_link_is_offered_as_a_run_file():
    weights = ",".join(str(each / 1e6) for each in random.Random(0).sample(range(10**6), 257))
    driver = shared(Driver(f"hidden=64&weights=2-64-1:{weights}"))
    assert "A run file holds the same set-up." in driver.text("share-advice")
    assert driver.visible("share-run-file") and not driver.visible("share-lesson-file")
