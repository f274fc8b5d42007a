"""What a step of a lesson asks the student to write."""

from collections.abc import Sequence
from typing import NamedTuple

from .program import FUNCTIONS, Design, excerpt

# The program has these too, so an exercise on one needs no solution and no inputs of its own.
KNOWN = (*FUNCTIONS, "softmax", "train_step")
MAX_SOURCE = 20_000  # characters


class Exercise(NamedTuple):
    functions: Sequence[str]
    starter: str
    design: Design  # of the step's scene, whatever the student has changed since
    solution: str = ""  # without one, the program's own functions are the solution
    inputs: str = ""  # it defines `f_inputs(rng)` for each function `f` that is not known
    hints: Sequence[str] = ()  # HTML
    uses: Sequence[str] = ()  # the functions that the student wrote in earlier exercises
    forbidden: Sequence[str] = ()  # words and signs that the answer must do without
    has_download: bool = False  # whether it offers the whole program as a file
    is_secret: bool = False  # in a student's copy, which has no solution, so a check only runs the code

    @property
    def task(self) -> list[object]:
        """All that decides whether an answer is right."""
        return [self.functions, self.design, self.solution, self.inputs, self.forbidden]


def solution_of(exercise: Exercise) -> str:
    return exercise.solution or excerpt(exercise.design, exercise.functions)
