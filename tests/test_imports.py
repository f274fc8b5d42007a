"""Imports go one way, as docs/architecture.md says."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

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


LAYERS = ["settings", "data", "training", "analysis", "files", "lessons", "session", "ui", "site"]


@pytest.mark.parametrize(
    ("layer", "forbidden"),
    [
        *(
            (f"app.{name}", tuple(f"app.{up}" for up in LAYERS[at + 1 :]))
            for at, name in enumerate(LAYERS)
            if at
        ),
        *((f"app.{name}", ("panel", "bokeh")) for name in LAYERS[: LAYERS.index("ui")]),
        ("app.ui.plots", ("app.ui.views", "app.ui.page")),
        ("app.ui.views.", ("app.ui.views.", "app.ui.page", "app.ui.bridge")),
    ],
)
def test_a_layer_does_not_reach_upwards_or_sideways(layer, forbidden):
    members = [module for module in GRAPH if module.startswith(layer)]
    assert members
    assert [
        (module, name) for module in members for name in GRAPH[module] if name.startswith(forbidden)
    ] == []


def test_the_engine_needs_only_numpy():
    assert {
        name.partition(".")[0] for module in GRAPH if module.startswith("nnlib") for name in GRAPH[module]
    } == {"nnlib", "numpy"}


def test_there_are_no_cycles():
    assert set(TopologicalSorter(GRAPH).static_order()) >= set(FILES)
