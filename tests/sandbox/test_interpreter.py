"""Requests and reports, with the guest in this process. test_isolation.py has the real sandbox."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.jobs import finish
from nn_playground.sandbox import wire
from nn_playground.sandbox.interpreter import Call, Line, Other, Rng, Sandbox, Shape, Source
from tests.stand_in import sandbox

PROGRAM = Source("def outer(x):\n    return inner(x)\ndef inner(x):\n    return x", "program", False)


def run(text, *calls, **options):
    return finish(sandbox().fresh().run([PROGRAM, Source(text)], calls, **options))


def test_values_come_back_bit_for_bit():
    array = np.array([[0.1, np.nan, -np.inf], [5e-324, -0.0, 1e308]]).T
    values = [
        None,
        True,
        -3,
        0.1,
        "é ✓\n",
        (1, [2]),
        {"a b": {}},
        array,
        np.zeros((0, 3)),
        np.array(2),
        array > 0,
    ]
    for value, result in zip(
        values, run("", *(Call("outer", [each]) for each in values)).results, strict=True
    ):
        assert repr(result.value) == repr(value)


def test_other_values_are_only_named():
    [result] = run(
        "def f(): return iter([]), np.array([None]), {1: 2}, 10**5000, np.float32(2)", Call("f")
    ).results
    assert result.value == (
        Other("list_iterator"),
        Other("array of object"),
        Other("dict"),
        Other("int"),
        2.0,
    )


def test_a_later_function_replaces_an_earlier_one_and_shows_what_it_did():
    text = "print('loaded')\ndef inner(x):\n    x += 1\n    y = x.T\n    print(y.sum())\n    return y[0]"
    report = run(text, *[Call("outer", [np.zeros((2, 3))])] * 2, shapes=True)
    assert (report.printed, report.defined) == ("loaded\n", (("outer", "inner"), ("inner",)))
    for result in report.results:
        assert (result.value.tolist(), result.printed, result.arguments[0].sum()) == ([1, 1], "6.0\n", 6)
        noted = [(2, "x", (2, 3)), (4, "y", (3, 2)), (6, "return", (2,))]
        assert result.shapes == tuple(Shape("your code", *each) for each in noted)


def test_a_generator_arrives_in_its_state():
    rng = np.random.default_rng([1, 2])
    rng.random(3)
    calls = [Call("f", [Rng(seed)]) for seed in (7, rng.bit_generator.state)]
    found = [result.value for result in run("def f(rng): return rng.random()", *calls).results]
    assert found == [np.random.default_rng(7).random(), rng.random()]


def test_a_traceback_has_only_the_shown_lines():
    bad, good = run(
        "def inner(x):\n    return np.ones(2) @ x", *(Call("outer", [np.ones(n)]) for n in (3, 2))
    ).results
    assert bad.failure.lines == (Line("your code", 2, "inner", "return np.ones(2) @ x"),)
    assert bad.failure.text.startswith("Line 2: ValueError: matmul")
    assert good.value == 2


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("x = 1\ndef f(:", "syntax", "Line 2: SyntaxError"),
        ("\nimport torch", "syntax", "Line 2: SyntaxError: torch cannot be imported here"),
        ("raise SystemExit", "exception", "Line 1: SystemExit"),
        ("def f(): f()\nf()", "recursion", "Line 1: The calls went too deep"),
        ("np.ones((10**9, 10**8))", "memory", "Line 1: The code asked for too much memory"),
    ],
)
def test_source_that_cannot_be_loaded_says_why(text, kind, words):
    failure = run(text, Call("f")).failure
    assert (failure.kind, failure.text[: len(words)]) == (kind, words)


def test_endless_printing_is_cut_and_ends_the_batch():
    results = run("def f():\n    while True: print('again')", Call("f"), Call("f"), seconds=0.3).results
    assert [result.failure.kind for result in results] == ["time", "time"]
    assert len(results[0].printed) == wire.MOST_PRINTED + 1


def test_a_kept_interpreter_is_replaced_for_another_owner():
    box, sources = sandbox(), [Source("seen = []\ndef f():\n    seen.append(1)\n    return len(seen)")]
    counts = [finish(box.kept("role", owner).run(sources, [Call("f")])).results[0].value for owner in "aab"]
    assert counts == [1, 2, 1]


def forged(text):
    def send(_):
        yield
        return {"text": text}

    return finish(Sandbox(send).fresh().run([Source("pass")], [Call("f", [1])]))


@pytest.mark.parametrize(
    "text",
    ["", "l1 " * 100_000, "n " * 10**6, "l999999999999", "a|O:1:AAAAAAAAAAA=", "a<f8:0,99999999:"],
    ids=len,
)
def test_a_forged_reply_is_a_failure(text):
    assert forged(text).failure


WORDS = wire.write(
    (None, "", [["f"]], [((1, [1]), "", [(0, 1, "x", (2,))], ("time", "", [(0, 1, "f")]))])
).split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.integers(0, len(WORDS) - 1),
        st.sampled_from(
            [*WORDS, "finf", "fnan", "i-9", "d0", "l0", "r n", wire.write(np.ones(2)), "i" + "9" * 40]
        ),
        max_size=3,
    )
)
def test_no_reply_can_raise_outside(changes):
    report = forged(" ".join(changes.get(index, word) for index, word in enumerate(WORDS)))
    assert report.failure or len(report.results) == 1
