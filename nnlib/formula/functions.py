"""All that a formula can do. Each function stands beside its slopes and its spelling in exported code."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..activations import sigmoid, softplus


class Function(NamedTuple):
    value: Callable[..., Any]
    slopes: tuple[Callable[..., Any], ...]  # with respect to each argument, given all the arguments
    numpy: str  # its source, with {} for each argument
    torch: str


def _named(name: str, slope: Callable[..., Any]) -> Function:
    """A function of one argument that NumPy and PyTorch call by the same name."""
    return Function(getattr(np, name), (slope,), f"np.{name}({{}})", f"torch.{name}({{}})")


def _operator(symbol: str, value: Callable[..., Any], *slopes: Callable[..., Any]) -> Function:
    return Function(value, slopes, f"{{}} {symbol} {{}}", f"{{}} {symbol} {{}}")


def _comparison(symbol: str, holds: Callable[..., Any]) -> Function:
    """It gives 1 where it holds and 0 elsewhere."""
    return _operator(symbol, lambda a, b: holds(a, b) * 1.0, _flat, _flat)


def _flat(*arguments: Any) -> float:
    return 0.0


def _one(*arguments: Any) -> float:
    return 1.0


def _above(a: Any, b: Any) -> Any:
    """1 where a is the larger. At a tie each side counts half, as in PyTorch."""
    return np.heaviside(a - b, 0.5)


def _below(a: Any, b: Any) -> Any:
    return _above(b, a)


def _power_by_base(a: Any, b: Any) -> Any:
    return np.where(b == 0, 0.0, b * np.power(a, b - 1))


def _power_by_exponent(a: Any, b: Any) -> Any:
    return np.where(a == 0, 0.0, np.power(a, b) * np.log(a))


FUNCTIONS = {
    "sin": _named("sin", np.cos),
    "cos": _named("cos", lambda a: -np.sin(a)),
    "tan": _named("tan", lambda a: 1 + np.tan(a) ** 2),
    "arctan": _named("arctan", lambda a: 1 / (1 + a * a)),
    "sinh": _named("sinh", np.cosh),
    "cosh": _named("cosh", np.sinh),
    "tanh": _named("tanh", lambda a: 1 - np.tanh(a) ** 2),
    "exp": _named("exp", np.exp),
    "expm1": _named("expm1", np.exp),
    "log": _named("log", lambda a: 1 / a),
    "log1p": _named("log1p", lambda a: 1 / (1 + a)),
    "sqrt": _named("sqrt", lambda a: 0.5 / np.sqrt(a)),
    "square": _named("square", lambda a: 2 * a),
    "abs": _named("abs", np.sign),
    "sign": _named("sign", _flat),
    "floor": _named("floor", _flat),
    "relu": Function(
        lambda a: np.maximum(a, 0.0), (lambda a: np.heaviside(a, 0.0),), "np.maximum({}, 0)", "torch.relu({})"
    ),
    "sigmoid": Function(
        sigmoid,
        (lambda a: sigmoid(a) * sigmoid(-a),),
        "(0.5 + 0.5 * np.tanh(0.5 * ({})))",
        "torch.sigmoid({})",
    ),
    "softplus": Function(softplus, (sigmoid,), "np.logaddexp(0, {})", "torch.nn.functional.softplus({})"),
    "max": Function(np.maximum, (_above, _below), "np.maximum({}, {})", "torch.maximum({}, {})"),
    "min": Function(np.minimum, (_below, _above), "np.minimum({}, {})", "torch.minimum({}, {})"),
    "where": Function(
        lambda condition, a, b: np.where(condition != 0, a, b),
        (
            _flat,
            lambda condition, a, b: (condition != 0) * 1.0,
            lambda condition, a, b: (condition == 0) * 1.0,
        ),
        "np.where({}, {}, {})",
        "torch.where({}, {}, {})",
    ),
}

COMPARISONS = {
    "<": _comparison("<", np.less),
    "<=": _comparison("<=", np.less_equal),
    ">": _comparison(">", np.greater),
    ">=": _comparison(">=", np.greater_equal),
    "==": _comparison("==", np.equal),
    "!=": _comparison("!=", np.not_equal),
}

OPERATORS = COMPARISONS | {
    "+": _operator("+", np.add, _one, _one),
    "-": _operator("-", np.subtract, _one, lambda a, b: -1.0),
    "*": _operator("*", np.multiply, lambda a, b: b, lambda a, b: a),
    "/": _operator("/", np.divide, lambda a, b: 1 / b, lambda a, b: -a / b / b),
    "%": _operator("%", np.remainder, _one, lambda a, b: -np.floor_divide(a, b)),
    "**": _operator("**", np.power, _power_by_base, _power_by_exponent),
    "negative": Function(np.negative, (lambda a: -1.0,), "-{}", "-{}"),
}

EVERYTHING = FUNCTIONS | OPERATORS

# How tightly each operator binds, as in Python.
BINDING = dict.fromkeys(COMPARISONS, 1) | {"+": 2, "-": 2, "*": 3, "/": 3, "%": 3, "negative": 4, "**": 5}
