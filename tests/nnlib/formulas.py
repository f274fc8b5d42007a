"""Formulas to test with."""

import numpy as np

from nnlib.formula import FormulaError, parse
from nnlib.formula.functions import FUNCTIONS, OPERATORS

# As they are typed, and as they are meant. Each is finite, with its slope, from −5 to 5.
FORMULAS = {
    "z * sin(z)": lambda z: z * np.sin(z),
    "np.sin(z) + numpy.cos(z) - math.tan(z / 4)": lambda z: np.sin(z) + np.cos(z) - np.tan(z / 4),
    "z^2": lambda z: z * z,
    "-z^2 + 2^-z": lambda z: -(z * z) + 0.5**z,
    "2^z^2 / 1e9": lambda z: 2 ** (z * z) / 1e9,
    "(-2) * z ** 3 - (z - 1)": lambda z: -2 * z**3 - z + 1,
    "1 / 2 * z / (2 * (1 + z²))": lambda z: z / 4 / (1 + z * z),
    "−z³ × 1E−1 ÷ 2 – 3·π": lambda z: -(z**3) / 20 - 3 * np.pi,
    "  f(z) = TANH( Z )\n": np.tanh,
    "max(0, z)": lambda z: np.maximum(z, 0),
    "np.maximum(.1 * z, z) + np.minimum(z, 1.)": lambda z: np.maximum(0.1 * z, z) + np.minimum(z, 1),
    "where(z > 0, z, 0.1*z)": lambda z: np.where(z > 0, z, 0.1 * z),
    "where(z > 0, z ** 1.5, where(z < -1, sqrt(-z), 0))": lambda z: (
        (z > 0) * abs(z) ** 1.5 + (z < -1) * abs(z) ** 0.5
    ),
    "where(z, 1, 2)": lambda z: 1 + (z == 0),
    "(z > 0) - (z <= 0) + z * (z ≥ 1) * (z != 2)": lambda z: (
        np.where(z > 0, 1, -1) + z * ((z >= 1) & (z != 2))
    ),
    "z == 0": lambda z: z == 0,
    "sqrt(relu(z))": lambda z: np.sqrt(np.maximum(z, 0)),
    "1 / (1 + e^-z) + sigmoid(2 * z - 1)": lambda z: 1 / (1 + np.exp(-z)) + 1 / (1 + np.exp(1 - 2 * z)),
    "ln(1 + exp(z)) + softplus(z) + log1p(square(z))": lambda z: (
        2 * np.log(1 + np.exp(z)) + np.log(1 + z * z)
    ),
    "clip(z, -1, 1) + pow(z, 2)": lambda z: np.clip(z, -1, 1) + z * z,
    "abs(z % 2 - 1) + floor(z) + sign(z)": lambda z: np.abs(z % 2 - 1) + np.floor(z) + np.sign(z),
    "atan(z) + sinh(z) / cosh(z) + expm1(z)": lambda z: np.arctan(z) + np.tanh(z) + np.exp(z) - 1,
    "sqrt(2 / pi)": lambda z: 0 * z + np.sqrt(2 / np.pi),
}


def random_text(rng, depth=4):
    """It is also valid Python. Brackets are left out at random, so that the order of operations counts."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(["z", "z", "z", "2.0", "0.7", "1.3"])
    name = rng.choice(list(FUNCTIONS if rng.random() < 0.4 else OPERATORS))
    parts = [random_text(rng, depth - 1) for _ in (FUNCTIONS | OPERATORS)[name].slopes]
    if name in FUNCTIONS:
        return f"{name}({', '.join(parts)})"
    text = OPERATORS[name].numpy.format(*parts)
    if name[0] in "<>=!":
        return f"where({text}, 1.0, 0.0)" if rng.random() < 0.5 else f"(({text}) * 1.0)"
    return f"({text})" if rng.random() < 0.5 else text


def random_formula(rng):
    """None if a constant in it is not finite."""
    try:
        return parse(random_text(rng))
    except FormulaError as error:
        assert "finite" in error.reason or "at most" in error.reason, error.text
        return None
