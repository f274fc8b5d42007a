"""Every student gets the marks of their own file, by the lesson that the instructor chose."""

import json
import re
from functools import cache

import pytest

from nn_playground.grammar import stem_of
from nn_playground.lessons.own import own_id, pack
from nn_playground.site.errors import BuildError
from nn_playground.site.grading import Request, grade
from tests.driver import Driver
from tests.lessons.own import HOMEWORK, did_the_homework, dropped, file, hand_in

ID = own_id("Homework 1")
STRICT = HOMEWORK.replace("95%", "95% and width = 1")  # which the work of `handed_in` misses
SAME_NAME = "Another file for this lesson has the same name in it."


@cache
def handed_in():
    return hand_in(did_the_homework())


def without_visit(text):
    """As release 0.2.0 wrote it."""
    return json.dumps(
        {key: value for key, value in json.loads(text).items() if key not in ("visit", "saved")}
    )


def given(teacher, *files):
    teacher.reveal("grades")
    teacher.send("grades:files", list(files))
    teacher.settle()
    return teacher


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        ("ada_4101_9001_ada.hand-in.json", "ada_4102_9002_ada.hand-in.json", False),
        ("Ada_11_assignsubmission_file/a.hand-in.json", "Ada_12_assignsubmission_file/a.hand-in.json", False),
        ("Ada/a.hand-in.json", "Ada (1)/a.hand-in.json", False),
        ("student-1.json", "student-2.json", False),
        ("a.hand-in.json", "a.hand-in-4102.json", False),
        ("a.json", "a (1).json", True),
        ("a.hand-in (1).json", "a.hand-in(12).json", True),
        ("a.hand-in.json", "a.hand-in-2.json", True),
        ("a.hand-in.json", "a (2).hand-in.json", True),
        ("in/a.hand-in.json", "in/a.hand-in - Copy (2).json", True),
        ("a.hand-in.json", "a.hand-in copy 2.json", True),
    ],
)
def test_the_same_name_and_work_are_a_copy_only_in_a_second_download(first, second, is_copy, tmp_path):
    text = without_visit(handed_in())
    for name in (first, second):
        (tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "all" / name).write_text(text)
    (tmp_path / "hw.md").write_text(HOMEWORK)
    grade(Request(tmp_path / "all", [tmp_path / "hw.md"], tmp_path / "grades.csv"))
    table = (tmp_path / "grades.csv").read_bytes().decode("utf-8-sig")
    assert (table.count(SAME_NAME), table.count("It is a copy of")) == ((0, 1) if is_copy else (2, 0))
    teacher = given(dropped(), file(second, text), file(first, text))
    teacher.send("marks:save-table")
    assert teacher.last("download")[2] == table


def test_namesakes_whose_files_were_saved_into_one_folder_are_both_graded():
    student = did_the_homework()
    first, again, other = hand_in(student), hand_in(student), handed_in()
    assert without_visit(first) == without_visit(other)
    teacher = given(dropped(), file("a.json", first), file("a (1).json", other), file("a (2).json", again))
    assert teacher.text("grades-table").count(SAME_NAME) == 2
    assert teacher.text("grades-refused") == "a (2).json : It is a copy of a.json."


def test_a_file_that_is_dropped_twice_is_graded_once():
    teacher = given(given(dropped(), file("a.json", handed_in())), file("a.json", handed_in()))
    status = teacher.text("grades-status")
    assert status == "Files graded: 1. Left out, because the table had them already: 1."
    assert SAME_NAME not in teacher.text("grades-table")


def test_the_command_does_not_pick_one_of_two_versions_of_a_lesson(tmp_path):
    (tmp_path / "a.md").write_text(HOMEWORK)
    (tmp_path / "b.md").write_text(HOMEWORK.replace("95%", "1%"))
    with pytest.raises(BuildError, match="two versions of “Homework 1”"):
        grade(Request(tmp_path, [tmp_path / "a.md", tmp_path / "b.md"], tmp_path / "grades.csv"))


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("हिन्दी नाम", "हिन्दी-नाम"),
        ("ชื่อ ทดสอบ", "ชื่อ-ทดสอบ"),
        ("தமிழ் பெயர்", "தமிழ்-பெயர்"),
        ("ශ්\u200dරී", "ශ්\u200dරී"),
        ("Zoe\u0308 O'Neil", "zoë-o-neil"),
        ("../a\\b:\u202ec", "a-b-c"),
    ],
)
def test_a_files_name_keeps_the_students_name_whole(name, stem):
    student = dropped()
    hand_in(student, name)
    assert student.last("download")[0] == f"{stem}-homework-1.hand-in.json"


def test_a_long_name_fits_a_file_system_and_is_cut_between_letters():
    student = dropped(HOMEWORK.replace("Homework 1", "𠮷" * 60))
    hand_in(student, "𠮷" * 60)
    assert len(student.last("download")[0].encode()) < 200
    assert stem_of("ชื่" * 4, most_bytes=24) == "ชื่" * 2


def grading(lesson=STRICT):
    return given(dropped(lesson), file("ada.json", handed_in()))


def marks(teacher):
    """Ada's goals met, which the table and the CSV must agree on. None if she is not graded."""
    teacher.reveal("grades")
    teacher.settle()
    teacher.send("marks:save-table")
    row = teacher.last("download")[2].splitlines()[1].split(",")
    shown = re.search(r"Ada (\d) of 3", teacher.text("grades-table"))
    assert row[3] == (shown[1] if shown else "")
    return int(row[3]) if shown else None


def choose(teacher, words):
    buttons = re.findall(r'data-action="(grades:choose[^"]*)"(.*?)</button>', teacher.html("grades-versions"))
    teacher.send(*next(event for event, label in buttons if words in label).split())


