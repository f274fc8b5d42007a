"""Opening a link. One that names a lesson has to wait until the lessons have been fetched."""

from importlib import import_module

from ..jobs import Job
from ..lessons.lesson import from_json
from ..refusal import Refusal
from ..settings.links import read_link
from .commands.lessons import set_course
from .commands.links import open_link
from .session import Session


def fetch_course(session: Session) -> Job[None]:
    if not session.state.course:
        yield from session.bundles.fetch("lessons")
        session.do_unlocked(
            set_course, session.state.course or from_json(import_module("lesson_data").LESSONS)
        )


def opening_link(session: Session, link: str) -> Job[None]:
    failure = ""
    try:
        try:
            if read_link(link).settings.lesson:
                yield from fetch_course(session)
        except Refusal as reason:
            failure = str(reason)
        session.do_unlocked(open_link, link, failure)
    except Refusal:
        if session.state.opened is None:  # the page still needs a set-up to call its own
            session.do_unlocked(open_link, "")
        raise
