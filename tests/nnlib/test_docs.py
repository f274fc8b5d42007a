import ast
import re
import sys
from pathlib import Path

import pytest

import nnlib

MANUAL = (Path(__file__).parents[2] / "docs" / "nnlib.md").read_text(encoding="utf-8")
SOURCES = sorted(Path(nnlib.__file__).parent.glob("*.py"))


def imports(path):
    """As (is relative, top-level name)."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield bool(node.level), node.module.partition(".")[0]
        elif isinstance(node, ast.Import):
            yield from ((False, alias.name.partition(".")[0]) for alias in node.names)


def test_the_example_runs_in_ten_lines_and_learns(capsys):
    example = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    names = {}
    exec(example, names)
    assert len(example.splitlines()) <= 10
    assert nnlib.evaluate(names["state"].network, names["data"].test).accuracy > 0.95
    assert "accuracy" in capsys.readouterr().out


@pytest.mark.parametrize("menu", ["ACTIVATIONS", "DATASETS", "HEADS", "INITIALIZERS", "OPTIMIZERS"])
def test_the_manual_names_every_entry(menu):
    assert [name for name in getattr(nnlib, menu) if f"`{name}`" not in MANUAL] == []


def test_each_file_uses_only_those_before_it_in_the_reading_order():
    order = re.findall(r"^\d\. `(\w+)`", nnlib.__doc__, re.MULTILINE)
    assert order == re.findall(r"^\| \d \| `(\w+)\.py`", MANUAL, re.MULTILINE)
    for index, name in enumerate(order):
        used = {module for relative, module in imports(SOURCES[0].with_name(f"{name}.py")) if relative}
        assert used <= {*order[:index], "arrays", "gaussian", "randomness"}


def test_it_needs_only_numpy():
    outside = {module for path in SOURCES for relative, module in imports(path) if not relative}
    assert outside - sys.stdlib_module_names == {"numpy"}
