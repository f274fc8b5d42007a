"""Each of the reader's guesses, and the choice that overrules it."""

import numpy as np
import pytest

from nn_playground.data.tables.reading import OPTIONS, Unreadable
from tests.data.tables.files import columns_of, labelled, noted, refusal_of, sheet_of, table_of, workbook_of


def names_in(sheet):
    return [column.name for column in sheet.columns]


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp950", "長度"), ("cp1251", "Длина"), ("cp1254", "Ağırlık")]
)
def test_the_encoding(encoding, name):
    data = labelled([3, 1, 4], name=name).encode(encoding)
    assert noted(table_of(data), "choose another encoding")
    assert table_of(data, encoding=encoding).inputs == (name,)


@pytest.mark.parametrize("encoding", OPTIONS["encoding"])
def test_every_encoding_on_offer_reads_its_own_files(encoding):
    sheet = sheet_of(labelled([3, 1, 4]).encode(encoding), encoding=encoding)
    assert (names_in(sheet), sheet.found.words["encoding"]) == (["x", "y"], OPTIONS["encoding"][encoding])


def test_the_guesses_are_told_in_words():
    words = sheet_of("Title\nx;y\n1,5;a\n2,5;b\n4;a\nTotal;\n").found.words
    assert list(words.values()) == [
        "UTF-8",
        "Semicolon",
        "Row 2",
        "2 rows",
        "Comma",
        "Empty, NA",
        "Ignored",
    ]


def test_the_separator():
    content = "a|b,c\n1|2,3\n4|5,6\n"
    assert names_in(sheet_of(content, separator="|")) == ["a", "b,c"]
    assert names_in(sheet_of(content, separator=",")) == ["a|b", "c"]


def test_the_header():
    content = "10,20\n1,5\n3,4\n7,2\n"
    assert sheet_of(content).row_count == 4
    assert names_in(sheet_of(content, header="1")) == ["10", "20"]
    assert (names_in(sheet := sheet_of(content, header="2")), sheet.row_count) == (["1", "5"], 2)
    assert sheet_of("red,yes\nblue,no\ngreen,no\n", header="none").row_count == 3
    assert "Choose another header row" in refusal_of(content, header="9")


PUPILS = "name,height,weight\nAnn,166,90\nBob,189,77\nCy,174,72\n"


@pytest.mark.parametrize(("last", "rows"), [("Max,179,80", 4), ("Max,189,90", 3), ("Mean,176,80", 3)])
def test_a_last_row_is_a_summary_only_if_it_could_be_one(last, rows):
    assert sheet_of(PUPILS + last).row_count == rows
    assert sheet_of(PUPILS + last, skip="none").row_count == 4


def test_rows_with_too_many_values_can_be_skipped():
    content = "x,z,y\n1,2,a\n3,5,4,b\n5,6,a\n7,8,b\n"
    with pytest.raises(Unreadable, match="skip the rows with too many values") as refusal:
        sheet_of(content)
    assert refusal.value.found.words["separator"] == "Comma"
    table = table_of(content, skip="long")
    assert table.x[:, 0].tolist() == [1, 5, 7] and noted(table, "Skipped row 3: too many values")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$176,000", "$843,000"], [176000, 843000]),
        (["831", "2,078", "3,343", "3,081", "1,200", "1,950"], [831, 2078, 3343, 3081, 1200, 1950]),
        (["831", "2.078", "3.343", "3.081", "1.200", "1.950"], [831, 2078, 3343, 3081, 1200, 1950]),
        (["0", "2.078", "3.343", "3.081", "1.200", "1.950"], [0, 2.078, 3.343, 3.081, 1.2, 1.95]),
    ],
)
def test_pasted_thousands(cells, values):
    assert table_of(labelled(cells, "\t")).x[:, 0].tolist() == values


@pytest.mark.parametrize(("mark", "value"), [(".", 1234), (",", 1.234)])
def test_the_decimal_mark(mark, value):
    content = labelled([950, "1,234"], "\t")
    assert "Choose the decimal mark" in refusal_of(content)
    assert table_of(content, mark=mark).x[:, 0].tolist() == [950, value]


def test_a_decimal_comma_leaves_a_workbooks_stored_numbers_alone():
    book = workbook_of(data=[["stored", "typed", "y"], [1.234, "1,234", "a"], [2.5, "950", "b"]])
    assert table_of(book, mark=",").x.tolist() == [[1.234, 1.234], [2.5, 950]]


def test_what_counts_as_missing():
    regions, answers = (
        columns_of(x=range(3, 9), y=[*pair, "NA"] * 2) for pair in (["EU", "APAC"], ["a", "b"])
    )
    assert table_of(regions).outputs == ("APAC", "EU", "NA") and noted(table_of(regions), "not as missing")
    assert table_of(regions, missing="usual").outputs == ("APAC", "EU")
    assert table_of(answers).outputs == ("a", "b")
    assert table_of(answers, missing="empty").outputs == ("a", "b", "NA")
    table = table_of(labelled([5, -999, 7, "-999.0", 9, "x"]), also_missing=((0, "-999 x"),))
    assert np.isnan(table.x[:, 0]).tolist() == [False, True] * 3


@pytest.mark.parametrize(
    ("cells", "levels", "note"),
    [
        (["BB", "Bb", "bb"] * 5, ("BB", "Bb", "bb"), "kept apart"),
        (["AABB", "AaBb", "aabb"] * 5, ("AABB", "AaBb", "aabb"), "kept apart"),
        (["yes", "no"] * 9 + ["YES"], ("no", "yes"), "Read “YES” as “yes”"),
        (["yes", "no", "Yes", "No"] * 5, ("no", "yes"), "“Yes” as “yes”"),
        (["m", "f", "M", "F"] * 5, ("f", "m"), "“M” as “m”"),
    ],
)
def test_whether_case_matters(cells, levels, note):
    column = sheet_of(labelled(cells)).columns[0]
    assert column.levels == levels and note in column.note
    assert set(sheet_of(labelled(cells), case="matters").columns[0].levels) == set(cells)
    assert len(sheet_of(labelled(cells), case="ignored").columns[0].levels) <= 2


ODD = columns_of(family=[*range(20, 39), "16A"], height=np.arange(20) * 7 % 11, y="ab" * 10)


def test_one_odd_column_is_left_out_with_its_cell():
    table = table_of(ODD)
    assert table.inputs == ("height",) and noted(table, "Left out “family”. Row 21, column “family”: “16A”")


def test_a_columns_kind():
    table = table_of(ODD, kinds=((0, "number"), (1, "category")))
    assert table.inputs[:3] == ("family", "height = 0", "height = 1") and np.isnan(table.x[-1, 0])
    assert noted(table, "so it counts as missing")
    assert table_of(labelled(["red car", "red bus", "old bus"]), kinds=((0, "text"),)).x.shape == (3, 2)
    assert sheet_of(ODD, kinds=((2, "number"),)).columns[2].summary == "no numbers"


def test_the_worksheet():
    book = workbook_of(one=[["a", "b"], [1, 2], [3, 5], [4, 1]], two=[["c", "d"], [1, 2], [3, 5]])
    assert sheet_of(book).found.worksheets == ("one", "two")
    assert (names_in(sheet_of(book)), names_in(sheet_of(book, worksheet="two"))) == (["a", "b"], ["c", "d"])
