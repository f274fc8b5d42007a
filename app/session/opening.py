"""Opening a link. One that names a lesson, or the digits, has to wait until those have been fetched."""

from contextlib import suppress
from importlib import import_module

from ..jobs import Job
from ..lessons.lesson import from_json
from ..refusal import Refusal
from ..settings.links import read_link
from .commands.lessons import set_course
from .commands.links import open_link
from .session import Session


def fetch_data(session: Session, text: str) -> Job[None]:
    """Fetch the digits if the text names them. Should that fail, the command that needs them says so."""
    if "digits" in text:
        with suppress(Refusal):
            yield from session.bundles.fetch("digits")


def fetch_course(session: Session) -> Job[None]:
    if not session.state.course:
        yield from session.bundles.fetch("lessons")
        lessons = import_module("lesson_data").LESSONS
        yield from fetch_data(session, str(lessons))
        session.do_unlocked(set_course, session.state.course or from_json(lessons))


def opening_link(session: Session, link: str, is_return: bool = False) -> Job[None]:
    failure = ""
    try:
        try:
            wanted = read_link(link).settings
            yield from fetch_data(session, wanted.dataset)
            if wanted.lesson:
                yield from fetch_course(session)
        except Refusal as reason:
            failure = str(reason)
        session.do_unlocked(open_link, link, failure, is_return=is_return)
    except Refusal:
        if session.state.opened is None:  # the page still needs a set-up to call its own
            session.do_unlocked(open_link, "")
        raise
