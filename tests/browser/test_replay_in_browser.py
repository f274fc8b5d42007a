"""A browser rounds differently from native NumPy, which grades in a terminal."""

import pytest

from nn_playground.jobs import finish
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.judge import Outcome, is_provable
from tests.student import built_in


@pytest.mark.full
def test_the_longest_runs_of_the_course_can_be_trained_again_outside_the_browser(visit):
    lesson = built_in()["depth"]
    long = [at for at, step in enumerate(lesson.steps) if step.settings().stop and not is_provable(step)]
    page = visit("lesson=depth").page
    for at in long:
        page.evaluate("number => playground.set({'lesson-step': number})", at + 1)
        page.evaluate("playground.set({speed: 'max', play: true})")
        page.get_by_text("✓ Goal reached").wait_for()
    page.get_by_role("button", name="Hand in").click()
    page.get_by_role("textbox", name="Your name").fill("Ada")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save hand-in file").click()
    [grade] = finish(grade_all([read_paper("Ada", download.value.path().read_bytes())], built_in())).graded
    assert long and [grade.verdicts[at].outcome for at in long] == [Outcome.MET] * len(long)
