"""A table that lies beside the site, and that a link names."""

from hashlib import sha256

from ..jobs import Job
from ..refusal import Refusal, quoted
from ..settings.schema import TABLE_KEYS, Settings
from .commands.display import notify
from .notices import Notice, Until
from .session import Session
from .table_state import TableSource
from .tables import load_table
from .uploads import Upload


def linked_table(session: Session, wanted: Settings) -> Job[TableSource | None]:
    """It counts as the visitor's own. Otherwise an embedding page could read any file on this host."""
    own = session.state.own_work
    if not wanted.table_file or wanted.lesson or wanted.lesson_file or wanted.lesson_text:
        return None
    if own.source and own.settings.values(TABLE_KEYS) == wanted.values(TABLE_KEYS):
        return own.source
    try:
        return (yield from _fetched(session, wanted.table_file, wanted.table_target))
    except Refusal as reason:  # which may name the file's columns
        session.do_unlocked(notify, Notice("table", str(reason), Until.DISMISSED, private=True, trouble=True))
        raise Refusal(
            f"The link was not opened, because its table {quoted(wanted.table_file, 80)} failed."
        ) from None


def _fetched(session: Session, path: str, target: str) -> Job[TableSource]:
    content = yield from session.questions.ask("siteTable", path)
    if content == "":
        raise Refusal("The table could not be downloaded. Check the link and the network.")
    # The key is from the content, so that every visit shares one stored file.
    upload = Upload(
        f"site-{sha256(str(content).encode()).hexdigest()[:20]}", path.rpartition("/")[2], content
    )
    source, notes = yield from load_table(session, upload, target or None)
    session.store.write({}, [upload])
    if notes:
        session.do_unlocked(notify, Notice("table", " ".join(notes), Until.DISMISSED, private=True))
    return source
