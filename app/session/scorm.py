"""The page inside a course system, and the making of a package for one. js/scorm/ talks to the system."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..jobs import IDLE, Job
from ..lessons.lesson import Lesson
from ..lessons.own import as_own
from ..lessons.progress import Progress, progress_in
from ..lessons.scorm.package import Contents, make_package
from ..lessons.scorm.record import PLACE, SCORE, Standing, standings_in, to_report, with_kept
from ..lessons.student import MAX_ID, checked_id
from ..refusal import Refusal
from .commands import own_lessons
from .commands.display import dismiss, notify
from .commands.student import identify
from .downloads import download
from .notices import Notice, Until
from .opening import fetch_course
from .own_lessons import read_sound_lesson
from .session import Session
from .uploads import Upload

_ALONE = "This page was not opened by a course system, so your score is not reported."
_NOT_SENT = (
    "Your course has not received your latest work, which this browser keeps. "
    "If this message stays, open the activity again from your course, on this computer."
)
_HAND_IN = "This homework is marked from a file. At the end, press Hand in, and upload that file."
_ENDED = (
    "Your course has your work, and this visit has ended. To go on, open the activity again from your course."
)
_ELSEWHERE = (
    "You have done this step before, perhaps on another computer. It counts, so you can go on to the next."
)


def saving_package(session: Session, what: str) -> Job[str]:
    """Of the "course", the draft as a "lesson", or the student's "copy" of it. Returns what to tell."""
    if what == "course":
        yield from fetch_course(session)
        contents = Contents(list(session.state.course.values()))
    else:
        assert session.state.draft
        text = session.state.draft.text
        lesson = yield from read_sound_lesson(session, text)
        if what == "copy" and not lesson.is_copy:
            from ..lessons.reader.copy import students_copy

            text = yield from students_copy(text)
            lesson = yield from read_sound_lesson(session, text)
        contents = Contents([lesson], text)
    package = yield from make_package(contents, partial(_site_file, session))
    download(session, contents.file_name, "application/zip", package)
    return f"The package has {len(package) / 1e6:.0f} MB. Upload it without unpacking it. {contents.caution}"


def _site_file(session: Session, path: str) -> Job[bytes]:
    content = yield from session.questions.ask("sitePart", path)
    if content == "":
        raise Refusal(f"The file {path} could not be downloaded. Check the connection and try again.")
    return (yield from Upload("", path, content).decoded(f"The file {path} is too large for a package."))


def _ask(session: Session, order: str, argument: object = None) -> Job[Any]:
    return session.questions.ask("course", [order, argument])


def entering(session: Session) -> Job[str]:
    """Get the package's lessons ready, and begin to report. Returns the link with which a visit begins."""
    launch = yield from _ask(session, "launch")
    if launch["text"]:
        # Its links hold no text, or work from an earlier package would bring back that one's version.
        lessons = [as_own((yield from read_sound_lesson(session, launch["text"])), "")._replace(packed="")]
        session.do_unlocked(own_lessons.add, lessons[0])
    else:
        yield from fetch_course(session)
        lessons = [each for each in session.state.course.values() if launch["lesson"] in ("", each.id)]
    if launch["student"]:
        session.jobs.keep_running(_identifying(session, checked_id(launch["student"][:MAX_ID])))
        session.jobs.keep_running(_reporting(session, lessons))
    else:
        _tell(session, _ALONE, trouble=True)
    link = "hide=share,lessons" if len(lessons) == 1 else "hide=share"
    place = re.fullmatch(r"(.+)\.([1-9][0-9]?)", (yield from _ask(session, "read")).get(PLACE, ""))
    for lesson in lessons:
        if place and place[1] == lesson.id and int(place[2]) <= len(lesson.steps):
            return f"{link}&lesson={lesson.id}&lesson-step={place[2]}"
    if len(lessons) == 1:
        return f"{link}&lesson={lessons[0].id}"
    session.ask_page("open", "lessons")
    return link


def finishing(session: Session) -> Job[None]:
    """Some course systems pass a score on to the gradebook only now."""
    has_ended = yield from _ask(session, "finish")
    _tell(session, _ENDED if has_ended else _NOT_SENT, trouble=not has_ended)


def _identifying(session: Session, student: str) -> Job[None]:
    while True:
        state = session.state
        if student and state.lesson and state.lesson_progress.student_id != student:
            with session.reporting():
                session.do_unlocked(identify, student)
        yield IDLE


def _reporting(session: Session, lessons: Sequence[Lesson]) -> Job[None]:
    known: dict[str, tuple[Progress, list[Standing]]] = {}

    def standings(lesson: Lesson) -> list[Standing]:
        progress = progress_in(lesson, session.state.progress)
        if lesson.id not in known or known[lesson.id][0] is not progress:
            known[lesson.id] = progress, standings_in(lesson, progress)
        return known[lesson.id][1]

    has_score, sent, told = not all(each.is_copy for each in lessons), None, ""
    while True:
        yield IDLE
        if session.is_opening:
            continue
        try:
            now = yield from session.bundles.with_data(lambda: {each.id: standings(each) for each in lessons})
        except Refusal as reason:
            _tell(
                session, f"Your score cannot be worked out. {reason} Open the activity again.", trouble=True
            )
            yield IDLE
            return
        name, index = session.state.settings.lesson, session.state.step_index
        place = {PLACE: f"{name}.{index + 1}"} if name in now else {}
        if (now, place) == sent:
            continue
        kept = yield from _ask(session, "read")  # again each time, as the full-size tab reports too
        values = to_report([each for steps in now.values() for each in steps], kept, has_score) | place
        if (yield from _ask(session, "write", values)):
            sent = now, place
            news = f"Your course has your score: {values[SCORE]}%." if has_score else _HAND_IN
        else:
            news = _NOT_SENT
        if news != told:
            _tell(session, told := news, trouble=news is _NOT_SENT)
        here = now[name][index : index + 1] if place else []
        if here and not here[0].is_done and with_kept(here, kept)[0].is_done:
            session.do_unlocked(notify, Notice("done before", _ELSEWHERE, Until.NEXT_CHANGE))
        else:
            session.do_unlocked(dismiss, "done before")


def _tell(session: Session, text: str, trouble: bool) -> None:
    notice = Notice("course", text, Until.DISMISSED, private=True, trouble=trouble)
    session.do_unlocked(notify, notice if trouble or text is _ENDED else notice._replace(offer="finish"))
