"""`window.playground`: calls are answered in order, each after the frame that shows its result."""

from collections import deque
from dataclasses import replace
from typing import Any, NamedTuple

from ..files.layers_json import write_layers
from ..jobs import WAIT, Job
from ..refusal import Refusal, quoted
from ..settings.datasets import check_few_enough
from ..settings.links import write_link
from ..settings.schema import DEFAULTS, Settings, parse
from ..settings.value_types import Number
from ..training.dead_units import DeadUnits, dead_flags
from ..training.readings import Own
from ..training.totals import add_up
from . import coding, history
from .commands import code, files, links, training
from .kept.loading import run_left_in
from .opening import fetch_lesson, opening_step
from .own_lessons import take_in, text_of_files
from .session import Session
from .state import State
from .tables import load_table
from .uploads import Upload

_JOB = "calls"
_STEPS = Number(0, 1_000_000, whole=True)
_NUMBERS_AT_ONCE = 20_000
_PRIVATE = "The visitor loaded this table, so it is not handed to the embedding page."
_NO_CODE = "The visitor loaded this table, so the embedding page cannot run code on it."
_COMMANDS = {
    "play": training.play,
    "pause": training.pause,
    "reset": training.reset,
    "undo": history.undo,
    "redo": history.redo,
}
_COMPUTED = (
    "step",
    "epoch",
    "playing",
    "trainLoss",
    "testLoss",
    "trainAccuracy",
    "testAccuracy",
    "dead",
    "layers",
)


class Call(NamedTuple):
    id: int
    method: str
    arguments: list[Any]
    from_host: bool  # from the embedding page, which may learn nothing of a table that the visitor loaded


