"""Checks of a student's functions. The sandbox runs them, and the verdict is reached here."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256

from nnlib.heads import Head

from ..jobs import Job
from ..refusal import Refusal
from ..sandbox.interpreter import Call, Interpreter, Report, Result, Rng, Sandbox, Source
from ..settings.schema import Settings
from .cases import Case, cases_of
from .comparing import MEASURED, any_numbers, is_like, is_sequence, leaves
from .exercise import KNOWN, Exercise
from .feedback import Check, Feedback
from .program import FUNCTIONS, Design, design_of, program
from .reference import probes, reference, result_of
from .slips import Diagnosis
from .verdict import SOURCE, Trial, refused, verdict

_GRADIENT_OF = {
    "activation": "activation_slope",
    "linear": "linear_backward",
    "loss": "loss_gradient",
    "forward": "backward",
}
_FORWARD_OF = {gradient: function for function, gradient in _GRADIENT_OF.items()}
_OWN_CASES = 6  # for a function whose inputs the lesson makes
_NOT_CODE = re.compile(r'''#.*|"""[\s\S]*?"""|'{3}[\s\S]*?'{3}|".*?"|'.*?\'''')

Cases = Mapping[str, Sequence[Case]]  # by the function that they check


class BrokenSolution(Refusal):
    """The fault is the lesson's, so it is held against no student."""


def check(sandbox: Sandbox, source: str, settings: Settings, head: Head) -> Job[Feedback]:
    with sandbox.fresh() as python:
        return (yield from check_freely(python, source, design_of(settings, head)))


def check_exercise(sandbox: Sandbox, exercise: Exercise, source: str, earlier: str = "") -> Job[Feedback]:
    teacher = sandbox.kept("solution", exercise.solution + exercise.inputs)
    with sandbox.fresh() as student:
        return (yield from compare(student, teacher, exercise, source, earlier))


def compare(
    student: Interpreter, teacher: Interpreter, exercise: Exercise, source: str, earlier: str, use: str = ""
) -> Job[Feedback]:
    """The inputs come from the source and the `use`. So they repeat, yet no source can be fitted to them."""
    design = exercise.design
    seed = int.from_bytes(sha256(f"{use}\n{earlier}\n{source}".encode(errors="replace")).digest()[:6])
    cases, expected = yield from _solved(teacher, exercise, seed)
    sources = _sources(design, source, earlier, tuple(exercise.functions))
    first = yield from student.run(
        sources, _calls({name: each[:1] for name, each in cases.items()}), shapes=not use
    )
    if first.failure:
        return _feedback(first, [])
    found = {name: [result] for name, result in zip(cases, first.results, strict=True)}
    rest = {name: each[1:] for name, each in cases.items() if not _is_cut_short(first)}
    for name, results in (yield from _results(student, sources, rest)).items():
        found[name] += results
    checks = []
    for name in exercise.functions:
        if exercise.is_secret:
            check = _runs(name, cases[name], found[name], design)
        else:
            trials = list(map(Trial, cases[name], found[name], expected[name]))
            check = verdict(name, trials, design, f"`{name}` is right.")
        if name not in first.defined[-2]:
            advice = "Keep the name in the `def` line, and begin that line at the left edge."
            check = refused(name, Diagnosis("missing", f"There is no function called `{name}`.", advice))
        elif check.passed and (word := _forbidden(exercise, source)):
            advice = "The numbers are right, but this exercise is about another way to get them."
            advice = "" if exercise.is_secret else advice
            check = refused(name, Diagnosis("forbidden", f"Write it without `{word}`.", advice))
        checks.append(check)
    return _feedback(first, checks)


def _runs(name: str, cases: Sequence[Case], found: Sequence[Result], design: Design) -> Check:
    """With no solution to compare it with."""
    if failed := [Trial(case, each, each) for case, each in zip(cases, found, strict=False) if each.failure]:
        return verdict(name, failed, design, "")
    if not all(leaves(each.value) for each in found):
        return refused(name, Diagnosis("nothing", f"`{name}` returns no numbers yet."))
    return Check(name, True, f"`{name}` runs. Whether it is right is judged after you hand in.")


def check_freely(python: Interpreter, source: str, design: Design) -> Job[Feedback]:
    """Any activation, loss or update is allowed, as long as each gradient fits its forward function."""
    sources = _sources(design, source)
    loaded = yield from python.run(sources)
    if loaded.failure:
        return _feedback(loaded, [])
    own = [name for name in FUNCTIONS if name in loaded.defined[-2]]
    names = dict.fromkeys([*own, *(_GRADIENT_OF[name] for name in own if name in _GRADIENT_OF)])
    cases = {name: _free_cases(name, design) for name in names}
    first = yield from python.run(sources, _calls({name: cases[name][:1] for name in own}), shapes=True)
    if first.failure or _is_cut_short(first):
        return _feedback(first, [])._replace(failure=first.failure or first.results[-1].failure)
    measures = {
        _FORWARD_OF[name] + " differences": [
            case._replace(function=f"_measured_{name}") for case in cases[name]
        ]
        for name in names
        if name in _FORWARD_OF
    }
    found = yield from _results(python, sources, cases | measures)
    checks = {name: _free_verdict(name, design, cases[name], found) for name in names}
    for name, gradient in _GRADIENT_OF.items():
        if name in own and gradient not in own and checks[name].passed and not checks[gradient].passed:
            message = f"The built-in `{gradient}` is not the gradient of your `{name}`."
            advice = f"If the change is meant, write `{gradient}` too. Training follows the gradient."
            checks[name] = refused(name, Diagnosis("gradient", message, advice))
    return _feedback(first._replace(printed=loaded.printed), [checks[name] for name in own])


