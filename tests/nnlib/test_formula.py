import ast
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nnlib import ACTIVATIONS, Recipe, State, make_dataset, make_network, train
from nnlib.formula import FormulaError, check_slope, curve_dataset, custom_activation, parse
from nnlib.formula.functions import FUNCTIONS, OPERATORS
from tests.nnlib.cases import QUICK
from tests.nnlib.formulas import FORMULAS, random_formula

pytestmark = pytest.mark.filterwarnings("error")

Z = np.arange(-40, 41) / 8


def run(source, z, **names):
    with np.errstate(all="ignore"):
        return eval(source, {"np": np, "z": z, **names})


def mistake(function, text):
    with pytest.raises(FormulaError) as caught:
        function(text)
    return caught.value


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_means_what_was_typed_and_so_does_its_source(text):
    formula, meant = parse(text), FORMULAS[text]
    assert_allclose(formula.value(Z), meant(Z), atol=1e-12)
    assert_allclose(run(formula.source("numpy"), Z), meant(Z), atol=1e-12)
    z, h = Z + 0.013, 1e-6  # off the kinks
    assert_allclose(formula.slope(z), (1.0 * meant(z + h) - meant(z - h)) / (2 * h), rtol=1e-6, atol=1e-6)


def test_the_source_reads_as_one_would_write_it():
    assert parse("(Z) * Sin(2*z)^2").source("numpy") == "z * np.sin(2 * z) ** 2"
    assert parse("where(x > 0, x, 1)", "x").source("torch") == "torch.where(x > 0, x, x.new_tensor(1.0))"


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("", "", "Type a formula in z"),
        ("2z", "z", "as in 2 * z (at character 2)"),
        ("z sin(z)", "sin", "as in z * sin"),
        ("(z + 1)(z - 1)", "(", "operator is missing"),
        ("z +", "", "is missing (at the end)"),
        ("z * * 2", "*", "is missing"),
        ("z // 2", "/", "is missing"),
        ("sin()", ")", "is missing"),
        ("sin z", "sin", "as in sin(z)"),
        ("sin(z", "(", "never closed"),
        ("z)", ")", "closes nothing"),
        ("x + 1", "x", "The variable is z"),
        ("np.sine(z)", "np.sine", "not one of the functions: abs, arctan"),
        ("max(z)", "max(z)", "takes 2 arguments, not 1"),
        ("0,5 * z", ",", "decimals with a point"),
        ("z²³", "²", "with ^"),
        ("|z|", "|", "abs(z)"),
        ("z if z > 0 else 0", "if", "where(z > 0, z, 0)"),
        ("0 < z < 1", "<", "multiply them"),
        ("where((z > 0) & (z < 1), z, 0)", "&", "multiply them"),
        ("where(z = 0, 1, z)", "=", "write =="),
        ("z + 1/0", "1/0", "not a finite number"),
        ("z + 9^9^9", "9^9^9", "not a finite number"),
        ("1e999", "1e999", "not a finite number"),
        ("z.__class__", ".", "has no meaning"),
        ("__import__('os')", "__import__", "not one of the functions"),
        ("z negative z", "negative", "operator is missing"),
        ("z" + " " * 199 + "!", "!", "at most 200 characters"),
        ("1 + log(z)", "log(z)", "“log(z)” is not finite at z = 0 (at character 5)"),
        ("z + sin(z) / z", "sin(z) / z", "not finite at z = 0"),
        ("1 / (z - 0.3)", "1 / (z - 0.3)", "not finite at z = 0.3"),
        ("2 * sqrt(z + 10)", "sqrt(z + 10)", "The slope of “sqrt(z + 10)” is not finite at z = -10"),
        ("where(z > -3, log(z + 3), sqrt(z))", "sqrt(z)", "not finite at z = -3"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, marked, words):
    error = mistake(custom_activation, text)
    assert text[error.start : error.end] == marked
    assert words in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 99 + "z" + ")" * 99,
        "(" * 200,
        "-" * 199 + "z",
        "z" + "+z" * 99,
        "z" + "^z" * 99,
        "abs(" * 39 + "z" + ")" * 39,
    ],
)
def test_deep_nesting_is_refused(text):
    assert "at most 32 operations" in mistake(parse, text).reason


def test_a_value_that_training_reaches_later_can_be_explained():
    custom_activation("log(z + 20)")
    error = mistake(lambda text: parse(text).check(np.array([[np.nan, 1], [-25, -30]])), "log(z + 20)")
    assert error.reason == "“log(z + 20)” is not finite at z = -25."


def test_a_flat_end_has_slope_zero_even_where_a_part_overflows():
    assert parse("1 / (1 + exp(-z))").slope(np.array([-1000.0, 1000.0])).tolist() == [0, 0]


WORDS = [*FUNCTIONS, *OPERATORS, *"zzzz(((())),,.012e²π−|= ", "np.", "1e308", "clip", "f(z)="]


@settings(QUICK, max_examples=600)
@given(st.text(max_size=20) | st.lists(st.sampled_from(WORDS), max_size=12).map("".join))
def test_any_text_gives_an_activation_or_a_message(text):
    try:
        activation = custom_activation(text)
    except FormulaError as error:
        assert 0 <= error.start <= error.end <= len(text)
    else:
        assert np.isfinite(activation.value(np.arange(-10.0, 11))).all()


