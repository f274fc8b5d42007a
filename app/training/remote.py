"""One network's conversation with the sandbox: the calls for trainer.py there, and their results, checked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, count
from math import isfinite
from typing import Any

import numpy as np

from nnlib import Examples, State
from nnlib.arrays import Array
from nnlib.randomness import stream
from nnlib.training import next_batch

from ..code.program import program_text
from ..code.shapes import SHAPES
from ..data.mnist import Pixels
from ..jobs import Job
from ..sandbox.interpreter import Call, Failure, Interpreter, Report, Result, Sandbox, Source
from ..settings.code import THIS_EXERCISE, defined_names
from .readings import Own, Pass, Reading, Wants
from .run import MOST_KEPT, Run

_BYTES_AT_ONCE = 1_600_000
_TOKENS = count()
_BROKEN = "The code changed the loop that trains with it."
_MEMORY = (
    f"In update(), memory can hold up to {MOST_KEPT} finite numbers and arrays, each under a name, "
    "and none larger than its parameter."
)


class CodeError(Exception):
    def __init__(self, failure: Failure | str) -> None:
        self.failure = failure if isinstance(failure, Failure) else Failure("exception", failure)


class Remote:
    def __init__(self, sandbox: Sandbox, role: str) -> None:
        self._sandbox, self._role = sandbox, role
        self._setting: tuple[object, ...] = ()
        self._unsent: Iterator[list[Call]] = iter(())  # shared, as a job may be dropped or joined half way
        self._table: object = None
        self._token = self._loads = self._tables = 0
        self.printed = ""

    def load_again(self) -> None:
        """So that the source's own variables start afresh."""
        self._loads += 1

    def ask(self, run: Run, calls: Sequence[Call]) -> Job[Iterator[Result]]:
        """The data go first, if the interpreter lacks them."""
        for _ in range(2):
            if (setting := (run.problem, run.settings.shapes)) != self._setting:
                self._setting, self._token = setting, next(_TOKENS)
                self._unsent = _data_in_parts(run, self._token)
            token = self._token
            while part := next(self._unsent, None):
                list(map(_value, (yield from self.send(run, part))))
            results = yield from self.send(run, [call("holds"), *calls])
            if _value(next(results)) == token:
                return results
            if token == self._token:  # or another job has noticed first
                self._setting = ()
        raise CodeError(_BROKEN)

    def send(self, run: Run, calls: Sequence[Call]) -> Job[Iterator[Result]]:
        """They leave at once."""
        program = program_text(run.settings, run.problem.head)
        earlier, _, own = run.settings.code.rpartition(THIS_EXERCISE)
        sources = [Source(f"{program}# {self._loads}", "program", is_shown=False)]
        sources += [Source(earlier, "your earlier code"), Source(own)]
        return self._results(self._interpreter(run).run(sources, calls), sources)

    def _interpreter(self, run: Run) -> Interpreter:
        # One that has seen a visitor's table must not tell of it later, when a host page is listening.
        table = run.settings.table if run.settings.dataset == "table" else None
        if table is not self._table:
            self._table, self._tables = table, self._tables + 1
        return self._sandbox.kept(self._role, f"{self._tables} {run.settings.code}")

    def _results(self, asking: Job[Report], sources: Sequence[Source]) -> Job[Iterator[Result]]:
        report = yield from asking
        self.printed += report.printed
        if report.failure:
            raise CodeError(report.failure)
        program, earlier, own = (defined_names(source.text) for source in sources)
        if unseen := program.intersection([*report.defined[1], *report.defined[2]]) - earlier - own:
            raise CodeError(f"Define {min(unseen)}() with a def at the very start of a line.")
        return map(self._heard, report.results)

    def _heard(self, result: Result) -> Result:
        self.printed += result.printed
        return result


def _data_in_parts(run: Run, token: int) -> Iterator[list[Call]]:
    shapes, problem = SHAPES[run.settings.shapes], run.problem
    splits = {
        "train": problem.train,
        "test": problem.sample(problem.test),
        "validation": problem.sample(problem.validation),
    }
    part, sent = [call("prepare", token, bool(shapes.example_axis), shapes.has_inputs_first)], 0
    for name, rows in (
        (f"{split} {letter}", getattr(splits[split], letter)) for split in splits for letter in "xy"
    ):
        rows = rows.ink if isinstance(rows, Pixels) else rows
        size = 1 + _BYTES_AT_ONCE // (max(1, rows.shape[1]) * rows.itemsize)
        for at in range(0, len(rows), size):
            part.append(call("keep", name, rows[at : at + size], at > 0))
            if (sent := sent + rows[at : at + size].nbytes) > _BYTES_AT_ONCE:
                yield part
                part, sent = [], 0
    yield part


def call(method: str, *arguments: object) -> Call:
    return Call(f"trainer.{method}", arguments, is_watched=False)


def _value(result: Result) -> Any:
    if result.failure:
        raise CodeError(result.failure)
    return result.value


def _array(value: object, *shape: int) -> Array:
    if not isinstance(value, np.ndarray) or value.shape != shape:
        raise CodeError(_BROKEN)
    return value.astype(float, copy=False)


def parameters_in(result: Result, run: Run) -> Array:
    return _array(_value(result), len(run.network.parameters))


