"""The time to grade 200 hand-in files with five exercises each, in the page and on the command line.

    .venv/bin/python -m benchmarks.exercises

Every file has other code. One answer in ten is wrong, and three files loop, fill the memory or change `np`.
"""

import sys

from nn_playground.code.exercise import solution_of
from nn_playground.lessons.attempt import Attempt
from nn_playground.lessons.progress import Progress
from nn_playground.lessons.reader.file import read_lesson

from .grading import is_in_time

MOST_SECONDS = 180
FUNCTIONS = ["linear", "forward", "loss", "backward", "update"]
STEP = "## {0}\n```exercise\nwrite: {0}\n```\n```starter\ndef {0}(): ...\n```\nWrite it.\n"
HEADER = "---\nformat: 4\ntitle: Homework\nsettings: dataset=spirals&classes=3\n---\n"
TEXT = HEADER + "".join(map(STEP.format, FUNCTIONS))
SOLUTIONS = [solution_of(step.exercise) for step in read_lesson("", TEXT).steps if step.exercise]
BAD = {
    (50, 1): "while True: pass",
    (100, 1): "kept = [np.ones(10**7) for _ in range(10**6)]",
    (150, 1): "np.exp = np.maximum = None",
}


def answered(student: int) -> Progress:
    attempts = {}
    for index, source in enumerate(SOLUTIONS):
        if (student + index) % 10 == 0:
            source = f"def {FUNCTIONS[index]}(first, *others):\n    return first\n"
        attempts[index] = Attempt(f"# By student {student}\n{source}\n{BAD.get((student, index), '')}")
    return Progress(attempts=attempts)


if __name__ == "__main__":
    sys.exit(not is_in_time(TEXT, answered, MOST_SECONDS))
