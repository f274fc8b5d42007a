"""The program gives the losses of the built-in run, whatever the settings."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

import nnlib
from nn_playground.code.program import FUNCTIONS, Design, excerpt, program
from nn_playground.code.shapes import SHAPES
from nnlib.formula import custom_activation
from nnlib.formula.functions import FUNCTIONS as FORMULA_FUNCTIONS
from nnlib.randomness import stream

SIZES = (4, 6, 5, 3)
BASE = Design(head="softmax", optimizer="adam")
FORMULAS = [
    *(f"{name}(z * z / 20 + 0.1)" for name, each in FORMULA_FUNCTIONS.items() if len(each.slopes) == 1),
    *("z", "2", "-z % 3 - 1 / (2 + z * z)", "where(z > 0, sqrt(z + 1), 0.1 * z)", "max(z, min(z / 9, 1))"),
    *("abs(z) ** 1.5 + 1.1 ** z", "z * (z > 0) - (z < -1)"),
]
DESIGNS = [
    *(BASE._replace(activation=name) for name in nnlib.ACTIVATIONS),
    *(BASE._replace(activation="custom", formula=text) for text in FORMULAS),
    *(BASE._replace(head=name, is_squared=squared) for name in nnlib.HEADS for squared in (False, True)),
    *(BASE._replace(optimizer=name) for name in nnlib.OPTIMIZERS),
    *(BASE._replace(init=name) for name in nnlib.INITIALIZERS),
]


def loaded(*sources):
    names = {}
    for source in sources:
        exec(source, names)
    return names


def built_in_losses(design, x, y):
    head = nnlib.HEADS[design.head]
    head = nnlib.with_squared_loss(head) if design.is_squared else head
    activation = custom_activation(design.formula) if design.formula else design.activation
    state = nnlib.State(nnlib.make_network(SIZES, head, activation, design.init))
    for _ in range(20):
        state = nnlib.train_step(state, nnlib.Examples(x, y), nnlib.Recipe(design.optimizer, 0.01, None))
        yield nnlib.evaluate(state.network, nnlib.Examples(x, y)).loss


def losses(names, x, y):
    layers = [
        names["start_weights"](*pair, stream(1, "weights", i)) for i, pair in enumerate(pairwise(SIZES))
    ]
    memories = [({}, {}) for _ in layers]
    for _ in range(20):
        layers = names["train_step"](layers, memories, x, y, 0.01)
        yield names["loss"](names["forward"](layers, x)[-1], y)


def examples():
    rng = np.random.default_rng(0)
    return rng.normal(size=(7, SIZES[0])), np.eye(3)[rng.integers(3, size=7)]


@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: " ".join(map(str, design)))
def test_the_losses_are_those_of_the_built_in_run_in_every_convention(design):
    x, y = examples()
    expected = list(built_in_losses(design, x, y))
    for name, shapes in SHAPES.items():
        names = loaded(program(design._replace(shapes=name)))
        assert list(losses(names, shapes.examples(x), shapes.examples(y))) == pytest.approx(
            expected, abs=1e-9
        )


def test_a_function_of_the_students_replaces_its_namesake_and_the_others_call_it():
    own = "def activation(z): return np.tanh(z)\ndef activation_slope(z): return 1 / np.cosh(z) ** 2"
    expected = list(built_in_losses(BASE._replace(activation="tanh"), *examples()))
    assert list(losses(loaded(program(BASE), own), *examples())) == pytest.approx(expected, abs=1e-9)


def test_it_holds_only_what_it_uses_and_runs_without_nnlib():
    assert [name for name in loaded(program(Design())) if name[0] != "_"] == [
        *("np", "normal", *FUNCTIONS, "train_step")
    ]
    text = program(BASE._replace(activation="gelu"))
    script = f"import sys\nsys.modules['nnlib'] = None\n{text}\nprint(activation(np.ones(1)).round(4))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[0.8413]\n"
    assert "Array" not in text


def test_an_excerpt_has_its_helpers_and_none_of_the_other_functions():
    assert {name for name in loaded(excerpt(BASE, ["loss", "forward"])) if name[0] != "_"} == {
        *("log_softmax", "loss", "forward")
    }
    assert "backward" not in loaded(program(BASE, without=("backward",)))
