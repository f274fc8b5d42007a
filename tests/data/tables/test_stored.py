"""A table that is kept in the browser, or in a run file, comes back as it was."""

import json
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nn_playground.data.tables.choices import default_choices
from nn_playground.files.export.code import script_for
from nn_playground.files.export.script import as_python
from nn_playground.files.export.sheets import dataset_csv
from nn_playground.files.json_reader import JsonValue
from nn_playground.files.old_tables import read_old_table
from nn_playground.files.table_choices import read_choices, write_choices
from nn_playground.files.table_json import read_table, write_table
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal
from tests.bench import Bench
from tests.data.tables.files import sheet_of, table_of
from tests.driver import Driver
from tests.samples import experiment_on, flowers, table_settings, upload

# Files that are read differently now, with the tables that those releases made of them.
OLD = [
    old
    for release in ("0.1.0", "0.2.0")
    for old in json.loads((Path(__file__).parent / f"stored-by-{release}.json").read_text("utf-8"))
]
GAPS = "split;x;n;y\ntrain;1,234;1;a\ntest;;2;b\ntrain;950;1;b\ntest;-9;2;a\ntrain;7;2;a\n"


def as_stored(value):
    return json.loads(json.dumps(value, allow_nan=False))


@pytest.mark.parametrize("old", OLD, ids=lambda old: old["name"])
def test_a_table_stored_by_an_earlier_release_opens_unchanged(old):
    data = old["text"].encode() if "text" in old else b64decode(old["base64"])
    driver = Driver()
    driver.call("set", {"lr": 0.5})  # any work that is kept, with the table beside it
    driver.send("transport:shortcut", "step")
    driver.frame(rested=True)
    [(key, text)] = driver.stored("work ").items()
    driver.store[key] = json.dumps(json.loads(text) | {"table": ["old", old["choices"], False]})
    driver.store["file old"] = upload(data, old["name"], "old")
    for _ in range(2):
        driver = driver.reloaded()
        table = driver.state.work.source.table
        assert [list(table.inputs), list(table.outputs)] == [old["inputs"], old["outputs"]]
        assert np.array_equal(table.x, np.array(old["x"], float), equal_nan=True)
        assert (table.y.tolist(), table.is_test, table.side) == (old["y"], None, 0)
        driver.reveal("table")  # whose sheet is read by today's rules
        driver.settle()
        assert driver.state.work.source.table is table and driver.visible("table-preview")
        assert f"file {driver.state.work.source.copy}" in driver.store


def test_a_reload_gives_what_was_read_without_reading_the_file_again():
    driver = Driver()
    driver.call("load", upload(flowers()), None)
    driver.settle()
    driver.store["file 1"] = driver.files["1"] = upload("u,v\n1,2\n3,4\n")
    assert driver.reloaded().call("data") == driver.call("data")


@pytest.mark.parametrize("damage", [None, upload("{}"), upload("[")], ids=["lost", "empty", "cut"])
def test_without_its_copy_a_table_is_read_from_its_file(damage):
    driver = Driver()
    driver.call("load", upload(flowers()), "soil")
    driver.settle()
    copy = driver.state.work.source.copy
    assert driver.store[f"file {copy}"]
    driver.store[f"file {copy}"] = driver.files[copy] = damage
    again = driver.reloaded()
    assert again.call("data") == driver.call("data")
    again.settle()
    assert again.store[f"file {again.state.work.source.copy}"]


def test_every_choice_is_stored():
    sheet = sheet_of(GAPS, mark=",", also_missing=((1, "-9"),), kinds=((2, "category"),), header="1")
    choices = default_choices(sheet)
    assert read_choices(as_stored(write_choices(choices))) == choices and choices.split == 0


@pytest.mark.parametrize("stored", [None, {"version": 3}, {"version": 4}])
def test_damaged_choices_are_refused(stored):
    with pytest.raises(Refusal):
        read_choices(stored)


@pytest.mark.parametrize("stored", [[], [0, 1, 2], {"version": 2}, [9, [0], "regression"]])
def test_damaged_choices_of_an_earlier_release_are_refused(stored):
    with pytest.raises(Refusal):
        finish(read_old_table("a", GAPS.encode(), stored))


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
