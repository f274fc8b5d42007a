"""Every student gets the marks of their own file, by the lesson that the instructor chose."""

import json
from functools import cache

import pytest

from nn_playground.grammar import stem_of
from nn_playground.site.errors import BuildError
from nn_playground.site.grading import grade
from tests.lessons.own import HOMEWORK, did_the_homework, dropped, file, hand_in

SAME_NAME = "Another file for this lesson has the same name in it."


@cache
def handed_in():
    return hand_in(did_the_homework())


def without_visit(text):
    """As release 0.2.0 wrote it."""
    return json.dumps({key: value for key, value in json.loads(text).items() if key != "visit"})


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
    grade(tmp_path / "all", [tmp_path / "hw.md"], tmp_path / "grades.csv")
    table = (tmp_path / "grades.csv").read_bytes().decode("utf-8-sig")
    assert (table.count(SAME_NAME), table.count("It is a copy of")) == ((0, 1) if is_copy else (2, 0))
    teacher = given(dropped(), file(second, text), file(first, text))
    teacher.send("grades:save")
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
    assert teacher.text("grades-status").startswith("Files graded: 1.")
    assert SAME_NAME not in teacher.text("grades-table")


def test_the_command_does_not_pick_one_of_two_versions_of_a_lesson(tmp_path):
    (tmp_path / "a.md").write_text(HOMEWORK)
    (tmp_path / "b.md").write_text(HOMEWORK.replace("95%", "1%"))
    with pytest.raises(BuildError, match="two versions of “Homework 1”"):
        grade(tmp_path, [tmp_path / "a.md", tmp_path / "b.md"], tmp_path / "grades.csv")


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
