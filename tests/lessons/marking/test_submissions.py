"""Who sent each file of a download, and what is never unpacked."""

import io
import zipfile

import pytest

from benchmarks.course_systems import zipped
from nn_playground.jobs import finish
from nn_playground.lessons.marking import submissions
from nn_playground.lessons.marking.submissions import Submission, unpacked
from nn_playground.refusal import Refusal

TIME = "2025-03-01-10-20-30"


def opened(files):
    return finish(unpacked([Submission("all.zip", files if isinstance(files, bytes) else zipped(files))]))


def senders(*names):
    found = opened(dict.fromkeys(names, "{}"))
    loose = finish(unpacked([Submission(f"folder/{name}", b"{}") for name in names]))
    assert [each.sender for each in found] == [each.sender for each in loose]
    return [each.sender and f"{each.sender.system} {each.sender.id}" for each in found]


@pytest.mark.parametrize(
    ("name", "sender"),
    [
        ("lovelaceada_4101_9001_a.hand-in.json", "Canvas 4101"),
        ("lovelaceada_LATE_4101_9001_a.hand-in-1.json", "Canvas 4101"),
        ("o_neil-zoë_late_4101_9001_12_13_a.json", "Canvas 4101"),
        ("lovelaceada_4101_text.html", "Canvas 4101"),
        ("Ada Lovelace_123_assignsubmission_file/a.json", "Moodle 123"),
        ("Ada Lovelace_123_assignsubmission_file_/deep/a.json", "Moodle 123"),
        ("Group 1-Ada Lovelace_123_assignsubmission_file_a_1_2_b.json", "Moodle 123"),
        ("Ada_123_assignsubmission_file/Bo_9_assignsubmission_file/a.json", "Moodle 123"),
        (f"Homework_1_20231_attempt_{TIME}_a.json", "Blackboard 20231"),
        (f"Opgave 1_ada.l_poging_{TIME}_x_bo_attempt_{TIME}_a.json", "Blackboard ada.l"),
        ("ada-homework-1.hand-in.json", None),
    ],
)
def test_the_id_is_found_in_a_files_name(name, sender):
    assert senders(name) == [sender]


def test_a_student_cannot_name_a_file_so_that_it_looks_like_anothers():
    assert senders("a_1_11_a.json", f"e_2_12_x_ada_attempt_{TIME}_a.json") == ["Canvas 1", "Canvas 2"]
    assert senders("a.json", "b.json", "ada_4101_9001_a.json") == [None] * 3
    inner = zipped({"Ada_1_assignsubmission_file/a.json": "{}", "Ada_1_assignsubmission_file/b.json": "{}"})
    for files in (
        opened({"eve_2_12_own.zip": inner}),
        finish(unpacked([Submission("eve_2_12_own.zip", inner)])),
    ):
        assert [each.sender[:2] for each in files] == [("Canvas", "2")] * 2


def test_names_with_a_date_are_not_taken_for_canvass():
    assert senders("hw_2025_10_ada.json", "hw_2025_10_bo.json") == [None, None]


def test_blackboards_receipts_give_the_usernames_and_are_not_listed():
    names = [f"HW_1_{user}_attempt_{TIME}" for user in ("a_smith", "b_smith")]
    assert senders(*(f"{name}_a.json" for name in names)) == ["Blackboard a_smith", "Blackboard b_smith"]
    [file] = opened({f"{names[0]}.txt": "Name: Ann (A) Smith (a_smith)\r\nDate", f"{names[0]}_a.json": "{}"})
    assert (file.sender.id, file.sender.time) == ("a_smith", TIME)


def test_clutter_is_left_out_and_names_are_read_as_they_were_meant():
    names = ["__MACOSX/._a.json", ".DS_Store", "in/Thumbs.db", "in/", "in\\zoXX.json"]
    data = zipped(dict.fromkeys(names, "")).replace(b"XX", "ë".encode())
    assert [each.file for each in opened(data)] == ["all.zip/in/zoë.json"]


def test_a_bad_part_costs_only_itself():
    data = io.BytesIO(
        zipped({"good": "{}", "a.zip": b"PK\3\4", "b.zip": zipped({"c.zip": zipped({"d": "{}"})})})
    )
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("odd", "{}", zipfile.ZIP_BZIP2)
        archive.writestr("huge", bytes(21 * 2**20), zipfile.ZIP_DEFLATED)
        archive.writestr("hurt", "{ intact }")
    problems = [each.problem for each in opened(data.getvalue().replace(b"intact", b"broken"))]
    words = ["cut short", "inside a student’s zip", "packed in a way", "larger than 20 MB", "damaged"]
    assert problems[0] == "" and all(
        each in problem for each, problem in zip(words, problems[1:], strict=True)
    )


def test_the_unpacked_size_is_limited_over_all_zips_but_other_files_do_not_count(monkeypatch):
    monkeypatch.setattr(submissions, "MAX_BYTES", 50_000)
    large = "{" + " " * 20_000
    assert len(opened({"a": large, "b": large, "video": "x" * 100_000})) == 3
    with pytest.raises(Refusal, match="Unpacked, these files are larger"):
        opened({"a": large, "b": large, "own.zip": zipped({"c": large})})


def test_the_number_of_files_is_limited(monkeypatch):
    monkeypatch.setattr(submissions, "_MOST_ENTRIES", 5)
    inner = zipped(dict.fromkeys("abc", ""))
    assert "too many files" in opened({"a.zip": inner, "b.zip": inner})[-1].problem
