"""A conditional is written as one, and not as `"text" * flag` or `[item] * flag`."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOT_YET = [
    "app/lessons/judge.py",
    "app/lessons/reader/steps.py",
    "app/lessons/reader/tex",
    "app/ui/shell/cards.py",
]
COUNT = re.compile(r"\b([A-Z_]+|len|max|count|depth|end|first|length|level|start|width)\b|^\d+$")


def is_flag(node):
    """Whatever is a truth value by its form, or is not plainly a count."""
    if isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp):
        return True
    text = ast.unparse(node)
    return text.startswith("bool(") or not COUNT.search(text)


def is_sequence(node):
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return is_text or isinstance(node, ast.JoinedStr | ast.List | ast.Tuple)


def lines_with_flags(source):
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        if any(is_sequence(a) and is_flag(b) for a, b in [(node.left, node.right), (node.right, node.left)])
    ]


@pytest.mark.parametrize(
    "source", ["'s' * (count > 1)", "[a] * bool(len(a))", "f'{a} ' * run.is_new", "which * (a,)"]
)
def test_a_flag_is_found(source):
    assert lines_with_flags(source) == [1]


@pytest.mark.parametrize("source", ["'=' * 79", "[''] * width", "[0] * (SIDE - len(row))", "x * (z > 0)"])
def test_a_repetition_and_a_mask_are_allowed(source):
    assert lines_with_flags(source) == []


def test_nothing_is_repeated_by_a_flag():
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in [ROOT / "build.py", *ROOT.glob("app/**/*.py"), *ROOT.glob("nnlib/**/*.py")]
        if not any(path.is_relative_to(ROOT / place) for place in NOT_YET)
        for line in lines_with_flags(path.read_text("utf-8"))
    ]
    assert found == [], "Write a conditional. If it is a real repetition, use a word from COUNT in its name."
