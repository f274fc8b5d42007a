import csv
import io

import numpy as np
import pytest

from nn_playground.files.spreadsheet import to_csv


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
