"""What releases 0.1.0 and 0.2.0 kept in the browser. js/files/old-storage.js finds it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...files.experiment_json import read_sweep
from ...files.json_reader import JsonValue
from ...jobs import Job
from ...keys import new_key
from ...lessons.own import own_id
from ...lessons.progress import Progress
from ...lessons.progress_json import read_progress
from ...settings.links import read_link
from ...settings.migration import from_version_1
from ...settings.schema import DEFAULTS, FRAME_KEYS, TRAINING_KEYS, Settings
from ..command import command
from ..commands import kept as commands
from ..commands import lessons
from ..opening import fetch_course
from ..session import Session
from ..state import State
from ..table_state import TableSource
from ..work import Work
from .index import ENTRY, PROGRESS, WORK, Entry
from .loading import load_table
from .work_json import DAMAGE, VERSION, detail_of, entry_of, read_settings_alone, read_work, write_work


def take_in(session: Session, old: dict[str, Any]) -> Job[None]:
    """Move the records of 0.2.0 into the store. They are removed only once all of them are safely there."""
    records: dict[str, Entry | Progress] = {}
    texts: dict[str, str] = {}
    for name, text, time in old["works"]:
        yield from _fetch_digits(session, text)
        with suppress(*DAMAGE):
            for index, (work, entry) in enumerate(_runs(JsonValue(json.loads(text), "work"), old["files"])):
                if (key := f"{name}.{index}.{time}") not in session.state.kept.runs:
                    texts[WORK + key], records[ENTRY + key] = work, entry._replace(time=time / 1000)
        yield
    titles = {own_id(each["title"]): each["title"][:100] for _, each in old["lessons"]}
    for site, lesson, text in old["progress"]:
        with suppress(ValueError):
            progress = replace(
                read_progress(text), key=new_key(), lesson=lesson, site=site, name=titles.get(lesson, "")
            )
            records[PROGRESS + progress.key] = progress
    for key, lesson in old["lessons"]:
        parts = {name: lesson[name] for name in ("version", "title", "text", "file", "is_draft")}
        texts[f"lesson {key}"] = json.dumps(parts | {"time": lesson["time"] / 1000})
    session.store.write(texts)
    session.do_unlocked(commands.set_records, records)
    session.autosave.mirror(session.state)
    session.ask_page("dropOldRecords")


def _fetch_digits(session: Session, text: str) -> Job[None]:
    """The only dataset that these releases had to fetch."""
    if "digits" in text:
        yield from session.bundles.fetch_data("digits")


def _runs(saved: JsonValue, file_names: dict[str, str]) -> Iterator[tuple[str, Entry]]:
    """One record held a tab's run, the one that its lesson set aside, and the sweeps of other steps."""
    for each in saved["works"].items(1, 2):
        each.value.update(version=VERSION, selection=_selection(*each["selection"].value))
        text, table = json.dumps(each.value), each["table"].value
        settings, step = read_settings_alone(each, None), each["experiment"]["step"].value
        if each["settings"]["dataset"].value == "table":  # reading it now would hold up the page
            entry = Entry(
                file_names.get(table[0], "Table"), detail_of(settings, step), "", 0, len(text), (), True
            )
        else:
            entry = entry_of(read_work(each, None), text, None)
        is_changed = any(settings[key] != DEFAULTS[key] for key in TRAINING_KEYS)
        is_listed = bool(step or table or is_changed or each["sweep"].value)
        yield text, entry._replace(files=(table[0],) if table else (), is_listed=is_listed)
    for scene in saved["step-sweeps"].of_type(dict, "an object"):
        sweep = read_sweep(saved["step-sweeps"][scene], DEFAULTS)
        work = replace(Work.start(sweep.settings), sweep=sweep)
        yield (text := write_work(work, None)), entry_of(work, text, None)._replace(is_listed=True)


def _selection(which: Any, layer: Any, unit: Any, source: Any, *point: Any) -> list[Any]:
    """One number named the parameter: an input from 0 up, then four arrays, then the gate's inputs."""
    arrays = {None: None, -1: "biases", -2: "gain", -3: "shift", -4: "gate biases"}
    if source in arrays:
        return [which, layer, unit, 0, arrays[source], *point]
    return [
        which,
        layer,
        unit,
        *((source, "weights") if source >= 0 else (-5 - source, "gate weights")),
        *point,
    ]


def keys_in(bookmark: JsonValue, state: State) -> list[str]:
    """The runs that a tab had open. A bookmark of 0.2.0 names the record that they were made from."""
    if bookmark["version"].whole(2, VERSION) == VERSION:
        return [each.text() for each in bookmark["works"].items(1, 2)]
    name = bookmark["id"].text()
    first = max((key for key in state.kept.runs if key.startswith(f"{name}.0.")), default=name)
    second = first.replace(".0.", ".1.")
    is_in_lesson = first in state.kept.runs and state.kept.runs[first].detail.startswith("lesson")
    return [first, second] if is_in_lesson else [first]


def resume_version_1(session: Session, saved: JsonValue) -> Job[None]:
    """Release 0.1.0 kept a link, the values that a link may leave out, and a table."""
    key, link = saved["file"].value, saved["link"].text(10**6)
    yield from _fetch_digits(session, link)
    source = (yield from load_table(session, key, saved["choices"].value, False)) if key else None
    settings = read_link(link, DEFAULTS.with_table(source.table if source else None)).settings
    kept = {key: text for key, text in (saved["values"].value or {}).items() if text}
    settings = from_version_1(settings.changed(kept))
    if settings.lesson:
        yield from fetch_course(session)
    session.do_unlocked(_begin_with, settings, source)


@command()
def _begin_with(state: State, settings: Settings, source: TableSource | None) -> State:
    own = DEFAULTS.with_values(settings.values([*FRAME_KEYS, "table"])) if settings.lesson else settings
    work = replace(Work.start(own, source), key=new_key())
    state = replace(state, work=work, opened=DEFAULTS, touched=True).with_kept(touched=frozenset([work.key]))
    return (
        lessons.open_step(state, settings.lesson, settings.lesson_step, settings)
        if settings.lesson
        else state
    )
