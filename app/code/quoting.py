"""The text of nnlib's own functions, without their type annotations."""

import ast
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from nnlib import activations, gaussian, heads, initializers, mlp, optimizers
from nnlib.formula import functions

# Each uses only those before it. The page has only bytecode, so the builder adds these files' text.
QUOTED = (gaussian, activations, heads, initializers, optimizers, functions, mlp)
SUFFIX = ".source"
_ANNOTATION = re.compile(r"^( +\w+): [\w\[\]]+ =", re.MULTILINE)


@cache
def _parsed(module: str) -> tuple[list[str], ast.Module]:
    [path] = [Path(str(each.__file__)) for each in QUOTED if each.__name__ == module]
    text = (path if path.suffix == ".py" else path.with_suffix(SUFFIX)).read_text("utf-8")
    return text.split("\n"), ast.parse(text)


def _segment(lines: list[str], node: ast.expr) -> str:
    return lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()


def _body(lines: list[str], node: ast.FunctionDef) -> str:
    return _ANNOTATION.sub(r"\1 =", "\n".join(lines[node.lineno : node.end_lineno]))


def _definition(lines: list[str], node: ast.FunctionDef) -> str:
    names = [each.arg for each in node.args.args]
    for place, default in enumerate(node.args.defaults, len(names) - len(node.args.defaults)):
        names[place] += f"={_segment(lines, default)}"
    rest = [f"*{node.args.vararg.arg}"] if node.args.vararg else []
    return f"def {node.name}({', '.join([*names, *rest])}):\n{_body(lines, node)}"


def _node(function: FunctionType) -> tuple[list[str], ast.FunctionDef | ast.Lambda]:
    lines, tree = _parsed(function.__module__)
    code = function.__code__
    nodes = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == code.co_firstlineno
    ]
    column = max(start or 0 for _, _, start, _ in code.co_positions())  # two lambdas may share a line
    return lines, max(nodes, key=lambda node: (node.col_offset <= column, node.col_offset))


def call_of(function: Callable[..., Any], *arguments: str) -> str:
    """An expression for what the function gives. The arguments are names."""
    if not isinstance(function, FunctionType):
        return f"np.{function.__name__}({', '.join(arguments)})"
    lines, node = _node(function)
    if isinstance(node, ast.FunctionDef):
        return f"{node.name}({', '.join(arguments)})"
    given = {each.arg: name for each, name in zip(node.args.args, arguments, strict=True)}
    return renamed(_segment(lines, node.body), given)


def body_of(function: Callable[..., Any], *arguments: str) -> str:
    """Its indented lines, with these names for its arguments."""
    if isinstance(function, FunctionType):
        lines, node = _node(function)
        if isinstance(node, ast.FunctionDef):
            given = {each.arg: name for each, name in zip(node.args.args, arguments, strict=False)}
            defaults = zip(reversed(node.args.args), reversed(node.args.defaults), strict=False)
            given |= {each.arg: _segment(lines, default) for each, default in defaults}
            return renamed(_body(lines, node), given)
    return f"    return {call_of(function, *arguments)}"


def renamed(code: str, names: dict[str, str]) -> str:
    """Comments, docstrings and attributes stay as they are."""
    return re.sub(r'""".*|#.*|(?<![.\w])\w+', lambda word: names.get(word[0], word[0]), code)


@cache
def definitions() -> dict[str, str]:
    """Every function and constant of the quoted files, by name, in their order."""
    found = {}
    for module in QUOTED:
        lines, tree = _parsed(module.__name__)
        for node in tree.body:
            match node:
                case ast.FunctionDef(name=name):
                    found[name] = _definition(lines, node)
                case ast.Assign(targets=[ast.Name(id=name)]):
                    found[name] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    return found


@cache
def free_names(code: str) -> frozenset[str]:
    """Those that one definition reads but does not make."""
    nodes = list(ast.walk(ast.parse(code)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return frozenset(node.id for node in names) - own
