"""Imports go one way, as docs/architecture.md says."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from nn_playground.ui.shell.page import VIEWS

ROOT = Path(__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("nnlib", "app")
    for path in (ROOT / folder).rglob("*.py")
}


def imports(module):
    package = module if FILES[module].stem == "__init__" else module.rpartition(".")[0]
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            found |= {
                f"{base}.{alias.name}" if f"{base}.{alias.name}" in FILES else base for alias in node.names
            }
    return {name for name in found if name.partition(".")[0] not in sys.stdlib_module_names}


GRAPH = {module: imports(module) for module in FILES}


LAYERS = [
    "settings",
    "sandbox",
    "data",
    "code",
    "training",
    "analysis",
    "files",
    "lessons",
    "session",
    "ui",
    "site",
]


@pytest.mark.parametrize(
    ("layer", "forbidden"),
    [
        *(
            (f"app.{name}", tuple(f"app.{up}" for up in LAYERS[at + 1 :]))
            for at, name in enumerate(LAYERS)
            if at
        ),
        *((f"app.{name}", ("panel", "bokeh")) for name in LAYERS[: LAYERS.index("ui")]),
        (
            "app.ui.toolkit",
            tuple(f"app.ui.{each}" for each in ("shell", "cards", "inspector", "course", "table")),
        ),
    ],
)
def test_a_layer_does_not_reach_upwards_or_sideways(layer, forbidden):
    members = [module for module in GRAPH if module.startswith(layer)]
    assert members
    assert [
        (module, name) for module in members for name in GRAPH[module] if name.startswith(forbidden)
    ] == []


def test_no_view_imports_another():
    """The page finds each by its name."""
    views = {f"app.ui.{module}" for module, _, _ in VIEWS.values()} | {"app.ui.shell.bridge"}
    assert [
        (module, name) for module in GRAPH for name in GRAPH[module] & views if module.startswith("app.ui")
    ] == []
    assert [module for module in GRAPH if "app.ui.shell.page" in GRAPH[module]] == ["app.ui.shell.bridge"]


def test_the_engine_needs_only_numpy():
    assert {
        name.partition(".")[0] for module in GRAPH if module.startswith("nnlib") for name in GRAPH[module]
    } == {"nnlib", "numpy"}


def test_there_are_no_cycles():
    assert set(TopologicalSorter(GRAPH).static_order()) >= set(FILES)
