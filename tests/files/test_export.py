import ast
import csv
import io
import json

import numpy as np
import pytest

from nn_playground.files.export.code import LIBRARIES, script_for
from nn_playground.files.export.script import as_notebook, as_python, outline
from nn_playground.files.export.sheets import dataset_csv, history_csv
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal
from nnlib.features import FEATURES
from tests.bench import Bench
from tests.data.tables.files import table_of
from tests.samples import HOSTILE, OPTIONS, experiment_on, flowers, table_settings


def executed(source):
    names = {}
    exec(source, names)
    return names


def cells(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    "link",
    [
        "hidden=3&optimizer=momentum&l1=0.001&l2=0.01&cut=2-3-1:0,7&seed=5",
        "dataset=blobs&classes=3&hidden=&batch=full&scale=3",
        f"dataset=overlap&inputs={','.join(FEATURES)}&scale=2&lr=0.003",
        "dataset=houses&activation=tanh",
        "dataset=drawn&drawn=gAgAAhAhAB",
        "dataset=curve&target=x*x&split=100",
        *(f"hidden=3,3&points=21&{options}" for options in OPTIONS),
    ],
)
def test_the_nnlib_script_repeats_the_run(link):
    experiment = experiment_on(link)
    experiment.advance(3)
    state = executed(finish(as_python(script_for(experiment.runs[0], "nnlib", trained=False))))["state"]
    experiment.advance(state.step - 3)
    np.testing.assert_allclose(state.network.parameters, experiment.runs[0].network.parameters, atol=1e-9)


def test_the_notebook_holds_the_same_code_with_the_trained_weights():
    experiment = experiment_on("dataset=sine")
    experiment.advance(10)
    script = script_for(experiment.runs[0], "nnlib", trained=True)
    notebook = json.loads(finish(as_notebook(script)))
    source = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    assert ast.dump(ast.parse(source)) == ast.dump(ast.parse(finish(as_python(script))))
    assert np.array_equal(executed(source)["network"].parameters, experiment.runs[0].network.parameters)


@pytest.mark.parametrize("library", LIBRARIES)
def test_names_from_a_file_are_only_ever_strings(library):
    def shape(names, kinds):
        run = Bench(table_settings(flowers(names=names, kinds=kinds))).runs[0]
        tree = ast.parse(finish(as_python(script_for(run, library, trained=False))))
        strings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        assert {*run.problem.inputs, *run.problem.outputs} <= strings
        return [type(node) for node in ast.walk(tree) if not isinstance(node, ast.UnaryOp | ast.USub)]

    assert sorted(map(str, shape(HOSTILE, HOSTILE))) == sorted(map(str, shape("abc", "def")))


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_outline_is_short_however_long_the_data(library):
    run = Bench(table_settings(flowers(5000), hidden="64,64")).runs[0]
    lines = list(outline(script_for(run, library, trained=True)))
    assert len(lines) < 90
    assert max(len(line) for line in lines if isinstance(line, str)) <= 100


def test_there_is_no_script_without_data():
    with pytest.raises(Refusal, match="Draw some points"):
        script_for(experiment_on("dataset=drawn").runs[0], "pytorch", trained=False)


def test_the_history_holds_both_networks_up_to_the_step_on_screen():
    experiment = experiment_on("compare=1&versus=activation:tanh")
    experiment.advance(9)
    experiment.rewind(4)
    header, *rows = cells(history_csv(experiment))
    assert header == ["network", "step", "train loss", "test loss"]
    assert [row[:2] for row in rows] == [[name, str(step)] for name in "AB" for step in range(5)]
    assert tuple(map(float, rows[-1][2:])) == experiment.metrics[1].losses


def test_the_dataset_loads_again_as_the_same_numbers():
    run = Bench(table_settings(flowers(3000))).runs[0]
    table, real = table_of(finish(dataset_csv(run))), run.problem.real
    assert (table.target, table.outputs) == ("kind", real.outputs)
    assert np.array_equal(table.x[:, :3], np.vstack([real.train.x, real.test.x]))
    assert np.array_equal(table.y, np.vstack([real.train.y, real.test.y]))


def test_the_dataset_holds_no_formula():
    run = Bench(table_settings(flowers(names=HOSTILE, kinds=["=1+1", "@A1"]))).runs[0]
    header, *rows = cells(finish(dataset_csv(run)))
    assert (header[-1], {row[-1] for row in rows}) == ("'=HYPERLINK(1)", {"'=1+1", "'@A1"})