def _free_cases(name: str, design: Design) -> list[Case]:
    cases = [case for case in cases_of(name, design, 1) if not case.is_huge]
    # The sums must come from the student's own forward pass. Differences are slow, so two networks do.
    return [case._replace(function="_both_passes") for case in cases[:2]] if name == "backward" else cases


def _free_verdict(
    name: str, design: Design, cases: Sequence[Case], found: Mapping[str, list[Result]]
) -> Check:
    shapes = [Result(any_numbers(each.value)) for each in _built_in(design, cases)]
    trials = list(map(Trial, cases, found[name], shapes))
    if name not in _FORWARD_OF:
        return verdict(name, trials, design, f"`{name}` gives finite numbers in the right shapes.")
    forward, measured = _FORWARD_OF[name], found[f"{_FORWARD_OF[name]} differences"]
    if not all(
        is_like(each.value, trial.expected.value) for each, trial in zip(measured, trials, strict=True)
    ):
        message = f"`{name}` cannot be checked until `{forward}` works."
        return refused(name, Diagnosis("forward", message))
    trials = [
        trial._replace(expected=Result(each.value), tolerance=MEASURED)
        for trial, each in zip(trials, measured, strict=True)
    ]
    return verdict(name, trials, design, f"`{name}` agrees with central differences of `{forward}`.")


def _solved(
    teacher: Interpreter, exercise: Exercise, seed: int
) -> Job[tuple[Cases, dict[str, list[Result]]]]:
    """The cases, and what the solution gives for each."""
    design = exercise.design
    sources = _sources(design, exercise.solution, exercise.inputs, names=("the solution", "the inputs"))
    seeds = [0, *range(seed, seed + _OWN_CASES - 1)]
    makers = {
        name: [Case(f"{name}_inputs", {"rng": Rng(each)}) for each in seeds]
        for name in exercise.functions
        if name not in KNOWN
    }
    made = _sound((yield from _results(teacher, sources, makers)))
    cases = {
        name: [_own_case(name, exercise, each.value) for each in made[name]]
        if name in made
        else cases_of(name, design, seed)
        for name in exercise.functions
    }
    if exercise.is_secret:
        return cases, {}
    if exercise.solution:
        return cases, _sound((yield from _results(teacher, sources, cases)))
    return cases, {name: _built_in(design, each) for name, each in cases.items()}


def _own_case(name: str, exercise: Exercise, made: object) -> Case:
    values = made if isinstance(made, tuple) and is_sequence(made) else (made,)
    signature = re.search(rf"^def {name}\((.*)\)", exercise.solution or exercise.starter, re.MULTILINE)
    names = re.findall(r"(?:^|,)\s*(\w+)", signature[1] if signature else "")
    if len(set(names)) < len(values):
        names = [f"argument {place + 1}" for place in range(len(values))]
    return Case(name, dict(zip(names, values, strict=False)))


def _sound(results: dict[str, list[Result]]) -> dict[str, list[Result]]:
    for name, each in results.items():
        for result in each:
            if result.failure or result.value is None:
                reason = result.failure.text if result.failure else "Nothing is returned."
                raise BrokenSolution(f"The lesson’s own solution or inputs for {name} do not work. {reason}")
    return results


def _built_in(design: Design, cases: Sequence[Case]) -> list[Result]:
    return [result_of(reference(design), case.function, case.arguments.values()) for case in cases]


def _sources(
    design: Design,
    source: str,
    earlier: str = "",
    without: tuple[str, ...] = (),
    names: tuple[str, str] = (SOURCE, "your earlier code"),
) -> list[Source]:
    return [
        Source(program(design, without), "program", is_shown=False),
        Source(earlier, names[1]),
        Source(source, names[0]),
        Source(probes(design, measures=not without), "probes", is_shown=False),
    ]


def _calls(cases: Cases) -> list[Call]:
    return [Call(case.function, [*case.arguments.values()]) for each in cases.values() for case in each]


def _results(python: Interpreter, sources: list[Source], cases: Cases) -> Job[dict[str, list[Result]]]:
    """In one round trip, or in none if there is nothing to ask."""
    calls = _calls(cases)
    report = (yield from python.run(sources, calls)) if calls else Report()
    results = iter(report.results or [Result(failure=report.failure)] * len(calls))
    return {name: [next(results) for _ in each] for name, each in cases.items()}


def _is_cut_short(report: Report) -> bool:
    """To go on would only wait for the same limit again."""
    return any(each.failure and each.failure.kind in ("time", "stopped") for each in report.results)


def _forbidden(exercise: Exercise, source: str) -> str | None:
    words = set(re.findall(r"\w+|\S", _NOT_CODE.sub(" ", source)))
    return next((word for word in exercise.forbidden if word in words), None)


def _feedback(report: Report, checks: Sequence[Check]) -> Feedback:
    """Prints and shapes are those of the small example."""
    shapes: dict[int, dict[str, tuple[int, ...]]] = {}
    for each in (shape for result in report.results for shape in result.shapes if shape.source == SOURCE):
        shapes.setdefault(each.line, {}).setdefault(each.name, each.shape)
    beside = tuple((line, ", ".join(map(str, made.values()))) for line, made in sorted(shapes.items()))
    printed = "".join([report.printed, *(result.printed for result in report.results)])
    return Feedback(tuple(checks), report.failure, printed, beside)
