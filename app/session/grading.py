"""Grading again whenever the files or their lesson change. The code that does it is fetched when needed."""

from collections.abc import Callable, Sequence

from .. import dates
from ..jobs import IDLE, Job
from ..lessons.own import as_own
from ..lessons.versions import Choice
from ..refusal import Refusal
from .commands import grades
from .grading_store import desk_prefix, load_summary, paper_prefix, summary_key, write_summary
from .locks import check_controls
from .own_lessons import is_lesson_key, keep_file, read_sound_lesson, text_of_files
from .scheduler import as_long_as
from .session import Session
from .uploads import Upload


def give_lesson(session: Session, upload: Upload, pictures: Sequence[Upload]) -> None:
    def reading() -> Job[None]:
        text = yield from text_of_files(upload, pictures)
        lesson = yield from read_sound_lesson(session, text)
        choose(session, as_own(lesson, text).id, keep_file(session, lesson.title, text, upload.name))

    session.do(grades.complain, "")
    session.jobs.start("lesson for grading", reading(), lambda reason: session.do(grades.complain, reason))


def choose(session: Session, lesson: str, key: str) -> None:
    """From now on, this kept lesson gives the goals."""
    session.do_unlocked(grades.choose, lesson, Choice(key, dates.now()))
    write_summary(session)


def give_own_file(session: Session, upload: Upload) -> None:
    """The instructor's gradebook, or their marks."""

    def reading() -> Job[None]:
        yield from session.bundles.fetch("marking")
        from .marking.desk import take_own_file

        yield from take_own_file(session, upload)

    check_controls(session.state.settings, ["files"], "Grading")
    session.do(grades.complain, "")
    session.jobs.start(
        f"grading {upload.name}", reading(), lambda reason: session.do(grades.complain, reason)
    )


def clear_table(session: Session) -> None:
    """The choices of versions stay, for the next pile of files."""

    def clearing() -> Job[None]:
        kept = yield from session.store.read(paper_prefix(session), desk_prefix(session))
        session.store.write(dict.fromkeys(kept))
        session.do_unlocked(grades.clear, dates.now())
        write_summary(session)

    session.jobs.start("clear the grades", clearing())


def grading_changed_elsewhere(session: Session, keys: Sequence[str]) -> None:
    ours = (summary_key(session), paper_prefix(session))
    if any(key.startswith(ours) or is_lesson_key(session, key) for key in keys):
        session.do_unlocked(grades.note_change)
        session.jobs.start("grades summary", load_summary(session))
    if session.state.grading.desk and any(key.startswith(desk_prefix(session)) for key in keys):
        from .marking.desk import load_desk

        session.jobs.start("marks", load_desk(session))


def keep_grading(session: Session, is_shown: Callable[[], bool]) -> Job[None]:
    """It runs for as long as the page does, but grades only while the table is on screen."""
    while session.state.opened is None:
        yield IDLE
    yield from load_summary(session)
    while True:
        if session.state.grading.incoming:
            yield from _step(session, _keep_incoming(session), lambda: True)
        elif is_shown() and session.state.grades is None:
            yield from _step(session, _next_work(session), is_shown)
        else:
            yield IDLE


def _step(session: Session, job: Job[None], is_shown: Callable[[], bool]) -> Job[None]:
    """A job's work is given up as soon as what it works on changes. One that fails waits for that."""
    basis, incoming = session.state.grading_basis, session.state.grading.incoming

    def is_wanted() -> bool:
        state = session.state
        return is_shown() and state.grading.incoming is incoming and state.grading_basis == basis

    session.do_unlocked(grades.set_progress, 0.0)
    try:
        for share in as_long_as(is_wanted, job):
            if isinstance(share, float):
                session.do_unlocked(grades.set_progress, share)
            yield share
        session.do_unlocked(grades.set_progress, None)
    except Refusal as reason:
        session.do_unlocked(grades.complain, str(reason))
        session.do_unlocked(grades.set_progress, None)
        while is_wanted():
            yield IDLE
        session.do_unlocked(grades.complain, "")


def _keep_incoming(session: Session) -> Job[None]:
    try:
        yield from session.bundles.fetch("marking")
        from .marking.papers import keep_incoming

        yield from keep_incoming(session)
    except Refusal as reason:
        session.do_unlocked(grades.turn_away, str(reason))


def _next_work(session: Session) -> Job[None]:
    yield from session.bundles.fetch("marking")
    from .marking import desk, papers

    if not session.state.grading.desk:
        yield from desk.load_desk(session)
    grading = session.state.grading
    yield from (papers.grade if grading.papers_revision == grading.revision else papers.load)(session)
