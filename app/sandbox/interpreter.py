"""The sandbox, seen from outside. Nothing that comes out of it is trusted."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple, Self

from ..jobs import Job
from ..refusal import Refusal
from . import wire
from .wire import Other, Rng

__all__ = [
    "Call",
    "Failure",
    "Interpreter",
    "Line",
    "Other",
    "Report",
    "Result",
    "Rng",
    "Sandbox",
    "Shape",
    "Source",
]

# It sends an order at once, and returns the job of waiting for the answer. js/sandbox/pool.js lists both.
Transport = Callable[[dict[str, object]], Job[dict[str, str]]]

SECONDS = 3.0
_MOST_SHAPES = 2000
_MESSAGES = {
    "time": "The code took too long, so it was stopped. Look for a loop that never ends.",
    "memory": "The code asked for too much memory. Look for an array or a list that is far too large.",
    "recursion": "The calls went too deep. Look for a function that calls itself without end.",
    "stopped": "The code was stopped.",
}
_UNREADABLE = "The code broke the Python that was running it."


class Source(NamedTuple):
    text: str
    name: str = "your code"
    is_shown: bool = True  # whether its lines appear in tracebacks and shapes


class Call(NamedTuple):
    function: str
    arguments: Sequence[object] = ()
    is_watched: bool = True  # whether the arguments come back


class Line(NamedTuple):
    source: str
    number: int
    function: str
    text: str


class Shape(NamedTuple):
    source: str
    line: int
    name: str  # of the variable, or "return"
    shape: tuple[int, ...]


class Failure(NamedTuple):
    kind: str  # "syntax", "exception", or a key of _MESSAGES
    message: str
    lines: tuple[Line, ...] = ()  # the traceback, outermost first

    @property
    def text(self) -> str:
        return f"Line {self.lines[-1].number}: {self.message}" if self.lines else self.message


class Result(NamedTuple):
    value: Any = None
    arguments: tuple[Any, ...] = ()  # as they were after the call; empty after a failure
    printed: str = ""
    shapes: tuple[Shape, ...] = ()
    failure: Failure | None = None


class Report(NamedTuple):
    failure: Failure | None = None  # why the sources could not be loaded
    printed: str = ""  # while they were loaded
    defined: tuple[tuple[str, ...], ...] = ()  # the functions of each source
    results: tuple[Result, ...] = ()


class Interpreter:
    """One Python. It takes requests in order, and loads the sources again only when they change."""

    def __init__(self, send: Transport, number: int) -> None:
        self._send = send
        self._number = number

    def run(
        self,
        sources: Sequence[Source],
        calls: Sequence[Call] = (),
        shapes: bool = False,
        seconds: float = SECONDS,
    ) -> Job[Report]:
        """The request leaves at once. `seconds` is the limit for all of it."""
        text = wire.write(([source.text for source in sources], calls, shapes))
        return _reporting(self._send({"run": self._number, "text": text, "seconds": seconds}), sources, calls)

    def end(self) -> None:
        self._send({"end": self._number})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()


class Sandbox:
    def __init__(self, send: Transport) -> None:
        self._send = send
        self._numbers = count()
        self._kept: dict[str, tuple[str, Interpreter]] = {}
        self.is_warm = False  # whether a job of `warm_up` has ended

    def fresh(self) -> Interpreter:
        return Interpreter(self._send, next(self._numbers))

    def kept(self, role: str, owner: str) -> Interpreter:
        """The same one as last time, unless that had another owner."""
        if role in self._kept and self._kept[role][0] != owner:
            self._kept.pop(role)[1].end()
        if role not in self._kept:
            self._kept[role] = owner, self.fresh()
        return self._kept[role][1]

    def warm_up(self) -> Job[None]:
        """Start Python, and run no code. The job, which need not be run, ends when Python is ready."""
        return self._warming(self._send({"warm": True}))

    def _warming(self, asking: Job[dict[str, str]]) -> Job[None]:
        yield from _unless_refused(asking)
        self.is_warm = True

    def stop(self) -> None:
        """End every interpreter that is running code."""
        self._send({"stop": True})


def _unless_refused(asking: Job[dict[str, str]]) -> Job[dict[str, str]]:
    answer = yield from asking
    if "refused" in answer:
        raise Refusal(answer["refused"])
    return answer


def _reporting(asking: Job[dict[str, str]], sources: Sequence[Source], calls: Sequence[Call]) -> Job[Report]:
    answer = yield from _unless_refused(asking)
    if "ended" in answer:
        kind = answer["ended"]
        return Report(
            Failure(kind, _MESSAGES[kind]) if kind in _MESSAGES else Failure("stopped", _UNREADABLE)
        )
    try:
        return _report(wire.read(answer["text"]), sources, calls)
    except wire.TooLarge:
        return Report(Failure("memory", _MESSAGES["memory"]))
    except (ValueError, TypeError, LookupError, OverflowError):
        return Report(Failure("stopped", _UNREADABLE))


def _report(reply: Any, sources: Sequence[Source], calls: Sequence[Call]) -> Report:
    fault, printed, defined, outcomes = reply
    if failure := _failure(fault, sources):
        return Report(failure, _printed(printed))
    results = [_result(outcome, call, sources) for outcome, call in zip(outcomes, calls, strict=False)]
    if len(results) < len(calls):
        if not results[-1].failure:
            raise ValueError("Results are missing.")
        results += [Result(failure=results[-1].failure)] * (len(calls) - len(results))
    names = tuple(tuple(map(_text, _list(each))) for each, _ in zip(defined, sources, strict=True))
    return Report(None, _printed(printed), names, tuple(results))


def _result(outcome: Any, call: Call, sources: Sequence[Source]) -> Result:
    returned, printed, noted, fault = outcome
    failure = _failure(fault, sources)
    value, arguments = (None, []) if failure else returned
    if call.is_watched and not failure and len(arguments) != len(call.arguments):
        raise ValueError("Arguments are missing.")
    shapes = tuple(
        Shape(sources[source].name, int(line), _text(name), tuple(map(int, shape[:32])))
        for source, line, name, shape in _list(noted)
        if sources[source].is_shown
    )
    return Result(value, tuple(_list(arguments)), _printed(printed), shapes[:_MOST_SHAPES], failure)


def _failure(fault: Any, sources: Sequence[Source]) -> Failure | None:
    if fault is None:
        return None
    kind, message, places = fault
    lines = []
    for index, number, function in places[:20]:
        source = sources[index]
        if source.is_shown:
            rows = source.text.split("\n")
            number = max(1, min(int(number), len(rows)))
            lines.append(Line(source.name, number, _text(function), rows[number - 1].strip()))
    kind = kind if kind in ("syntax", *_MESSAGES) else "exception"
    return Failure(kind, _MESSAGES.get(kind) or _text(message), tuple(lines))


def _list(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError("This is no list.")
    return value


def _text(value: object, limit: int = 400) -> str:
    if not isinstance(value, str):
        raise TypeError("This is no text.")
    return value if len(value) <= limit else value[:limit] + "…"


def _printed(value: object) -> str:
    return _text(value, wire.MOST_PRINTED)
