"""The target, and inputs that would give it away."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.data.tables.leaks import GIVEN_AWAY
from nn_playground.data.tables.roles import certain_target
from tests.data.tables.files import columns_of, noted, sheet_of, table_of, table_with, text_of

RNG = np.random.default_rng(1)
A, B, C = RNG.normal(50, 10, (3, 120)).round(2)
BIT = RNG.integers(0, 2, 120)
WORD = RNG.choice(["p", "q", "r"], 120)


@pytest.mark.parametrize(
    ("columns", "target", "is_certain"),
    [
        ({"Label": WORD, "a": A, "price": B}, "Label", True),
        ({"a": A, "class": WORD, "price": B}, "class", True),
        ({"y": A, "x1": B, "x2": C}, "y", True),
        ({"id": range(120), "y": A, "x": B}, "y", True),
        ({"x": A, "y": B, "label": BIT}, "label", True),
        ({"x": A, "y": B, "z": C}, "z", False),
        ({"target": BIT, "a": A, "label": WORD, "b": B}, "label", False),
        ({"survived": BIT, "class": WORD, "a": A}, "survived", False),
        ({"record label": WORD, "a": A}, "record label", False),
        ({"a": A, "SalePrice": B, "zone": WORD}, "SalePrice", False),
        ({"finding": WORD, "a": A, "b": B}, "b", False),
        ({"a": A, "b": B, "town": [f"t{row % 40}" for row in range(120)]}, "b", False),
        ({"a": A, "b": B, "c": ["?!", *C[1:]]}, "b", False),
        ({"a": A, "b": B, "split": np.where(BIT, "train", "test")}, "b", False),
    ],
)
def test_a_target_is_certain_or_else_a_guess(columns, target, is_certain):
    content = columns_of(**columns)
    assert table_of(content).target == target
    assert certain_target(sheet_of(content)) == (list(columns).index(target) if is_certain else None)


def test_a_file_can_declare_its_target():
    head = "@relation r\n@attribute ripe {0, 1}\n@attribute y real\n@inputs y\n@outputs ripe\n@data\n"
    assert certain_target(sheet_of(head + "0,1.5\n1,2.5\n0,4\n")) == 0


def test_a_rare_class_with_enough_examples_is_still_the_target():
    rows = np.arange(3000)
    assert table_of(columns_of(Class=(rows % 60 == 0) * 1, a=rows % 7 / 2, b=rows % 11 / 2)).target == "Class"


def test_long_numbers_in_a_first_column_without_a_name_are_left_out():
    table = table_of(text_of(zip(RNG.integers(10**5, 10**7, 120), A, BIT, strict=True)))
    assert table.inputs == ("column 2",) and noted(table, "“column 1”: numbers that seem to identify")


@pytest.mark.parametrize(
    ("name", "copy", "target"),
    [
        ("alive", np.where(BIT, "yes", "no"), BIT),
        ("died", 1 - BIT, BIT),
        ("code", np.searchsorted(["p", "q", "r"], WORD), WORD),
        ("fahrenheit", (1.8 * C + 32).round(2), C),
        ("log_outcome", np.log(C).round(3), C),
    ],
)
def test_a_copy_of_the_target_is_left_out_but_can_be_chosen(name, copy, target):
    content = columns_of(a=A, **{name: copy}, outcome=target)
    table = table_of(content, "outcome")
    assert table.inputs == ("a",) and noted(table, f"Left out “{name}”: a copy of the target")
    assert table_with(content, target=2, inputs=(0, 1)).inputs[1].startswith(name)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        (
            {"a": A, "b": B, "c": C, "sum": (B + C).round(2)},
            "“sum” can be calculated exactly from “b” and “c”",
        ),
        ({"a": A, "mark": B, "passed": B > 50}, "“mark” alone tells “passed”"),
        ({"a": A, "group": WORD, "label": WORD == "p"}, "“group” alone tells “label”"),
        ({"x": A, "y": 2 * A}, "exactly from “x”"),
    ],
)
def test_inputs_that_give_the_target_away_are_named_first(columns, words):
    note = table_of(columns_of(**columns)).notes[0]
    assert note.startswith(GIVEN_AWAY) and words in note


def test_a_column_that_differs_in_one_row_of_many_is_no_copy():
    label = np.arange(5000) % 3 == 0
    table = table_of(columns_of(a=np.arange(5000) % 7, near=label ^ (np.arange(5000) == 1), label=label))
    assert "near = True" in table.inputs and not noted(table, GIVEN_AWAY)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 1000), st.integers(30, 200))
def test_noise_is_neither_left_out_nor_called_a_leak(seed, rows):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, rows)).round(3)
    for target in (a + b + rng.normal(0, 0.05, rows), rng.choice(["p", "q"], rows)):
        table = table_of(columns_of(a=a, b=b, c=rng.integers(0, 2, rows), label=target))
        assert table.inputs == ("a", "b", "c") and table.notes == ()
