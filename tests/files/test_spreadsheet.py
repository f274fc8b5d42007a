import csv
import io

import numpy as np
import pytest

from nn_playground.files.spreadsheet import to_csv, with_decimal_commas
from nn_playground.jobs import finish
from tests.driver import Driver


def cells(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def test_numbers_keep_every_digit_and_gaps_stay_empty():
    row = [-0.1 - 0.2, np.float64(1e-20), np.float32(0.5), np.int32(-3), 4.0, None, np.nan]
    assert cells(to_csv(["a"], [row]))[1] == ["-0.30000000000000004", "1e-20", "0.5", "-3", "4", "", ""]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "＝1", "\t=1", "a;=1", "a\n=1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_starts_a_formula_however_the_file_is_split(text, separator):
    rows = cells(to_csv([text], [[text]]), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize("text", ["size (m²)", 'say "hi", twice', "a-b = c", "-1", "two\nlines"])
def test_harmless_text_is_unchanged(text):
    assert cells(to_csv([text], [[text]])) == [[text], [text]]


def test_with_decimal_commas_numbers_change_and_words_do_not():
    text = finish(
        with_decimal_commas(to_csv(["x.1", "a;b"], [[-0.25, 1.5e-20], [3, 'v1.2, "so"'], ["0.1", None]]))
    )
    assert text == 'x.1;"a;b"\r\n"-0,25";"1,5e-20"\r\n3;"v1.2, ""so"""\r\n"0,1";\r\n'


@pytest.mark.parametrize("separator", ",;\t")
def test_with_decimal_commas_no_cell_starts_a_formula_either(separator):
    rows = cells(finish(with_decimal_commas(to_csv(["a", "b,=1"], [["=1", "c;=1"]]))), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip().startswith("=")]


@pytest.mark.parametrize("event", ["files:save-dataset", "files:save-history"])
def test_downloads_follow_the_browsers_language_until_the_visitor_chooses(event):
    def saved():
        driver.send(event)
        driver.settle()
        return driver.last("download")[2]

    driver = Driver("dataset=line&points=20")
    driver.call("step", 3)
    with_points = saved()
    driver.send("environment", {"decimal": ","})
    expected = [[cell.replace(".", ",") for cell in row] for row in cells(with_points)]
    assert "." in with_points and cells(saved(), delimiter=";") == expected
    driver.send("files:decimal", ".")
    assert saved() == with_points
