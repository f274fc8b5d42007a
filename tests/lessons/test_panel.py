"""Entering, moving through and leaving lessons, on the real views with no browser."""

import sys

import pytest

from tests.driver import Driver
from tests.student import Student, built_in


def opened(link=""):
    driver = Driver(link)
    driver.settle()
    return driver


def posted(driver):
    return [command[1] for command in driver.commands if command[0] == "post"]


def test_a_page_without_a_lesson_fetches_none():
    assert [command for command in opened("dataset=xor").commands if "fetch" in command] == []


@pytest.mark.parametrize("way_in", ["list", "call", "link"])
def test_leaving_restores_the_trained_run(way_in):
    driver = opened("dataset=circles&hidden=5,3&tab=gradients&stop=900")
    driver.call("step", 40)
    driver.select(layer=1, unit=2)
    before, selection = driver.call("state"), driver.state.selection
    if way_in == "list":
        driver.reveal("lessons")
        driver.settle()
        driver.send("lesson:open", "gates")
    elif way_in == "call":
        driver.call("set", {"lesson": "gates"})
    else:
        driver.send("link", "lesson=gates")
    assert driver.call("state")["settings"]["dataset"] == "or-gate"
    driver.send("lesson:go", "4")
    driver.call("set", {"lesson": "xor"})
    driver.call("step", 5)
    driver.send("lesson:leave")
    assert (driver.call("state"), driver.state.selection) == (before, selection)
    assert driver.visible("noise-row") and not driver.visible("lesson")
    driver.call("step", 10)
    undisturbed = opened("dataset=circles&hidden=5,3")
    undisturbed.call("step", 50)
    assert driver.call("state")["layers"] == undisturbed.call("state")["layers"]


def test_a_step_shows_only_its_controls_and_marks_what_to_watch():
    student = Student("xor", 2)
    rows = [slot for slot, aspect in student.shown if aspect == "hidden" and slot.endswith("-row")]
    assert [row for row in rows if student.visible(row)] == ["width-row"]
    assert student.shown["width-row", "data-watched"]
    assert student.text("lesson-watch") == "Watch the Width control and the prediction plot."
    student.send("lesson:go", "2")
    assert not student.shown["width-row", "data-watched"]
    assert student.shown["page", "data-watch"] == "inspector"


def test_a_link_reopens_the_step_as_the_student_left_it():
    student = Student("gates", 2)
    student.type(-0.7)
    link = student.call("link")
    again = opened(link)
    assert again.text("lesson-heading") == "Make it AND"
    assert again.call("state") == student.call("state")
    # Someone edits the address: the other settings now belong to another step.
    for old, new, dataset in (("step=2", "step=3", "xor-gate"), ("lesson=gates", "lesson=xor", "xor")):
        again.send("link", link.replace(old, new))
        assert again.call("state")["settings"]["dataset"] == dataset


def test_a_change_of_theme_in_the_address_keeps_the_run():
    student = Student("xor", 1)
    student.call("step", 9)
    student.send("link", student.call("link") + "&theme=dark")
    assert (student.state.experiment.step, student.state.settings.theme) == (9, "dark")
    assert student.visible("lesson")


def test_a_link_without_a_lesson_ends_it():
    student = Student("xor", 2)
    student.send("link", "dataset=blobs")
    assert student.state.settings.dataset == "blobs"
    assert student.visible("noise-row") and not student.visible("lesson")


@pytest.mark.parametrize(
    ("place", "reason"),
    [({"lesson": "nope"}, "no lesson called “nope”"), ({"lesson": "xor", "lesson-step": 9}, "no step 9")],
)
def test_an_unknown_place_is_a_notice_for_a_link_and_a_refusal_for_a_call(place, reason):
    driver = opened("&".join(f"{key}={value}" for key, value in place.items()) + "&dataset=circles")
    before = driver.call("state")
    assert reason in before["notices"][0]
    assert (before["settings"]["dataset"], before["settings"]["lesson"]) == ("circles", "")
    with pytest.raises(RuntimeError, match=reason):
        driver.call("set", place | {"lr": 1, "theme": "dark"})
    assert driver.call("state") == before


