"""Whose work the open lesson holds. With `seed=student`, the ID decides the data and the start weights."""

from dataclasses import replace

from ...dates import now
from ...grammar import isolated
from ...lessons.answers import follows_the_seed
from ...lessons.lesson import Lesson
from ...lessons.progress import Progress
from ...lessons.question import Response
from ...lessons.student import checked_id, plain_id
from ...refusal import Refusal
from ..command import command
from ..kept.index import MAX_NAME
from ..notices import Notice, Until
from ..state import State
from .kept import out_of_lesson, use_progress
from .lessons import open_step


@command()
def identify(state: State, typed: str, is_correction: bool = False) -> State:
    """Another ID's work is set aside, and comes back with that ID.

    If the ID was only mistyped, all work that does not depend on the seed is taken along.
    """
    lesson, old, student_id = state.lesson, state.lesson_progress, checked_id(typed)
    if lesson is None or student_id == old.student_id:
        return state
    if lesson.is_personal and not student_id:
        raise Refusal("Type your student ID first.")
    is_same_student = is_correction or not old.student_id
    if plain_id(student_id) == plain_id(old.student_id) or (is_same_student and not lesson.is_personal):
        return state.with_progress(replace(old, student_id=student_id, time=now()))
    number, state = state.step_index + 1, out_of_lesson(state)
    old = state.progress.get(lesson.id, old)  # with the network that was on screen
    theirs = (each for each in state.kept.other_progress if each.lesson == lesson.id and not each.site)
    earlier = [each for each in theirs if plain_id(each.student_id) == plain_id(student_id)]
    new = max(earlier, key=lambda each: each.time, default=None)
    if new is None:
        kept = _without_the_seed(old, lesson) if is_same_student else Progress()
        new = kept.begun(lesson, state.environment.site)
    is_set_aside = old.has_work and bool(old.student_id or earlier)
    if is_set_aside:
        name = f"{old.student_id}: {lesson.title}"[:MAX_NAME] if old.student_id else old.name
        state = replace(state, progress=state.progress | {lesson.id: replace(old, name=name)})
    elif not earlier:
        new = replace(new, key=old.key or new.key)
    state = use_progress(state, replace(new, student_id=student_id, time=now()))
    number = number if is_same_student else new.following(lesson).latest + 1
    state = replace(open_step(state, lesson.id, number), touched=True)
    if not (is_set_aside and old.student_id):
        return state
    text = f"The work under the ID “{isolated(old.student_id)}” is kept, and comes back with that ID."
    if is_correction and not earlier:
        text += " Your network has changed with the ID, so do its goals and calculations again."
    return state.with_notice(Notice("owner", text, Until.DISMISSED, private=True))


def _without_the_seed(progress: Progress, lesson: Lesson) -> Progress:
    progress, steps = progress.following(lesson), lesson.steps
    goals = {at for at, step in enumerate(steps) if step.is_personal and step.goal}
    responses = {
        at: tuple(
            Response(each.question, each.options) if follows_the_seed(steps[at], question) else each
            for question, each in zip(steps[at].questions, answered, strict=True)
        )
        for at, answered in progress.responses.items()
    }
    return replace(
        progress,
        reached=progress.reached - goals,
        solutions={at: each for at, each in progress.solutions.items() if at not in goals},
        runs={},
        responses=responses,
    )
