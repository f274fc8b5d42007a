"""The lessons that the visitor brought or wrote, and the draft in the editor."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...lessons.lesson import Lesson
from ...lessons.own import Draft, KeptLesson
from ..command import command
from ..state import State


@command()
def add(state: State, lesson: Lesson) -> State:
    return replace(state, own_course=state.own_course | {lesson.id: lesson})


@command()
def set_kept(state: State, changes: Mapping[str, KeptLesson | None]) -> State:
    """What has changed goes last, and None goes altogether."""
    unchanged = {key: each for key, each in state.kept_lessons.items() if key not in changes}
    return replace(state, kept_lessons=unchanged | {key: each for key, each in changes.items() if each})


@command("Editing a lesson", control="lessons")
def start_draft(state: State, draft: Draft) -> State:
    return replace(state, draft=draft)


@command()
def change_draft(state: State, /, **parts: Any) -> State:
    return replace(state, draft=state.draft._replace(**parts)) if state.draft else state
