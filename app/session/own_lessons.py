"""The jobs that read a lesson which is not part of the site. They import the reader once it is fetched."""

import json
import posixpath
from collections.abc import Sequence
from secrets import token_hex
from time import time

from ..jobs import Job
from ..lessons.lesson import Lesson
from ..lessons.own import KEPT_VERSION, TOO_LARGE, KeptLesson, Reading, as_own, own_id, unpack
from ..lessons.reader.mistake import Mistake, decoded
from ..lessons.reader.pictures import missing_pictures, with_pictures
from ..refusal import Refusal, quoted
from ..settings.schema import Settings
from .commands import own_lessons
from .session import Session
from .uploads import Upload


def read_text(session: Session, text: str) -> Job[Reading]:
    yield from session.bundles.fetch("reader")
    yield from session.bundles.fetch_datasets(text)
    from ..lessons.reader.file import read

    return (yield from read("", text))


def text_of_files(lesson: Upload, others: Sequence[Upload] = ()) -> Job[str]:
    """The lesson's text, holding those of the other files that are its pictures."""
    text, pictures = _decoded((yield from lesson.decoded(TOO_LARGE))), {}
    for name in missing_pictures(text):
        # Files that are dropped one by one have lost their folders.
        in_place = [each for each in others if f"/{each.name}".endswith(f"/{name}")]
        for upload in (in_place or [each for each in others if each.name == posixpath.basename(name)])[:1]:
            pictures[name] = yield from upload.decoded(TOO_LARGE)
    return with_pictures(text, pictures)


def take_in(session: Session, text: str, file: str = "", is_kept: bool = False) -> Job[Lesson]:
    """Make a lesson ready to be opened, and keep it for later visits."""
    reading = yield from read_text(session, text)
    if reading.lesson is None:
        raise _refusal(*reading.mistakes[0])
    return add_lesson(session, reading.lesson, text, file, is_kept)


def add_lesson(session: Session, read: Lesson, text: str, file: str = "", is_kept: bool = False) -> Lesson:
    lesson = as_own(read, text, file)
    session.do_unlocked(own_lessons.add, lesson)
    if not is_kept:
        keep(session, lesson.id, KeptLesson(lesson.title, text, file))
    return lesson


def _prefix(session: Session) -> str:
    return f"lesson {session.state.environment.site} "


def keep(session: Session, key: str, kept: KeptLesson | None) -> None:
    """None removes it."""
    kept = kept and kept._replace(time=time())
    session.do_unlocked(own_lessons.set_kept, {key: kept})
    text = kept and json.dumps({"version": KEPT_VERSION, **kept._asdict()})
    session.store.write({_prefix(session) + key: text})


def load_kept(session: Session) -> Job[None]:
    """Again each time, as another tab may have added one."""
    prefix, kept = _prefix(session), dict[str, KeptLesson | None].fromkeys(session.state.kept_lessons)
    records = {key: json.loads(text) for key, text in (yield from session.store.read(prefix)).items()}
    for key, record in sorted(records.items(), key=lambda pair: pair[1]["time"]):
        if record.pop("version") == KEPT_VERSION:
            kept.pop(key.removeprefix(prefix), None)
            kept[key.removeprefix(prefix)] = KeptLesson(**record)
    session.do_unlocked(own_lessons.set_kept, kept)


def lessons_changed_elsewhere(session: Session, keys: Sequence[str]) -> None:
    """If another tab has written over the draft that is open here, this one goes on as a second draft."""
    draft = session.state.draft
    if draft and _prefix(session) + draft.key in keys and (kept := session.state.kept_lessons.get(draft.key)):
        key = f"draft-{token_hex(8)}"
        session.do_unlocked(own_lessons.change_draft, key=key)
        keep(session, key, kept)


def fetch_own_lesson(session: Session, wanted: Settings) -> Job[str]:
    """Get ready the lesson that a link or saved work names. Returns its id."""
    known = session.state.own_course.get(wanted.lesson)
    if known and wanted.lesson_file in ("", known.file) and wanted.lesson_text in ("", known.packed):
        return known.id
    yield from load_kept(session)
    kept = list(reversed(session.state.kept_lessons.values()))  # the newest first
    if wanted.lesson_file:
        try:
            text = yield from _text_beside_the_site(session, wanted.lesson_file)
        except Refusal:  # there may be no network
            if not (text := next((each.text for each in kept if each.file == wanted.lesson_file), "")):
                raise
        return (yield from take_in(session, text, wanted.lesson_file)).id
    if wanted.lesson_text:
        text = _decoded(unpack(wanted.lesson_text))
        return (yield from take_in(session, text, is_kept=any(each.text == text for each in kept))).id
    if newest := newest_version(session, wanted.lesson):
        return (yield from take_in(session, newest.text, newest.file, is_kept=True)).id
    raise Refusal(
        "This link is to a lesson that is too large for a link. Ask for its file, and drop it here."
    )


def newest_version(session: Session, name: str) -> KeptLesson | None:
    kept = reversed(session.state.kept_lessons.values())
    return next((each for each in kept if own_id(each.title) == name), None)


def _text_beside_the_site(session: Session, path: str) -> Job[str]:
    lesson = yield from _site_file(session, path)
    text, pictures = (yield from text_of_files(lesson)), []
    for name in missing_pictures(text):
        picture = yield from _site_file(session, posixpath.join(posixpath.dirname(path), name), needed=False)
        pictures += [picture._replace(name=name)] * (picture.content != "")
    return (yield from text_of_files(lesson, pictures))


def _site_file(session: Session, path: str, needed: bool = True) -> Job[Upload]:
    content = yield from session.questions.ask("siteFile", path)
    if content == "" and needed:
        raise Refusal(
            f"The lesson {quoted(path, 80)} could not be downloaded. Check the link and the network."
        )
    return Upload("", path, content)


def _decoded(content: bytes) -> str:
    try:
        return decoded(content)
    except Mistake as mistake:
        raise _refusal(mistake.line, str(mistake)) from None


def _refusal(line: int, reason: str) -> Refusal:
    return Refusal(f"The lesson has a mistake on line {line}. {reason}")
