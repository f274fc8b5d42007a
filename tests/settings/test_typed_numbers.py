"""Matrices as NumPy, PyTorch and spreadsheets spell them."""

import numpy as np
import pytest

from nn_playground.refusal import Refusal
from nn_playground.settings.typed_numbers import parse_matrix

MATRIX = [[0.5, -1.25, 2], [0, 0.001, -3]]


@pytest.mark.parametrize(
    "text",
    [
        str(MATRIX),
        str(np.array(MATRIX)),
        repr(np.array(MATRIX, np.float32)),
        str([list(row) for row in np.array(MATRIX)]),
        str(list(np.array(MATRIX))),
        f"W1 = np.array({MATRIX})",
        "Parameter containing:\ntensor([[ 0.5000, -1.2500,  2.0000],\n [0., 1e-3, -3.]], requires_grad=True)",
        "[0.5 -1.25 2; 0 0.001 -3]",
        "1/2 -5/4 2; 0 1/1000 -3",
        "0.5\t-1.25\t2\r\n0\t0.001\t-3\r\n",
        "0,5\t−1,250\t2\n0\t1,00E-03\t–3",
        "0,5;-1,25;2\n0;0,001;-3",
        "0,5 -1,25 2\n\n0 0,001 -3",
        "0.5,-1.25,2\n0,0.001,-3",
        "0.5, -1.25, 2\n0, 0.001, -3",
    ],
)
def test_every_spelling_gives_the_same_matrix(text):
    assert parse_matrix(text).tolist() == MATRIX


@pytest.mark.parametrize("spell", [str, repr])
@pytest.mark.parametrize("shape", [(1, 1), (30,), (3, 30), (30, 1)])
def test_rows_that_numpy_wraps_stay_whole(spell, shape):
    values = np.random.default_rng(0).normal(size=shape)
    np.testing.assert_allclose(parse_matrix(spell(values)), np.atleast_2d(values), atol=1e-7)


def test_the_shape_decides_what_a_lone_comma_is():
    assert parse_matrix("1,5\n2,5").tolist() == [[1.5], [2.5]]
    assert parse_matrix("1,5\n2,5", [(2, 2)]).tolist() == [[1, 5], [2, 5]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (str(np.ones((40, 40))), "left out"),
        (" \n", "no numbers"),
        ("[[]]", "no numbers"),
        ("[[1, 2], [3]]", "Row 2 has 1 number, but row 1 has 2"),
        ("[[1, 2], [3, 4]", "brackets"),
        ("[[[1]]]", "brackets"),
        ("1 2]", "brackets"),
        ("1\t\t3", "row 1, column 2, the cell is empty"),
        ("[[1, nan]]", "row 1, column 2, .*nan.* is not a number"),
        ("1,234\t2", "1,234.* is not a number"),
        ("np.array([[1, 2], [3, 4]]).T", "not run"),
        ("0.1 * np.array([[1, 2]])", "not run"),
        ("-np.array([[1, 2]])", "not run"),
    ],
)
def test_what_is_no_matrix_is_refused_with_its_reason(text, words):
    with pytest.raises(Refusal, match=words):
        parse_matrix(text)
