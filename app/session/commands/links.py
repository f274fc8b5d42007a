"""Opening a link, which is a whole set-up."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...data.tables.table import Table
from ...refusal import Refusal
from ...settings.describe import training_differences
from ...settings.links import read_link
from ...settings.schema import (
    DECLARATIONS,
    DEFAULTS,
    FRAME_KEYS,
    PLACE_KEYS,
    TABLE_KEYS,
    TRAINING_KEYS,
    Settings,
)
from ..command import command
from ..notices import Notice, Until
from ..state import State
from ..table_state import TableSource
from ..work import Work
from . import lessons
from .settings import change, with_settings
from .training import play


@command("Opening that link", undo=True, discards=True)
def open_link(
    state: State,
    link: str,
    lesson: str = "",
    fetch_failure: str = "",
    keep_frame: bool = False,
    is_return: bool = False,
    left: tuple[int, Work | None] | None = None,
    source: TableSource | None = None,
) -> State:
    """It starts at step 0, unless only the display differs from now, or this is a return by Back or Forward.

    `lesson` is the id of the lesson that was fetched for it, which a link may name by its file or its text.
    `keep_frame` is for a link inside a lesson, which cannot know what the page hides or locks.
    `left` is the step of that lesson to go to, with the run that the student left there.
    `source` is the table that was fetched for it.
    """
    named = state.find_lesson(lesson)
    settings, notices = _read(state, link, keep_frame, source, named.steps[0].table if named else None)
    settings = settings.with_values({"lesson": "" if fetch_failure else lesson or settings.lesson})
    settings = settings.with_values({"lesson-step": left[0]}) if left else settings
    if fetch_failure:
        notices.append(fetch_failure)
    if settings.lesson and settings.values(PLACE_KEYS) == state.settings.values(PLACE_KEYS):
        state = _open_settings(state, settings)
    else:
        try:
            state = (
                _open_lesson(state, settings, left[1] if left else None)
                if settings.lesson
                else lessons.leave(state)
            )
        except Refusal as reason:
            notices, state = [*notices, str(reason)], lessons.leave(state)
        if not state.lesson:  # read again, because the student's own table may be back
            if source and source is not state.work.source:
                state = state.with_work(state.work.with_source(source, {}))
            own = _read(state, link, keep_frame, source)[0]
            state = _open_settings(state, own.with_values(lessons.NOWHERE))
            state = _with_training_left_there(state) if is_return else state
    state = replace(state, opened=settings)
    for index, text in enumerate(notices):
        state = state.with_notice(Notice(f"link {index}", text, Until.NEXT_LINK))
    return play(state) if settings.play and not state.environment.reduced_motion else state


def suited_to(table: Table) -> dict[str, Any]:
    """The settings with which a new table begins."""
    return {"split": 80, "standardize": True, "slice": tuple(each + 1 for each in table.telling_inputs())}


def _read(
    state: State, link: str, keep_frame: bool, source: TableSource | None, of_lesson: Table | None = None
) -> tuple[Settings, list[str]]:
    base = DEFAULTS.with_table(source.table if source else of_lesson or state.settings.table)
    base = base.with_values(suited_to(source.table) if source else {})
    settings, notices = read_link(link, base, _earlier_settings(state))
    if settings.table_file and not source:
        notices.append("A link to a lesson cannot name a table. The lesson itself can carry one.")
    settings = settings.with_values({"dataset": "table"} if source else DEFAULTS.values(TABLE_KEYS))
    return settings.with_values(state.settings.values(FRAME_KEYS) if keep_frame else {}), notices


def _earlier_settings(state: State) -> Iterator[Settings]:
    """Going Back must find the values that were too long for the address."""
    yield from (state.settings, state.own_work.settings)
    for earlier in (*reversed(state.past), *state.future):
        if "weights" in earlier.settings:
            yield DEFAULTS.with_values(earlier.settings)


def _with_training_left_there(state: State) -> State:
    """Undo still holds the network that another link replaced."""
    settings = state.settings
    keys = list(filter(settings.applies, TRAINING_KEYS))
    if settings.dataset == "table":
        keys.append("table")
    for left in reversed(state.past if state.experiment.step == 0 else ()):
        experiment = (
            left.work.get("experiment") if left.label == open_link.name and "key" in left.work else None
        )
        if experiment and all(left.settings[key] == settings[key] for key in keys):
            return state.with_work(replace(state.work.restarted(settings, experiment), key=left.work["key"]))
    return state


def _open_lesson(state: State, settings: Settings, left: Work | None) -> State:
    state = with_settings(state, state.settings.with_values(settings.values(FRAME_KEYS)))
    # The page stamps its links, so that another step's settings are not mistaken for the student's edits.
    is_stamped = settings.lesson_scene == f"{settings.lesson}.{settings.lesson_step}"
    place = ("lesson", "lesson-step", "lesson-text") if settings.lesson_text else ("lesson", "lesson-step")
    if not is_stamped and state.settings.values(place) == settings.values(place):
        return state
    if left and is_stamped:
        lesson = lessons.check_place(state, settings.lesson, settings.lesson_step)
        scene = lesson.steps[settings.lesson_step - 1]
        if all(training_differences(settings, each) for each in (left.settings, scene.settings())):
            left = None  # the link is to a set-up of its own
    edited = settings if is_stamped else None
    return lessons.open_step(state, settings.lesson, settings.lesson_step, edited, left)


def keeping_unused(now: Settings, settings: Settings) -> Settings:
    """A link or a file that does not use a drawing or a second network leaves the student's alone."""
    unused = [key for key in TRAINING_KEYS if DECLARATIONS[key].optional and not settings.applies(key)]
    return settings.with_values(now.values([key for key in unused if now[key] != DEFAULTS[key]]))


def _open_settings(state: State, settings: Settings) -> State:
    settings = keeping_unused(state.settings, settings)
    if all(settings[key] == state.settings[key] for key in TRAINING_KEYS):
        return with_settings(state, settings)
    return replace(state, work=state.work.restarted(settings).begun(), pending_steps=0)


@command(undo=True)
def set_by_script(state: State, raw: Mapping[str, object], left: Work | None = None) -> State:
    """A script can also name a lesson and a step to go to."""
    now, wanted = state.settings, state.settings.changed(raw)
    if wanted.table_file and wanted.values(TABLE_KEYS) != now.values(TABLE_KEYS):
        raise Refusal("Only a link can name a table. A script gives one with load().")
    is_new = wanted.lesson != now.lesson or "lesson-file" in raw or wanted.lesson_text != now.lesson_text
    if is_new or (wanted.lesson and wanted.lesson_step != now.lesson_step):
        number = wanted.lesson_step if "lesson-step" in raw else 1
        state = (
            lessons.open_step(state, wanted.lesson, number, left=left)
            if wanted.lesson
            else lessons.leave(state)
        )
    return change(state, {key: value for key, value in raw.items() if key not in PLACE_KEYS})
