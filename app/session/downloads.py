"""Handing a file to the visitor."""

from itertools import count

from ..jobs import Job
from .command import command
from .session import Request, Session
from .state import State

WRITING = "writing "  # what the names of these jobs begin with
_numbers = count()


@command("Saving a file", control="files")
def _take_away(state: State) -> State:
    """It changes nothing, but passes the same check of locks as any command."""
    return state


def download(session: Session, name: str, media_type: str, text: str) -> None:
    session.do(_take_away)
    session.ask_page("download", name, media_type, text)


def start_download(
    session: Session, name: str, media_type: str, writing: Job[str], how: Request = "download"
) -> None:
    """Any number can be under way at once."""

    def write() -> Job[None]:
        session.ask_page(how, name, media_type, (yield from writing))

    session.do(_take_away)
    session.jobs.start(f"{WRITING}{next(_numbers)}", write())
