import ast
import re
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import nnlib
from nnlib.formula.functions import FUNCTIONS
from nnlib.training import gradient
from tests.nnlib.cases import finite_differences

MANUAL = (Path(__file__).parents[2] / "docs" / "nnlib.md").read_text(encoding="utf-8")
SOURCES = sorted(Path(nnlib.__file__).parent.rglob("*.py"))


def imports(path):
    """As (is relative, top-level name)."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield bool(node.level), node.module.partition(".")[0]
        elif isinstance(node, ast.Import):
            yield from ((False, alias.name.partition(".")[0]) for alias in node.names)


def example(heading):
    """The first code under a heading, and the names that it leaves when it is run."""
    code = re.search(r"```python\n(.*?)```", MANUAL.partition(f"# {heading}\n")[2], re.DOTALL)[1]
    names = {}
    exec(code, names)
    return code, names


def test_the_example_runs_in_ten_lines_and_learns(capsys):
    code, names = example("nnlib")
    assert len(code.splitlines()) <= 10
    assert nnlib.evaluate(names["state"].network, names["data"].test).accuracy > 0.95
    assert "accuracy" in capsys.readouterr().out


def test_the_core_alone_learns_xor_and_is_short():
    code, names = example("A network from two pieces")
    assert re.findall(r"from (\S+) import", code) == ["nnlib.core"]
    assert_allclose(names["trace"][-1]["sum"], names["y"], atol=0.01)
    assert len(Path(nnlib.__file__).with_name("core.py").read_text(encoding="utf-8").splitlines()) <= 150


def test_the_example_that_looks_inside_shows_the_chain_rule():
    _, names = example("Look inside")
    values, grads = names["values"], names["grads"]
    assert_allclose(grads["gate"], grads["product"] * values["activation"])
    assert grads["gate"].any()


def test_a_new_layer_type_takes_under_twenty_lines_and_is_right():
    code, names = example("Add a layer type")
    assert len(code.splitlines()) < 20
    network, data = names["state"].network, names["data"]
    assert nnlib.evaluate(network, data.test).accuracy > 0.95
    assert (network.named()[0]["pitch"] != 1).all()
    measured = finite_differences(
        lambda nudged: nnlib.evaluate(network.with_parameters(nudged), data.train).loss, network.parameters
    )
    assert_allclose(gradient(network, *data.train, nnlib.Recipe()), measured, atol=1e-7)


def test_the_formula_and_the_stack_examples_do_what_they_say():
    assert example("Your own formula")[1]["check"].ranges
    assert [score.accuracy > 0.95 for score in example("Many seeds at once")[1]["scores"]] == [True] * 3


def test_the_manual_names_every_function_of_a_formula():
    assert [name for name in FUNCTIONS if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("menu", ["ACTIVATIONS", "DATASETS", "HEADS", "INITIALIZERS", "OPTIMIZERS"])
def test_the_manual_names_every_entry(menu):
    assert [name for name in getattr(nnlib, menu) if f"`{name}`" not in MANUAL] == []


def test_each_file_uses_only_those_before_it_in_the_reading_order():
    order = re.findall(r"^\d+\. `(\w+)`", nnlib.__doc__, re.MULTILINE)
    assert order == re.findall(r"^\| \d+ \| `(\w+)\.py`", MANUAL, re.MULTILINE)
    for index, name in enumerate(order):
        used = {
            module for relative, module in imports(Path(nnlib.__file__).with_name(f"{name}.py")) if relative
        }
        assert used <= {*order[:index], "arrays", "gaussian", "products", "randomness"}


def test_it_needs_only_numpy():
    outside = {module for path in SOURCES for relative, module in imports(path) if not relative}
    assert outside - sys.stdlib_module_names == {"numpy"}
