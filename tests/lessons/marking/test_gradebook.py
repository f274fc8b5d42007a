"""The instructor's export comes back with each student's own points, and with nothing else changed."""

import csv
import io

import pytest

from benchmarks.course_systems import (
    blackboard_book,
    blackboard_name,
    canvas_book,
    canvas_name,
    moodle_book,
    moodle_name,
    zipped,
)
from nn_playground.lessons.marking.gradebook import read_gradebook
from nn_playground.refusal import Refusal
from nn_playground.site.errors import BuildError
from tests.lessons.marking.quiz import ADA, BO, CLASS, EVE, answers, command

CANVAS = canvas_book(CLASS, "Quiz 1", 5)


def column(data):
    """Of the Canvas book: Ada's, Bo's and Eve's cells."""
    return [row[6] for row in csv.reader(io.StringIO(data.decode()))][3:]


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("name", "book", "old", "new", "encoding"),
    [
        (canvas_name, CANVAS, "4.50,,", "4.50,{},", "utf-8"),
        (moodle_name, moodle_book(CLASS, 5), 'grading",,', 'grading",{},', "utf-8"),
        (blackboard_name, blackboard_book(CLASS, "Quiz 1", 5), '"Needs Grading"', '"{}"', "utf-16-le"),
    ],
)
def test_only_the_cells_of_those_who_handed_in_change(name, book, old, new, encoding, tmp_path):
    files = {name(BO): answers(BO, "41"), name(ADA): answers(ADA), "__MACOSX/._x": "", name(BO) + ".pdf": "%"}
    text = book.decode(encoding).replace(old, new.format(2.5), 1).replace(old, new.format(2), 1)
    assert command(tmp_path, files, book) == text.encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp1250"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_german_worksheet_keeps_its_encoding_its_separator_and_its_commas(encoding, ending, tmp_path):
    lines = [
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert;Kommentar",
        'Teilnehmer/in4101;Ada Lovelace;s1@example.org;2 Stunden verspätet;{};10,00;-;"a;\n""b"" "',
        "Teilnehmer/in4102;Bo Ström;s2@example.org;Keine Abgabe;;10,00;-; x",
    ]
    text = ending.join(lines)
    filled = command(
        tmp_path, {moodle_name(ADA): answers(ADA)}, text.format("").encode(encoding), unscaled=True
    )
    assert filled == text.format("2,5").encode(encoding)
    assert [each.is_late for each in read_gradebook(filled).people] == [True, False]


def test_a_decimal_comma_between_commas_is_quoted(tmp_path):
    book = CANVAS.replace(b"4.50", b'"4,50"').replace(b"5.00", b'"5,00"')
    assert column(command(tmp_path, {canvas_name(ADA): answers(ADA)}, book)) == ["2,5", "", ""]


def test_the_column_is_the_one_named_like_the_lesson_or_the_chosen_one_or_a_new_one(tmp_path):
    files = {canvas_name(ADA): answers(ADA)}
    assert column(command(tmp_path, files, canvas_book(CLASS, "QUIZ1: weights", 5)))[0] == "2.5"
    other = canvas_book(CLASS, "Quiz 10", 5)
    assert column(command(tmp_path, files, other, column="quiz 10"))[0] == "2.5"
    rows = list(csv.reader(io.StringIO(command(tmp_path, files, other).decode())))
    assert [row.pop(7) for row in rows] == ["Quiz 1", "", "5", "2.5", "", ""]
    assert rows == list(csv.reader(io.StringIO(other.decode())))
    with pytest.raises(BuildError, match=r"No column is named “Current Score”.*Essay \(71\)"):
        command(tmp_path, files, CANVAS, column="Current Score")
    with pytest.raises(BuildError, match="Several columns"):
        command(tmp_path, files, CANVAS.replace(b"Essay", b"Quiz 1"))


def test_points_are_scaled_to_the_columns_maximum(tmp_path, capsys):
    files, book = {canvas_name(ADA): answers(ADA)}, canvas_book(CLASS, "Quiz 1", 100)
    assert column(command(tmp_path, files, book))[0] == "50"
    assert "The lesson has 5 points and the column has 100" in capsys.readouterr().out
    assert column(command(tmp_path, files, book, unscaled=True))[0] == "2.5"


def test_a_mark_that_is_there_stays_unless_it_is_to_be_replaced_and_an_excuse_always(tmp_path, capsys):
    files = {canvas_name(who): answers(who) for who in CLASS}
    book = CANVAS
    for old in (b"4.00", b"EX", b"2.50"):
        book = book.replace(b"4.50,,", b"4.50," + old + b",", 1)
    assert command(tmp_path, files, book) == book
    assert "Lovelace, Ada has 4.00, and would get 2.5." in capsys.readouterr().out
    assert column(command(tmp_path, files, book, replace=True)) == ["2.5", "EX", "2.50"]


def test_a_student_with_an_unmarked_text_gets_no_points_yet(tmp_path, capsys):
    files = {canvas_name(ADA): answers(ADA, why="Because."), canvas_name(BO): answers(BO)}
    assert column(command(tmp_path, files, CANVAS)) == ["", "2.5", ""]
    assert "--marks:\nLovelace, Ada\n" in capsys.readouterr().out
    assert column(command(tmp_path, files, CANVAS, partial=True)) == ["2.5", "2.5", ""]


