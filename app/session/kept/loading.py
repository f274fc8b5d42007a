"""Reading kept work from the store."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...jobs import Job
from ...lessons.progress import Progress, progress_in
from ...lessons.progress_json import read_progress
from ...refusal import Refusal
from .. import history
from ..commands import kept as commands
from ..commands.display import notify
from ..notices import Notice, Until
from ..session import Session
from ..table_state import TableSource
from ..tables import reload_source
from ..work import Work
from .index import ENTRY, PROGRESS, WORK, Entry, read_entry
from .work_json import DAMAGE, parse_work, read_settings_alone, read_work


def load_records(session: Session, keys: Iterable[str] = ()) -> Job[None]:
    """The entries and the progress: all of them, or those among `keys`, which may be gone."""
    records = dict[str, Entry | Progress | None].fromkeys(keys)
    records |= read_records((yield from session.store.read(*records or (ENTRY, PROGRESS))))
    session.autosave.note_stored(records)
    session.do_unlocked(commands.set_records, records)


def read_records(texts: Mapping[str, str]) -> dict[str, Entry | Progress]:
    records: dict[str, Entry | Progress] = {}
    for key, text in texts.items():
        with suppress(ValueError):  # a damaged record costs only itself
            if key.startswith((ENTRY, PROGRESS)):
                records[key] = read_entry(text) if key.startswith(ENTRY) else read_progress(text)
    return records


def follow_other_tab(session: Session, keys: list[str]) -> None:
    """If it has written over a run that is open here, this one goes on as a run of its own."""
    for key in keys:
        session.do_unlocked(history.let_go, key.removeprefix(WORK))
    for work in session.state.works:
        if WORK + work.key in keys:
            session.autosave.note_stored({}, [work])  # so that it is not written over in turn
            session.do_unlocked(commands.part_ways, work.key)
    if changed := [key for key in keys if key.startswith((ENTRY, PROGRESS))]:
        session.jobs.start(f"records {changed}", load_records(session, changed))


def load_work(session: Session, key: str, known: TableSource | None = None) -> Job[Work]:
    """`known` is a table that has been read already, and may be the one that it needs."""
    text = (yield from session.store.read(WORK + key)).get(WORK + key)
    if text is None:
        raise Refusal("The browser no longer has it.")
    session.do_unlocked(history.let_go, key)
    try:
        saved = parse_work(text)
        table = saved["table"].value
        source = (
            known
            if known and table and json.loads(json.dumps(known.stored))[:3] == table[:3]
            else table and (yield from load_table(session, *table))
        )
        if table and not source:  # What is left is a new run, so the whole one stays for another try.
            if saved["settings"]["dataset"].value == "table":
                return Work.start(read_settings_alone(saved, None))
            key = ""
        return (yield from session.bundles.with_data(lambda: read_work(saved, source, key)))
    except DAMAGE as damage:
        raise damage if isinstance(damage, Refusal) else Refusal("It is damaged.") from None


def load_table(
    session: Session, key: str, choices: Any, by_host: bool, copy: str = ""
) -> Job[TableSource | None]:
    try:
        if (upload := (yield from session.store.read_file(key))) is None:
            raise Refusal("The browser no longer has its file. Load the file again.")
        return replace((yield from reload_source(session, upload, choices, copy)), by_host=by_host)
    except Refusal as reason:
        report(session, f"Your table could not be read again. {reason}")
        return None


def run_left_in(session: Session, name: str, number: int) -> Job[Work | None]:
    """The run that the student left in a step of a lesson, unless that step is open."""
    state = session.state
    lesson = state.find_lesson(name)
    key = lesson and progress_in(lesson, state.progress).runs.get(number - 1)
    if not key or key not in state.kept.runs or state.settings.lesson_scene == f"{name}.{number}":
        return None
    try:
        return (yield from load_work(session, key, state.work.source))
    except Refusal as reason:
        report(session, f"Your run in this step could not be brought back. {reason}")
        return None


def report(session: Session, text: str) -> None:
    session.do_unlocked(notify, Notice("resume", text, Until.DISMISSED, private=True, trouble=True))
