"""Hand-in files on the instructor's page."""

from collections.abc import Sequence
from dataclasses import replace

from ...grammar import isolated
from ...lessons.grades import Grade, Grades, Paper
from ...lessons.solution import experiment_of
from ..command import command
from ..notices import Notice, Until
from ..state import State
from . import files


@command("Grading", control="files")
def set_papers(state: State, papers: Sequence[Paper]) -> State:
    return replace(state, papers=tuple(papers), grades=state.grades if papers else None)


@command()
def set_grades(state: State, grades: Grades) -> State:
    return replace(state, grades=grades)


@command("Opening that network", control="files", undo=True, discards=True)
def open_network(state: State, grade: Grade, index: int) -> State:
    experiment = experiment_of(grade.hand_in.solutions[index])
    text = f"This is the network that {isolated(grade.hand_in.name)} handed in for step {index + 1}."
    state = files.with_experiment(state, experiment.settings, experiment).with_panels(intro_dismissed=True)
    return state.with_notice(Notice("run file", text, Until.OTHER_WEIGHTS, private=True))
