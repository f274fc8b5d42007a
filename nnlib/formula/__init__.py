"""Your own formula, such as `z * sin(z)`: as an activation, or as a curve to fit.

Its slope is exact. Each part of the formula hands on its value and its slope together, and the chain
rule joins them. Every function here raises `FormulaError`, which names the place of the mistake.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..activations import Activation
from ..arrays import Array, Flags
from ..datasets import Dataset, Examples, curve
from ..heads import REGRESSION
from ..randomness import stream
from .functions import EVERYTHING
from .parser import FormulaError as FormulaError
from .parser import Node, parse_tree
from .source import Library, written

LARGEST_TARGET = 1e6

# Where a formula is tried before it is accepted. Dividing last makes 0, 1 and 0.3 exact.
_SUMS = np.arange(-1000, 1001) / 100
_INPUTS = _SUMS / 10


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    variable: str
    tree: Node

    def value(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            value: Array = _value(self.tree, np.asarray(z, float))
        return np.zeros_like(z) + value  # a constant takes the shape of z

    def slope(self, z: Array) -> Array:
        with np.errstate(all="ignore"):
            slope: Array = _value_and_slope(self.tree, np.asarray(z, float))[1]
        return np.zeros_like(z) + slope

    def source(self, library: Library) -> str:
        """The same formula as an expression for "numpy" or "torch"."""
        return written(self.tree, self.variable, library)

    def check(self, z: Array, slope: bool = True) -> None:
        """Raise an error that names the part at fault, if the value or slope is not finite at some z."""
        z = z[np.isfinite(z)]
        for part, function in enumerate([self.value, self.slope] if slope else [self.value]):
            if len(bad := z[~np.isfinite(function(z))]):
                at = bad[np.abs(bad).argmin()]
                with np.errstate(all="ignore"):
                    node = _culprit(self.tree, at, part)
                words = f"“{self.text[node.start : node.end]}”"
                subject = f"The slope of {words}" if part else words
                reason = f"{subject} is not finite at {self.variable} = {at:g}."
                raise FormulaError(reason, self.text, node.start, node.end)


def parse(text: str, variable: str = "z") -> Formula:
    return Formula(text, variable, parse_tree(text, variable))


def _value(node: Node, z: Any) -> Any:
    if not node.arguments:
        return z if node.name == "variable" else np.float64(node.number)
    return EVERYTHING[node.name].value(*[_value(each, z) for each in node.arguments])


def _value_and_slope(node: Node, z: Any) -> tuple[Any, Any]:
    if not node.arguments:
        return _value(node, z), float(node.name == "variable")
    function, inner = EVERYTHING[node.name], [_value_and_slope(each, z) for each in node.arguments]
    values = [value for value, _ in inner]
    total: Any = 0.0
    for argument, slope_of, (_, inner_slope) in zip(node.arguments, function.slopes, inner, strict=True):
        if argument.name == "variable":
            total = total + slope_of(*values)
        elif argument.name != "number":
            # The chain rule. Where one factor is flat, the other does not count, even if it is infinite.
            outer_slope = slope_of(*values)
            total = total + np.where((outer_slope == 0) | (inner_slope == 0), 0.0, outer_slope * inner_slope)
    return function.value(*values), total


def _culprit(node: Node, z: Any, part: int) -> Node:
    """The innermost part whose value (`part` 0) or slope (`part` 1) is not finite, and which counts."""
    arguments = node.arguments
    if node.name == "where":
        arguments = (arguments[1] if _value(arguments[0], z) != 0 else arguments[2],)
    for each in arguments:
        if not np.isfinite(_value_and_slope(each, z)[part]):
            return _culprit(each, z, part)
    return node


@lru_cache(maxsize=32)
def custom_activation(text: str) -> Activation:
    """An activation from a formula in z, whose value and slope must be finite from −10 to 10."""
    formula = parse(text, "z")
    formula.check(_SUMS)
    z = np.concatenate([[-1e9, -1e6], _SUMS, [1e6, 1e9]])
    value = formula.value(z)
    silent, bounds = (value == 0) & (formula.slope(z) == 0), _bounds(value)
    return Activation(
        "custom",
        "Your own",
        formula=text,
        value=formula.value,
        slope=formula.slope,
        torch=None,
        init="xavier" if bounds else "he",
        bounds=bounds,
        can_die=bool(silent[z <= 0].all() and not silent[z > 0].any() and formula.slope(_SUMS).any()),
    )


def _bounds(value: Array) -> tuple[float, float] | None:
    """The two levels at which the values flatten out, if they do, and if they stay between them."""
    if not np.isfinite(value).all():
        return None
    low, high = sorted([float(value[0]), float(value[-1])])
    margin = 1e-4 * (high - low)
    is_flat = abs(value[1] - value[0]) < margin and abs(value[-1] - value[-2]) < margin
    return (low, high) if is_flat and low - margin <= value.min() and value.max() <= high + margin else None


class SlopeCheck(NamedTuple):
    """A typed slope beside a finite difference, at points from −5 to 5."""

    z: Array
    typed: Array
    measured: Array
    wrong: Flags

    @property
    def ranges(self) -> list[tuple[float, float]]:
        """The first and last z of each stretch where they disagree. There are none if the slope is right."""
        edges = np.flatnonzero(np.diff(self.wrong, prepend=False, append=False)).reshape(-1, 2)
        return [(float(self.z[start]), float(self.z[end - 1])) for start, end in edges]

    @property
    def message(self) -> str:
        if not self.wrong.any():
            return "Your slope agrees with a finite difference from z = −5 to 5."
        worst = np.where(self.wrong, np.abs(self.typed - self.measured), 0).argmax()
        places = [
            f"from z = {low:g} to {high:g}" if low < high else f"at z = {low:g}" for low, high in self.ranges
        ]
        where = " and ".join(places[:3]) + (", among other places" if len(places) > 3 else "")
        return (
            f"Your slope disagrees with a finite difference {where}. At z = {self.z[worst]:g}, "
            f"yours is {self.typed[worst]:.5g} and the finite difference is {self.measured[worst]:.5g}."
        ).replace(" -", " −")


def check_slope(activation: Activation, typed: str) -> SlopeCheck:
    """Compare a formula for the slope with (f(z + h) − f(z − h)) / 2h. A kink has no slope to get wrong."""
    z, h, formula = _SUMS[np.abs(_SUMS) <= 5], 1e-6, parse(typed, "z")
    before, here, after = activation.value(z - h), activation.value(z), activation.value(z + h)
    left, right, given = (here - before) / h, (after - here) / h, formula.value(z)
    measured = (left + right) / 2
    is_smooth = np.abs(right - left) <= 1e-2 * (1e-2 + np.abs(measured))
    formula.check(z[is_smooth], slope=False)
    # The last two terms are the finite difference's own error, from the curve's bend and from rounding.
    allowed = 1e-6 + 1e-4 * np.abs(measured) + np.abs(right - left) + 1e-15 * np.abs(here) / h
    wrong = is_smooth & (np.abs(given - measured) > allowed)
    # A single point does not end a stretch: it is a kink, or a place where the two curves cross.
    wrong[1:-1] |= wrong[:-2] & wrong[2:]
    return SlopeCheck(z, np.where(np.isfinite(given), given, measured), measured, wrong)


def parse_target(text: str, x: Array = _INPUTS) -> Formula:
    """A curve to fit, as a formula in x. It must be finite, and of a size that a network can reach."""
    formula = parse(text, "x")
    formula.check(x, slope=False)
    if len(bad := x[np.abs(formula.value(x)) > LARGEST_TARGET]):
        reason = f"The curve must stay within ±{LARGEST_TARGET:,.0f}, but leaves that at x = {bad[0]:g}."
        raise FormulaError(reason, text, 0, len(text))
    return formula


def curve_dataset(
    target: str, points: int = 400, test_points: int = 400, noise: float = 0.05, seed: int = 1
) -> Dataset:
    """Like `make_dataset("sine")`, with the same inputs from −1 to 1 and the same noise, for any curve."""
    formula = parse_target(target)

    def draw(split: str, n: int) -> Examples:
        x, y = curve(formula.value)(stream(seed, split), n, 2)
        parse_target(target, x)  # a drawn point may fall between those that were tried
        return Examples(x, y + noise * stream(seed, f"{split} noise").normal(size=y.shape))

    return Dataset(draw("train", points), draw("test", test_points), REGRESSION, ("x",), ("y",))
