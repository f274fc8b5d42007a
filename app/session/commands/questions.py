"""Answering a lesson's questions. An event names its step, which may have been left by the time it comes."""

from collections.abc import Callable
from dataclasses import replace

from ...dates import now
from ...lessons.answers import unreadable
from ...lessons.question import MAX_ANSWER, Question, Response, choice_text, chosen
from ...refusal import Refusal
from ..command import command
from ..state import State
from .lessons import explain, with_own_progress


def _changed(state: State, index: int, at: int, change: Callable[[Question, Response], Response]) -> State:
    lesson, progress = state.lesson, state.lesson_progress
    if not lesson or state.needs_id or index >= len(lesson.steps) or at >= len(lesson.steps[index].questions):
        return state
    responses = list(progress.responses_in(index, lesson.steps[index]))
    responses[at] = change(lesson.steps[index].questions[at], responses[at])
    return with_own_progress(
        state, replace(progress, responses=progress.responses | {index: tuple(responses)})
    )


@command()
def write(state: State, index: int, at: int, typed: str) -> State:
    if len(typed) > MAX_ANSWER:
        raise Refusal(f"An answer can have up to {MAX_ANSWER:,} characters.")
    text = typed.encode(errors="replace").decode()  # half an emoji
    return _changed(state, index, at, lambda _, response: response._replace(text=text, is_checked=False))


@command()
def choose(state: State, index: int, at: int, option: int) -> State:
    def toggled(question: Question, response: Response) -> Response:
        others = chosen(response.text) if question.kind == "choices" else set()
        return response._replace(text=choice_text(others ^ {option}), is_checked=False)

    return _changed(state, index, at, toggled)


@command()
def check(state: State, index: int, at: int) -> State:
    """It shows the key, so only the first answer counts. One that cannot be read is not used up."""

    def checked(question: Question, response: Response) -> Response:
        if not question.key or not response.text.strip() or unreadable(question, response.text):
            return response
        first = response if response.first else response._replace(first=response.text, time=now())
        return first._replace(is_checked=True)

    state, step = _changed(state, index, at, checked), state.lesson_step
    is_all = step is not None and index == state.step_index and not (step.task or step.options)
    return explain(state) if is_all else state
