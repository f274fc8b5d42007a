import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_playground.refusal import Refusal
from nn_playground.settings.value_types import (
    Choice,
    Flag,
    Number,
    Pattern,
    PerParameter,
    Series,
    Shaped,
    spell,
)
from tests.nnlib.cases import QUICK

CHOICE = Choice({"relu": "ReLU", "tanh": "Tanh"})
REAL, WHOLE = Number(-1, 1), Number(1, 100, whole=True, words=("full",))
SERIES = Series(WHOLE, most=3)
WEIGHTS, CUTS = PerParameter(positions=False), PerParameter(positions=True)


@pytest.mark.parametrize(
    ("kind", "raw", "value"),
    [
        (CHOICE, " ReLU ", "relu"),
        *((REAL, raw, -0.5) for raw in ("-.5", "−0.5", "-5E-1", -0.5)),
        *((WHOLE, raw, 10) for raw in ("10", "10.", "1e1", "+10", 10.0)),
        (WHOLE, "Full", "full"),
        *((Flag(), raw, True) for raw in ("1", "true", True, 1)),
        *((Flag(), raw, False) for raw in ("0", "False", False)),
        *((SERIES, raw, (4, 4)) for raw in ("4,4", " 4 , 4 ", [4, "4"])),
        *((SERIES, raw, ()) for raw in ("", " ", [])),
        (Series(CHOICE, 3, distinct=True), "tanh,relu,tanh", ("tanh", "relu")),
        (WEIGHTS, "2-1:1,-2,0.5", Shaped((2, 1), (1.0, -2.0, 0.5))),
        (CUTS, "2-1:2,0", Shaped((2, 1), (2, 0))),
        (CUTS, "", Shaped()),
    ],
)
def test_values_are_read_and_written_back(kind, raw, value):
    parsed = kind.parse(raw)
    assert (parsed, type(parsed)) == (value, type(value))
    assert kind.parse(kind.text(value)) == kind.parse(kind.json(value)) == value


@pytest.mark.parametrize(
    ("kind", "raws"),
    [
        (CHOICE, ["", "gelu", None, ["relu"]]),
        (REAL, ["", "nan", "inf", "1e999", "1.01", "0,5", "0x0", "0_0", "٠", True, None, float("nan")]),
        (WHOLE, ["0", "101", "1.5", "max", "1" * 30_000 + "x"]),
        (Flag(), ["", "2", "yes"]),
        (SERIES, ["1,2,3,4", "1,,2", "1,", [[1]], None]),
        (Series(WHOLE, 3, least=1), [""]),
        (Pattern("[a-z]+", "a word"), ["a b", "a\n", 5]),
        (WEIGHTS, ["2-1:1,2", "2-1:1,2,3,4", "2-1:1,2,nan", "2:1", "1,2,3", "9999-9999-9999:1"]),
        (CUTS, ["2-1:3", "2-1:-1", "2-1:0.5", "2-1:"]),
    ],
)
def test_bad_values_are_refused_briefly_with_what_is_allowed(kind, raws):
    for raw in raws:
        with pytest.raises(Refusal, match=r"(?s)^“.{0,41}” is not \w"):
            kind.parse(raw)


@QUICK
@given(st.floats(-1e100, 1e100))
def test_a_number_survives_its_spelling_exactly(number):
    assert Number(-1e100, 1e100).parse(spell(number)) == number
    assert "+" not in spell(number)


def test_shaped_numbers_apply_to_their_own_shape_only():
    shaped = Shaped((2, 1), (0,))
    assert (shaped.for_shape((2, 1)), shaped.for_shape((2, 2))) == ((0,), ())
