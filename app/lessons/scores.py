"""A student's points so far, as their own browser can tell."""

from .answers import mark
from .lesson import Lesson, Step
from .progress import Progress


def practice_scores(lesson: Lesson, progress: Progress) -> list[tuple[float, float]]:
    """The points earned and possible in each step. Only first answers count, and only what has a key."""
    steps = lesson.for_student(progress.student_id).steps
    found = (_points(step, index, progress) for index, step in enumerate(steps))
    return [(sum(points for points, won in each if won), sum(points for points, _ in each)) for each in found]


def _points(step: Step, index: int, progress: Progress) -> list[tuple[float, bool]]:
    """What each part is worth, and whether it has been earned. The score must not tell of a key unasked."""
    parts = [
        (question.points, mark(step, question, response.first).is_right)
        for question, response in zip(step.questions, progress.responses_in(index, step), strict=True)
        if question.key and question.kind != "text"
    ]
    if step.right is not None:
        is_right = index in progress.revealed and progress.answers.get(index) == step.right
        parts.append((step.prediction_points, is_right))
    if step.goal:
        parts.append((step.points, index in progress.reached or bool(progress.solution(index, step))))
    if step.exercise and not step.exercise.is_secret:
        attempt = progress.attempts.get(index)
        parts.append((step.points, bool(attempt and attempt.passed and not attempt.took_solution)))
    return parts
