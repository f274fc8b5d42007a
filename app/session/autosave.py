"""Keeps the student's work through a reload or a restart of Python. js/files/autosave.js stores it."""

from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import Any

from ..files.json_reader import JsonValue
from ..jobs import Job
from ..lessons.progress import Progress, read_progress, write_progress
from ..refusal import Refusal
from ..settings.links import read_link
from ..settings.migration import from_version_1
from ..settings.schema import DEFAULTS, FRAME_KEYS, Settings
from . import history, saved_state
from .command import command
from .commands import files, lessons
from .commands.display import notify
from .notices import Notice, Until
from .opening import fetch_course, fetch_lesson, opening_link
from .session import Session
from .state import State
from .table_state import TableSource
from .tables import reload_source
from .uploads import Upload
from .work import Work

_SECONDS_BETWEEN = 1.0  # while training runs, or a drag goes on


class Autosave:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._saved: tuple[object, ...] = ()
        self._saved_changes = 0
        self._time = 0.0
        self._progress: dict[str, Progress] = {}

    def load_progress(self, texts: dict[str, str]) -> None:
        self._progress = {}
        for name, text in texts.items():
            with suppress(ValueError):  # a damaged entry costs only itself
                self._progress[name] = read_progress(text)
        self._session.do_unlocked(lessons.set_progress, self._progress)

    def save(self, rested: bool) -> bool:
        """Returns whether all is saved."""
        session, state = self._session, self._session.state
        if state.progress is not self._progress:
            changed = [
                name
                for name in self._progress | state.progress
                if self._progress.get(name) != state.progress.get(name)
            ]
            texts = {
                name: write_progress(state.progress[name]) if name in state.progress else None
                for name in changed
            }
            self._progress = state.progress
            if texts:
                session.ask_page("saveProgress", texts)
        parts = (state.work, state.set_aside, state.step_sweeps, state.preview, state.touched)
        is_fresh = not (
            self._saved
            or state.touched
            or state.past
            or state.experiment.step
            or state.work.source
            or state.preview
        )
        if parts == self._saved or is_fresh or session.is_opening:
            return True
        is_quiet = not (state.running or state.sweeping) and (rested or not session.is_dragging)
        if not (
            is_quiet
            or len(state.past) != self._saved_changes
            or perf_counter() > self._time + _SECONDS_BETWEEN
        ):
            return False
        stored = [each.key for each in (state.work.source, state.own_work.source, state.preview) if each]
        held = [source.key for change in (*state.past, *state.future) for source in history.sources(change)]
        session.ask_page(
            "save", saved_state.write_state(state), sorted(set(stored)), sorted(set(held)), _is_own(state)
        )
        self._saved, self._saved_changes, self._time = parts, len(state.past), perf_counter()
        return True


def _is_own(state: State) -> bool:
    """Whether a frame has more in it than its link and its host's script would put there again."""
    work, opened = state.own_work, state.opened or DEFAULTS
    return (
        state.touched
        or bool(work.source)
        or any(work.settings[key] != opened[key] for key in ("drawn", "weights", "cut"))
    )


@command()
def _take_over(state: State, saved: JsonValue, works: list[Work]) -> State:
    return saved_state.read_state(saved, works, state)


@command()
def _begin_with(state: State, settings: Settings, source: TableSource | None) -> State:
    own = DEFAULTS.with_values(settings.values([*FRAME_KEYS, "table"])) if settings.lesson else settings
    state = replace(state, work=Work.start(own, source), opened=DEFAULTS, touched=True)
    return (
        lessons.open_step(state, settings.lesson, settings.lesson_step, settings)
        if settings.lesson
        else state
    )


def resume(session: Session, link: str, text: str, uploads: list[list[Any]], uses_preview: bool) -> Job[None]:
    """Bring back saved work. If that cannot be done, open the link, and say why."""
    by_key = {upload[0]: Upload(*upload) for upload in uploads}
    try:
        saved = saved_state.parse_state(text)
        yield from session.bundles.fetch_datasets(text)
        if saved["version"].value == 1:
            yield from _resume_version_1(session, saved["link"].text(10**6), saved, by_key)
        else:
            yield from _resume(session, saved, by_key, uses_preview)
    except ValueError as reason:
        with session.reporting():
            yield from opening_link(session, link)
        why = reason if isinstance(reason, Refusal) else "It is damaged."
        _report(session, f"Your work could not be brought back. {why}")
    session.ask_page("resumed")


def _resume(session: Session, saved: JsonValue, uploads: dict[str, Upload], uses_preview: bool) -> Job[None]:
    works, sources = [], dict[str, TableSource | None]()
    for each in saved["works"].items(1, 2):
        table = each["table"].value
        if str(table) not in sources:
            sources[str(table)] = table and (yield from _reload(session, uploads, *table))
        if table and not sources[str(table)] and each["settings"]["dataset"].value == "table":
            works.append(Work.start(saved_state.read_settings_alone(each, None)))
        else:
            works.append(saved_state.read_work(each, sources[str(table)]))
        yield
    if name := works[0].settings.lesson:
        try:
            yield from fetch_lesson(session, works[0].settings)
            lessons.check_place(session.state, name, works[0].settings.lesson_step)
        except Refusal as reason:
            frame = works[0].settings.values(FRAME_KEYS)
            works = [replace(works[-1], settings=works[-1].settings.with_values(frame | lessons.NOWHERE))]
            _report(session, f"The lesson could not be opened again, so your own network is back. {reason}")
    session.do_unlocked(_take_over, saved, works)
    if (
        uses_preview
        and saved["preview"].value
        and (source := (yield from _reload(session, uploads, *saved["preview"].value)))
    ):
        with session.reporting():
            session.do(files.use_table, source)


def _resume_version_1(session: Session, link: str, saved: JsonValue, uploads: dict[str, Upload]) -> Job[None]:
    """Release 0.1.0 kept a link, the values that a link may leave out, and a table."""
    key = saved["file"].value
    source = (yield from _reload(session, uploads, key, saved["choices"].value, False)) if key else None
    settings = read_link(link, DEFAULTS.with_table(source.table if source else None)).settings
    kept = {key: text for key, text in (saved["values"].value or {}).items() if text}
    settings = from_version_1(settings.changed(kept))
    if settings.lesson:
        yield from fetch_course(session)
    session.do_unlocked(_begin_with, settings, source)


def _reload(
    session: Session, uploads: dict[str, Upload], key: str, choices: Any, by_host: bool
) -> Job[TableSource | None]:
    try:
        if key not in uploads:
            raise Refusal("The browser no longer has its file. Load the file again.")
        return replace((yield from reload_source(session, uploads[key], choices)), by_host=by_host)
    except Refusal as reason:
        _report(session, f"Your table could not be read again. {reason}")
        return None


def _report(session: Session, text: str) -> None:
    session.do_unlocked(notify, Notice("resume", text, Until.DISMISSED, private=True, trouble=True))