def test_the_latest_upload_counts_and_a_late_one_is_noted(tmp_path):
    early, late = answers(ADA, time=1), answers(ADA, "0", time=2)
    for files, due, is_late in [
        ({canvas_name(ADA, 10, True): late, canvas_name(ADA, 9): early}, None, True),
        ({moodle_name(ADA, "a.json"): late, moodle_name(ADA, "a (1).json"): early}, None, False),
        ({blackboard_name(ADA, 3): late, blackboard_name(ADA, 2): early}, "2025-03-03T10:19", True),
        ({blackboard_name(ADA, 3): late, blackboard_name(ADA, 2): early}, "2025-03-03T10:20", False),
    ]:
        graded, replaced = table(command(tmp_path, files, due=due))
        assert graded["points"] == "2" and "latest of 2" in graded["note"]
        assert ("Late." in graded["note"]) == is_late and "later upload replaces" in replaced["note"]
    graded, _ = table(command(tmp_path, {canvas_name(ADA, 1): early, canvas_name(ADA, 2): late[:99]}))
    assert graded["note"] == "A later upload could not be read."


def test_a_students_own_zip_is_opened(tmp_path):
    files = {canvas_name(BO, file="mine.zip"): zipped({"work/a.json": answers(BO), "notes.txt": "Hello"})}
    assert column(command(tmp_path, files, CANVAS)) == ["", "2.5", ""]


@pytest.mark.parametrize("friend_handed_in", [True, False])
def test_a_friends_file_earns_neither_the_friends_row_nor_the_friends_points(friend_handed_in, tmp_path):
    files = {canvas_name(EVE): answers(ADA)} | ({canvas_name(ADA): answers(ADA)} if friend_handed_in else {})
    assert column(command(tmp_path, files, CANVAS)) == ["2.5" if friend_handed_in else "", "", "0.5"]


def test_an_id_that_is_shared_or_unknown_waits_for_the_instructor(tmp_path):
    files = {canvas_name(ADA): answers(ADA), canvas_name(EVE): answers(EVE, typed="S 1")}
    assert [row["to mark"] for row in table(command(tmp_path, files))] == ["1", "1"]
    files[canvas_name(EVE)] = answers(EVE, typed="s9")
    assert column(command(tmp_path, files, CANVAS)) == ["2.5", "", ""]
    files = {blackboard_name(ADA): answers(ADA), blackboard_name(EVE): answers(EVE, typed="s1")}
    assert [row["points"] for row in table(command(tmp_path, files))] == ["2.5", "0.5"]


@pytest.mark.parametrize(
    ("files", "cells", "words"),
    [
        ({"a": (ADA, "S1"), "b": (BO, "s2@example.org")}, ["2.5", "2.5", ""], ""),
        ({"a": (ADA, "")}, [""] * 3, "typed none"),
        ({"a": (ADA, "s9")}, [""] * 3, "No row has the ID that was typed"),
        ({"a": (EVE, "s1")}, [""] * 3, "whose name differs"),
        ({"a": (ADA, "s1"), "b": (ADA, "s1")}, [""] * 3, "Another file also claims"),
        ({canvas_name(ADA): (ADA, "s1"), "b": (ADA, "s1")}, ["2.5", "", ""], "Another file also claims"),
        ({canvas_name(EVE._replace(number=7)): (ADA, "s1")}, [""] * 3, "whose name differs"),
        ({moodle_name(BO._replace(number=4101)): (BO, "s2")}, ["", "2.5", ""], ""),
    ],
)
def test_a_typed_id_finds_a_row_only_if_nothing_speaks_against_it(files, cells, words, tmp_path, capsys):
    files = {name: answers(who, typed=typed) for name, (who, typed) in files.items()}
    assert column(command(tmp_path, files, CANVAS)) == cells
    assert words in capsys.readouterr().out


def test_a_canvas_export_may_have_been_translated_and_saved_again(tmp_path):
    book = (
        canvas_book(CLASS, "Quiz 1", 10)
        .replace(b"Points Possible", b"Puntos posibles")
        .replace(b"4101", b"4101.0")
    )
    assert column(command(tmp_path, {canvas_name(ADA): answers(ADA)}, book)) == ["5", "", ""]


def test_a_worksheet_with_a_scale_is_refused():
    with pytest.raises(Refusal, match="graded in points"):
        read_gradebook(moodle_book(CLASS, 5).replace(b"5.00", b"Pass"))


def test_any_table_with_ids_will_do(tmp_path):
    book = b"My class\n\nName,Matrikelnummer\nAda Lovelace,1234\nBo,\n"
    filled = command(tmp_path, {"a": answers(ADA, typed="01234")}, book)
    assert filled == b"My class\n\nName,Matrikelnummer,Quiz 1\nAda Lovelace,1234,2.5\nBo,,\n"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a gradebook"),
        (b"x,y\n1,2\n", "not a gradebook"),
        (zipped({"a": ""}), "workbook"),
        (b"\0\1\0", "not text"),
    ],
)
def test_what_is_no_gradebook_is_refused(data, words):
    with pytest.raises(Refusal, match=words):
        read_gradebook(data)


def test_the_table_can_have_decimal_commas(tmp_path):
    assert b';"2,5";5;0' in command(tmp_path, {"a": answers(ADA)}, decimal="comma")
