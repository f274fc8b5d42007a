"""The teaching plan's links: to the lessons' text, and into the playground."""

import re
from pathlib import Path

from tests.driver import Driver
from tests.student import built_in, plain

PLAN = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
TEXT_LINK = re.compile(r"\]\(\.\./app/lessons/built_in/([a-z-]+)\.md#?([\w-]*)\)")
ENDING = re.compile("`#([^`]*)`")


def anchor(title):
    """As GitHub makes it from a heading."""
    return re.sub(r"[^\w -]", "", plain(title).lower()).replace(" ", "-")


def test_the_plan_leaves_out_no_lesson():
    assert {name for name, _ in TEXT_LINK.findall(PLAN)} == set(built_in())


def test_every_link_works_where_only_the_repository_is_at_hand():
    targets = re.findall(r"\]\(([^)#]*)", PLAN)
    assert targets and all(target.endswith(".md") for target in targets)


def test_each_row_links_to_the_steps_that_its_endings_open():
    for row in re.findall(r"^\| \d.*", PLAN, re.MULTILINE):
        opened = [
            (name, anchor(built_in()[name].steps[int(number) - 1].title) if number else "")
            for name, number in re.findall(r"`#lesson=([a-z-]+)(?:&lesson-step=(\d+))?`", row)
        ]
        assert ENDING.search(row) and TEXT_LINK.findall(row) == opened


def test_every_ending_opens_without_a_notice():
    driver = Driver()
    for link in ENDING.findall(PLAN):
        driver.send("link", link)
        assert driver.call("state")["notices"] == [], link
        for key, _, value in (pair.partition("=") for pair in link.split("&")):
            assert driver.state.settings.text(key) == value, link
