import pytest

from tests.student import Student


@pytest.fixture
def learn():
    """Opens a step. Its goal must be unmet at first, and met by the end of the test."""
    students = []

    def open_step(lesson, number):
        students.append(Student(lesson, number))
        assert not students[-1].reached
        return students[-1]

    yield open_step
    assert all(student.reached for student in students if student.step.goal)
