"""From what one function returned to the verdict on it. No code of a user's runs here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..sandbox.interpreter import Failure, Result
from . import starting
from .cases import Case
from .comparing import (
    EXACT,
    Path,
    agrees,
    any_numbers,
    differences,
    is_like,
    is_numeric,
    leaves,
    numbers,
    part_at,
    wrong_numbers,
)
from .errors import explained, traceback_of
from .feedback import Check, Table
from .naming import diagnoses, is_reordered
from .program import Design
from .reference import reference, result_of
from .slips import Diagnosis, wrong_versions

SOURCE = "your code"
_SHOWN = 8  # rows and columns of a table
_MAY_CHANGE = ("memory", "memories", "rng")
_LAYERED = ("forward", "backward", "train_step")
_PAIR = ("weights", "biases")


class Trial(NamedTuple):
    case: Case
    found: Result
    expected: Result
    tolerance: float = EXACT


@np.errstate(all="ignore")
def verdict(function: str, trials: Sequence[Trial], design: Design, praise: str) -> Check:
    return next(_faults(function, trials, design), Check(function, True, praise))


def refused(function: str, diagnosis: Diagnosis) -> Check:
    return Check(function, False, diagnosis.message, diagnosis.mistake, diagnosis.explanation)


def _faults(function: str, trials: Sequence[Trial], design: Design) -> Iterator[Check]:
    is_random = function == "start_weights"
    for trial in trials:
        if trial.found.failure:
            yield _failed(function, trial.found.failure)
        if is_random:
            trial = trial._replace(expected=Result(any_numbers(trial.expected.value)))
        if paths := list(differences(trial.found.value, trial.expected.value, trial.tolerance)):
            yield _wrong(function, trial, paths, trials, design)
        yield from (refused(function, each) for each in _of_arguments(trial))
    if is_random and np.isfinite(leaves(trials[0].expected.value)[0]).all():
        cases, found, expected, _ = zip(*trials, strict=True)
        values = ([each.value for each in results] for results in (found, expected))
        yield from (refused(function, each) for each in starting.faults(cases, *values))


def _failed(function: str, failure: Failure) -> Check:
    own = [each.number for each in failure.lines if each.source == SOURCE]
    check = refused(function, explained(failure))
    return check._replace(line=own[-1] if own else None, traceback=traceback_of(failure))


def _of_arguments(trial: Trial) -> Iterator[Diagnosis]:
    # A solution that changes an argument allows that.
    allowed = trial.expected.arguments or trial.case.arguments.values()
    for (name, given), after, right in zip(
        trial.case.arguments.items(), trial.found.arguments, allowed, strict=True
    ):
        if name not in _MAY_CHANGE and agrees(right, given) and not agrees(after, given):
            advice = "Its caller still needs it. `a -= b` and `a[i] = b` change `a`, but `a - b` is new."
            yield Diagnosis("in place", f"It changes `{name}` in place.", advice)
        if name == "memory" and right and agrees(after, {}):
            advice = (
                'The next step needs this one’s values. Store each with a line such as `memory["m"] = m`.'
            )
            yield Diagnosis("memory", "Nothing is kept in `memory`.", advice)
        if name == "memory" and not (isinstance(after, dict) and all(map(is_numeric, after.values()))):
            advice = "Give each number or array a name of its own, so that the page can keep it."
            yield Diagnosis("memory", "`memory` holds something other than numbers and arrays.", advice)


def _wrong(function: str, trial: Trial, paths: list[Path], trials: Sequence[Trial], design: Design) -> Check:
    path = paths[-1 if function == "backward" else 0]  # where the work went wrong first
    found, expected = (part_at(each.value, path) for each in (trial.found, trial.expected))
    name = _name(function, path)
    diagnosis = next(_diagnoses(function, trial, path, trials, design), None)
    diagnosis = diagnosis or next(diagnoses(name, found, expected, trial.case, trial.tolerance))
    if function == "start_weights" and diagnosis.mistake in ("axis", "axis lost", "not added"):
        advice = "Each unit has one bias, and one weight for each input."
        diagnosis = Diagnosis("shape", diagnosis.message, advice)
    wrong_arrays = _wrong_arrays(function, trial, paths)
    rights = {
        "All the shapes are right.": is_like(trial.found.value, trial.expected.value),
        "The output layer’s gradients are right.": function == "backward"
        and bool(wrong_arrays)
        and not any(each.startswith("output") for each in wrong_arrays),
        "The first step is right.": trial.case.function == "_updates" and path != (0,),
        "It is right for ordinary logits.": trial.case.is_huge,
    }
    return refused(function, diagnosis)._replace(
        rights=tuple(text for text, holds in rights.items() if holds),
        tables=tuple(_tables(function, name, trial, path)),
        wrong_arrays=wrong_arrays,
    )


def _diagnoses(
    function: str, trial: Trial, path: Path, trials: Sequence[Trial], design: Design
) -> Iterator[Diagnosis]:
    """Those that need more than the one wrong part."""
    found, expected = trial.found.value, trial.expected.value
    for depth in range(len(path)):
        if is_reordered(part_at(found, path[:depth]), part_at(expected, path[:depth]), trial.tolerance):
            advice = (
                "The first layer comes first, and weights come before biases. "
                if function in _LAYERED
                else ""
            )
            yield Diagnosis(
                "order", "The parts are right, but in the wrong order.", f"{advice}Check the task’s order."
            )
    yield from _slips(function, trial, path, trials, design)
    if function == "backward" and path[1:] == (0,) and is_numeric(own := part_at(found, path)):
        shape = part_at(expected, path).shape
        if np.ndim(own) == 2 and sorted(np.shape(own)) != sorted(shape) and set(np.shape(own)) & set(shape):
            message = f"The gradient of layer {path[0] + 1}’s weights is made from another layer’s inputs."
            advice = "The first layer read `x`. Each later one read the activation of the sums before it."
            yield Diagnosis("wrong inputs", message, advice)


def _slips(
    function: str, trial: Trial, path: Path, trials: Sequence[Trial], design: Design
) -> list[Diagnosis]:
    """First those that explain every result, then those that explain the one wrong array."""
    whole, partial = [], []
    returned = [each for each in trials if not (each.found.failure or each.case.is_huge)]
    for diagnosis, text in wrong_versions(function, design):
        with suppress(
            ArithmeticError, LookupError, NameError, TypeError, ValueError
        ):  # it may not suit the design
            slip, own = _slipped(design, text, trial), part_at(trial.found.value, path)
            if not _is_same(own, part_at(slip, path), trial) or agrees(slip, trial.expected.value):
                continue
            if all(_is_same(each.found.value, _slipped(design, text, each), each) for each in returned):
                whole.append(diagnosis)
            # Zeros, one number or one step of an optimizer may be the same by chance.
            elif function != "update" and any(leaf.size > 1 and leaf.any() for leaf in leaves(own)):
                partial.append(diagnosis)
    return whole + partial


def _slipped(design: Design, text: str, trial: Trial) -> Any:
    return result_of(reference(design, text), trial.case.function, trial.case.arguments.values()).value


def _is_same(found: Any, slip: Any, trial: Trial) -> bool:
    ours, theirs = ([np.nan_to_num(leaf) for leaf in leaves(each)] for each in (found, slip))
    return is_like(found, slip) and agrees(ours, theirs, trial.tolerance)


def _name(function: str, path: Path) -> str:
    match function, path:
        case _, ():
            return "the result"
        case "update", (step,):
            return f"the parameter after step {step + 1}"
        case "linear_backward", (part,):
            return f"the gradient of {('`x`', 'the weights', 'the biases')[part]}"
        case "start_weights", (part,):
            return f"the array of {_PAIR[part]}"
        case "forward", (layer,):
            return f"the array of layer {layer + 1}’s sums"
        case "backward", (layer, part):
            return f"the gradient of layer {layer + 1}’s {_PAIR[part]}"
        case "train_step", (layer, part):
            return f"the array of layer {layer + 1}’s new {_PAIR[part]}"
    places = [f"part {each + 1 if isinstance(each, int) else repr(each)}" for each in reversed(path)]
    return " of ".join([*places, "the result"])


def _wrong_arrays(function: str, trial: Trial, paths: list[Path]) -> tuple[str, ...]:
    if function == "backward" and all(len(path) == 2 for path in paths):
        last = len(trial.expected.value) - 1
        names = [f"{'output' if layer == last else 'hidden'} {_PAIR[part]}" for layer, part in paths]
        return tuple(dict.fromkeys(names))
    output, hidden = ([f"{layer} {part}" for part in _PAIR] for layer in ("output", "hidden"))
    if function == "linear_backward":
        spoiled = {(0,): hidden, (1,): [output[0], hidden[0]], (2,): [output[1], hidden[1]]}
        return tuple(dict.fromkeys(each for path in paths for each in spoiled.get(path, [])))
    return tuple({"activation_slope": hidden, "loss_gradient": output + hidden}.get(function, ()))


def _tables(function: str, name: str, trial: Trial, path: Path) -> Iterator[Table]:
    def is_small(value: Any) -> bool:
        return is_numeric(value) and np.ndim(value) <= 2 and max(np.shape(value), default=1) <= _SHOWN

    given = trial.case.arguments
    found, expected = (part_at(each.value, path) for each in (trial.found, trial.expected))
    if not (is_small(found) and is_small(expected)):
        return
    if function == "backward" and path:
        given = {f"The sums of layer {path[0] + 1}": given["sums"][path[0]]}
    inputs = [Table(title, numbers(each)) for title, each in given.items() if is_small(each)]
    found, expected = numbers(found), numbers(expected)
    wrong = wrong_numbers(found, expected, trial.tolerance) if found.shape == expected.shape else None
    results = [Table(f"Yours: {name.replace('`', '')}", found, wrong)]
    if not np.isnan(expected).all():
        results.append(Table("Expected", expected))
    # Several inputs would push the results out of sight.
    yield from inputs + results if len(inputs) == 1 else results + inputs