class Api:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._calls: deque[Call] = deque()

    @property
    def is_busy(self) -> bool:
        return bool(self._calls)

    def take(self, call: Call) -> None:
        if not self._calls:
            self._session.jobs.start(_JOB, self._answer_all())
        self._calls.append(call)

    def _answer_all(self) -> Job[None]:
        while self._calls:
            call = self._calls[0]
            try:
                self._session.ask_page("reply", call.id, (yield from self._answer(call)), None)
            except Refusal as reason:
                self._session.ask_page("reply", call.id, None, str(reason))
            self._calls.popleft()

    def _answer(self, call: Call) -> Job[object]:
        session, argument = self._session, call.arguments[0] if call.arguments else None
        yield from self._await_scene()
        if call.method in ("play", "step") and not self._is_private(call):
            session.do_unlocked(code.allow)
        if self._is_private(call) and (call.method == "code" or _names_code(argument)):
            raise Refusal(_NO_CODE)
        if call.method in _COMMANDS:
            session.do_for_script(_COMMANDS[call.method])
        elif call.method == "set":
            yield from self._set(argument)
        elif call.method == "step":
            session.do_for_script(training.step, 1 if argument is None else _STEPS.parse(argument))
            # How long training lasts before it diverges would tell of the data, too.
            while session.state.pending_steps and not self._is_private(call):
                yield WAIT
                if any(later.method == "pause" for later in self._calls):  # it need not wait for all steps
                    session.do_unlocked(training.pause)
        elif call.method == "code":
            return (yield from self._code(call, parse("code", argument)))
        elif call.method == "load":
            yield from self._load(call.from_host, *call.arguments)
        elif call.method == "link":
            return f"{session.state.environment.address}#{write_link(self._settings(call)).fragment}"
        elif call.method == "state":
            return (yield from self._state(call))
        elif call.method == "data":
            return (yield from self._data(call))
        else:
            raise Refusal(f"There is no method called {quoted(call.method)}.")
        return None

    def _set(self, values: object) -> Job[None]:
        session = self._session
        if not isinstance(values, dict):
            raise Refusal("set() takes an object of settings, such as {lr: 0.1}.")
        wanted = session.state.settings.changed(values)
        if values.keys() & {"lesson", "lesson-file", "lesson-text"}:
            values = values | {"lesson": (yield from fetch_lesson(session, DEFAULTS.changed(values)))}
        left, name = None, values.get("lesson", wanted.lesson)
        if session.state.environment.framed and values.keys() & {"lesson", "lesson-step"}:
            left = yield from run_left_in(session, name, wanted.lesson_step if "lesson-step" in values else 1)
        yield from session.bundles.with_data(lambda: session.do_for_script(links.set_by_script, values, left))
        yield from self._await_scene()

    def _code(self, call: Call, source: str) -> Job[dict[str, object]]:
        session, checks = self._session, []
        if source:
            feedback = yield from coding.with_status(session, source, coding.checking(session, source))
            if feedback.failure:
                raise Refusal(feedback.failure.text)
            checks = [
                {"function": each.function, "passed": each.passed, "message": each.message}
                for each in feedback.checks
            ]
        if self._is_private(call):  # the visitor has loaded a table meanwhile
            raise Refusal(_NO_CODE)
        session.do_for_script(code.use, source)
        return {"checks": checks}

    def _load(self, by_host: bool, file: list[Any], target: object, kind: str = "table") -> Job[None]:
        session = self._session
        if kind == "lesson":
            lesson = yield from take_in(session, (yield from text_of_files(Upload(*file))))
            yield from opening_step(session, lesson.id, by_visitor=False)
            yield from self._await_scene()
        else:
            source, notes = yield from load_table(session, Upload(*file), target)
            session.do_for_script(files.use_table, replace(source, by_host=by_host), " ".join(notes))

    def _await_scene(self) -> Job[None]:
        """Until a link is open, and a lesson has trained as far as its step says."""
        while self._session.is_opening or self._session.state.is_setting_scene:
            yield WAIT

    def _is_private(self, call: Call) -> bool:
        return call.from_host and self._session.state.work.is_private

    def _settings(self, call: Call) -> Settings:
        """For a host, without the visitor's lesson, or any that may be computed from their table."""
        work = self._session.state.work
        settings = work.settings.with_values({"lesson-text": ""} if call.from_host else {})
        if self._is_private(call):
            settings = settings.cleared("weights", "cut")
        has_private_table = call.from_host and work.source and not work.source.by_host
        return settings.with_values({"slice": DEFAULTS.slice}) if has_private_table else settings

    def _state(self, call: Call) -> Job[dict[str, object]]:
        session = self._session
        while not self._is_private(call) and _awaits_figures(session.state):
            yield WAIT  # the screen is waiting for the same figures
        state, run = session.state, session.state.experiment.runs[0]
        known = {
            "settings": self._settings(call).json(),
            "notices": [notice.text for notice in state.notices if not (call.from_host and notice.private)],
        }
        if self._is_private(call) or (state.lesson_step and state.lesson_step.hidden):
            return dict.fromkeys(_COMPUTED) | known
        figures = state.figures(run)
        if figures.is_estimate and coding.can_measure(state, run, Own.GRADIENTS):
            figures = (
                yield from coding.guarded(session, add_up(run, session.code_trainer.measure))
            ) or figures
        train, test = figures.train, figures.test
        return known | {
            "step": run.state.step,
            "epoch": run.state.epoch,
            "playing": state.playing,
            "trainLoss": train and train.loss,
            "testLoss": test and test.loss,
            "trainAccuracy": train and train.accuracy,
            "testAccuracy": test and test.accuracy,
            "dead": DeadUnits(run.state.step, dead_flags(figures.health)).places(run.settings.hidden),
            "layers": write_layers(run.network),
        }

    def _data(self, call: Call) -> Job[dict[str, object]]:
        """The rows go ahead of the reply, a few in each frame. The page puts them into it."""
        if self._is_private(call):
            raise Refusal(_PRIVATE)
        problem = self._session.state.experiment.runs[0].problem
        check_few_enough(self._session.state.settings, "data()")
        size = 1 + _NUMBERS_AT_ONCE // len(problem.inputs)
        for name, (x, y) in (("train", problem.train), ("test", problem.test)):
            for first in range(0, len(x), size):
                rows = slice(first, first + size)
                self._session.ask_page("replyRows", call.id, name, x[rows].tolist(), y[rows].tolist())
                yield WAIT if len(x) > size else None
        return {name: {"x": [], "y": []} for name in ("train", "test")}


def _names_code(values: object) -> bool:
    return isinstance(values, dict) and ("code" in values or "code" in str(values.get("versus")))


def _awaits_figures(state: State) -> bool:
    run = state.experiment.runs[0]
    if state.running:
        return state.may_run_code and not state.experiment.is_measured
    is_adding_up = state.figures(run).is_estimate and coding.can_measure(state, run, Own.GRADIENTS)
    return is_adding_up or coding.is_reading(state)
