"""Opening a link. One that names a lesson, or the digits, has to wait until those have been fetched."""

from importlib import import_module

from ..jobs import Job
from ..lessons.lesson import OWN_PREFIX, from_json
from ..refusal import Refusal
from ..settings.links import read_link
from ..settings.schema import Settings
from .commands.lessons import set_course
from .commands.links import open_link
from .own_lessons import fetch_own_lesson
from .session import Session


def fetch_course(session: Session) -> Job[None]:
    if not session.state.course:
        yield from session.bundles.fetch("lessons")
        lessons = import_module("lesson_data").LESSONS
        yield from session.bundles.fetch_datasets(lessons)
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


def opening_link(session: Session, link: str, is_return: bool = False, keep_frame: bool = False) -> Job[None]:
    """`keep_frame` is for a link inside a lesson. The visitor follows that one, and so is bound by locks."""
    name, failure = "", ""
    try:
        wanted = read_link(link).settings
        try:
            yield from session.bundles.fetch_datasets(wanted.dataset)
            name = yield from fetch_lesson(session, wanted)
        except Refusal as reason:
            failure = str(reason)
        do = session.do if keep_frame else session.do_unlocked
        do(open_link, link, name, failure, keep_frame, is_return)
    except Refusal:
        if session.state.opened is None:  # the page still needs a set-up to call its own
            session.do_unlocked(open_link, "")
        raise
