"""The jobs that turn an uploaded file into a table. They import the readers once those are fetched."""

import json
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from zlib import crc32

from ..data.tables.limits import FILE_TOO_LARGE
from ..files.json_reader import JsonValue
from ..files.lesson_table import read_lesson_table
from ..files.run_file import FORMAT, read_run
from ..files.table_json import read_table, write_table
from ..grammar import isolated
from ..jobs import IDLE, WAIT, Job
from ..refusal import Refusal, quoted
from .commands.files import show_preview
from .session import Session
from .table_state import LESSONS, SHEETS, Preview, TableSource
from .uploads import Upload

if TYPE_CHECKING:
    from ..data.tables.choices import Choices
    from ..data.tables.sheet import Sheet
    from ..data.tables.table import Table

PREVIEW_JOB = "table preview"


def _read_bytes(session: Session, upload: Upload) -> Job[bytes]:
    data = yield from upload.decoded(FILE_TOO_LARGE)
    yield from session.bundles.fetch("tables")
    return data


def _read_sheet(session: Session, name: str, data: bytes, choices: "Choices") -> Job["Sheet"]:
    yield from session.bundles.fetch("tables")
    from ..data.tables.reader import read_sheet

    return (yield from read_sheet(name, data, choices.reading))


def _make_table(sheet: "Sheet", choices: "Choices") -> Job["Table"]:
    from ..data.tables.choices import make_table

    table = yield from make_table(sheet, choices)
    SHEETS[table] = sheet
    return table


def load_table(session: Session, upload: Upload, target: object) -> Job[tuple[TableSource, list[str]]]:
    """With the preview's default choices. Also returns what the visitor should be told."""
    if not isinstance(target, str | int | None) or isinstance(target, bool):
        raise Refusal("The target must be the name of a column, or its position from 0.")
    data = yield from _read_bytes(session, upload)
    from ..data.tables.choices import default_choices
    from ..data.tables.reader import read_sheet
    from ..data.tables.roles import certain_target

    sheet = yield from read_sheet(upload.name, data)
    choices = default_choices(sheet, target)
    table = yield from _make_table(sheet, choices)
    guess = f"Predicting {quoted(table.target)} is a guess. To choose another, open “Columns and target…”."
    is_guess = target is None and certain_target(sheet) is None
    return TableSource(upload.key, table, data, choices), [*([guess] if is_guess else []), *table.notes]


def reload_source(session: Session, upload: Upload, stored: Any, copy: str) -> Job[TableSource]:
    """The table as it was read. Only if no copy was kept is it made again from its file."""
    if upload.key.startswith(LESSONS):
        text = (yield from upload.decoded(FILE_TOO_LARGE)).decode(errors="replace")
        session.autosave.copies.add(upload.key)
        return TableSource.of_lesson(read_lesson_table(text))
    if stored is None:
        table = (yield from read_run((yield from upload.decoded(FORMAT.too_large)))).settings.table
        if table is None:
            raise Refusal("Its run file holds no table.")
        return TableSource(upload.key, table)
    from ..files.table_choices import is_old, read_choices

    copy = copy or f"{upload.key} {crc32(json.dumps(stored).encode())}"  # earlier releases named none
    data, table = (yield from upload.decoded(FILE_TOO_LARGE)), (yield from _read_copy(session, copy))
    if is_old(stored):
        yield from session.bundles.fetch("tables")
        from ..files.old_tables import old_choices, read_old_table

        choices, table = old_choices(stored), table or (yield from read_old_table(upload.name, data, stored))
    else:
        choices = read_choices(stored)
    table = table or (
        yield from _make_table((yield from _read_sheet(session, upload.name, data, choices)), choices)
    )
    return TableSource(upload.key, table, data, choices, copy=copy, stored_choices=stored)


def _read_copy(session: Session, key: str) -> Job["Table | None"]:
    with suppress(ValueError):  # a damaged copy is as good as none
        if upload := (yield from session.store.read_file(key)):
            table = yield from read_table(JsonValue(json.loads((yield from upload.decoded(""))), "table"))
            session.autosave.copies.add(key)
            return table
    return None


def keep_tables(session: Session, is_shown: Callable[[], bool]) -> Job[None]:
    """Store a copy of each table that a kept run uses, and read its sheet once the dialog needs it."""
    while True:
        source, copies = session.state.work.source, session.autosave.copies
        if source and source.choices and source.table not in SHEETS and is_shown():
            sheet = None
            with suppress(Refusal):
                sheet = yield from _read_sheet(session, source.table.name, source.data, source.choices)
            SHEETS[source.table] = sheet
        elif source and source.copy not in copies and _needs_copy(session, source):
            text = json.dumps((yield from write_table(source.table)))
            yield
            if _needs_copy(session, source):
                session.store.write({}, [Upload(source.copy, "table", b64encode(text.encode()).decode())])
                copies.add(source.copy)
        is_awaited = source and source.copy in source.files and source.copy not in copies
        yield WAIT if is_awaited and session.autosave.is_behind(session.state) else IDLE


def _needs_copy(session: Session, source: TableSource) -> bool:
    return any(source.copy in entry.files for entry in session.state.kept.runs.values())


def preview_file(session: Session, upload: Upload) -> None:
    def read(preview: Preview) -> Job[None]:
        data = yield from _read_bytes(session, upload)
        from ..data.tables.reading import GUESS_ALL

        yield from _work_out(session, replace(preview, data=data, reading=GUESS_ALL))

    preview = Preview(upload.key, upload.name)
    _start(session, preview, read(preview))


def change_preview(session: Session, preview: Preview) -> None:
    """`preview` has other choices, or another reading, than the one on show."""
    preview = replace(preview, table=None, error="")
    _start(session, preview, _work_out(session, preview))


def _start(session: Session, preview: Preview, job: Job[None]) -> None:
    def refused(reason: str) -> None:
        now = session.state.preview or preview
        error = reason if now.sheet else f"{isolated(now.name[:60])}: {reason}"
        session.do_unlocked(show_preview, replace(now, error=error))

    session.do_unlocked(show_preview, preview)
    session.jobs.start(PREVIEW_JOB, job, refused)


def _work_out(session: Session, preview: Preview) -> Job[None]:
    from ..data.tables.choices import carried_over, default_choices
    from ..data.tables.reader import read_sheet
    from ..data.tables.reading import Unreadable
    from ..data.tables.roles import certain_target

    sheet, choices = preview.sheet, preview.choices
    if preview.reading and not preview.is_read:
        try:
            new = yield from read_sheet(preview.name, preview.data, preview.reading)
        except Unreadable as reason:  # the dialog then offers the other readings
            session.do_unlocked(show_preview, replace(preview, found=reason.found))
            raise
        is_alike = sheet and (len(sheet.columns), sheet.found.words.get("worksheet")) == (
            len(new.columns),
            new.found.words.get("worksheet"),
        )
        if sheet and choices and is_alike:
            choices = carried_over(sheet, choices, new, choices.target)
        else:
            choices = None if certain_target(new) is None else default_choices(new)
        sheet, preview = new, replace(preview, sheet=new, choices=choices, found=new.found)
        session.do_unlocked(show_preview, preview)
    if sheet and choices:
        session.do_unlocked(show_preview, replace(preview, table=(yield from _make_table(sheet, choices))))
