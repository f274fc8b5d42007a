"""Checks outside an exercise, and what every check shows."""

import numpy as np
import pytest

import nnlib
from nn_playground.code.checker import check_exercise, check_freely
from nn_playground.code.exercise import KNOWN, Exercise, solution_of
from nn_playground.code.program import FUNCTIONS, Design, program
from nn_playground.code.shapes import SHAPES
from nn_playground.code.slips import SLIPS, wrong_versions
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal
from nn_playground.sandbox import wire
from nn_playground.sandbox.interpreter import Sandbox
from tests.stand_in import Pool, sandbox

BINARY = Design(head="binary", optimizer="adam")
TANH = "def activation(z):\n    return np.tanh(z)\n"
ABSOLUTE = "def loss(a, y): return np.mean(abs(a - y))\ndef loss_gradient(a, y): return np.sign(a - y)"
NO_SLOPE = """def backward(layers, x, sums, grad):
    inputs = [x] + [activation(z) for z in sums[:-1]]
    found = []
    for i in reversed(range(len(layers))):
        weights, biases = layers[i]
        found.insert(0, (grad.T @ inputs[i], grad.sum(axis=0)))
        grad = grad @ weights
    return found
"""
SPREAD = Exercise(
    ["spread"],
    "",
    BINARY,
    "def spread(a, axis):\n    return {'low': a.min(axis), 'high': a.max(axis), 'name': 'range'}",
    "def spread_inputs(rng):\n    return rng.normal(size=(3, 4)), int(rng.integers(2))",
)


def freely(source, design=BINARY):
    return finish(check_freely(sandbox().fresh(), source, design))


def mistakes(feedback):
    return {each.function: "right" if each.passed else each.mistake for each in feedback.checks}


def answered(function, source, design=BINARY):
    return finish(check_exercise(sandbox(), Exercise([function], "", design), source))


@pytest.mark.parametrize(
    "design",
    [
        *(BINARY._replace(activation=name) for name in nnlib.ACTIVATIONS),
        *(
            Design(head=head, is_squared=squared, optimizer=optimizer, init=init, shapes=shapes)
            for shapes in SHAPES
            for head, squared, optimizer, init in [
                ("regression", False, "sgd", "zero"),
                ("softmax", False, "momentum", "pytorch"),
                ("softmax", True, "rmsprop", "uniform"),
                ("multi-label", True, "adam", "xavier"),
            ]
        ),
    ],
    ids=lambda design: " ".join(map(str, design)),
)
def test_the_program_passes_its_own_checks(design):
    assert mistakes(freely(program(design), design)) == dict.fromkeys(FUNCTIONS, "right")
    exercise = Exercise(KNOWN, "", design)
    feedback = finish(check_exercise(sandbox(), exercise, solution_of(exercise)))
    assert mistakes(feedback) == dict.fromkeys(KNOWN, "right")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (TANH + "def activation_slope(z): return 1 - np.tanh(z) ** 2", ["right", "right"]),
        (TANH + "def activation_slope(z): return 1 - z ** 2", ["right", "slope of activation"]),
        (TANH + "def activation_slope(z): return np.tanh(z) ** 2 - 1", ["right", "sign"]),
        (TANH, ["gradient"]),
        ("def activation(z): return np.sqrt(z)", ["nan"]),
        ("def activation(z): pass\ndef activation_slope(z): return z", ["nothing", "forward"]),
        ("def update(p, g, memory, rate): return p - rate * np.sign(g)", ["right"]),
        ("def update(p, g, memory, rate):\n p -= rate * g\n return p", ["in place"]),
        ("def update(p, g, memory, rate):\n memory['f'] = print\n return p - g", ["memory"]),
        ("def start_weights(inputs, units, rng): return np.eye(units, inputs), np.ones(units)", ["right"]),
        ("def start_weights(a, b, rng): return np.ones((a, b)), np.ones(b)", ["transposed"]),
        ("def linear(x, w, b): return x @ w.T - b", ["gradient"]),
        ("def forward(layers, x): return [x := linear(x, *each) for each in layers]", ["gradient"]),
        (
            ABSOLUTE + " / y.size",
            ["right", "right"],
        ),
        (
            ABSOLUTE,
            ["right", "sum for mean"],
        ),
        (NO_SLOPE, ["no slope"]),
        ("def helper(): pass", []),
    ],
)
def test_any_rule_is_allowed_if_its_gradient_fits(source, expected):
    assert list(mistakes(freely(source)).values()) == expected


