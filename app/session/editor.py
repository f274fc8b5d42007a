"""Opening a lesson file, and what an instructor does in the editor."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial

from ..files.lesson_table import LABEL, write_lesson_table
from ..grammar import stem_of
from ..jobs import Job
from ..keys import new_key
from ..lessons.exercise_writer import NEW_EXERCISE, as_new_question, as_new_step, with_format
from ..lessons.lesson import VERSION
from ..lessons.own import TOO_LARGE, Draft, KeptLesson, Reading, own_id, pack
from ..lessons.reader.pictures import (
    TYPES,
    data_of,
    missing_pictures,
    picture_name,
    split_pictures,
    unused_name,
)
from ..lessons.scene_writer import placed, scene_text
from ..lessons.student import seeded
from ..refusal import Refusal, quoted
from ..settings.schema import DEFAULTS
from .commands import lessons
from .commands.own_lessons import change_draft, start_draft
from .downloads import download
from .grading import choose
from .locks import check_controls
from .opening import opening_step
from .own_lessons import add_lesson, file_name, keep, keep_arrival, keep_file, read_text, text_of_files
from .session import Session
from .uploads import Upload


def start(session: Session, job: Job[None], name: str = "") -> None:
    """A refusal shows in the editor. Only a job with a name gives way to a later one."""
    _complain(session, "")
    session.jobs.start(name or f"editor {id(job)}", job, partial(_complain, session))


def _complain(session: Session, reason: str) -> None:
    session.do(change_draft, message=reason)


def opening_file(session: Session, upload: Upload, others: Sequence[Upload]) -> Job[None]:
    """A lesson with a mistake opens in the editor, which shows the line."""
    check_controls(session.state.settings, ["files", "lessons"], "Opening a lesson file")
    text = yield from text_of_files(upload, others)
    lesson = (yield from read_text(session, text)).lesson
    if lesson is None:
        edit(session, text)
        return
    keep_file(session, lesson.title, text, upload.name)
    yield from opening_step(session, add_lesson(session, lesson, text).id)
    for dialog in ("lessons", "files", "editor"):
        session.ask_page("close", dialog)
    session.ask_page("lesson", "focus")


def edit(session: Session, text: str, key: str = "", source: str = "") -> None:
    words, pictures = split_pictures(re.sub(r"\r\n?", "\n", text))
    session.do(start_draft, Draft(key or f"draft-{new_key()}", words, pictures, source))
    session.ask_page("open", "editor")
    session.ask_page("editor", "set", words)
    _start_reading(session)


def edit_kept(session: Session, key: str) -> None:
    if kept := session.state.kept_lessons.get(key):
        edit(session, kept.text, key if kept.is_draft else "", source=key)


def take_typing(session: Session, words: str, line: int) -> None:
    draft, words = session.state.draft, words.encode(errors="replace").decode()  # half an emoji
    session.do(change_draft, words=words, line=line)
    if draft and words != draft.words:
        _complain(session, "")
        _changed(session)


def adding_pictures(session: Session, uploads: Sequence[Upload]) -> Job[None]:
    """A file that cannot be added does not hold up the others."""
    read, problems = [], []
    for upload in uploads:
        try:
            read.append((picture_name(upload.name), (yield from _picture_data(upload))))
        except Refusal as reason:
            problems.append(str(reason))
    yield from session.bundles.fetch("reader")
    from ..lessons.reader.placing import place_paragraph

    names = [name for file, data in read if (name := _hold_picture(session, file, data))]
    if names:
        draft, marks = _draft(session), (f"![Say what the picture shows]({name})" for name in names)
        _insert(session, *place_paragraph(draft.words, draft.line, "\n\n".join(marks)))
    elif read:
        _changed(session)
    if problems:
        raise Refusal(" ".join(problems[:3]))


def _picture_data(upload: Upload) -> Job[str]:
    if upload.name.rpartition(".")[2].lower() not in TYPES:
        raise Refusal(f"{quoted(upload.name)} is not a PNG, JPEG, GIF, WebP or SVG picture.")
    return data_of(
        upload.name, (yield from upload.decoded(f"{quoted(upload.name)} is too large. {TOO_LARGE}"))
    )


def _hold_picture(session: Session, file: str, data: str) -> str:
    """Returns its name, unless the text was waiting for it. It never takes another picture's name."""
    draft, base = _draft(session), posixpath.basename(file)
    missing, held = missing_pictures(draft.text), split_pictures(draft.text)[1] | draft.pictures
    awaited = [name for name in missing if f"/{file}".endswith(f"/{name}")]
    awaited += [name for name in missing if posixpath.basename(name) == base]
    stem, _, ending = base.rpartition(".")
    name = awaited[0] if awaited else unused_name(stem_of(stem) or "picture", f".{ending}", [*held, *missing])
    session.do(change_draft, pictures=draft.pictures | {name: data})
    return "" if awaited else name


def inserting_scene(session: Session) -> Job[None]:
    reading, state = (yield from _read(session)), session.state
    scene = scene_text(
        state.settings,
        state.experiment,
        state.selection,
        DEFAULTS.changed(seeded(reading.shared, state.settings.seed)),
    )
    if state.settings.dataset == "table" and (table := state.settings.table):
        session.do(change_draft, pictures=_draft(session).pictures | {LABEL: write_lesson_table(table)})
    _insert(session, *placed(_draft(session), scene))