def test_a_failed_download_is_reported_and_can_be_tried_again(monkeypatch):
    monkeypatch.delitem(sys.modules, "lesson_data", raising=False)
    driver = opened()
    with monkeypatch.context() as patch:
        patch.setattr("tests.driver.install_lessons", lambda: "The connection broke.")
        driver.frame(("link", "lesson=xor"), ("sizes", {"lessons": (600, 400)}))
        driver.settle()
    assert driver.call("state")["notices"] == [driver.text("lessons-message")] == ["The connection broke."]
    driver.send("lessons:retry")
    assert all(lesson.title in driver.text("lessons-list") for lesson in built_in().values())


def test_the_links_own_choices_outlast_the_steps():
    driver = opened("lesson=xor&theme=dark&layout=compact&hide=speed&lock=width")
    for event in (("lesson:go", "1"), ("lesson:open", "init"), ("lesson:leave",)):
        driver.send(*event)
        now = driver.state.settings
        assert (now.theme, now.layout, now.hide, now.lock) == ("dark", "compact", ("speed",), ("width",))
        assert driver.widget("width").disabled


def test_hiding_lessons_keeps_the_student_in_this_one():
    driver = opened("lesson=xor&lesson-step=4&hide=lessons")
    assert not driver.visible("lesson-leave")
    assert "Next" not in driver.text("lesson-steps")


def test_a_keeping_step_goes_on_with_the_students_run():
    student = Student("features", 3)
    student.call("step", 700)
    network = student.a.run.network
    student.send("lesson:go", "3")
    assert student.a.run.network is network
    assert student.state.settings.tab == "unit"
    student.call("set", {"lesson-step": 1})
    student.call("set", {"lesson-step": 4})
    assert student.state.experiment.step == 600


def test_the_answer_waits_for_the_goal_and_the_host_hears_of_it_once():
    student = Student("neuron", 2)
    for option in "21":
        student.send("lesson:predict", option)
    assert not student.visible("lesson-why") and "right" not in student.html("lesson-options")
    assert student.text("lesson-status").startswith("Now: test accuracy")
    for bias in (0, 9, 0):
        student.type(bias)
    student.send("lesson:predict", "0")  # too late
    assert student.text("lesson-answer").startswith("Not what you predicted.")
    assert student.text("lesson-status") == "✓ Goal reached"
    student.reveal("lessons")
    assert "One neuron 1 of 6 done" in student.text("lessons-list")
    student.send("lesson:leave")
    place = {"playground": "lesson", "lesson": "neuron", "step": 2, "steps": 6}
    assert posted(student) == [
        place | {"event": "step", "title": "Move the line"},
        place | {"event": "prediction", "choice": 3, "right": False},
        place | {"event": "prediction", "choice": 2, "right": False},
        place | {"event": "goal", "reached": 1, "goals": 3},
        place | {"event": "leave"},
    ]


def test_asking_why_does_not_reach_the_goal():
    student = Student("gates", 2)
    student.send("lesson:explain")
    assert student.visible("lesson-why") and not student.reached


def test_another_steps_sweep_neither_counts_nor_goes_on():
    student = Student("dead-relu", 4)
    student.click("sweep-run")
    student.call("set", {"lesson": "xor", "lesson-step": 3})
    assert student.frame() != "soon"
    assert student.text("lesson-status") == "Now: runs finished 0"
    assert not student.visible("sweep-results")


def test_a_clicked_step_that_no_longer_exists_is_ignored():
    student = Student("universal", 1)
    student.send("lesson:go", "4")
    assert student.text("lesson-heading") == "Build a bump"


@pytest.mark.parametrize(
    "event", [("lesson:predict", "0"), ("lesson:explain",), ("transport:shortcut", "step")]
)
def test_a_veil_lasts_until_the_student_commits_and_returns_when_the_step_starts_again(event):
    student = Student("dead-relu", 5)
    veils = [student.shown["page", "data-veil"]]
    for each in (event, ("lesson:go", "4")):
        student.send(*each)
        veils.append(student.shown["page", "data-veil"])
    assert veils == ["inspector", "", "inspector"]


def test_the_goal_line_tells_the_truth_about_the_network_on_screen():
    student = Student("gates", 2)
    student.type(-1.5)
    assert student.text("lesson-status") == "✓ Goal reached"
    student.type(-0.5)
    assert student.text("lesson-status").startswith("✓ Goal reached earlier. Now:")
    student.send("lesson:go", "1")
    assert student.text("lesson-status").startswith("Now:") and not student.reached


def test_play_says_why_nothing_moves_at_a_rate_of_zero():
    student = Student("neuron", 2)
    student.click("play")
    assert "learning rate is 0" in student.text("notices")
    student.send("lesson:go", "2")
    assert student.text("notices") == ""
