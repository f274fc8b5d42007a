import pytest

from nn_playground.lessons.judge import Outcome, judge
from tests.student import Student


@pytest.fixture
def learn():
    """Opens a step. Its goal must be unmet at first, and met by the end of the test, for grading too."""
    students = []

    def open_step(lesson, number):
        students.append(Student(lesson, number))
        assert not students[-1].reached
        return students[-1]

    yield open_step
    assert all(student.reached for student in students if student.step.goal)
    for student in students:
        if solution := student.state.lesson_progress.solutions.get(student.state.step_index):
            verdict = judge(student.step, solution.json)
            assert verdict.outcome in (Outcome.MET, Outcome.REPORTED), verdict.reason
