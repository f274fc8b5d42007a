"""Where the browser keeps what grading needs, and the summary of it that every visit reads."""

import json

from ..jobs import Job
from ..lessons.versions import Choice
from .commands import grades
from .session import Session

_VERSION = 1


def summary_key(session: Session) -> str:
    return f"grades {session.state.environment.site} summary"


def paper_prefix(session: Session) -> str:
    return f"hand-in {session.state.environment.site} "


def desk_prefix(session: Session) -> str:
    return f"marking {session.state.environment.site} "


def load_summary(session: Session) -> Job[None]:
    """How many files there are, when they last changed, and which versions were chosen."""
    before = session.state.grading
    for text in (yield from session.store.read(summary_key(session))).values():
        record, now = json.loads(text), session.state.grading
        if record["version"] == _VERSION and (now.time, now.choices) == (before.time, before.choices):
            choices = {lesson: Choice(*choice) for lesson, choice in record["choices"].items()}
            session.do_unlocked(grades.take_summary, record["files"], record["time"], choices)


def write_summary(session: Session) -> None:
    grading = session.state.grading
    record = {"version": _VERSION, "files": grading.files, "time": grading.time, "choices": grading.choices}
    session.store.write({summary_key(session): json.dumps(record)})
