"""Where a result differs from the expected one. The result may be any value at all."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nnlib.arrays import Array, Flags

EXACT, MEASURED = 1e-7, 1e-4  # how near a number must be to a solution's, and to a central difference

Path = tuple[Any, ...]  # the indices that lead to one part of a result


def is_numeric(value: object) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf"
    return isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63)


def is_sequence(value: object) -> bool:
    return type(value) in (list, tuple)


def numbers(value: Any) -> Array:
    return np.asarray(value, float)


def wrong_numbers(found: Array, expected: Array, tolerance: float) -> Flags:
    """Where NaN is expected, any finite number will do."""
    is_near = np.abs(found - expected) <= tolerance * (0.1 + np.abs(expected))
    wrong: Flags = ~(is_near | (found == expected) | (np.isnan(expected) & np.isfinite(found)))
    return wrong


def differences(found: Any, expected: Any, tolerance: float = EXACT, path: Path = ()) -> Iterator[Path]:
    """The path of each part that is wrong."""
    if is_numeric(expected):
        has_shape = is_numeric(found) and np.shape(found) == np.shape(expected)
        if not has_shape or wrong_numbers(numbers(found), numbers(expected), tolerance).any():
            yield path
    elif is_sequence(expected):
        is_vector = isinstance(found, np.ndarray) and found.ndim == 1  # it will do for a list of numbers
        if (is_sequence(found) or is_vector) and len(found) == len(expected):
            for index, pair in enumerate(zip(found, expected, strict=True)):
                yield from differences(*pair, tolerance, (*path, index))
        else:
            yield path
    elif isinstance(expected, dict) and isinstance(found, dict) and found.keys() == expected.keys():
        for key in expected:
            yield from differences(found[key], expected[key], tolerance, (*path, key))
    elif type(found) is not type(expected) or isinstance(found, dict | np.ndarray) or found != expected:
        yield path


def agrees(found: Any, expected: Any, tolerance: float = EXACT) -> bool:
    return next(differences(found, expected, tolerance), None) is None


def part_at(value: Any, path: Path) -> Any:
    for index in path:
        value = value[index]
    return value


def leaves(value: Any) -> list[Array]:
    """All its numbers and arrays."""
    if is_sequence(value) or isinstance(value, dict):
        return [
            leaf for each in (value.values() if isinstance(value, dict) else value) for leaf in leaves(each)
        ]
    return [numbers(value)] if is_numeric(value) else []


def any_numbers(value: Any) -> Any:
    """An expected value that asks only for these shapes."""
    return [*map(any_numbers, value)] if is_sequence(value) else np.full(np.shape(value), np.nan)


def is_like(value: Any, other: Any) -> bool:
    """Whether it has the same parts in the same shapes."""
    if not is_sequence(other):
        return is_numeric(value) and np.shape(value) == np.shape(other)
    return is_sequence(value) and len(value) == len(other) and all(map(is_like, value, other))
