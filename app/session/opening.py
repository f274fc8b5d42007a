"""Opening a link. One that names a lesson, or a set of images, has to wait until those have been fetched."""

from importlib import import_module

from ..jobs import Job
from ..lessons.lesson import OWN_PREFIX, from_json
from ..lessons.progress import progress_in
from ..refusal import Refusal
from ..settings.links import read_link
from ..settings.schema import Settings
from .commands.lessons import open_step, set_course
from .commands.links import open_link
from .kept.loading import run_left_in
from .linked_table import linked_table
from .own_lessons import fetch_own_lesson, take_in
from .session import Session
from .state import State


def fetch_course(session: Session) -> Job[None]:
    if not session.state.course:
        yield from session.bundles.fetch("lessons")
        lessons = import_module("lesson_data").LESSONS
        session.do_unlocked(set_course, session.state.course or from_json(lessons))


def fetch_lesson(session: Session, wanted: Settings) -> Job[str]:
    """Get ready the lesson that the settings name, if any. Returns its id."""
    if _names_own_lesson(wanted):
        return (yield from fetch_own_lesson(session, wanted))
    if wanted.lesson:
        yield from fetch_course(session)
    return wanted.lesson


def _names_own_lesson(wanted: Settings) -> bool:
    if wanted.lesson:  # so no text can open under the id of one of the site's lessons
        return wanted.lesson.startswith(OWN_PREFIX)
    return bool(wanted.lesson_file or wanted.lesson_text)


def opening_step(
    session: Session, name: str, number: int | None = None, by_visitor: bool = True
) -> Job[None]:
    """With the run that the student left there. Without a number, it is the step that they left."""
    state = session.state
    if not number and state.settings.lesson == name:  # such as when a host page sends it again after a reload
        is_unchanged = state.progress.get(name) is state.lesson_progress and not state.is_setting_scene
        number, left = state.step_index + 1, state.work if is_unchanged else None
    else:
        number = number or _step_left(state, name)
        left = yield from run_left_in(session, name, number)
    do = session.do if by_visitor else session.do_unlocked
    yield from session.bundles.with_data(lambda: do(open_step, name, number, left=left))
    if by_visitor:
        session.ask_page("lesson", "focus")


def opening_kept_lesson(session: Session, key: str) -> Job[None]:
    if kept := session.state.kept_lessons.get(key):
        lesson = yield from take_in(session, kept.text, kept.file, is_kept=True)
        yield from opening_step(session, lesson.id)


def _step_left(state: State, name: str) -> int:
    lesson = state.find_lesson(name)
    return min(progress_in(lesson, state.progress).latest + 1, len(lesson.steps)) if lesson else 1


def opening_link(session: Session, link: str, is_return: bool = False, keep_frame: bool = False) -> Job[None]:
    """`keep_frame` is for a link inside a lesson. The visitor follows that one, and so is bound by locks."""
    name, failure, left = "", "", None
    try:
        wanted = read_link(link).settings
        source = yield from linked_table(session, wanted)
        try:
            name = yield from fetch_lesson(session, wanted)
            if name:
                number = wanted.lesson_step if "lesson-step=" in link else _step_left(session.state, name)
                left = number, (yield from run_left_in(session, name, number))
        except Refusal as reason:
            failure = str(reason)
        do = session.do if keep_frame else session.do_unlocked
        yield from session.bundles.with_data(
            lambda: do(open_link, link, name, failure, keep_frame, is_return, left, source)
        )
    except Refusal:
        if session.state.opened is None:  # the page still needs a set-up to call its own
            session.do_unlocked(open_link, "")
        raise
