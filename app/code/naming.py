"""Mistakes that show in any function's result: in its form, in its shape or in its numbers."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from nnlib.arrays import Array, Flags

from ..sandbox.interpreter import Other
from .cases import Case
from .comparing import agrees, is_numeric, is_sequence, leaves, numbers, wrong_numbers
from .slips import Diagnosis


def diagnoses(name: str, found: Any, expected: Any, case: Case, tolerance: float) -> Iterator[Diagnosis]:
    """The likeliest comes first. `name` says which part of the result this is, as in "the result"."""
    subject = name[0].upper() + name[1:]
    if found is None or (isinstance(found, Other) and found.kind == "ellipsis"):
        yield Diagnosis(
            "nothing", f"{subject} is missing.", "End with `return` and the value, in place of any `...`."
        )
    if is_sequence(expected):
        yield from _of_lists(subject, found, expected)
    elif is_numeric(expected) and is_numeric(found):
        found, expected = numbers(found), numbers(expected)
        if found.shape != expected.shape:
            yield from _of_shapes(subject, found.shape, expected.shape)
        else:
            yield from _of_numbers(subject, found, expected, case, tolerance)
    elif is_numeric(expected):
        wanted = "an array" if np.ndim(expected) else "one number"
        advice = "`np.array` turns a list of rows into one. " if isinstance(found, list) else ""
        advice += "Return only what is asked for, and call each function with its brackets."
        yield Diagnosis("type", f"{subject} is {_kind(found)}, but it should be {wanted}.", advice)
    yield Diagnosis("", f"{subject} is not what was expected.")


def _kind(value: object) -> str:
    if is_numeric(value):
        return "a single array" if np.ndim(numbers(value)) else "a single number"
    return f"of the type `{value.kind if isinstance(value, Other) else type(value).__name__}`"


def _of_lists(subject: str, found: Any, expected: Any) -> Iterator[Diagnosis]:
    if not is_sequence(found):
        message = f"{subject} is {_kind(found)}, but it should have {len(expected)} parts."
        yield Diagnosis("parts", message, "Return them all, in the order that the task gives.")
    else:
        advice = "A loop must cover everything, add a part in each turn, and end before the `return`."
        if len(found) > len(expected):
            advice = "Start from an empty list inside the function, and add a pair as one part, not as two."
        yield Diagnosis("parts", f"{subject} should have {len(expected)} parts, not {len(found)}.", advice)


def is_reordered(found: Any, expected: Any, tolerance: float) -> bool:
    if not (is_sequence(found) and is_sequence(expected) and len(found) == len(expected) <= 5):
        return False
    return any(agrees(each, expected, tolerance) for each in permutations(found))


def _of_shapes(subject: str, found: tuple[int, ...], expected: tuple[int, ...]) -> Iterator[Diagnosis]:
    has = f"has shape {found}" if found else "is one number"
    message = f"{subject} {has}, but it should {f'have shape {expected}' if expected else 'be one number'}."
    if [n for n in found if n != 1] == [n for n in expected if n != 1]:
        advice = (
            "An axis of length 1 counts: (n,), (n, 1) and (1, n) all differ. Check `keepdims` and `reshape`."
        )
        yield Diagnosis("column", message, advice)
    if found == expected[::-1]:
        advice = "Its rows and columns have changed places. Check the order of a product, and each `.T`."
        yield Diagnosis("transposed", f"{subject} is transposed: it is {found}, not {expected}.", advice)
    if len(found) > len(expected):
        advice = "Something still has to be added up. `*` only multiplies; `@`, `np.sum` and `np.mean` add."
        yield Diagnosis("not added", message, advice)
    if len(found) < len(expected):
        advice = (
            "An axis has been lost. Look for a sum, a mean or an index too many, or a `return` inside a loop."
        )
        yield Diagnosis("axis lost", message, advice)
    if len([n for n in found if n != 1]) == 1 == len([n for n in expected if n != 1]):
        advice = "It is added up along the wrong axis. The `axis` that you name is the one that disappears."
        yield Diagnosis("axis", message, advice)
    yield Diagnosis("", message, "Follow the shapes beside your lines.")


def _of_numbers(
    subject: str, found: Array, expected: Array, case: Case, tolerance: float
) -> Iterator[Diagnosis]:
    def equals(other: Array) -> bool:
        return found.shape == other.shape and not wrong_numbers(found, other, tolerance).any()

    wrong = wrong_numbers(found, expected, tolerance)
    if case.is_huge:
        advice = "`np.exp(1000)` overflows, and `np.exp(-1000)` becomes 0, whose logarithm is infinite. "
        advice += (
            "Subtract each example’s own largest logit first, and never take the logarithm of a probability."
        )
        yield Diagnosis("overflow", f"{subject} goes wrong at a logit of 1,000.", advice)
    if not np.isfinite(found).all():
        advice = "Look for a division by 0, or the logarithm or the root of a number that is not above 0."
        yield Diagnosis("nan", f"{subject} holds NaN or infinity.", advice)
    if equals(-expected):
        yield Diagnosis(
            "sign", f"{subject} has the wrong sign.", "Check each minus, and the order of each subtraction."
        )
    for name, given in case.arguments.items():
        if is_numeric(given) and equals(numbers(given)):
            yield Diagnosis(
                "unchanged", f"{subject} is just `{name}`, unchanged.", "Return what you worked out."
            )
    if found.any() and equals(np.trunc(expected)):
        yield Diagnosis("whole", f"{subject} has lost its decimals.", "An array of integers cuts them off.")
    if found.size > 1 and not found[wrong].any() and _are_left_over(wrong):
        advice = "Check that each loop covers every index, and that `return` comes after the loops."
        yield Diagnosis("zeros", f"{subject} is 0 where it should not be.", advice)
    factor = float(np.nansum(found * expected) / np.nansum(expected**2))
    counts = {n for each in leaves(case.arguments) for n in (*each.shape, each.size) if n > 1}
    if np.isfinite(factor) and equals(factor * expected):
        yield from _of_a_factor(subject, factor, counts, is_alone=found.size == 1)
    if equals(np.sqrt(expected)):
        yield Diagnosis("root", f"{subject} is the square root of the right one.", "No root is needed.")
    if found.any() and equals(np.maximum(expected, 0)):
        yield Diagnosis("activation", f"{subject} has lost its negative numbers.", "No ReLU belongs here.")
    if not wrong_numbers(found, expected, 2e-3).any():
        yield Diagnosis(
            "nearly", f"{subject} is slightly off.", "Look for rounding, or a small constant that differs."
        )
    yield Diagnosis(
        "", f"{subject} has the right shape, but the wrong {'numbers' if found.ndim else 'value'}."
    )


def _are_left_over(wrong: Flags) -> bool:
    """Whether these are the places that a loop would miss: whole rows, whole columns, or all from one on."""
    in_lines = any((wrong == wrong.all(axis, keepdims=True)).all() for axis in range(wrong.ndim))
    return in_lines or bool(wrong.flat[wrong.argmax() :].all())


def _of_a_factor(subject: str, factor: float, counts: set[int], is_alone: bool) -> Iterator[Diagnosis]:
    size = "large" if abs(factor) > 1 else "small"
    ratio = max(abs(factor), 1 / abs(factor)) if factor else 0
    sign = ", and has the wrong sign" if factor < 0 else ""
    message = f"{subject} is {ratio:.4g} times too {size}{sign}."
    if np.isclose(ratio, 2):
        yield Diagnosis("factor", message, "Look for a 2 or a ½ that is missing, or is one too many.")
    if np.isclose(ratio, list(counts)).any():
        advice = {
            "large": "That is a sum where a mean is needed, or a mean that divides by too few numbers.",
            "small": "That is a mean where a sum is needed, or a mean that divides by too many numbers.",
        }
        yield Diagnosis("sum for mean" if size == "large" else "mean for sum", message, advice[size])
    # Any single number is some multiple of the right one.
    if ratio > 1.01 and (not is_alone or np.isclose(ratio, [n * k for n in counts for k in (0.5, 2)]).any()):
        yield Diagnosis("factor", message, "Check what you multiply and divide by.")
