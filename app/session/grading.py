"""Keeping the instructor's hand-in files, and grading them again whenever they or their lesson change."""

import json
from base64 import b64decode
from collections.abc import Callable, Sequence
from hashlib import sha256
from time import time

from ..jobs import IDLE, Job
from ..lessons.grades import Paper, grade_all, grades_csv, read_paper
from ..lessons.hand_in import FORMAT
from ..lessons.own import as_own
from ..lessons.versions import Choice
from ..refusal import Refusal
from .commands import grades
from .downloads import download
from .grading_state import Marks
from .opening import fetch_course
from .own_lessons import is_lesson_key, keep_file, load_kept, read_sound_lesson, read_text, text_of_files
from .scheduler import as_long_as
from .session import Session
from .uploads import Upload

_VERSION = 1  # of the records


def give_lesson(session: Session, upload: Upload, pictures: Sequence[Upload]) -> None:
    def reading() -> Job[None]:
        text = yield from text_of_files(upload, pictures)
        lesson = yield from read_sound_lesson(session, text)
        choose(session, as_own(lesson, text).id, keep_file(session, lesson.title, text, upload.name))

    session.do(grades.complain, "")
    session.jobs.start("lesson for grading", reading(), lambda reason: session.do(grades.complain, reason))


def choose(session: Session, lesson: str, key: str) -> None:
    """From now on, this kept lesson gives the goals."""
    session.do_unlocked(grades.choose, lesson, Choice(key, time()))
    _write_summary(session)


def clear_table(session: Session) -> None:
    """The choices of versions stay, for the next pile of files."""

    def clearing() -> Job[None]:
        session.store.write(dict.fromkeys((yield from session.store.read(_paper_prefix(session)))))
        session.do_unlocked(grades.clear, time())
        _write_summary(session)

    session.jobs.start("clear the grades", clearing())


def save_csv(session: Session) -> None:
    if table := session.state.grades:
        download(session, "grades.csv", "text/csv", grades_csv(table))


def grading_changed_elsewhere(session: Session, keys: Sequence[str]) -> None:
    ours = (_summary_key(session), _paper_prefix(session))
    if any(key.startswith(ours) or is_lesson_key(session, key) for key in keys):
        session.do_unlocked(grades.note_change)
        session.jobs.start("grades summary", load_summary(session))


def load_summary(session: Session) -> Job[None]:
    """How many files there are, when they last changed, and which versions were chosen."""
    before = session.state.grading
    for text in (yield from session.store.read(_summary_key(session))).values():
        record, now = json.loads(text), session.state.grading
        if record["version"] == _VERSION and (now.time, now.choices) == (before.time, before.choices):
            choices = {lesson: Choice(*choice) for lesson, choice in record["choices"].items()}
            session.do_unlocked(grades.take_summary, record["files"], record["time"], choices)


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


def _next_work(session: Session) -> Job[None]:
    grading = session.state.grading
    return _grade(session) if grading.papers_revision == grading.revision else _load_papers(session)


def _keep_incoming(session: Session) -> Job[None]:
    """Of a file that is no hand-in file, only the name and the reason are kept."""
    records: dict[str, str] = {}
    kept = yield from session.store.read(_paper_prefix(session))
    for upload in session.state.grading.incoming:
        try:
            problem = read_paper(upload.name, (yield from upload.decoded(FORMAT.too_large))).problem
        except Refusal as reason:
            problem = str(reason)
        content = "" if problem else upload.content
        text = json.dumps({"version": _VERSION, "file": upload.name, "content": content, "problem": problem})
        records[_paper_prefix(session) + sha256(text.encode()).hexdigest()[:20]] = text
    new = {key: text for key, text in records.items() if key not in kept}
    session.store.write(new)
    session.do_unlocked(grades.take_in, len(kept), len(new), time())
    _write_summary(session)


def _load_papers(session: Session) -> Job[None]:
    papers, known = {}, session.state.grading.papers
    for key, text in (yield from session.store.read(_paper_prefix(session))).items():
        if key in known:
            papers[key] = known[key]
        elif (record := json.loads(text))["version"] == _VERSION:
            file, problem = record["file"], record["problem"]
            papers[key] = (
                Paper(file, None, problem) if problem else read_paper(file, b64decode(record["content"]))
            )
            yield
    yield from load_summary(session)
    yield from load_kept(session)
    session.do_unlocked(grades.set_papers, papers)


def _grade(session: Session) -> Job[None]:
    basis, papers = session.state.grading_basis, list(session.state.grading.papers.values())
    if papers:
        yield from fetch_course(session)
    lessons = dict(session.state.course)
    for name, text in basis.texts.items():
        if lesson := (yield from read_text(session, text)).lesson:
            lessons[name] = as_own(lesson, text)
    named = {paper.hand_in.lesson for paper in papers if paper.hand_in}
    if any(lessons[name].has_exercise for name in named & lessons.keys()):
        yield from session.bundles.fetch("code")
    table = yield from session.bundles.job_with_data(lambda: grade_all(papers, lessons, session.sandbox))
    session.do_unlocked(grades.set_marks, Marks(basis, table, frozenset(basis.texts.keys() - lessons.keys())))


def _summary_key(session: Session) -> str:
    return f"grades {session.state.environment.site} summary"


def _paper_prefix(session: Session) -> str:
    return f"hand-in {session.state.environment.site} "


def _write_summary(session: Session) -> None:
    grading = session.state.grading
    record = {"version": _VERSION, "files": grading.files, "time": grading.time, "choices": grading.choices}
    session.store.write({_summary_key(session): json.dumps(record)})
