"""The sandbox's own side: it loads sources, makes calls, and reports what happened.

The code that it runs can change anything here, so nothing here is a guard. It only explains mistakes.
"""

import ast
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib import import_module
from types import FrameType
from typing import Any

import numpy as np

from . import wire
from .trainer import Mistake, Trainer

MODULES = (
    *("numpy", "math", "random", "itertools", "functools", "operator"),
    *("collections", "copy", "typing", "dataclasses", "time", "__future__"),
)
_LONGEST_TRACEBACK = 12
_KINDS = {
    KeyboardInterrupt: "time",
    MemoryError: "memory",
    RecursionError: "recursion",
    SyntaxError: "syntax",
}
_EXERCISE = """
def f(x):
    parts = [np.exp(-x) / (1 + x**2), np.maximum(x @ x.T, 0) * np.sqrt(x), np.log(x) - np.where(x > 0, x, 0)]
    return {f"{index}": part.sum(axis=0).mean() for index, part in enumerate(parts)}
"""

Place = tuple[int, int, str]  # the source, the line and the function
Fault = tuple[str, str, list[Place]]  # the kind, the message and the traceback

for _name in (*MODULES, "numpy.random"):  # Now, so that every interpreter starts with them.
    import_module(_name)


class Printed(io.TextIOBase):
    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= wire.MOST_PRINTED:
            self.text += text[: wire.MOST_PRINTED + 1]
        return len(text)


class Guest:
    def __init__(self) -> None:
        self._sources: list[str] | None = None
        self._names: dict[str, Any] = {}
        self._trainer = Trainer()
        self._defined: list[list[str]] = []

    def handle(self, text: str) -> str:
        sources, calls, with_shapes = wire.read(text)
        _, printed, fault = _attempt(lambda: self._load(sources))
        results = []
        for function, arguments, is_watched in [] if fault else calls:
            results.append(self._call(function, arguments, is_watched, with_shapes))
            if results[-1][-1] and results[-1][-1][0] == "time":
                break
        return wire.write((fault, printed, self._defined, results))

    def _load(self, sources: list[str]) -> None:
        if sources == self._sources:
            return
        self._sources, self._names, self._defined = None, {"np": np, "__name__": "program"}, []
        for index, source in enumerate(sources):
            tree, before = ast.parse(source, _file(index)), dict(self._names)
            _check_imports(tree, _file(index))
            exec(compile(tree, _file(index), "exec"), self._names)
            changed = {name: value for name, value in self._names.items() if value is not before.get(name)}
            self._defined.append([name for name, value in changed.items() if callable(value)])
        self._sources, self._trainer.names = sources, self._names

    def _call(
        self, function: str, arguments: list[Any], is_watched: bool, with_shapes: bool
    ) -> tuple[Any, ...]:
        arguments = [_generator(each) if isinstance(each, wire.Rng) else each for each in arguments]
        shapes: dict[tuple[int, int, str], tuple[int, ...]] = {}

        def call() -> wire.Written:
            owner, _, name = function.rpartition(".")
            found = getattr(self._trainer, name) if owner == "trainer" else self._names.get(function)
            if found is None:
                raise NameError(f"the function {function} is not defined")
            with _noting(shapes if with_shapes else None):
                value = found(*arguments)
            # At once, because a later call may change what this one returned.
            return wire.Written(wire.write((value, arguments if is_watched else [])))

        value, printed, fault = _attempt(call)
        return value, printed, [(*place, shape) for place, shape in shapes.items()], fault


def warmed() -> Guest:
    """A browser compiles each part of Python when it is first used, which can be done before anyone waits."""
    Guest().handle(wire.write(([_EXERCISE], [("f", [np.ones((2, 2))], True)], True)))
    return Guest()


def _attempt(work: Callable[[], Any]) -> tuple[Any, str, Fault | None]:
    printed, value, fault = Printed(), None, None
    try:
        with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings(action="ignore"):
            value = work()
    except BaseException as error:
        fault = _fault(error)
    return value, printed.text, fault


def _fault(error: BaseException) -> Fault:
    places, trace = [], error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        places.append((_source(code.co_filename), trace.tb_lineno or 0, code.co_name))
        trace = trace.tb_next
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, Mistake):
        message = str(error)
    if isinstance(error, OSError):
        message = message.replace(f"[Errno {error.errno}] ", "")
    if isinstance(error, SyntaxError):
        message = f"{type(error).__name__}: {error.msg}"
        places.append((_source(error.filename or ""), error.lineno or 0, ""))
    kind = next((kind for family, kind in _KINDS.items() if isinstance(error, family)), "exception")
    if isinstance(error, wire.TooLarge) or "array is too big" in message or "Maximum allowed" in message:
        kind = "memory"
    return (
        kind,
        message,
        list(dict.fromkeys(place for place in places if place[0] >= 0))[-_LONGEST_TRACEBACK:],
    )


def _file(source: int) -> str:
    return f"<source {source}>"


def _source(file: str) -> int:
    return int(file[8:-1]) if file.startswith("<source ") else -1


def _check_imports(tree: ast.Module, file: str) -> None:
    """So that the page and the command line, which hold other modules besides, give the same result."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [each.name for each in node.names] if isinstance(node, ast.Import) else [node.module or ""]
            )
            for name in names:
                if name.partition(".")[0] not in MODULES:
                    words = f"{name} cannot be imported here. These can: {', '.join(MODULES[:-1])}"
                    raise SyntaxError(words, (file, node.lineno, 0, ""))


def _generator(rng: wire.Rng) -> np.random.Generator:
    generator = np.random.default_rng(0 if isinstance(rng.seed, dict) else rng.seed)
    if isinstance(rng.seed, dict):
        generator.bit_generator.state = rng.seed
    return generator


@contextmanager
def _noting(shapes: dict[tuple[int, int, str], tuple[int, ...]] | None) -> Iterator[None]:
    """Note the shape of the first array that each line gives to each name."""
    if shapes is None:
        yield
        return

    def enter(frame: FrameType, _event: str, _value: object) -> Any:
        source, line, known = _source(frame.f_code.co_filename), frame.f_lineno, dict[str, object]()

        def follow(frame: FrameType, event: str, value: object) -> Any:
            nonlocal line, known
            now = dict(frame.f_locals) | ({"return": value} if event == "return" else {})
            for name, each in now.items():
                if isinstance(each, np.ndarray) and each is not known.get(name):
                    shapes.setdefault((source, line, name), each.shape)
            line, known = frame.f_lineno, now
            return follow

        return follow if source >= 0 else None

    before = sys.gettrace()
    sys.settrace(enter)
    try:
        yield
    finally:
        sys.settrace(before)
