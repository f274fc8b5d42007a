"""Handing a file to the visitor."""

from base64 import b64encode
from dataclasses import dataclass
from itertools import count

from ..files.spreadsheet import with_decimal_commas
from ..jobs import Job
from .command import command
from .session import Request, Session
from .state import State
from .view_state import ViewState

WRITING = "writing "  # what the names of these jobs begin with
_numbers = count()


@dataclass(frozen=True)
class CsvState(ViewState):
    lasts = True
    decimal: str = ""  # as the visitor chose it


def decimal_sign(state: State) -> str:
    """Of CSV files. A page cannot see the spreadsheet's language, so it goes by the browser's."""
    return state.view(CsvState).decimal or state.environment.decimal


@command("Saving a file", control="files")
def _take_away(state: State) -> State:
    """It changes nothing, but passes the same check of locks as any command."""
    return state


def download(session: Session, name: str, media_type: str, content: str | bytes) -> None:
    if _needs_commas(session, media_type, content):
        start_download(session, name, media_type, _ready(content))
    else:
        session.do(_take_away)
        _hand_over(session, "download", name, media_type, content)


def start_download(
    session: Session, name: str, media_type: str, writing: Job[str | bytes], how: Request = "download"
) -> None:
    """Any number can be under way at once."""

    def write() -> Job[None]:
        content = yield from writing
        if _needs_commas(session, media_type, content):
            content = yield from with_decimal_commas(str(content))
        _hand_over(session, how, name, media_type, content)

    session.do(_take_away)
    session.jobs.start(f"{WRITING}{next(_numbers)}", write())


def _needs_commas(session: Session, media_type: str, content: str | bytes) -> bool:
    return media_type == "text/csv" and isinstance(content, str) and decimal_sign(session.state) == ","


def _ready(content: str | bytes) -> Job[str | bytes]:
    yield
    return content


def _hand_over(session: Session, how: Request, name: str, media_type: str, content: str | bytes) -> None:
    sent = content if isinstance(content, str) else {"base64": b64encode(content).decode()}
    session.ask_page(how, name, media_type, sent)
