"""A table that is kept in the browser, or in a run file, comes back as it was."""

import json
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nn_playground.data.tables.choices import default_choices, make_table
from nn_playground.data.tables.stored import choices_to_json, reload_table
from nn_playground.files.export.code import script_for
from nn_playground.files.export.script import as_python
from nn_playground.files.export.sheets import dataset_csv
from nn_playground.files.json_reader import JsonValue
from nn_playground.files.table_json import read_table, write_table
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal
from tests.bench import Bench
from tests.data.tables.files import sheet_of, table_of
from tests.samples import experiment_on, table_settings

# Files on which the guesses have changed, with the tables that release 0.1.0 made of them.
OLD = json.loads((Path(__file__).parent / "stored-by-0.1.0.json").read_text("utf-8"))
GAPS = "split;x;n;y\ntrain;1,234;1;a\ntest;;2;b\ntrain;950;1;b\ntest;-9;2;a\ntrain;7;2;a\n"


def as_stored(value):
    return json.loads(json.dumps(value, allow_nan=False))


@pytest.mark.parametrize("old", OLD, ids=lambda old: old["name"])
def test_a_table_stored_by_the_first_release_opens_unchanged(old):
    data, stored = old["text"].encode() if "text" in old else b64decode(old["base64"]), old["choices"]
    for _ in range(2):  # the second time from the form in which it is stored again
        _, choices, table = finish(reload_table(old["name"], data, stored))
        assert [list(table.inputs), list(table.outputs)] == [old["inputs"], old["outputs"]]
        assert (table.x.tolist(), table.y.tolist(), table.is_test) == (old["x"], old["y"], None)
        stored = as_stored(choices_to_json(choices))


def test_every_choice_is_stored():
    sheet = sheet_of(GAPS, mark=",", also_missing="-9", kinds=((2, "category"),), header="1")
    choices = default_choices(sheet)
    _, again, table = finish(reload_table("a", GAPS.encode(), as_stored(choices_to_json(choices))))
    assert again == choices and choices.split == 0
    assert np.array_equal(table.x, finish(make_table(sheet, choices)).x, equal_nan=True)


@pytest.mark.parametrize(
    "stored", [None, [], [0, 1, 2], {"version": 2}, {"version": 3}, [9, [0], "regression"]]
)
def test_damaged_choices_are_refused(stored):
    with pytest.raises(Refusal):
        finish(reload_table("a", GAPS.encode(), stored))


def test_a_run_file_keeps_the_gaps_and_the_split_but_no_direction_controls():
    table = table_of(GAPS, mark=",")
    saved = finish(write_table(replace(table, target="\u202ey", outputs=("a\u2067", "b"))))
    again = finish(read_table(JsonValue(as_stored(saved), "run file")))
    assert np.array_equal(again.x, table.x, equal_nan=True) and (again.target, again.outputs) == (
        "y",
        ("a", "b"),
    )
    assert sorted(again.split(0.9, 1).test.x[:, 0]) == [-9, 7]


@pytest.mark.parametrize("link", ["dataset=moons", "dataset=blobs&classes=4&split=30", "dataset=sine"])
def test_the_pages_own_csv_loads_back_with_its_split(link):
    run = experiment_on(link).runs[0]
    real, again = run.problem.real, table_of(finish(dataset_csv(run))).split(0.8, 7)
    assert (again.inputs, again.head) == (real.inputs, real.head)
    for ours, theirs in ((real.train, again.train), (real.test, again.test)):
        assert sorted(ours.x.tolist()) == sorted(theirs.x.tolist())


@pytest.mark.parametrize("library", ["nnlib", pytest.param("pytorch", marks=pytest.mark.full)])
def test_exported_code_has_the_filled_rows_in_the_files_split(library):
    content = "split,x,y\ntrain,1,a\ntest,,b\ntrain,4,b\ntest,90,a\ntrain,,a\ntrain,20,b\n"
    names = {}
    exec(finish(as_python(script_for(Bench(table_settings(content)).runs[0], library, trained=False))), names)
    assert sorted(names["TRAIN"].split()) == ["1,0", "20,1", "4,0", "4,1"]
    assert sorted(names["TEST"].split()) == ["4,1", "90,0"]
