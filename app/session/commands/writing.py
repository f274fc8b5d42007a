"""The text in the code editor: an exercise's answer, or else that of the Your code tab."""

from ...code.exercise import KNOWN
from ...code.feedback import Feedback
from ...code.program import FUNCTIONS, design_of, excerpt
from ...code.quoting import renamed
from ...settings.code import defined_names
from ..command import command
from ..state import State
from ..view_state import WritingState
from . import code, exercises
from .settings import change
from .training import play, reset

PLAYED = frozenset(KNOWN) - {"train_step"}  # the functions that Play calls
_COMES_WITH = {"activation": ["activation_slope"], "loss": ["loss_gradient"]}


def open_text(state: State) -> str:
    return exercises.attempt_of(state).source if exercises.exercise_of(state) else state.work.code_text


def place_of(state: State) -> str:
    return f"{state.settings.lesson} {state.step_index}"


def shows_your_code(state: State) -> bool:
    """Whether the Code tab does. An exercise has the page's one editor."""
    chosen = state.view(WritingState).in_code_tab
    is_wanted = bool(state.work.code_text or state.settings.code) if chosen is None else chosen
    return is_wanted and state.settings.offers("code") and exercises.exercise_of(state) is None


def is_tab_open(state: State) -> bool:
    return state.settings.tab == "code" and shows_your_code(state)


def is_in_use(state: State) -> bool:
    """An exercise's answer trains with the earlier answers in front of it."""
    text, in_use = open_text(state), state.settings.code
    return bool(text.strip()) and (in_use.endswith(text) if exercises.exercise_of(state) else in_use == text)


def is_unchecked(state: State) -> bool:
    """Whether the editor on screen has something of the student's that does not train yet."""
    if exercise := exercises.exercise_of(state):
        return open_text(state).strip() not in ("", exercise.starter.strip()) and not is_in_use(state)
    return (
        is_tab_open(state) and state.view(WritingState).is_edited and open_text(state) != state.settings.code
    )


def last_check(state: State) -> tuple[str, Feedback | None]:
    """The text that was last checked in this editor, and what was found."""
    checked, source = state.view(WritingState).checked, state.coding.source
    if exercises.exercise_of(state):
        return (
            (checked, state.coding.feedback)
            if checked is not None and source.endswith(checked)
            else ("", None)
        )
    return (source, state.coding.feedback) if source in (checked, state.settings.code) else ("", None)


def mistaken(state: State) -> Feedback | None:
    """The feedback on the code in use, if that failed its check."""
    feedback, in_use = state.coding.feedback, state.settings.code
    is_wrong = feedback and any(not check.passed and check.function in PLAYED for check in feedback.checks)
    return feedback if is_wrong and in_use and in_use == state.coding.source else None


def wrong_arrays(state: State) -> frozenset[str]:
    feedback = mistaken(state)
    return frozenset(name for check in (feedback.checks if feedback else ()) for name in check.wrong_arrays)


@command()
def write(state: State, text: str) -> State:
    if exercises.exercise_of(state):
        return exercises.write(state, text)
    return code.edit(state, text).with_view(WritingState, in_code_tab=True, is_edited=True)


@command()
def rewrite(state: State, function: str) -> State:
    """Copy a built-in function to the end of the editor. A slope must change with it, so that comes too."""
    text, run = open_text(state), state.experiment.runs[0]
    whole = excerpt(design_of(run.settings, run.problem.head), [function, *_COMES_WITH.get(function, [])])
    # The program's helpers come and go with the settings, so the copy has its own, under other names.
    helpers = defined_names(whole).difference(FUNCTIONS)
    whole = renamed(whole, {name: f"MY_{name}" if name.isupper() else f"my_{name}" for name in helpers})
    new = [part for part in whole.split("\n\n\n") if not defined_names(part) <= defined_names(text)]
    return write(state, "\n\n\n".join([text.rstrip(), *new]).strip("\n") + "\n")


@command("Checking code", control="code")
def begin_check(state: State) -> State:
    return state.with_view(WritingState, checked=open_text(state), is_edited=False, shows_picture=False)


@command("Going back to the built-in functions", control="code", undo=True)
def leave(state: State) -> State:
    """The text stays in the editor."""
    state = code.use(state, "")
    if dict(state.settings.versus).keys() == {"code"}:  # the race is over
        state = change(state, {"compare": False, "versus": ""})
    return state.with_view(WritingState, is_edited=False)


@command()
def open_tab(state: State) -> State:
    """A small frame has room for the inspector only if that fills it."""
    focus = "inspector" if state.environment.layout == "compact" else "none"
    return change(state, {"tab": "code", "focus": focus}).with_view(WritingState, in_code_tab=True)


@command()
def show_side(state: State, picture: bool) -> State:
    return state.with_view(WritingState, shows_picture=picture)


@command("the race", control="compare", undo=True, discards=True)
def race(state: State) -> State:
    """From the same start, network B differs only in having the built-in functions."""
    return play(reset(change(state, {"compare": True, "versus": {"code": ""}})))
