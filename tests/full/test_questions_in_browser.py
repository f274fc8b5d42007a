"""The example homework in the built page: set by an instructor, done by a student, and graded."""

import pytest

from nn_playground.lessons.reader.examples import QUESTIONS
from tests.full.test_axe import AUDIT
from tests.lessons.homework import CODE, POINTS, TEXT, graded, typed_answers
from tests.waiting import settle

STICKS_OUT = """() => [...document.querySelectorAll("#lesson-body, dialog[open], dialog[open] .dialog-body")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className)"""


@pytest.fixture
def audit(npm):
    def check(tab, part):
        settle(tab)
        tab.page.add_script_tag(path=npm / "axe-core/axe.min.js")
        assert tab.page.evaluate(AUDIT, [part, None]) == []
        assert tab.page.evaluate(STICKS_OUT) == []

    return check


def editor(visit):
    tab = visit(size=(1366, 650))
    tab.button("Lessons").click()
    tab.button("Write a lesson").click()
    tab.slot("editor-mistakes").get_by_text("No mistakes").wait_for()
    return tab


def field(tab, name):
    return tab.page.get_by_role("textbox", name=name)


def test_the_example_is_set_done_and_graded(visit, audit):
    teacher = editor(visit)
    teacher.button("Open the example homework").click()
    teacher.slot("editor-mistakes").get_by_text(f"{POINTS} points").wait_for()
    teacher.button("Make the student’s copy").click()
    with teacher.page.expect_download() as saving:
        teacher.button("Save the student’s copy").click()
    assert saving.value.suggested_filename.endswith("-for-students.md")
    audit(teacher, "#editor-dialog")

    tab = visit(teacher.slot("editor-link").input_value().partition("#")[2], size=(1366, 650))
    keys, answers = tab.page.keyboard, typed_answers("s123")
    audit(tab, "#lesson")
    field(tab, "Your student ID").click()
    keys.type("S 123\n")
    field(tab, "Forward").click()
    keys.type(answers[0][0].replace(".", ","))
    field(tab, "Backward").click()
    keys.type(answers[0][1])
    tab.slot("questions").get_by_text("Read as a 2 × 2 matrix").wait_for()
    audit(tab, "#lesson")
    tab.page.reload()  # with the focus still in the field
    assert field(tab.ready(), "Backward").input_value() == answers[0][1]
    tab.page.locator("#lesson-heading").press("s")
    tab.page.get_by_text("the lesson locks").first.wait_for()
    assert tab.button("Play").is_disabled() and tab.state()["layers"] is None

    for layout, size in [("compact", (720, 450)), ("auto", (390, 844))]:
        tab.call("set", {"layout": layout})
        tab.page.set_viewport_size({"width": size[0], "height": size[1]})
        settle(tab)
        field(tab, "Backward").click()
        audit(tab, "#lesson")
        assert tab.page.evaluate("document.documentElement.scrollHeight") == size[1]
    tab.button("Next").click()
    field(tab, "Parameters").fill(answers[1][0])
    assert "37" not in tab.page.locator("body").inner_text()
    field(tab, "Shape").fill("400 x 5")
    for words in ("would be straight", "fewer parameters", "no hidden layer", "fewer parameters"):
        tab.slot("questions").get_by_role("button", name=words).click()
    audit(tab, "#lesson")
    tab.page.set_viewport_size({"width": 1366, "height": 650})
    tab.button("Next").click()
    field(tab, "Explain").click()
    keys.type(TEXT)
    tab.call("set", {"hidden": [6]})
    tab.call("step", 400)
    tab.slot("lesson-status").get_by_text("Goal reached").wait_for()
    audit(tab, "#lesson")
    tab.button("Next").click()
    field(tab, "Your code, in Python").fill(CODE)
    keys.press("Control+Enter")
    tab.slot("exercise-feedback").get_by_text("judged after you hand in").wait_for()
    audit(tab, "#lesson")
    assert not tab.slot("exercise-help").is_visible()

    tab.page.set_viewport_size({"width": 390, "height": 844})
    tab.button("Hand in").click()
    field(tab, "Your name").click()
    with tab.page.expect_download() as saving:
        keys.type("Ada\n")
    tab.slot("hand-in-message").get_by_text(f"Saved as {saving.value.suggested_filename}").wait_for()
    audit(tab, "#hand-in-dialog")
    results = graded(saving.value.path().read_text("utf-8"))
    assert sum(each.earned for each in results) == POINTS - 2
    assert [each.given for each in results if each.needs_marking] == [TEXT]


def test_each_kind_is_inserted_and_answered_in_practice(visit, audit):
    tab = editor(visit)
    for count, name in enumerate(["One choice", "Several", "Number", "Matrix", "Shape", "Text"], 2):
        tab.button(name).click()
        tab.slot("editor-mistakes").get_by_text(f"{count} points").wait_for()
    assert all(each in field(tab, "The lesson’s text").input_value() for each in QUESTIONS.values())
    audit(tab, "#editor-dialog")
    tab.button("Try this step").click()
    tab.button("tanh").click()
    tab.slot("questions").get_by_role("button", name="Check").first.click()
    tab.slot("questions").get_by_text("The answer is: ReLU.").wait_for()
    field(tab, "Question 3").click()
    tab.page.keyboard.type("-1/4\n")
    tab.page.locator("#announcer").get_by_text("The sign is wrong.").wait_for(state="attached")
    tab.page.keyboard.press("Control+a")
    tab.page.keyboard.type("0,25\n")
    tab.slot("questions").get_by_text("Your first answer is the one that counts: -1/4").wait_for()
    audit(tab, "#lesson")
