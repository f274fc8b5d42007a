"""Kept work as one file, to take to another computer or out of a frame. docs/my-work.md has the format."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from ...files.json_file import JsonFormat
from ...files.json_reader import JsonValue
from ...grammar import and_list, plural
from ...jobs import Job
from ...keys import new_key
from ...lessons.own import MAX_BYTES, own_id
from ...lessons.progress import Progress
from ...lessons.progress_json import write_progress
from ...refusal import Refusal
from ..commands import kept as commands
from ..own_lessons import keep_arrival, load_kept
from ..session import Session
from ..uploads import Upload
from .index import ENTRY, PROGRESS, WORK, Entry, write_entry
from .loading import read_records

FORMAT = JsonFormat(
    "nn-playground-work",
    noun="work file",
    version=1,
    megabytes=100,
    origin="Those are saved from the playground, under My work.",
)
_LARGEST_RECORD = 30 * 2**20


def write_work_file(
    session: Session, keys: Collection[str] | None = None, with_open: bool = False
) -> Job[str]:
    """Of the runs and the progress with these keys, or else of all. `with_open` adds what is on screen."""
    yield from load_kept(session)
    session.save_now()
    state = session.state
    progress = [each for each in state.all_progress if keys is None or each.key in keys]
    opened = [work.key for work in state.works if with_open and work.key in state.kept.runs]
    wanted = {*opened, *(keys or ()), *(key for each in progress for key in each.runs.values())}
    runs = {
        key: each
        for key, each in state.kept.runs.items()
        if key in wanted or (keys is None and each.is_listed)
    }
    texts = (yield from session.store.read(*(WORK + key for key in runs))) if runs else {}
    texts |= {ENTRY + key: write_entry(entry) for key, entry in runs.items()}
    texts |= {PROGRESS + each.key: write_progress(each) for each in progress}
    records, files = {}, []
    for key, text in texts.items():
        records[key] = b64encode(zlib.compress(text.encode(), 1)).decode()
        yield
    for key in sorted({key for entry in runs.values() for key in entry.files}):
        if upload := (yield from session.store.read_file(key)):
            files.append(upload)
    names = {each.lesson for each in progress}
    lessons = [
        [each.title, b64encode(zlib.compress(each.text.encode(), 1)).decode()]
        for each in state.kept_lessons.values()
        if keys is None or own_id(each.title) in names
    ]
    text = FORMAT.write({"records": records, "files": files, "lessons": lessons, "open": opened})
    if len(text) > FORMAT.max_bytes:
        raise Refusal(
            f"A work file can hold {FORMAT.megabytes} MB. Save the runs with large tables one by one."
        )
    return text


class Added(NamedTuple):
    news: str
    opened: list[str]  # the keys of the runs that were on screen when the file was written


def add_work_file(session: Session, upload: Upload, is_chosen: bool) -> Job[Added]:
    """It only adds: nothing that this browser keeps is lost. One that is not chosen came from a frame."""
    saved = FORMAT.read((yield from upload.decoded(FORMAT.too_large)))
    texts = {}
    for key in saved["records"].of_type(dict, "an object"):
        texts[key] = _unpacked(saved["records"][key], _LARGEST_RECORD)
        FORMAT.check_size(texts[key])
        yield
    records = read_records(texts)
    if len(records) != sum(key.startswith((ENTRY, PROGRESS)) for key in texts):
        raise Refusal("This work file is damaged, or was saved by a newer release of the playground.")
    files = [
        Upload(*(part.text(FORMAT.max_bytes) for part in each.items(3)))
        for each in saved["files"].items(0, 9999)
    ]
    lessons = [
        (title.text(), _unpacked(text, 2 * MAX_BYTES))
        for title, text in (each.items(2) for each in saved["lessons"].items(0, 9999))
    ]
    opened = [each.text() for each in saved["open"].items(0, 2)]

    yield from load_kept(session)
    if not session.is_opening:
        session.save_now()
    for lesson in lessons:
        keep_arrival(session, *lesson)
    entries = {key.removeprefix(ENTRY): each for key, each in records.items() if isinstance(each, Entry)}
    keys = yield from _add_runs(session, entries, texts, files)
    progress = [each for each in records.values() if isinstance(each, Progress) and each.key]
    for each in progress:
        runs = {step: keys[key] for step, key in each.runs.items() if key in keys}
        session.do_unlocked(commands.add_progress, replace(each, runs=runs), is_chosen)
    runs_alone = entries.keys() - {key for each in progress for key in each.runs.values()}
    begun = {each.lesson for each in progress if each.has_work}
    counts = {
        plural(len(runs_alone), "run"): runs_alone,
        f"the progress in {plural(len(begun), 'lesson')}": begun,
        plural(len(lessons), "lesson file"): lessons,
    }
    held = and_list([words for words, found in counts.items() if found] or ["no work"])
    return Added(
        f"That file held {held}. It is in the list now.", [keys[key] for key in opened if key in keys]
    )


def _add_runs(
    session: Session, entries: dict[str, Entry], texts: dict[str, str], files: list[Upload]
) -> Job[dict[str, str]]:
    """Returns the key that each has here. One that differs from this browser's own is added beside it."""
    known = session.state.kept.runs
    same = [WORK + key for key in entries if key in known]
    stored = (yield from session.store.read(*same)) if same else {}
    keys, works, records = {}, {}, {}
    for key, entry in entries.items():
        if (text := texts.get(WORK + key)) is not None:
            keys[key] = key if stored.get(WORK + key, text) == text else new_key()
            if WORK + keys[key] not in stored:
                works[WORK + keys[key]], records[ENTRY + keys[key]] = text, entry
    needed = {key for entry in records.values() for key in entry.files}
    needed -= {key for entry in known.values() for key in entry.files}
    session.store.write(works, [file for file in files if file.key in needed])
    session.do_unlocked(commands.set_records, records)
    return keys


def _unpacked(saved: JsonValue, most: int) -> str:
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(b64decode(saved.of_type(str, "packed text")), most)
        if unpacker.eof:
            return data.decode()
    except (ValueError, zlib.error):
        pass
    raise saved.damaged(f"packed text of at most {most // 2**20} MB")
