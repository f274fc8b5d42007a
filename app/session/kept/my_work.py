"""What a visitor does under My work."""

from ...grammar import isolated, stem_of
from ...jobs import Job
from ...refusal import Refusal
from ...settings.schema import DEFAULTS
from ..commands import kept as commands
from ..commands import lessons
from ..commands.display import dismiss
from ..downloads import download
from ..grading import clear_table
from ..locks import check_controls
from ..opening import fetch_course, fetch_lesson, opening_kept_lesson, opening_step
from ..own_lessons import keep, load_kept
from ..session import Session
from ..uploads import Upload
from ..view_state import MyWorkState
from .resuming import opening_runs
from .work_file import add_work_file, write_work_file

LESSON = "lesson:"  # before the key of a lesson file, to tell it from a run or from progress
GRADES = "grades"


def start(session: Session, job: Job[None], name: str = "") -> None:
    def refused(reason: str) -> None:
        session.show(MyWorkState, problem=reason)
        session.ask_page("open", "my-work")

    session.show(MyWorkState, problem="", news="", deleting="")
    session.jobs.start(name or f"my work {id(job)}", job, refused)


def loading(session: Session) -> Job[None]:
    yield from load_kept(session)
    if any(not each.name for each in session.state.all_progress):  # release 0.2.0 kept no titles
        yield from fetch_course(session)


def opening(session: Session, key: str) -> Job[None]:
    state = session.state
    if key.startswith(LESSON):
        yield from opening_kept_lesson(session, key.removeprefix(LESSON))
    elif progress := next((each for each in state.all_progress if each.key == key), None):
        yield from fetch_lesson(session, DEFAULTS.with_values({"lesson": progress.lesson}))
        lessons.check_place(session.state, progress.lesson, 1)
        session.do(commands.use_progress, progress)
        yield from opening_step(session, progress.lesson)
    elif not state.is_open(key):
        yield from opening_runs(session, [key], session.do)
    elif key != state.work.key:
        session.do(lessons.leave)
    session.do_unlocked(dismiss, "earlier")
    session.ask_page("close", "my-work")


def saving(session: Session, key: str) -> Job[None]:
    """Everything, if there is no key."""
    state = session.state
    if lesson := state.kept_lessons.get(key.removeprefix(LESSON)):
        download(session, f"{stem_of(lesson.title.lower()) or 'lesson'}.md", "text/markdown", lesson.text)
        return
    names = {each.key: each.name or each.lesson for each in state.all_progress}
    names |= {key: entry.name or entry.title for key, entry in state.kept.runs.items()}
    text = yield from write_work_file(session, [key] if key else None)
    download(
        session, f"{stem_of(names.get(key, '')[:40].lower()) or 'my'}.work.json", "application/json", text
    )


def opening_file(session: Session, upload: Upload) -> Job[None]:
    check_controls(session.state.settings, ["files"], "Opening a work file")
    try:
        added = yield from add_work_file(session, upload, is_chosen=True)
    except Refusal as reason:
        raise Refusal(f"{isolated(upload.name[:60])}: {reason}") from None
    session.show(MyWorkState, news=added.news)


def delete(session: Session, key: str) -> None:
    session.do(commands.delete, key)
    if key == GRADES:
        clear_table(session)
    elif key.startswith(LESSON):
        keep(session, key.removeprefix(LESSON), None)
    session.ask_page("announce", "Deleted.")


def erase(session: Session) -> None:
    check_controls(session.state.settings, ["files"], "Removing everything")
    session.ask_page("erase")
