"""From a sheet and a choice of columns to a table, and from a table to a split."""

import statistics
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from nn_playground.data.tables import choices
from nn_playground.data.tables.choices import Choices, default_choices, make_table
from nn_playground.data.tables.targets import tasks_for
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal
from nnlib.heads import BINARY, MULTI_LABEL, REGRESSION, SOFTMAX
from tests.data.tables.files import (
    columns_of,
    labelled,
    noted,
    refusal_of,
    sheet_of,
    table_of,
    table_with,
    text_of,
)

HOUSES = """id,colour,Size (m²),notes,sale_price
11,red,40,,100.5
12,blue,55,,130.5
13,red,70,damp,170.5
14,green,,,210.5
"""
SPAM = """label,message
spam,"WIN free cash, now"
ham,See you at home now
spam,Free prize: win now
ham,I'm at home now
ham,now I’m very late
"""


def with_targets(cells):
    return text_of([["x", "y"], *([row + 0.5, cell] for row, cell in enumerate(cells))])


def test_numbers_come_first_and_each_category_is_an_input():
    table = table_of(HOUSES)
    assert table.inputs == ("Size (m²)", "colour = blue", "colour = green", "colour = red")
    assert table.x[:3].tolist() == [[40, 0, 0, 1], [55, 1, 0, 0], [70, 0, 0, 1]]
    assert table.indicators.tolist() == [False, True, True, True]
    assert table.x.dtype == table.y.dtype == np.float64
    assert (table.head, table.y.tolist()) == (REGRESSION, [[100.5], [130.5], [170.5], [210.5]])
    assert noted(table, "Left out “id”: numbers that seem to identify") and noted(table, "Left out “notes”")


def test_only_the_chosen_columns_cost_rows():
    table = finish(make_table(sheet_of(HOUSES), Choices(4, (1, 0), "regression")))
    assert table.inputs == ("id", "colour = blue", "colour = green", "colour = red")
    assert len(table.x) == 4 and not noted(table, "“id”")


def test_a_missing_number_takes_the_median_of_the_training_rows_alone():
    table = table_of(labelled([*(row * row for row in range(30)), *[""] * 10]))
    assert len(table.x) == 40 and noted(table, "median of the training rows: “x” (10)")
    for seed in (1, 2):
        marked = replace(table, x=np.column_stack([table.x, np.isnan(table.x)]))
        train, test = marked.split(0.5, seed).train.x, marked.split(0.5, seed).test.x
        median = statistics.median(train[train[:, 1] == 0, 0])
        assert {*train[train[:, 1] == 1, 0], *test[test[:, 1] == 1, 0]} == {median}
    assert np.isnan(table.x).sum() == 10


def test_a_missing_category_is_a_category_and_a_missing_text_has_no_words():
    content = columns_of(
        stove=["good", "NA", "fair", "", "good", "fair"],
        seen=["x", "x", "", "x", "", "x"],
        remark=["a fine old house", "n/a", "a new flat here", "one old flat", "the new house", "not one bit"],
        price=[1.5, 2, 3, 4, 5, 6],
    )
    table = table_of(content)
    assert table.inputs[:5] == (
        "stove = fair",
        "stove = good",
        "stove = (missing)",
        "seen = x",
        "seen = (missing)",
    )
    assert table.x[:, 2].tolist() == [0, 1, 0, 1, 0, 0] and not table.x[1, 5:].any() and table.x[0, 5:].any()
    assert noted(table, "a category of their own: “stove” (2) and “seen” (2)")
    assert table_with(content, complete_only=True).y[:, 0].tolist() == [1.5, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [("x,y\n1,a\n,b\n3,a\n", "nothing to learn"), ("x,z,y\n1,,a\n2,,b\n,3,a\n,4,b\n", "Fewer than two rows")],
)
def test_too_few_complete_rows_are_refused_with_the_remedy(content, message):
    with pytest.raises(Refusal, match=f"{message}.*Keep the rows with missing values"):
        table_with(content, complete_only=True)


def test_a_column_of_train_and_test_is_the_split():
    content = columns_of(x=range(3, 13), set=["Test"] * 3 + ["Train"] * 7, y="ababababab")
    table = table_of(content)
    assert table.inputs == ("x",) and noted(table, "7 rows to train on and 3 to test")
    assert sorted(table.split(0.5, 1).test.x[:, 0]) == sorted(table.split(0.9, 2).test.x[:, 0]) == [3, 4, 5]
    assert len(table_with(content, split=None).split(0.5, 1).test.x) == 5


