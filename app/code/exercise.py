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
    solution: str = ""  # without one, the program's own functions are the solution
    inputs: str = ""  # it defines `f_inputs(rng)` for each function `f` that is not known
    hints: Sequence[str] = ()  # HTML
    uses: Sequence[str] = ()  # the functions that the student wrote in earlier exercises
    forbidden: Sequence[str] = ()  # words and signs that the answer must do without
    has_download: bool = False  # whether it offers the whole program as a file


def solution_of(exercise: Exercise, design: Design) -> str:
    return exercise.solution or excerpt(design, exercise.functions)
