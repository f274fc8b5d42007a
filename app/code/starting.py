"""Start weights are random, so they are judged by their spread. Right answers may draw in any order."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nnlib.arrays import Array

from .cases import Case
from .comparing import agrees, numbers
from .slips import Diagnosis

# With 4,000 weights, each of these is more than six standard errors.
_MEAN, _SPREAD, _TAILS = 0.15, 0.1, 0.8


def faults(cases: Sequence[Case], found: Sequence[Any], expected: Sequence[Any]) -> Iterator[Diagnosis]:
    """The shapes are right already. The first two cases have one seed, and the third another."""
    for case, *pairs in list(zip(cases, found, expected, strict=True))[3:]:
        (weights, biases), (right_weights, right_biases) = (map(numbers, pair) for pair in pairs)
        yield from _of_weights(weights, right_weights, case.arguments["inputs"], case.arguments["units"])
        if np.ptp(right_biases) == 0 and not agrees(biases, right_biases):
            yield Diagnosis("bias", f"The biases should all start at {right_biases.flat[0]:g}.")
        elif np.ptp(right_biases) and not 0.5 < biases.std() / right_biases.std() < 2:
            yield Diagnosis("bias", f"The biases should have a spread of about {right_biases.std():.2g}.")
    if not agrees(found[1], found[0]) or (
        agrees(found[2], found[0]) and not agrees(expected[2], expected[0])
    ):
        advice = (
            "Draw from `rng`, not from `np.random` or a generator of your own, so that a run can be repeated."
        )
        yield Diagnosis("rng", "The weights do not come from `rng`.", advice)


def _of_weights(found: Array, expected: Array, inputs: int, units: int) -> Iterator[Diagnosis]:
    spread, wanted = found.std(), expected.std()
    if np.ptp(expected) == 0:
        if not agrees(found, expected):
            yield Diagnosis("spread", f"The weights should all start at {expected.flat[0]:g}.")
        return
    if len(np.unique(found)) <= max(inputs, units):
        advice = "Units that start alike stay alike. Draw a number for each weight."
        yield Diagnosis("alike", "Many of the weights are equal.", advice)
    if abs(found.mean() - expected.mean()) > _MEAN * max(wanted, spread):
        advice = "`rng.random` draws from 0 to 1. `rng.normal` takes the mean first, and then the spread."
        yield Diagnosis("mean", f"The weights lie around {found.mean():.2g}, not around 0.", advice)
    if abs(spread / wanted - 1) > _SPREAD:
        causes = {
            wanted**2: "That is the variance. The spread is its square root.",
            1.0: "The random numbers are not scaled at all.",
            1 / wanted: "The fraction is upside down.",
            wanted * np.sqrt(inputs / units): "It should depend on the number of inputs, not of units.",
            wanted / np.sqrt(2): "A 2 is missing under the root.",
        }
        cause = next((text for value, text in causes.items() if abs(spread / value - 1) < _SPREAD), "")
        message = (
            f"With {inputs} inputs and {units} units, the weights’ spread is {spread:.2g}, not {wanted:.2g}."
        )
        yield Diagnosis("spread", message, cause or "Compare your scale with the formula.")
    if abs(_tails(found) - _tails(expected)) > _TAILS:
        advice = "`rng.normal` draws from a bell curve, and `rng.uniform` evenly between two limits."
        yield Diagnosis("distribution", "The weights come from the wrong kind of distribution.", advice)


def _tails(weights: Array) -> float:
    """3 for a bell curve, and 1.8 for an even spread."""
    return float(np.mean((weights - weights.mean()) ** 4) / weights.var() ** 2)