def test_a_row_number_is_the_input_if_there_is_no_other():
    assert table_of(labelled(range(30))).x[:, 0].tolist() == list(range(30))


def test_free_text_becomes_its_frequent_words():
    table = table_of(SPAM)
    assert table.inputs == ("has “at”", "has “free”", "has “home”", "has “i'm”", "has “win”")
    assert table.x.tolist() == [
        [0, 1, 0, 0, 1],
        [1, 0, 1, 0, 0],
        [0, 1, 0, 0, 1],
        [1, 0, 1, 1, 0],
        [0, 0, 0, 1, 0],
    ]
    assert (table.head, table.outputs, table.y[:, 0].tolist()) == (BINARY, ("ham", "spam"), [1, 0, 1, 0, 0])
    assert table.target == "label"


def test_words_stay_with_their_rows_in_a_long_table():
    labels = ["ham", "spam", ""] * 700
    rows = [[label, f"item w{row % 300} is {label or 'lost'}"] for row, label in enumerate(labels)]
    table = table_of(text_of([["label", "text"], *rows]))
    assert table.x.shape == (1400, 200)
    assert (table.x[:, table.inputs.index("has “spam”")] == table.y[:, 0]).all()


@pytest.mark.parametrize(
    ("wanted", "index"), [("COLOUR ", 1), ("size", 2), ("Sale price", 4), (2, 2), (None, 4)]
)
def test_the_target_is_found_forgivingly(wanted, index):
    assert default_choices(sheet_of(HOUSES), wanted).target == index


@pytest.mark.parametrize("wanted", ["weight", "", 5, -1, 1.5])
def test_an_unknown_target_is_refused_with_the_names(wanted):
    assert "The columns are “id”, “colour”" in refusal_of(HOUSES, wanted)


@pytest.mark.parametrize(
    ("cells", "tasks", "head"),
    [
        (["no", "yes"] * 3, ("classification",), BINARY),
        (["a", "b", "c"] * 3, ("classification",), SOFTMAX),
        ([-1, 1] * 3, ("classification", "regression"), BINARY),
        ([1, 2, 3] * 3, ("classification", "regression"), SOFTMAX),
        ([10, 25, 70, 31], ("regression", "classification"), REGRESSION),
        ([0.5, 1.5, 2.75], ("regression",), REGRESSION),
        (list(range(31)) * 3, ("regression",), REGRESSION),
        (["a", "a; b", "b"] * 3, ("multi-label", "classification"), MULTI_LABEL),
    ],
)
def test_the_task_follows_from_the_target(cells, tasks, head):
    assert tasks_for(sheet_of(with_targets(cells)).columns[1]) == tasks
    assert table_of(with_targets(cells)).head is head


def test_an_ambiguous_task_can_be_overridden():
    sheet = sheet_of(with_targets([10, 2, "2.0", 1, 10, 1]))
    classes = finish(make_table(sheet, default_choices(sheet)))
    assert (classes.outputs, classes.y.argmax(axis=1).tolist()) == (("1", "2", "10"), [2, 1, 1, 0, 2, 0])
    assert noted(classes, "could also be read as a number")
    values = finish(make_table(sheet, replace(default_choices(sheet), task="regression")))
    assert (values.outputs, values.y[:, 0].tolist()) == (("y",), [10, 2, 2, 1, 10, 1])


def test_several_labels_get_an_output_each():
    table = table_of(with_targets(["cat", "Dog|cat", "Dog", "cat"]))
    assert (table.outputs, table.y.tolist()) == (("cat", "Dog"), [[1, 0], [1, 1], [0, 1], [1, 0]])


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (with_targets([f"c{row % 31}" for row in range(93)]), "y", "has 31 classes, and the plots can show"),
        (SPAM, "message", "cannot be the target (free text"),
        ("x,y\n1,a\n1,b\n", None, "There is no input"),
    ],
)
def test_what_cannot_be_learned_is_refused_with_the_cause(content, target, message):
    assert message in refusal_of(content, target)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        (Choices(1, (2,), "regression"), "suits classification"),
        (Choices(4, (), "regression"), "There is no input"),
        (Choices(4, (1,), "regression", split=2), "Split at random"),
    ],
)
def test_impossible_choices_are_refused(chosen, message):
    with pytest.raises(Refusal, match=message):
        finish(make_table(sheet_of(HOUSES), chosen))


