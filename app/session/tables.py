"""The jobs that turn an uploaded file into a table. They import the readers once those are fetched."""

from dataclasses import replace
from typing import Any

from ..data.tables.limits import FILE_TOO_LARGE
from ..files.run_file import FORMAT, read_run
from ..grammar import isolated
from ..jobs import Job
from ..refusal import Refusal
from .commands.files import show_preview
from .session import Session
from .table_state import Preview, TableSource
from .uploads import Upload

PREVIEW_JOB = "table preview"


def _read_bytes(session: Session, upload: Upload) -> Job[bytes]:
    data = yield from upload.decoded(FILE_TOO_LARGE)
    yield from session.bundles.fetch("tables")
    return data


def load_table(session: Session, upload: Upload, target: object) -> Job[TableSource]:
    """With the preview's default choices."""
    if not isinstance(target, str | int | None) or isinstance(target, bool):
        raise Refusal("The target must be the name of a column, or its position from 0.")
    data = yield from _read_bytes(session, upload)
    from ..data.tables.choices import default_choices, make_table
    from ..data.tables.reader import read_sheet

    sheet = yield from read_sheet(upload.name, data)
    choices = default_choices(sheet, target)
    return TableSource(upload.key, (yield from make_table(sheet, choices)), sheet, choices)


def reload_source(session: Session, upload: Upload, stored: Any) -> Job[TableSource]:
    """The same table as before, from the same file and the choices that were stored with it."""
    if stored is None:
        table = (yield from read_run((yield from upload.decoded(FORMAT.too_large)))).settings.table
        if table is None:
            raise Refusal("Its run file holds no table.")
        return TableSource(upload.key, table)
    data = yield from _read_bytes(session, upload)
    from ..data.tables.stored import reload_table

    sheet, choices, table = yield from reload_table(upload.name, data, stored)
    return TableSource(upload.key, table, sheet, choices)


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
    from ..data.tables.choices import carried_over, default_choices, make_table
    from ..data.tables.reader import read_sheet
    from ..data.tables.reading import Unreadable

    sheet, choices = preview.sheet, preview.choices
    if preview.reading and not preview.is_read:
        try:
            new = yield from read_sheet(preview.name, preview.data, preview.reading)
        except Unreadable as reason:  # the dialog then offers the other readings
            session.do_unlocked(show_preview, replace(preview, found=reason.found))
            raise
        sheet, choices = new, carried_over(sheet, choices, new) if sheet and choices else default_choices(new)
        preview = replace(preview, sheet=sheet, choices=choices, found=sheet.found)
        session.do_unlocked(show_preview, preview)
    assert sheet and choices
    table = yield from make_table(sheet, choices)
    session.do_unlocked(show_preview, replace(preview, table=table))
