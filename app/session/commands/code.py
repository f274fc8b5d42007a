"""The student's own code: editing it, putting it in use, and what comes back from it."""

from dataclasses import replace
from typing import Any

from ...code.feedback import Feedback
from ...grammar import and_list
from ...sandbox.interpreter import Failure
from ...sandbox.wire import MOST_PRINTED
from ...settings.code import MAX_CODE
from ...settings.schema import DECLARATIONS, DEFAULTS, NOT_WITH_CODE
from ...training.experiment import Experiment
from ..command import command
from ..notices import Notice, Until
from ..state import State
from .settings import change

_NOT_YET = "This network is trained by code that has not been run here. Read it under Code, then press Play."


@command("Writing code", control="code")
def edit(state: State, text: str) -> State:
    return state.with_work(replace(state.work, code_text=text[:MAX_CODE]))


@command("Your code", undo=True)
def use(state: State, source: str) -> State:
    """An empty source stands for the built-in functions."""
    settings = state.settings
    lacking = [key for key in NOT_WITH_CODE if source.strip() and settings[key] != DEFAULTS[key]]
    state = allow(change(state, {"code": source}))
    if not lacking:
        return state
    names = and_list([f"“{DECLARATIONS[key].label}”" for key in lacking])
    text = f"The program that your code is part of has no {names}, so that is now off."
    return state.with_notice(Notice("code", text, Until.NEXT_CHANGE, offer="undo"))


@command()
def allow(state: State) -> State:
    """The user has asked for the code in use to run, or to run again after a failure."""
    sources = {run.settings.code for run in state.experiment.runs} - {""}
    if not sources:
        return state
    return note(
        state.without_notice("code"),
        allowed=state.coding.allowed | sources,
        failure=None,
        is_unreadable=False,
    )


@command()
def hold_back(state: State) -> State:
    """Something other than the user wanted to run it."""
    return state.paused().with_notice(Notice("code", _NOT_YET, Until.OTHER_WEIGHTS))


@command()
def note(state: State, /, **parts: Any) -> State:
    return replace(state, coding=replace(state.coding, **parts))


@command()
def take_feedback(state: State, source: str, feedback: Feedback) -> State:
    return note(state, source=source, feedback=feedback, printed="")


@command()
def take_output(state: State, printed: str, failure: Failure | None) -> State:
    if not printed and failure is state.coding.failure:
        return state
    state = note(state, printed=(state.coding.printed + printed)[-MOST_PRINTED:], failure=failure)
    return state.paused() if failure else state


@command()
def give_up_reading(state: State, failure: Failure) -> State:
    return note(state, failure=failure, is_unreadable=True)


@command()
def take_readings(state: State, experiment: Experiment) -> State:
    return state.with_work(replace(state.work, experiment=experiment))