def test_a_wrong_gradient_is_shown_beside_the_right_one_and_marked_on_the_diagram():
    feedback = answered("backward", NO_SLOPE)
    [check] = feedback.checks
    assert check.rights == ("All the shapes are right.", "The output layer’s gradients are right.")
    assert check.wrong_arrays == ("hidden weights", "hidden biases")
    sums, own, expected = check.tables
    # Just those units are wrong whose sum is below 0 for some example.
    assert own.wrong.tolist() == (sums.values < 0).any(axis=0).tolist()
    assert own.wrong.tolist() == (~np.isclose(own.values, expected.values)).tolist()
    assert dict(feedback.shapes)[5] == "(6, 5), (6,)"


def test_an_exception_has_only_the_students_lines_and_prints_are_kept():
    source = "print('loaded')\ndef helper(x, w):\n    return x @ w\n"
    source += "def linear(x, w, b):\n    print(x.shape)\n    return helper(x, w)"
    feedback = answered("linear", source)
    [check] = feedback.checks
    assert (check.mistake, check.line, feedback.printed) == ("product", 3, "loaded\n(3, 4)\n")
    assert check.traceback.splitlines()[:2] == [
        "Line 6 of your code: return helper(x, w)",
        "Line 3 of your code: return x @ w",
    ]
    assert freely("def linear(x)\n    pass").failure.text.startswith("Line 1: SyntaxError")


def test_an_exercise_is_not_answered_by_the_built_in_function():
    assert mistakes(answered("linear", "def liner(x, w, b): return x @ w.T + b")) == {"linear": "missing"}
    assert answered("linear", "old = linear\ndef linear(*given): return old(*given)").failure


@pytest.mark.parametrize(
    ("shapes", "result", "mistake"),
    [
        ("columns", "w @ x + b", "right"),
        ("columns", "(w @ x + b).T", "transposed"),
        ("columns", "w @ x", "bias"),
        ("columns", "x @ w.T + b", "product"),
        ("inputs-first", "x @ w + b", "right"),
        ("inputs-first", "x @ w.T + b", "product"),
    ],
)
def test_an_exercise_follows_the_lessons_convention(shapes, result, mistake):
    feedback = answered("linear", f"def linear(x, w, b): return {result}", Design(shapes=shapes))
    assert mistakes(feedback) == {"linear": mistake}


@pytest.mark.parametrize(
    "result",
    [
        *("None", "'text'", "...", "print", "{}", "[]", "[[], 1]", "(x, x, x)", "10**400", "1j * x", "x > 0"),
        *("np.zeros(0)", "np.zeros((0, 0, 3))", "x * np.nan", "np.array(['a'])", "np.array([None])", "True"),
        *(
            "[None, None]",
            "[(1, 2), ('a', {})]",
            "{'low': x, 'high': [], 'name': x}",
            "np.zeros(2)",
            "np.zeros(3)",
        ),
    ],
)
def test_any_result_at_all_gets_a_verdict(result):
    names = [*KNOWN, "spread"]
    exercises = [Exercise(KNOWN, "", BINARY), SPREAD]
    source = "x = np.ones((3, 2))\n" + "".join(f"def {name}(*_): return {result}\n" for name in names)
    checks = [each for one in exercises for each in finish(check_exercise(sandbox(), one, source)).checks]
    assert len(checks) == len(names) and all(each.message and not each.passed for each in checks)
    assert len(freely(source).checks) == len(FUNCTIONS)


def test_a_solution_runs_in_an_interpreter_of_its_own():
    pool = Pool()

    def send(order):
        yield
        return pool.answer(order)

    source = SPREAD.solution.replace("a.min(axis)", "-(-a).max(axis)")
    assert finish(check_exercise(Sandbox(send), SPREAD, source)).passed
    places = [
        {each["run"] for each in pool.orders if word in str(wire.read(each.get("text", wire.write(""))))}
        for word in ("a.min", "-(-a)")
    ]
    assert [len(each) for each in places] == [1, 1] and places[0] != places[1]
    assert len([each for each in pool.orders if "run" in each]) == 4


def test_any_function_of_arrays_can_be_asked_for():
    [check] = finish(check_exercise(sandbox(), SPREAD, SPREAD.solution.replace("a.max", "-a.max"))).checks
    assert check.message == "Part 'high' of the result has the wrong sign."
    assert [table.title for table in check.tables[2:]] == ["a", "axis"]
    with pytest.raises(Refusal, match=r"lesson’s own solution.*Line 2: NameError"):
        finish(check_exercise(sandbox(), SPREAD._replace(solution="def spread(a, b):\n return c"), ""))


def test_every_known_slip_still_fits_the_programs_text():
    designs = [
        Design(),
        Design(head="softmax", optimizer="adam"),
        Design(head="binary", optimizer="momentum"),
    ]
    for function, slips in SLIPS.items():
        for text in {text for design in designs for _, text in wrong_versions(function, design)}:
            compile(text, function, "exec")
        olds = [each.partition(" => ")[0] for slip in slips for each in slip.versions if " => " in each]
        assert [old for old in olds if not any(old in program(design) for design in designs)] == [], function
