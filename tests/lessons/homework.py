"""The example homework, and made-up students who do it on the student's copy."""

from functools import cache

import numpy as np

from nn_playground.jobs import finish
from nn_playground.lessons.attempt import Attempt
from nn_playground.lessons.goals import Situation, is_met, parse_goal
from nn_playground.lessons.hand_in import read_hand_in, write_hand_in
from nn_playground.lessons.own import as_own
from nn_playground.lessons.progress import Progress
from nn_playground.lessons.question import responses_to
from nn_playground.lessons.reader.copy import students_copy
from nn_playground.lessons.reader.examples import HOMEWORK as EXAMPLE
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.replay import Replays
from nn_playground.lessons.results import results_of
from nn_playground.lessons.solution import solution_of
from nn_playground.training.experiment import Experiment
from nn_playground.training.run import start
from tests.stand_in import sandbox

POINTS = 15  # of which the instructor gives 2, for the text
# Each slip, and the points that it costs.
SLIPS = {"forward": 2, "sign": 3, "transposed": 3, "biases": 1, "shape": 1, "choice": 1, "goal": 3, "code": 2}
CODE = "def standardize(x):\n    return (x - x.mean(axis=0)) / x.std(axis=0)\n"
TEXT = "Each unit draws one line, and two lines cannot enclose a circle."


@cache
def copy_text():
    return finish(students_copy(EXAMPLE))


@cache
def lesson_of(text=EXAMPLE):
    return as_own(read_lesson("", text), text)


def graded(hand_in, text=EXAMPLE):
    """The results of a file's text, against the instructor's lesson."""
    return finish(results_of(lesson_of(text), read_hand_in(hand_in.encode()), Replays(), sandbox()))


def by_hand(student_id):
    """The first hidden unit's output and the hidden layer's gradient, as a student works them out."""
    run = start(lesson_of().for_student(student_id).steps[0].settings())
    (hidden, _), (output, _) = run.network.layers
    x, y = run.problem.train.x[0], run.problem.train.y[0, 0]
    h = np.tanh(hidden @ x)
    p = 1 / (1 + np.exp(-output[0] @ h))
    return h[0], np.outer((p - y) * output[0] * (1 - h**2), x)


def typed_answers(student_id, slips=()):
    """By step."""
    output, gradient = by_hand(student_id)
    gradient = -gradient if "sign" in slips else gradient.T if "transposed" in slips else gradient
    matrix = "\n".join(" ".join(f"{each:.3g}" for each in row) for row in gradient)
    return {
        0: [f"{output + 0.1 if 'forward' in slips else output:.3f}", matrix],
        1: [
            "28" if "biases" in slips else "37",
            "(5, 400)" if "shape" in slips else "(400, 5)",
            "0" if "choice" in slips else "0,2",
        ],
        2: [TEXT],
    }


def _solution(step):
    experiment = Experiment.start(step.settings().changed({"hidden": "6"}))
    while experiment.step < 200 or not is_met(parse_goal(step.goal), Situation(experiment.metrics)):
        assert experiment.step < 3000
        experiment = finish(experiment.trained(100, np.inf, step.settings()))
    return solution_of(step, experiment, Situation(experiment.metrics))


def made_up_hand_in(name, student_id, slips=()):
    """The text of a file. It earns `POINTS`, less 2 for the text, less what its `SLIPS` cost."""
    lesson = lesson_of(copy_text()).for_student(student_id)
    responses = {
        at: tuple(
            each._replace(text=text)
            for each, text in zip(responses_to(lesson.steps[at].questions), texts, strict=True)
        )
        for at, texts in typed_answers(student_id, slips).items()
    }
    progress = Progress(
        student_id=student_id,
        responses=responses,
        solutions={} if "goal" in slips else {2: _solution(lesson.steps[2])},
        attempts={3: Attempt(CODE.replace("axis=0", "") if "code" in slips else CODE)},
    )
    return write_hand_in(name, lesson, progress, visit=f"visit of {student_id}")