def start_call(run: Run) -> Call:
    sizes, seed = run.network.sizes, run.settings.resolved_weight_seed
    return call(
        "start",
        sizes,
        [stream(seed, "weights", layer).bit_generator.state for layer in range(len(sizes) - 1)],
    )


def resume_call(run: Run) -> Call:
    recipe, network = run.recipe, run.network
    return call(
        "resume",
        network.sizes,
        network.parameters,
        list(run.memories or ()),
        recipe.cut,
        recipe.l1,
        recipe.l2,
    )


def planned(run: Run, steps: int) -> tuple[Run, tuple[object, ...]]:
    """The run after these steps but with its old parameters, and what the sandbox needs to take them."""
    state, recipe, examples, batches, rates = run.state, run.recipe, len(run.problem.train.x), [], []
    for _ in range(steps):
        rows, waiting = next_batch(state, examples, recipe)
        batches.append(rows)
        rates.append(recipe.rate_at(state.step))
        state = State(state.network, state.memory, state.step + 1, state.epoch + (waiting.size == 0), waiting)
    is_full = (recipe.batch or examples) >= examples
    ends, seed = list(accumulate(map(len, batches))), [recipe.seed, run.state.step]
    all_rows = None if is_full else np.concatenate(batches).astype(np.int32)
    return run.at(state), (all_rows, ends, rates, seed if "random" in run.settings.code else None)


def advanced(result: Result, plan: Run) -> tuple[Run, float]:
    """With the seconds that it took."""
    match _value(result):
        case (parameters, list(memories), float(seconds)) if len(memories) == 2 * len(plan.network.layers):
            sizes = [array.size for layer in plan.network.layers for array in layer]
            run = plan.with_parameters(_array(parameters, sum(sizes)))
            return replace(run, memories=tuple(map(_memory, memories, sizes))), seconds
    raise CodeError(_BROKEN)


def _memory(memory: object, size: int) -> dict[str, Any]:
    def is_fit(name: str, value: object) -> bool:
        if isinstance(value, np.ndarray):
            return (
                len(name) <= 100
                and value.ndim <= 2
                and 0 < value.size <= size
                and bool(np.isfinite(value).all())
            )
        return len(name) <= 100 and isinstance(value, int | float) and isfinite(value)

    if (
        not isinstance(memory, dict)
        or len(memory) > MOST_KEPT
        or not all(map(is_fit, memory, memory.values()))
    ):
        raise CodeError(_MEMORY)
    return memory


class Request:
    """The calls that read one run. `parameters` is None for the ones that training has just reached."""

    def __init__(
        self, run: Run, wants: Wants, parameters: Array | None = None, rows: Sequence[Examples] = ()
    ) -> None:
        """`rows` are a training split and a test split to take the place of the samples."""
        own, problem, self._run, self._wants = run.own, run.problem, run, wants
        of_all = [name for name, part in (("logits", Own.FORWARD), ("loss", Own.LOSS)) if own & part]
        of_training = [*of_all, *(("sums", "outputs") if own & Own.FORWARD else ())]
        of_training += ["gradients"] if wants.gradients and own & Own.GRADIENTS else []
        splits = rows or [problem.sample(each) for each in (problem.train, problem.test, problem.validation)]
        self._parts: list[tuple[str, int, list[str]]] = []
        self.calls: list[Call] = []

        def add(name: str, x: object, y: object, count: int, wanted: list[str]) -> None:
            if count and wanted:
                self._parts.append((name, count, wanted))
                self.calls.append(call("read", run.network.sizes, parameters, x, y, count, wanted))

        for name, split in zip(("train", "test", "validation"), splits, strict=False):
            x, y = split if rows else (f"{name} x", f"{name} y")
            add(name, x, y, len(split.x), of_training if name == "train" else of_all)
        if wants.points and own & Own.FORWARD:
            x = "points" if parameters is None else wants.points.inputs
            add("points", x, None, len(wants.points.inputs), ["logits", "outputs"])
        self._foresees = wants.next_step and parameters is None and len(problem.train.x) > 0
        if self._foresees:
            self.calls.append(call("foresee", *planned(run, 1)[1]))

    def reading(self, results: Iterator[Result]) -> Reading:
        passes = {
            name: self._pass(_value(next(results)), count, wanted) for name, count, wanted in self._parts
        }
        after = parameters_in(next(results), self._run) if self._foresees else None
        return Reading(**passes, next_parameters=after, wants=self._wants)

    def _pass(self, found: object, count: int, wanted: list[str]) -> Pass:
        if not isinstance(found, dict) or set(found) != set(wanted):
            raise CodeError(_BROKEN)
        _, *hidden, outputs = self._run.network.sizes
        for name, value in found.items():
            if name in ("sums", "outputs") and isinstance(value, list) and len(value) == len(hidden):
                found[name] = [
                    _bounded(_array(each, count, units)) for each, units in zip(value, hidden, strict=True)
                ]
            elif name == "logits":
                found[name] = _bounded(_array(value, count, outputs))
            elif name == "gradients":
                found[name] = _bounded(_array(value, len(self._run.network.parameters)))
            elif name != "loss" or not isinstance(value, float) or not abs(value) < 1e300:
                raise CodeError(_BROKEN)
        return Pass(**found)


def _bounded(array: Array) -> Array:
    """Away from the data a function may be undefined, which must not stop the drawing."""
    return array if np.abs(array).max() < 1e100 else np.nan_to_num(array).clip(-1e100, 1e100)