def test_damaged_formulas_give_a_message_or_source_with_only_known_names():
    rng, accepted = np.random.default_rng(1), 0
    for _ in range(4000):
        text = rng.choice(list(FORMULAS))
        start = rng.integers(len(text) + 1)
        text = text[:start] + rng.choice(["", *WORDS]) + text[start + rng.integers(4) :]
        try:
            formula = parse(text)
        except FormulaError as error:
            assert 0 <= error.start <= error.end <= len(text)
            continue
        accepted += 1
        for library, module in [("numpy", "np"), ("torch", "torch")]:
            nodes = ast.walk(ast.parse(formula.source(library)))
            assert {node.id for node in nodes if isinstance(node, ast.Name)} <= {"z", module, "float"}
        assert formula.value(Z).shape == formula.slope(Z).shape == Z.shape
    assert accepted > 200


def test_random_formulas_agree_with_python_and_with_finite_differences():
    rng, compared = np.random.default_rng(2), 0
    functions = {name: function.value for name, function in FUNCTIONS.items()}
    for _ in range(600):
        if not (formula := random_formula(rng)):
            continue
        z, h = rng.uniform(-2, 2, 20), 1e-6
        value = formula.value(z)
        tame = np.abs(value) < 1e4
        as_arrays = re.sub(r"\d\.\d", r"(0 * z + \g<0>)", formula.text)
        for source in (as_arrays, formula.source("numpy")):
            assert_allclose(run(source, z, **functions)[tame], value[tame], 1e-6, 1e-6, err_msg=formula.text)
        with np.errstate(all="ignore"):
            left, right = (value - formula.value(z - h)) / h, (formula.value(z + h) - value) / h
            smooth = tame & (np.abs(left - right) < 1e-3)
        assert_allclose(formula.slope(z)[smooth], right[smooth], 1e-3, 2e-3, err_msg=formula.text)
        compared += smooth.sum()
    assert compared > 6000


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("relu", "max(0, z)"),
        ("relu", "z * (z > 0)"),
        ("tanh", "tanh(z)"),
        ("sigmoid", "1 / (1 + exp(-z))"),
        ("step", "z > 0"),
        ("leaky-relu", "where(z > 0, z, 0.01 * z)"),
        ("swish", "z * sigmoid(z)"),
    ],
)
def test_a_typed_activation_is_judged_and_trains_like_the_built_in_one(name, text):
    both, data = (ACTIVATIONS[name], custom_activation(text)), make_dataset("moons")
    assert len({(each.bounds, each.can_die, each.init) for each in both}) == 1
    ends = [train(State(make_network((2, 5, 1), data.head, each)), data.train, Recipe(), 20) for each in both]
    assert_allclose(*(end.network.parameters for end in ends), atol=1e-9)


@pytest.mark.parametrize("text", ["sin(z)", "exp(-z^2)", "1", "exp(z)"])
def test_only_a_function_that_flattens_out_at_two_levels_can_saturate(text):
    assert custom_activation(text).bounds is None


@pytest.mark.parametrize(
    ("text", "typed", "ranges"),
    [
        ("z * sin(z)", "sin(z) + z * cos(z)", []),
        ("sin(100 * z)", "100 * cos(100 * z)", []),
        ("exp(3 * z) + 1000", "3 * exp(3 * z)", []),
        ("max(0, z)", "z >= 0", []),
        ("abs(z)", "z / abs(z)", []),
        ("z > 0", "0", []),
        ("z^2", "z", [(-5, 5)]),
        ("z^2", "2.01 * z", [(-5, 5)]),
        ("max(0, z)", "1", [(-5, -0.01)]),
        ("clip(z, -1, 1)", "1", [(-5, -1.01), (1.01, 5)]),
        ("sin(300 * z)", "cos(300 * z)", [(-5, 5)]),
    ],
)
def test_a_typed_slope_is_shown_where_it_disagrees(text, typed, ranges):
    assert check_slope(custom_activation(text), typed).ranges == ranges


def test_the_messages_about_a_typed_slope():
    assert check_slope(ACTIVATIONS["relu"], "where(z > 0, z, 0)").message == (
        "Your slope disagrees with a finite difference from z = 0.01 to 5. "
        "At z = 5, yours is 5 and the finite difference is 1."
    )
    assert "agrees" in check_slope(ACTIVATIONS["tanh"], "1 - tanh(z)^2").message.split()
    assert "not finite" in mistake(lambda typed: check_slope(ACTIVATIONS["tanh"], typed), "log(z)").reason


def test_a_curve_has_the_points_and_the_noise_of_the_built_in_curves():
    typed, built_in = curve_dataset("sin(pi * x)", 30, 20, 0.1, 4), make_dataset("sine", 30, 20, 0.1, seed=4)
    assert_array_equal(typed.train, built_in.train)
    assert_array_equal(typed.test, built_in.test)
    assert (typed.head, typed.inputs, typed.outputs) == (built_in.head, built_in.inputs, built_in.outputs)


def test_a_curve_needs_finite_values_of_a_sane_size_but_no_slope():
    assert curve_dataset("sqrt(1 - x^2)").train.y.shape == (400, 1)
    assert "not finite at x = 0" in mistake(curve_dataset, "1 / x").reason
    assert "must stay within" in mistake(curve_dataset, "exp(100 * x)").reason
    assert "The variable is x" in mistake(curve_dataset, "sin(z)").reason