def test_too_many_inputs_are_refused():
    rows = [[f"kind{row % 180}"] * 6 + [row % 2] for row in range(540)]
    assert "1,080 inputs" in refusal_of(text_of([list("abcdefy"), *rows]))


def test_too_many_values_become_a_sample_that_says_so(monkeypatch):
    monkeypatch.setattr(choices, "MAX_VALUES", 40)
    table = table_of(with_targets(range(100)))
    assert len(table.x) == 40 and table.x.max() > 60 and (table.x == table.y + 0.5).all()
    assert noted(table, "a random sample of 40 of the 100 rows")


def test_a_split_is_a_seeded_stratified_shuffle():
    table = table_of(with_targets(["a"] * 80 + ["b"] * 20 + ["c"]))
    data = table.split(0.5, 1)
    assert sorted([*data.train.x[:, 0], *data.test.x[:, 0]]) == table.x[:, 0].tolist()
    assert np.abs(data.train.y.sum(axis=0) - [40, 10, 1]).max() <= 1 and data.train.y[:, 2].any()
    assert (data.train.y == table.y[data.train.x[:, 0].astype(int)]).all()
    assert (np.diff(data.train.x[:, 0]) < 0).sum() > 10
    assert (table.split(0.5, 1).train.x == data.train.x).all()
    assert (table.split(0.5, 2).train.x != data.train.x).any()


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_neither_split_is_empty(share):
    data = table_of(labelled([1, 5])).split(share, 1)
    assert len(data.train.x) == len(data.test.x) == 1


def test_only_the_reader_needs_the_file_libraries():
    script = (
        "import sys, nn_playground.files.table_choices\n"
        "assert not {'chardet', 'csv', 'python_calamine'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


ROWS = [[row * 7 % 11 + 0.5, row * 5 % 13, row % 2] for row in range(30)]
SUMS = [sum(column) for column in zip(*ROWS, strict=True)]


@pytest.mark.parametrize("rows", [ROWS, ROWS * 70])
@pytest.mark.parametrize(
    "foot",
    [["sums"], [[], "sums"], [["Average", 6, 0.5], ["Total", 9, 9]], [["min", 0, 0], [], ["max", 9, 1]]],
)
def test_rows_that_sum_up_the_table_are_not_examples(rows, foot):
    foot = [[total * len(rows) // 30 for total in SUMS] if row == "sums" else row for row in foot]
    table = table_of(text_of([["a", "b", "y"], *rows, *foot]))
    assert np.column_stack([table.x, table.y]).tolist() == rows
    assert noted(table, "totals or averages")


def test_a_last_row_that_is_a_sum_by_chance_stays():
    rows = [[0, 0, 0]] * 4 + [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert len(table_of(text_of([["a", "b", "y"], *rows])).x) == 8


@pytest.mark.parametrize(
    ("name", "cells", "is_input"),
    [
        ("Student number", range(7_340_012, 7_341_000, 33), False),
        ("Matrikelnummer", range(7_340_012, 7_341_000, 33), False),
        ("Employee No", range(1000, 1030), False),
        ("atomic number", range(3, 93, 3), True),
        ("Reynolds number", range(1000, 31_000, 1000), True),
        ("dose (mg)", range(1, 31), True),
    ],
)
def test_numbers_that_name_a_row_are_told_from_measurements(name, cells, is_input):
    rows = ([cell, *row] for cell, row in zip(cells, ROWS, strict=True))
    assert (name in table_of(text_of([[name, "a", "b", "y"], *rows])).inputs) == is_input


def test_a_class_of_one_row_is_pointed_out():
    rows = [[a, "setossa" if row == 3 else ["setosa", "other"][y]] for row, (a, _, y) in enumerate(ROWS)]
    assert noted(table_of(text_of([["a", "kind"], *rows])), "Only one row has the class “setossa” (row 5)")


def test_the_maps_are_over_the_measurements_that_tell_most():
    rows = [[a, y, a + 20 * y, b, b - 30 * y, y] for a, b, y in ROWS]
    assert table_with(text_of([list("abcdey"), *rows]), inputs=range(5)).telling_inputs() == (2, 4)


def test_many_whole_numbers_are_classes_only_under_such_a_name():
    tasks = [
        default_choices(sheet_of(columns_of(x=range(78), **{name: [*range(26)] * 3}))).task
        for name in ("label", "rings")
    ]
    assert tasks == ["classification", "regression"]
