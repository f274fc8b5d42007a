"""Keeping the students' files, reading them back, and grading them."""

import json
from base64 import b64decode, b64encode
from hashlib import sha256
from time import strftime

from ... import dates
from ...jobs import Job
from ...lessons.grades import grade_all, read_paper
from ...lessons.marking.senders import Sender
from ...lessons.marking.submissions import TOO_LARGE, Submission, unpacked
from ...lessons.own import as_own
from ...refusal import Refusal
from ..commands import grades
from ..grading_state import Marks
from ..grading_store import load_summary, paper_prefix, write_summary
from ..opening import fetch_course
from ..own_lessons import load_kept, read_text
from ..session import Session

MAX_FILES = 2000
_VERSION = 2  # of the records. Version 1 had no sender and no time.


def keep_incoming(session: Session) -> Job[None]:
    """Of a file that is no hand-in file, only the name and the reason are kept."""
    given, records, now = [], {}, strftime("%Y%m%d%H%M%S")
    for upload in session.state.grading.incoming:
        try:
            given.append(Submission(upload.name, (yield from upload.decoded(TOO_LARGE))))
        except Refusal as reason:
            given.append(Submission(upload.name, b"", str(reason)))
    kept, files = (yield from session.store.read(paper_prefix(session))), (yield from unpacked(given))
    for each in files:
        problem = read_paper(*each).problem
        content = "" if problem else b64encode(each.data).decode()
        record = {"file": each.file, "content": content, "problem": problem, "sender": each.sender}
        key = paper_prefix(session) + sha256(json.dumps(record).encode()).hexdigest()[:20]
        downloaded = max(each.downloaded or now, json.loads(kept.get(key, "{}")).get("downloaded", ""))
        records[key] = json.dumps({"version": _VERSION, **record, "downloaded": downloaded})
        yield
    if (count := len(kept | records)) > MAX_FILES:
        raise Refusal(f"Up to {MAX_FILES:,} files can be graded at once. Clear the table first.")
    session.store.write(records)
    session.do_unlocked(grades.take_in, count, len(files) - (count - len(kept)), dates.now())
    write_summary(session)


def load(session: Session) -> Job[None]:
    papers, known = {}, session.state.grading.papers
    for key, text in (yield from session.store.read(paper_prefix(session))).items():
        if (record := json.loads(text))["version"] <= _VERSION:
            sender = Sender(*record["sender"]) if record.get("sender") else None
            paper = known.get(key) or read_paper(
                record["file"], b64decode(record["content"]), record["problem"], sender
            )
            papers[key] = paper._replace(downloaded=record.get("downloaded", ""))
            yield
    yield from load_summary(session)
    yield from load_kept(session)
    session.do_unlocked(grades.set_papers, papers)


def grade(session: Session) -> Job[None]:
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
