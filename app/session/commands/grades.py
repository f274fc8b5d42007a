"""Hand-in files on the instructor's page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...grammar import isolated
from ...lessons.solution import experiment_of
from ...lessons.versions import Choice
from ..command import command
from ..grading_state import Grading, Marks
from ..notices import Notice, Until
from ..state import State
from ..uploads import Upload
from ..view_state import IntroState
from . import files

if TYPE_CHECKING:  # The page fetches these only when it grades.
    from ...lessons.grades import Grade, Paper
    from ...lessons.marking.sheet import Desk


@command("Grading", control="files")
def add_files(state: State, uploads: Sequence[Upload]) -> State:
    """They join those that are there already."""
    grading = state.grading
    return replace(state, grading=replace(grading, incoming=(*grading.incoming, *uploads), message=""))


@command()
def take_in(state: State, count: int, repeated: int, time: float) -> State:
    """The incoming files have been kept, and the browser now has this many."""
    grading = replace(state.grading, incoming=(), repeated=repeated, files=count, time=time)
    return note_change(replace(state, grading=grading))


@command()
def turn_away(state: State, reason: str) -> State:
    return replace(state, grading=replace(state.grading, incoming=(), message=reason))


@command()
def set_desk(state: State, desk: "Desk") -> State:
    return replace(state, grading=replace(state.grading, desk=desk))


@command()
def clear(state: State, time: float) -> State:
    old = state.grading
    return replace(state, grading=Grading(time=time, choices=old.choices, revision=old.revision + 1))


@command()
def note_change(state: State) -> State:
    return replace(state, grading=replace(state.grading, revision=state.grading.revision + 1))


@command()
def take_summary(state: State, count: int, time: float, choices: dict[str, Choice]) -> State:
    return replace(state, grading=replace(state.grading, files=count, time=time, choices=choices))


@command()
def choose(state: State, lesson: str, choice: Choice) -> State:
    choices = state.grading.choices | {lesson: choice}
    return replace(state, grading=replace(state.grading, choices=choices, time=choice.time, message=""))


@command()
def set_papers(state: State, papers: "dict[str, Paper]") -> State:
    lessons = tuple(sorted({paper.hand_in.lesson for paper in papers.values() if paper.hand_in}))
    grading = replace(state.grading, papers=papers, files=len(papers), lessons=lessons)
    return replace(state, grading=replace(grading, papers_revision=grading.revision))


@command()
def set_marks(state: State, marks: Marks) -> State:
    return replace(state, grading=replace(state.grading, marks=marks))


@command()
def set_progress(state: State, progress: float | None) -> State:
    return replace(state, grading=replace(state.grading, progress=progress))


@command()
def complain(state: State, message: str) -> State:
    return replace(state, grading=replace(state.grading, message=message, news=""))


@command()
def tell(state: State, news: str) -> State:
    return replace(state, grading=replace(state.grading, news=news))


@command("Opening that network", control="files", undo=True, discards=True)
def open_network(state: State, grade: "Grade", index: int) -> State:
    experiment = experiment_of(grade.hand_in.solutions[index], grade.lesson.steps[index].table)
    text = f"This is the network that {isolated(grade.hand_in.name)} handed in for step {index + 1}."
    state = files.with_experiment(state, experiment.settings, experiment).with_view(
        IntroState, is_dismissed=True
    )
    return state.with_notice(Notice("run file", text, Until.OTHER_WEIGHTS, private=True))
