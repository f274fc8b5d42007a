"""The start of a visit, and going back to kept work."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...dates import date_and_time
from ...files.experiment_json import read_settings
from ...files.json_reader import JsonValue
from ...jobs import Job
from ...refusal import Refusal
from ...settings.schema import DEFAULTS, FRAME_KEYS
from ..commands import files, lessons
from ..commands import kept as commands
from ..commands.display import notify
from ..notices import Notice, Until
from ..opening import fetch_lesson, opening_link
from ..session import Session
from ..uploads import Upload
from ..view_state import MyWorkState
from ..work import Work
from . import migration
from .loading import load_records, load_table, load_work, report
from .work_file import add_work_file
from .work_json import DAMAGE


class Arrival(NamedTuple):
    """What js/files/bookmark.js knows when Python starts."""

    link: str
    bookmark: str | None = None  # as autosave last wrote it for this tab
    is_restart: bool = False  # of Python alone, while the page stayed
    later_link: str | None = None  # one that was opened after the last save
    uses_preview: bool = False  # whether "Use this table" was pressed after the last save
    old_records: Any = None  # of release 0.2.0
    carried: Any = None  # a work file from the frame that opened this tab
    in_course: bool = False  # whether the page is a SCORM package


def starting(session: Session, arrival: Arrival) -> Job[None]:
    """Bring back this tab's work. If it has none, or that cannot be done, open the link."""
    yield from load_records(session)
    if arrival.old_records:
        yield from migration.take_in(session, arrival.old_records)
    carried: list[str] = []
    with session.reporting():
        if arrival.carried:
            carried = (yield from add_work_file(session, Upload(*arrival.carried), is_chosen=False)).opened
    earlier, link, failure = commands.latest_work(session.state), arrival.link, ""
    if arrival.in_course:
        with session.reporting():
            yield from session.bundles.fetch("scorm")
            from ..scorm import entering

            first = yield from entering(session)
            link = link or first
    session.show(MyWorkState, was_there=earlier is not None)
    try:
        is_resumed = bool(arrival.bookmark) and (yield from _resume(session, arrival))
    except DAMAGE as reason:
        is_resumed, failure = False, str(reason) if isinstance(reason, Refusal) else "It is damaged."
    with session.reporting():
        if not is_resumed or arrival.later_link is not None:
            yield from opening_link(session, (arrival.later_link or "") if is_resumed else link)
        if carried:
            yield from opening_runs(session, carried, session.do_unlocked)
    if failure:
        report(session, f"Your work could not be brought back. {failure}")
    elif earlier and not (is_resumed or link or session.state.environment.framed):
        text = f"This browser has work from an earlier visit ({date_and_time(earlier[0])})."
        session.do_unlocked(
            notify, Notice("earlier", text, Until.OTHER_WEIGHTS, private=True, offer="earlier work")
        )
    session.ask_page("started")


def _resume(session: Session, arrival: Arrival) -> Job[bool]:
    saved = JsonValue(json.loads(arrival.bookmark or ""), "saved work")
    if saved["version"].value == 1:
        yield from migration.resume_version_1(session, saved)
        return True
    if session.state.environment.framed and not (saved["own"].value or arrival.is_restart):
        return False  # a demonstration that nobody touched starts again
    works = yield from _load_works(session, migration.keys_in(saved, session.state))
    opened = (
        read_settings(saved["opened"], DEFAULTS) if saved["opened"].value is not None else works[-1].settings
    )
    flags = (bool(saved[name].value) for name in ("touched", "intro-dismissed"))
    session.do_unlocked(commands.resume, works, opened, *flags)
    session.autosave.note_stored(
        {}, [work for work in session.state.works if work.key in session.state.kept.runs]
    )
    if arrival.uses_preview and (table := saved["preview"].value):
        source = yield from load_table(session, *table)
        with session.reporting():
            if source:
                session.do(files.use_table, source)
    return True


def _load_works(session: Session, keys: Sequence[str]) -> Job[list[Work]]:
    """A run, and the one that its lesson set aside, if any."""
    works: list[Work] = []
    for key in keys:
        works.append(
            (yield from load_work(session, key, works[0].source if works else session.state.work.source))
        )
    if name := works[0].settings.lesson:
        try:
            yield from fetch_lesson(session, works[0].settings)
            lessons.check_place(session.state, name, works[0].settings.lesson_step)
        except Refusal as reason:
            values = works[0].settings.values(FRAME_KEYS) | lessons.NOWHERE
            key = works[1].key if works[1:] else ""
            works = [replace(works[-1], settings=works[-1].settings.with_values(values), key=key)]
            report(
                session, f"The lesson could not be opened again, so this is the network without it. {reason}"
            )
    return works


def opening_runs(session: Session, keys: Sequence[str], do: Callable[..., None]) -> Job[None]:
    """A run, and perhaps the one that its lesson set aside. `do` says whether locks bind."""
    try:
        works = yield from _load_works(session, keys)
    except Refusal as reason:
        raise Refusal(f"That run could not be opened. {reason}") from None
    for work in reversed(works):
        do(commands.open_run, work)
    session.autosave.note_stored({}, [work for work in session.state.works if work.key in keys])