def next_visit(earlier):
    earlier.frame(rested=True)
    later = Driver("", earlier)
    later.settle()
    return later


def by_text(teacher):
    teacher.send("link", f"lesson-text={pack(HOMEWORK)}")


def by_file(teacher):
    teacher.site_files["hw.md"] = HOMEWORK.encode()
    teacher.send("link", "lesson-file=hw.md")


def by_host(teacher):
    teacher.call("load", file("homework.md", HOMEWORK), None, "lesson", from_host=True)


def by_script(teacher):
    teacher.call("set", {"lesson-text": pack(HOMEWORK)})


def by_trying_it(teacher):
    by_text(teacher)
    teacher.settle()
    teacher.send("editor:edit", list(teacher.state.kept_lessons)[-1])
    teacher.send("editor:try")


ARRIVALS = pytest.mark.parametrize("arrive", [by_text, by_file, by_host, by_script, by_trying_it])


@ARRIVALS
def test_a_version_that_arrives_is_kept_beside_the_instructors_and_changes_no_mark(arrive):
    teacher = grading()
    arrive(teacher)
    assert marks(teacher) == 2
    later = teacher.reloaded()  # which resumes the lesson that arrived
    assert marks(later) == 2
    assert [each["text"] for each in later.kept_lessons.values()] == [STRICT, HOMEWORK]


@ARRIVALS
def test_a_lesson_that_only_arrived_gives_the_goals_once_it_is_chosen(arrive):
    teacher = Driver()
    arrive(teacher)
    teacher.settle()
    assert marks(given(teacher, file("ada.json", handed_in()))) is None
    assert teacher.text("grades-versions").startswith("Choose the version of “Homework 1”")
    choose(teacher, "Received")
    assert marks(teacher) == 3
    teacher.site_files["hw.md"] = STRICT.encode()
    later = Driver("lesson-file=hw.md", teacher)
    later.send("link", "lesson-file=hw.md")
    assert marks(later) == 3 and len(later.kept_lessons) == 2


def test_a_lesson_kept_by_the_last_release_opens_and_can_be_chosen():
    teacher = Driver()
    old = {"version": 1, "title": "Homework 1", "text": STRICT, "file": "", "is_draft": False, "time": 1e9}
    teacher.store[f"lesson / {ID}"] = json.dumps(old)
    teacher.call("set", {"lesson": ID})
    by_text(teacher)
    assert marks(given(teacher, file("ada.json", handed_in()))) is None
    choose(teacher, "2001")
    assert marks(teacher) == 2


def test_a_file_given_again_is_graded_again_and_the_first_can_be_chosen_back():
    teacher = grading()
    teacher.send("grades:lesson", file("mended.md", HOMEWORK), [])
    assert marks(teacher) == marks(next_visit(teacher)) == 3
    choose(teacher, "homework.md")
    assert marks(teacher) == marks(next_visit(teacher)) == 2
    teacher.send("grades:lesson", file("broken.md", HOMEWORK.replace("width", "widht")), [])
    assert marks(teacher) == 2 and "mistake on line" in teacher.text("grades-message")


@pytest.mark.parametrize("was_chosen", [False, True])
def test_another_version_that_is_opened_on_the_page_makes_the_table_ask(was_chosen):
    teacher = grading()
    if was_chosen:
        choose(teacher, "homework.md")
    assert marks(dropped(STRICT, driver=teacher)) == 2
    assert marks(dropped(HOMEWORK, driver=teacher)) is None


def test_an_edit_of_the_lesson_takes_the_old_marks_away_at_once():
    teacher = grading()
    teacher.reveal("grades", size=(0, 0))
    teacher.send("editor:edit", *teacher.kept_lessons)
    for text, expected in ((HOMEWORK, 3), (HOMEWORK.replace("width", "widht"), None), (STRICT, 2)):
        before = len(teacher.commands)
        teacher.frame(("editor:typed", text, 1), ("marks:save-table",), ("grades:open", "0", "1"))
        assert "download" not in [name for name, *_ in teacher.commands[before:]]
        assert marks(teacher) == marks(next_visit(teacher)) == expected
        assert ("has a mistake" in teacher.text("grades-versions")) == (expected is None)


def test_the_marks_go_when_the_chosen_version_is_removed():
    teacher = grading()
    teacher.send("grades:lesson", file("mended.md", HOMEWORK), [])
    teacher.settle()
    teacher.send("lessons:remove", list(teacher.state.kept_lessons)[-1])
    assert marks(teacher) is None


def test_the_table_follows_what_another_tab_does():
    first = grading()
    second, before = next_visit(first), dict(first.store)
    second.send("grades:lesson", file("mended.md", HOMEWORK), [])
    given(second, file("bo.json", handed_in().replace('"Ada"', '"Bo"')))
    first.page.on_stored([key for key, text in first.store.items() if before.get(key) != text])
    assert first.state.grades is None
    assert marks(first) == 3 and first.text("grades-status") == "Files graded: 2."


def test_the_table_lasts_until_it_is_cleared_and_keeps_no_other_files_contents():
    teacher = given(grading(), file("essay.txt", "private " * 999), ["", "huge", None])
    later = next_visit(teacher)
    assert later.visible("grades-button") and not later.state.grading.papers
    assert marks(later) == 2 and later.html("grades-refused") == teacher.html("grades-refused")
    assert max(map(len, later.stored("hand-in ").values())) < 6000
    later.send("grades:clear")
    later.settle()
    assert not later.visible("grades-results") and not later.stored("hand-in ")
    assert not next_visit(later).visible("grades-button")
