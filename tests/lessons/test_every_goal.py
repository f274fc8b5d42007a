"""Each goal of the course is met by doing its step, and in no other way."""

import pytest

from nn_playground.jobs import finish
from nn_playground.lessons.goals import is_about_a_sweep, parse_goal
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.judge import Outcome, judge
from tests.lessons import moves_challenges, moves_first_half, moves_second_half
from tests.lessons.moves import play, run, step
from tests.lessons.own import hand_in
from tests.student import Student, built_in

pytestmark = pytest.mark.full

DECLARED = moves_first_half.MOVES | moves_second_half.MOVES | moves_challenges.MOVES
GOALS = {
    (name, number): each
    for name, lesson in built_in().items()
    for number, each in enumerate(lesson.steps, 1)
    if each.goal
}
MOVES = {
    place: DECLARED.get(place, [run if is_about_a_sweep(parse_goal(each.goal)) else play])
    for place, each in GOALS.items()
}
MORE_THAN_PLAY = [place for place, moves in MOVES.items() if not set(moves) <= {play, step}]
# The first that a step does not offer is too slight to move any figure, so only the rule can stop the goal.
SLIGHT_CHANGES = {"l1": 1e-12, "l2": 1e-12, "decay": 10**9}


def test_moves_are_declared_only_for_goals():
    assert DECLARED.keys() <= GOALS.keys()


def do(student, moves):
    for move in moves:
        assert not student.reached
        move(student)
        student.settle()


# test_exercises.py does the same for the exercises.
@pytest.mark.parametrize("name", [name for name, lesson in built_in().items() if not lesson.is_exercise])
def test_a_student_who_does_every_step_gets_full_marks(name):
    student, steps = Student(name, 1), built_in()[name].steps
    for number in range(1, len(steps) + 1):
        if number > 1:
            student.go_on()
        if student.step.goal:
            do(student, MOVES[name, number])
            assert student.reached, (number, student.text("lesson-status"))
    [grade] = finish(grade_all([read_paper("mine", hand_in(student).encode())], built_in())).graded
    by_run = [at for at in grade.verdicts if MOVES[name, at + 1] != [run]]
    assert grade.goals(Outcome.MET) == grade.counted == len(by_run), grade.remarks
    for at in (at for at in by_run if "seed" not in steps[at].offers):
        solution = student.state.lesson_progress.solutions[at]
        solution.saved["settings"]["seed"] += 1
        assert "does not ask for: seed" in judge(steps[at], solution.json).reason


@pytest.mark.parametrize(("name", "number"), MORE_THAN_PLAY)
def test_play_alone_does_not_meet_a_goal_that_asks_for_more(name, number):
    student = Student(name, number)
    assert not student.reached
    student.play()
    if student.step.trained:
        student.call("set", {"speed": 1})
        student.click("reset")
        student.click("play")
        student.tick(student.step.trained)
    assert not student.reached


@pytest.mark.parametrize(("name", "number"), GOALS)
def test_a_change_that_the_step_does_not_offer_does_not_meet_its_goal(name, number):
    student, moves = Student(name, number), MOVES[name, number]
    key = next(key for key in SLIGHT_CHANGES if key not in student.step.offers and not student.scene[key])
    student.call("set", {"sweep-steps": 1} if moves == [run] else {key: SLIGHT_CHANGES[key]})
    do(student, moves)
    assert not student.reached
    assert student.text("lesson-status").startswith("The goal does not count after a change")
