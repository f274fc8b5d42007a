"""How a column's cells are understood."""

import numpy as np
import pytest

from tests.data.tables.files import labelled, noted, refusal_of, sheet_of, table_of


@pytest.mark.parametrize(
    ("cells", "values", "name"),
    [
        (["1e3", "-2.5E-1", "+.5", "7."], [1000, -0.25, 0.5, 7], "x"),
        (["1,5e3", "−2", "(3,5)", "4-"], [1500, -2, -3.5, -4], "x"),
        (["1.234", "0.500"], [1.234, 0.5], "x"),
        (["1.234", "1234.567"], [1.234, 1234.567], "x"),
        (["1.234", "1.234.567"], [1234, 1234567], "x"),
        (["1,234", "2,5"], [1.234, 2.5], "x"),
        (["1 234,567", "2,500"], [1234.567, 2.5], "x"),
        (["12,34,567", "1,234"], [1234567, 1234], "x"),
        (["４．５", "１２"], [4.5, 12], "x"),
        (["$1,200.50", "-$3", "$4", "5"], [1200.5, -3, 4, 5], "x ($)"),
        (["12,5 €", "3 €"], [12.5, 3], "x (€)"),
        (["45%", "7.5 %"], [45, 7.5], "x (%)"),
        (["70 kg", "81kg"], [70, 81], "x (kg)"),
        (["16777217", "3"], [16777217, 3], "x"),
    ],
)
def test_numbers_as_people_write_them(cells, values, name):
    table = table_of(labelled(cells, ";"))
    assert (table.x[:, 0].tolist(), table.inputs) == (values, (name,))


@pytest.mark.parametrize("cell", ["1.234", "1,234"])
def test_a_doubtful_mark_is_refused_with_its_place(cell):
    assert f"Row 3, column “x”: “{cell}” could be a decimal or 1234" in refusal_of(labelled([950, cell], ";"))


def test_another_column_settles_a_doubtful_mark():
    assert table_of("x;y\n1.234;0,5\n950;2,5\n7;1,5\n").x[:, 0].tolist() == [1234, 950, 7]
    assert table_of("x;y\n1.234;0.5\n950;2.5\n7;1.5\n").x[:, 0].tolist() == [1.234, 950, 7]


def test_a_mark_settled_by_custom_is_noted():
    table = table_of(labelled([950, '"1,234"']))
    assert table.x[1, 0] == 1234 and noted(table, "Row 3, column “x”: “1,234” was read as 1234")
    table = table_of(labelled([950, "1.234"], "\t"))
    assert table.x[1, 0] == 1.234 and noted(table, "Row 3, column “x”: “1.234” was read as a decimal")


def test_the_cell_that_settles_the_mark_may_come_last():
    assert table_of(labelled(["1,234"] * 4000 + ["2,5"], ";")).x[0, 0] == 1.234


@pytest.mark.parametrize(
    "cell", ["abc", "1..2", "<0.5", "inf", "1e999", "1e200", "1_000", "2,5", "3 kg", "5%"]
)
@pytest.mark.parametrize("before", [0, 4000])
def test_a_stray_cell_among_numbers_is_named(cell, before):
    cells = [f"{row}.5" for row in range(before)] + [cell, 2.25, 3.5, 4.75]
    assert f"Row {before + 2}, column “x”: “{cell}”" in refusal_of(labelled(cells, ";"))


@pytest.mark.parametrize("cell", ["", " ", "NA", "n/a", "NaN", "null", "?", "-", "None", "#N/A", "#DIV/0!"])
def test_a_missing_number_is_reported_and_never_read_as_zero(cell):
    table = table_of(labelled([1.5, cell, 2.5, 3.5]))
    assert np.array_equal(table.x[:, 0], [1.5, np.nan, 2.5, 3.5], equal_nan=True)
    assert table.notes == ("Missing numbers take the median of the training rows: “x” (1).",)


def test_a_short_row_is_missing_values():
    assert noted(table_of("x,z,y\n1,2,a\n3,4\n5,6,b\n"), "missing values in “y” (1): row 3")


def test_none_and_minus_are_categories_among_words():
    table = table_of("garage,y\nNone,+\nlarge,-\nNone,-\nlarge,+\n")
    assert (table.inputs, table.outputs, len(table.x)) == (("garage = large", "garage = None"), ("-", "+"), 4)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", [row * row for row in range(30)], "number"),
        ("x", [1, 2, 3, 4, 5], "number"),
        ("humid", [row * 7 for row in range(30)], "number"),
        ("team id", [1, 2, 3] * 10, "number"),
        ("n", range(1, 31), "identifier"),
        ("PassengerId", [row * 7 for row in range(30)], "identifier"),
        ("custid", [row * 7 for row in range(30)], "identifier"),
        ("PID", [row * 7 for row in range(30)], "identifier"),
        ("amount paid", [row * 7 for row in range(30)], "number"),
        ("uric acid", [row * 7 for row in range(30)], "number"),
        ("", [row * 37 % 101 for row in range(30)], "identifier"),
        ("", [*range(20), *range(10)], "identifier"),
        ("order", [row * 7 % 30 for row in range(30)], "identifier"),
        ("population", [1_000_000 + row * 7919 for row in range(30)], "number"),
        ("SaleDate", [45000, 45003.5, 45100], "date"),
        ("order date", [20240105, 20240311], "date"),
        ("candidate", [45000, 45003, 45100], "number"),
        ("sales to date", [45000, 45003, 45100], "number"),
        ("sex", ["1. Male", "2. Other", "1. Male"], "category"),
        ("code", [f"AB-{row}" for row in range(30)], "identifier"),
        ("Name", [f"Mr John Smith the {row}th" for row in range(30)], "identifier"),
        ("ticket", [f"PC {row}" if row % 3 == 0 else 17 * row for row in range(60)], "identifier"),
        ("town", [f"town{row % 300}" for row in range(900)], "identifier"),
        ("town", ["New York", "Rio de Janeiro", "Oslo"] * 5, "category"),
        ("children", [0, 1, 2, "3+"] * 5, "category"),
        ("message", [f"call me at {row} please" for row in range(30)], "text"),
        ("when", ["2024-02-01", "2024-02-03T10:00:00Z"], "date"),
        ("when", ["01.02.2024", "1/3/24", "3 Feb 2024", "12:30"], "date"),
        ("x", [5, "5.0", 5], "constant"),
        ("x", ["same", "Same"], "constant"),
        ("x", ["", "NA"] * 3, "empty"),
    ],
)
def test_kinds(name, cells, kind):
    assert sheet_of(labelled(cells, name=name)).columns[0].kind == kind


def test_a_preview_has_what_it_needs():
    number, category = sheet_of("x;y\n1,5;Red\n;red\n-2;red\n4;blue\n").columns
    assert (number.samples, number.missing) == (("1,5", "", "-2", "4"), 1)
    assert number.summary == "numbers from -2 to 4, with decimal commas"
    assert category.summary == "2 categories"


def test_names_and_labels_stay_text():
    table = table_of("<b>{x}</b>,=SUM(A1)\n1,<i>a</i>\n2,=1+1\n5,=1+1\n")
    assert (table.inputs, table.target, table.outputs) == (("<b>{x}</b>",), "=SUM(A1)", ("<i>a</i>", "=1+1"))
