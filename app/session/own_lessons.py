"""The jobs that read a lesson which is not part of the site. They import the reader once it is fetched."""

import json
import posixpath
from collections.abc import Sequence
from hashlib import sha256

from .. import dates
from ..grammar import stem_of
from ..jobs import Job
from ..keys import new_key
from ..lessons.lesson import Lesson
from ..lessons.own import KEPT_VERSION, TOO_LARGE, KeptLesson, Reading, as_own, own_id, unpack
from ..lessons.reader.mistake import Mistake, decoded
from ..lessons.reader.pictures import missing_pictures, with_pictures
from ..refusal import Refusal, quoted
from ..settings.schema import Settings
from .commands import own_lessons
from .session import Session
from .uploads import Upload


def file_name(title: str) -> str:
    return f"{stem_of(title.lower()) or 'lesson'}.md"


def read_text(session: Session, text: str) -> Job[Reading]:
    yield from session.bundles.fetch("reader")
    from ..lessons.reader.file import read

    return (yield from session.bundles.job_with_data(lambda: read("", text)))


def text_of_files(lesson: Upload, others: Sequence[Upload] = ()) -> Job[str]:
    """The lesson's text, holding those of the other files that are its pictures."""
    text, pictures = _decoded((yield from lesson.decoded(TOO_LARGE))), {}
    for name in missing_pictures(text):
        # Files that are dropped one by one have lost their folders.
        in_place = [each for each in others if f"/{each.name}".endswith(f"/{name}")]
        for upload in (in_place or [each for each in others if each.name == posixpath.basename(name)])[:1]:
            pictures[name] = yield from upload.decoded(TOO_LARGE)
    return with_pictures(text, pictures)


def read_sound_lesson(session: Session, text: str) -> Job[Lesson]:
    """Its first mistake is a refusal."""
    reading = yield from read_text(session, text)
    if reading.lesson is None:
        raise _refusal(*reading.mistakes[0])
    return reading.lesson


def take_in(session: Session, text: str, file: str = "", is_kept: bool = False) -> Job[Lesson]:
    """Make a lesson that has arrived ready to be opened, and keep it for later visits."""
    lesson = add_lesson(session, (yield from read_sound_lesson(session, text)), text, file)
    if not is_kept:
        keep_arrival(session, lesson.title, text, file)
    return lesson


def add_lesson(session: Session, read: Lesson, text: str, file: str = "") -> Lesson:
    lesson = as_own(read, text, file)
    session.do_unlocked(own_lessons.add, lesson)
    return lesson


def keep_arrival(session: Session, title: str, text: str, file: str = "") -> None:
    """Beside any other version. It is graded against only if the instructor then chooses it."""
    same = {key: each for key, each in session.state.kept_lessons.items() if each.text == text}
    if file:  # kept again, because the newest is what opens when there is no network
        key = next((key for key, each in same.items() if each.file == file), _key("received", file, text))
        keep(session, key, KeptLesson(title, text, file))
    elif not same:
        keep(session, _key("received", text), KeptLesson(title, text))


def keep_file(session: Session, title: str, text: str, name: str) -> str:
    """Of a file that the visitor picked or dropped. Returns its key."""
    key = _key("file", text)
    keep(session, key, KeptLesson(title, text, given=posixpath.basename(name) or "with no name"))
    return key


def _key(kind: str, *content: str) -> str:
    """From the content, so that no version can take another's place, even from another tab."""
    return f"{kind}-{sha256(json.dumps(content).encode()).hexdigest()[:20]}"


def is_lesson_key(session: Session, key: str) -> bool:
    return key.startswith(_prefix(session))


def _prefix(session: Session) -> str:
    return f"lesson {session.state.environment.site} "


def keep(session: Session, key: str, kept: KeptLesson | None) -> None:
    """None removes it."""
    kept = kept and kept._replace(time=dates.now())
    session.do_unlocked(own_lessons.set_kept, {key: kept})
    text = kept and json.dumps({"version": KEPT_VERSION, **kept._asdict()})
    session.store.write({_prefix(session) + key: text})


def load_kept(session: Session) -> Job[None]:
    """Again each time, as another tab may have added one."""
    prefix, before = _prefix(session), session.state.kept_lessons
    kept = dict[str, KeptLesson | None].fromkeys(before)
    records = {key: json.loads(text) for key, text in (yield from session.store.read(prefix)).items()}
    for key, record in sorted(records.items(), key=lambda pair: pair[1]["time"]):
        if record.pop("version") == KEPT_VERSION:
            kept.pop(key.removeprefix(prefix), None)
            kept[key.removeprefix(prefix)] = KeptLesson(**record)
    now = session.state.kept_lessons
    newer = {key: now.get(key) for key in before | now if now.get(key) != before.get(key)}  # than the reading
    session.do_unlocked(own_lessons.set_kept, kept)
    session.do_unlocked(own_lessons.set_kept, newer)


def lessons_changed_elsewhere(session: Session, keys: Sequence[str]) -> None:
    """If another tab has written over the draft that is open here, this one goes on as a second draft."""
    draft = session.state.draft
    if draft and _prefix(session) + draft.key in keys and (kept := session.state.kept_lessons.get(draft.key)):
        key = f"draft-{new_key()}"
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
        return (yield from take_in(session, text)).id
    if newest := next((each for each in kept if own_id(each.title) == wanted.lesson), None):
        return (yield from take_in(session, newest.text, newest.file, is_kept=True)).id
    raise Refusal(
        "This link is to a lesson that is too large for a link. Ask for its file, and drop it here."
    )


def _text_beside_the_site(session: Session, path: str) -> Job[str]:
    lesson = yield from _site_file(session, path)
    text, pictures = (yield from text_of_files(lesson)), []
    for name in missing_pictures(text):
        picture = yield from _site_file(session, posixpath.join(posixpath.dirname(path), name), needed=False)
        if picture.content != "":
            pictures.append(picture._replace(name=name))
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
