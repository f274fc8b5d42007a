"""A student's answers to exercises: those that a later exercise builds on."""

from collections.abc import Mapping

from ..code.exercise import Exercise
from .lesson import Lesson
from .progress import Progress, progress_in


def earlier_code(
    lesson: Lesson, index: int, course: Mapping[str, Lesson], progress: Mapping[str, Progress]
) -> str:
    """For each function that the exercise uses, the answer to the last exercise that asked for it.

    An answer that has not passed is left out, so the built-in function stands in.
    """
    exercise = lesson.steps[index].exercise
    if exercise is None or not exercise.uses:
        return ""
    before = list(course.values())[: list(course).index(lesson.id)] if lesson.id in course else []
    latest: dict[str, tuple[Lesson, int, Exercise]] = {}
    for each, steps in [*((each, each.steps) for each in before), (lesson, lesson.steps[:index])]:
        for at, step in enumerate(steps):
            if step.exercise:
                latest |= dict.fromkeys(step.exercise.functions, (each, at, step.exercise))
    sources = []
    for each, at, earlier in (latest[name] for name in latest if name in exercise.uses):
        attempt = progress_in(each, progress).attempts.get(at)
        if attempt and attempt.passed and earlier.design.shapes == exercise.design.shapes:
            sources.append(attempt.passed.strip("\n") + "\n")
    return "\n\n".join(dict.fromkeys(sources))