def inserting_exercise(session: Session) -> Job[None]:
    """As a new step."""
    yield from _needing_format(session, 4, "Exercises need")
    _insert(session, *as_new_step(_draft(session), NEW_EXERCISE))


def inserting_question(session: Session, kind: str) -> Job[None]:
    yield from _needing_format(session, VERSION, "Questions need")
    from ..lessons.reader.examples import QUESTIONS

    lesson = (yield from _read(session)).lesson
    if lesson and lesson.version < VERSION:
        raise Refusal(f"Questions need a header with “format: {VERSION}” and a title.")
    _insert(session, *as_new_question(_draft(session), QUESTIONS[kind]))


def _needing_format(session: Session, version: int, what: str) -> Job[None]:
    yield from _read(session)
    if (words := with_format(_draft(session).words, version, what)) != _draft(session).words:
        session.ask_page("editor", "set", words)
        session.do(change_draft, words=words)
        _changed(session)


def _insert(session: Session, line: int, text: str) -> None:
    """Into the draft as well as the text box, so that what follows need not wait to hear from the page."""
    words = _draft(session).words
    at = sum(len(each) + 1 for each in words.split("\n")[: line - 1])
    session.ask_page("editor", "insert", line, text)
    cursor = (words[:at] + text.rstrip()).count("\n") + 1
    session.do(change_draft, words=words[:at] + text + words[at:], line=cursor)
    _changed(session)


def trying_step(session: Session) -> Job[None]:
    reading, draft = (yield from _read(session)), _draft(session)
    if reading.lesson is None:
        raise Refusal("Mend the mistakes first.")
    lesson = add_lesson(session, reading.lesson, draft.text)
    keep_arrival(session, lesson.title, draft.text)  # a draft that was never changed is not kept as one
    session.do(lessons.open_step, lesson.id, [*reading.steps].index(draft.step_line or 0) + 1)
    session.ask_page("close", "editor")
    session.ask_page("lesson", "focus")


def save_file(session: Session) -> None:
    download(session, file_name(_title(session)), "text/markdown", _draft(session).text)


def making_copy(session: Session) -> Job[None]:
    yield from _needing_format(session, VERSION, "The student’s copy needs")
    from ..lessons.reader.copy import students_copy

    text = _draft(session).text
    copy = yield from students_copy(text)
    if text == _draft(session).text:
        session.do(change_draft, copy=copy)
        session.ask_page("announce", "The student’s copy is ready. Save its file, or copy its link.")


def name_of_file(draft: Draft) -> str:
    """Of the one to hand out."""
    title = draft.reading.title if draft.reading else ""
    return file_name(f"{title[:60]} for students" if draft.copy else title)


def save_copy(session: Session) -> None:
    if copy := _draft(session).copy:
        download(session, name_of_file(_draft(session)), "text/markdown", copy)


def opening_example(session: Session) -> Job[None]:
    yield from session.bundles.fetch("reader")
    from ..lessons.reader.examples import HOMEWORK

    edit(session, HOMEWORK)


def copying_link(session: Session) -> Job[None]:
    if (yield from _read(session)).lesson and pack(_draft(session).copy or _draft(session).text):
        session.ask_page("copyField", "editor-link")


def _draft(session: Session) -> Draft:
    if session.state.draft is None:
        raise Refusal("No lesson is being edited.")
    return session.state.draft


def _title(session: Session) -> str:
    draft = _draft(session)
    kept = session.state.kept_lessons.get(draft.key)
    return (draft.reading and draft.reading.title) or (kept.title if kept else "Untitled lesson")


def _changed(session: Session) -> None:
    """It is kept at once, so that nothing typed depends on the reader."""
    session.do(change_draft, copy="")
    _keep(session)
    _start_reading(session)


def _keep(session: Session) -> None:
    draft, before = _draft(session), session.state
    kept, old = (
        KeptLesson(_title(session), draft.text, is_draft=True),
        session.state.kept_lessons.get(draft.key),
    )
    if not old or (old.title, old.text) != (kept.title, kept.text):
        keep(session, draft.key, kept)
    if not old and (source := before.kept_lessons.get(draft.source)):
        lesson = own_id(source.title)
        if before.grading.version_in_use(lesson, before.kept_lessons) == draft.source:
            choose(
                session, lesson, draft.key
            )  # the instructor is correcting the version that gives the goals


def _start_reading(session: Session) -> None:
    def reading() -> Job[None]:
        yield from _read(session)

    session.jobs.start("read the draft", reading(), partial(_complain, session))


def _read(session: Session) -> Job[Reading]:
    """Of the draft as it is when the job ends."""
    text = None
    while text != _draft(session).text:
        text = _draft(session).text
        reading = yield from read_text(session, text)
    session.do(change_draft, reading=reading)
    kept = session.state.kept_lessons.get(_draft(session).key)
    if kept and kept.text == text:
        _keep(session)  # under its new title
    return reading
