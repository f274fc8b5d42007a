"""The loss that right code would have had, to show beside that of wrong code."""

from dataclasses import replace

from ..jobs import IDLE, Job
from ..refusal import Refusal
from ..settings.schema import Settings
from ..training.experiment import Experiment
from ..training.own_code import CodeTrainer
from .commands.exercises import exercise_of
from .commands.writing import mistaken
from .session import Session
from .state import State
from .view_state import SolutionCurve


def follow_wrong_code(session: Session) -> Job[None]:
    """The solution trains from the start under the present settings, and keeps up with the run on screen."""
    trainer, begun = CodeTrainer(session.sandbox, "solution curve"), None
    solved: Experiment | None = None
    while True:
        settings = _solved_settings(session.state)
        if settings != begun:
            solved, begun = None if settings is None else Experiment.start(settings), settings
        steps = session.state.experiment.step - solved.step if solved and not solved.failure else 0
        if solved and steps > 0:
            try:
                if solved.has_code:
                    solved = yield from trainer.trained(solved, steps, solved.step + steps)
                else:
                    solved = yield from solved.trained(steps, session.jobs.deadline)
            except Refusal as reason:
                solved = replace(solved, failure=str(reason))
        if (record := solved.records[0] if solved else None) is not session.state.view(SolutionCurve).record:
            session.show(SolutionCurve, record=record)
        yield None if steps > 0 else IDLE


def _solved_settings(state: State) -> Settings | None:
    if mistaken(state) is None or state.settings.compare:
        return None
    exercise = exercise_of(state)
    return state.experiment.settings.with_values({"code": exercise.solution if exercise else ""})
