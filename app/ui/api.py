"""`window.playground`: calls are answered in order, each after the frame that shows its result."""

from collections import deque
from collections.abc import Callable, Generator
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

from nnlib import Examples

from ..jobs import WAIT, Job
from ..refusal import Refusal, quoted
from ..settings.links import write_link
from ..settings.value_types import Number
from ..training.dead_units import dead_units
from ..training.metrics import whole_score
from .frame import Frame
from .keeper import restore
from .session import Session
from .uploads import Upload, load_table

_BUDGET = 0.025  # seconds in one frame
_STEPS = Number(0, 1_000_000, whole=True)
_PRIVATE = "The visitor loaded this table, so it is not handed to the embedding page."


class Call(NamedTuple):
    id: int
    method: str
    arguments: list[Any]
    from_host: bool  # from the embedding page, which may not see what the visitor loaded


class Api:
    def __init__(self, session: Session, frame: Frame) -> None:
        self._session, self._frame = session, frame
        self._waiting: deque[Call] = deque()
        self._under_way: tuple[Call, Job[object]] | None = None
        frame.on("call", lambda *parts: self._waiting.append(Call(*parts)))

    def work(self) -> bool:
        """Returns whether any call is still unanswered."""
        while self._under_way or self._waiting:
            if self._under_way is None:
                call = self._waiting.popleft()
                self._under_way = call, Job(self._perform(call))
            elif any(call.method == "pause" for call in self._waiting):
                self._session.pause()  # it must not have to wait for a million steps
            call, job = self._under_way
            try:
                job.work(perf_counter() + _BUDGET)
                if not job.done:
                    return True
                self._frame.command("reply", call.id, job.result, None)
            except Refusal as reason:
                self._frame.command("reply", call.id, None, str(reason))
            self._under_way = None
        return False

    def _perform(self, call: Call) -> Generator[object, None, object]:
        session = self._session
        yield from self._await_lesson()
        argument = call.arguments[0] if call.arguments else None
        simple: dict[str, Callable[[], object]] = {
            "play": session.play,
            "pause": session.pause,
            "reset": session.reset,
            "link": lambda: f"{session.environment.address}#{write_link(session.settings).fragment}",
            "state": lambda: self._state(call),
            "data": lambda: self._data(call),
        }
        if call.method in simple:
            return simple[call.method]()
        if call.method == "set":
            if not isinstance(argument, dict):
                raise Refusal("set() takes an object of settings, such as {lr: 0.1}.")
            session.change(argument)
            request = session.lesson_request
            yield from self._await_lesson()
            if request and request.failure:
                raise Refusal(request.failure)
        elif call.method == "step":
            session.step(1 if argument is None else _STEPS.parse(argument))
            session.tick()
            while session.pending_steps:
                yield WAIT
        elif call.method == "load":
            file, target = call.arguments
            loaded = yield from load_table(self._frame, Upload(*file), target)
            session.use_table(replace(loaded, by_host=call.from_host))
        elif call.method == "restore" and not call.from_host:
            yield from restore(session, self._frame, *call.arguments)
            yield from self._await_lesson()
        else:
            raise Refusal(f"There is no method called {quoted(call.method)}.")
        return None

    def _await_lesson(self) -> Generator[object, None, None]:
        """Until a lesson that was asked for is on screen, trained as far as its step says."""
        session = self._session
        while session.lesson_request or session.is_setting_scene:
            yield WAIT

    def _is_private(self, call: Call) -> bool:
        """Whether the caller may know nothing of the table."""
        loaded = self._session.loaded
        return call.from_host and not (
            loaded and loaded.by_host and loaded.table is self._session.settings.table
        )

    def _state(self, call: Call) -> dict[str, object]:
        session = self._session
        reading = session.experiment.metrics[0]
        run = reading.run
        train, test = reading.train, reading.test
        if run.problem.sampled:
            train, test = (
                whole_score(run.network, run.problem.train),
                whole_score(run.network, run.problem.test),
            )
        return {
            "settings": session.settings.json(),
            "step": run.state.step,
            "epoch": run.state.epoch,
            "playing": session.playing,
            "trainLoss": train and train.loss,
            "testLoss": test and test.loss,
            "trainAccuracy": train and train.accuracy,
            "testAccuracy": test and test.accuracy,
            "dead": dead_units(session.experiment.exact_census(), run.network.sizes[1:-1]),
            "layers": [
                {"weights": weights.tolist(), "biases": biases.tolist()}
                for weights, biases in run.network.layers
            ],
            "notices": [text for topic, text in session.notices.items() if not self._hides(topic, call)],
        }

    def _hides(self, topic: str, call: Call) -> bool:
        """What is said about a visitor's file can quote it."""
        return self._is_private(call) if topic == "file" else call.from_host and topic.startswith("file")

    def _data(self, call: Call) -> dict[str, object]:
        if self._is_private(call) and self._session.settings.dataset == "table":
            raise Refusal(_PRIVATE)
        problem = self._session.experiment.runs[0].problem
        return {"train": _rows(problem.train), "test": _rows(problem.test)}


def _rows(examples: Examples) -> dict[str, object]:
    return {"x": examples.x.tolist(), "y": examples.y.tolist()}
