"""Opening, renaming and deleting what this browser keeps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...dates import now
from ...keys import new_key
from ...lessons.progress import Progress
from ...lessons.student import plain_id
from ...refusal import Refusal
from ...settings.schema import DEFAULTS, FRAME_KEYS, Settings
from ..command import command
from ..kept.index import ENTRY, MAX_NAME, Entry
from ..state import State
from ..view_state import IntroState, MyWorkState
from ..work import Work
from . import lessons
from .training import with_word_of_failure


@command()
def set_records(state: State, changes: Mapping[str, Entry | Progress | None]) -> State:
    """By their keys in the store. None is a removal."""
    records = {**state.records, **changes}
    for key, old in state.records.items():  # A tab that was asleep may not have heard of a first answer.
        if (
            isinstance(old, Progress)
            and isinstance(new := changes.get(key), Progress)
            and old.steps == new.steps
        ):
            records[key] = new.with_first_answers_of(old)
    runs = {key.removeprefix(ENTRY): each for key, each in records.items() if isinstance(each, Entry)}
    progress = [each for each in records.values() if isinstance(each, Progress)]
    after = _with_all(state.with_kept(runs=runs), progress)
    has_other_seed = state.lesson is not after.lesson
    if has_other_seed or state.lesson_progress.key not in ("", after.lesson_progress.key):
        # Another tab has started afresh, or has an ID now. This run must not earn the next student a tick.
        return _with_all(out_of_lesson(state).with_kept(runs=runs), progress)
    return after


def out_of_lesson(state: State) -> State:
    """With no way back by Undo."""
    return replace(lessons.leave(state), past=(), future=())


def _with_all(state: State, progress: Iterable[Progress]) -> State:
    """Of each lesson, this site uses the latest that has not been set aside."""
    ordered, site = sorted(progress, key=lambda each: each.time), state.environment.site
    used = {each.lesson: each for each in ordered if each.site == site}
    others = tuple(each for each in ordered if used.get(each.lesson) is not each)
    return replace(state, progress=used).with_kept(other_progress=others)


def loose_runs(state: State) -> dict[str, Entry]:
    """Those that My work lists by themselves, because no lesson's step comes back to them."""
    in_steps = {key for each in state.all_progress for key in each.runs.values()}
    return {
        key: each
        for key, each in state.kept.runs.items()
        if each.is_listed and (each.name or key not in in_steps)
    }


def latest_work(state: State) -> tuple[float, str] | None:
    """Its time and its key."""
    times = [(entry.time, key) for key, entry in loose_runs(state).items()]
    return max(
        [*times, *((time_of(state, each), each.key) for each in state.progress.values() if each.has_work)],
        default=None,
    )


def time_of(state: State, progress: Progress) -> float:
    runs = state.kept.runs
    return max([progress.time, *(runs[key].time for key in progress.runs.values() if key in runs)])


@command()
def resume(
    state: State, works: Sequence[Work], opened: Settings, touched: bool, intro_dismissed: bool
) -> State:
    """As the tab was before a reload. A lesson's run does not hold the table that it only passes along."""
    work, own = works[0], works[-1]
    state = replace(
        state,
        work=work.with_table_to_pass_along(own.source),
        set_aside=own if len(works) > 1 else None,
        opened=opened,
        touched=touched,
    )
    return with_word_of_failure(state.with_view(IntroState, is_dismissed=intro_dismissed))


@command("Opening that run", control="files", undo=True)
def open_run(state: State, work: Work) -> State:
    """What was on screen stays in My work. A table is the visitor's now, whichever host once sent it."""
    settings, source = work.settings, work.source and replace(work.source, by_host=False)
    work = replace(work, source=source)
    state = state.without_notice("earlier").with_view(IntroState, is_dismissed=True)
    state = state.with_kept(chosen=state.kept.chosen | {work.key})
    if settings.lesson:
        return lessons.open_step(state, settings.lesson, settings.lesson_step, left=work)
    work = replace(work, settings=settings.with_values(state.settings.values(FRAME_KEYS)))
    return with_word_of_failure(replace(lessons.leave(state), work=work, sweeping=False).paused())


@command()
def part_ways(state: State, key: str) -> State:
    """Another tab goes on with the run of this key. What was done to it here stays listed."""
    copy, touched = new_key(), state.kept.touched
    work, own = (
        replace(each, key=copy) if each and each.key == key else each
        for each in (state.work, state.set_aside)
    )
    assert work
    return replace(state, work=work, set_aside=own).with_kept(
        touched=touched ^ {key, copy} if key in touched else touched
    )


@command("Renaming", control="files")
def rename(state: State, key: str, typed: str) -> State:
    name = " ".join(typed.encode(errors="replace").decode().split())
    if len(name) > MAX_NAME:
        raise Refusal(f"A name can have up to {MAX_NAME} characters.")
    if key in state.kept.runs:
        return state.with_kept(runs=state.kept.runs | {key: state.kept.runs[key]._replace(name=name)})
    return _with_all(
        state,
        (replace(each, name=name or each.name) if each.key == key else each for each in state.all_progress),
    )


@command("Deleting", control="files")
def delete(state: State, key: str) -> State:
    is_known = key in state.kept.runs or any(each.key == key for each in state.all_progress)
    return (_without(state, {key}) if is_known else state).with_view(MyWorkState, deleting="")


@command("Clearing the progress", control="lessons")
def clear_progress(state: State) -> State:
    return _without(state, {each.key for each in state.progress.values()})


def _without(state: State, keys: set[str]) -> State:
    """Progress takes the runs of its steps along. What is deleted leaves the screen and Undo too."""
    gone, runs = [each for each in state.all_progress if each.key in keys], state.kept.runs
    if state.lesson and (state.lesson_progress.key in keys or state.work.key in keys):
        state = lessons.leave(state)
    state = _with_all(state, (each for each in state.all_progress if each.key not in keys))
    loose = loose_runs(state)
    keys = keys | {key for each in gone for key in each.runs.values() if key in loose and not loose[key].name}
    if state.own_work.key in keys:
        fresh = Work.start(
            (state.opened or DEFAULTS).with_values(_NO_WORK | state.settings.values(FRAME_KEYS))
        )
        needs_table = state.work.is_private or state.work.has_lessons_table
        step = state.work if needs_table else state.work.with_source(None, {})
        state = (
            replace(state, work=step, set_aside=fresh)
            if state.set_aside
            else replace(state, work=fresh).paused()
        )
    files = {file for key in keys & runs.keys() for file in runs[key].files}
    # A run that nobody touched may have been given the same table in passing.
    keys |= {key for key, each in runs.items() if not each.is_listed and files & set(each.files)}
    runs = {key: each for key, each in runs.items() if key not in keys}
    return replace(state, past=(), future=(), sweeping=False).with_kept(
        runs=runs, touched=state.kept.touched - keys
    )


_NO_WORK = lessons.NOWHERE | DEFAULTS.values(["table", "dataset", "drawn", "weights", "cut", "versus"])


@command("Starting afresh", control="hand-in")
def start_afresh(state: State) -> State:
    """For the next student at a shared computer. The last one's progress stays in My work."""
    name, state = state.settings.lesson, out_of_lesson(state)
    state = _with_all(state, _setting_aside(state, name))
    return lessons.open_step(state, name, 1) if name else state


def _setting_aside(state: State, lesson: str, but: str = "") -> list[Progress]:
    """All progress but one, with this site's in the lesson set aside, or dropped if it is empty."""
    site, others = state.environment.site, [each for each in state.all_progress if each.key != but]
    in_the_way = [each for each in others if (each.lesson, each.site) == (lesson, site)]
    return [each for each in others if each not in in_the_way] + [
        replace(each, site="") for each in in_the_way if each.has_work
    ]


@command("Opening that lesson", control="lessons")
def use_progress(state: State, progress: Progress) -> State:
    used = state.progress.get(progress.lesson)
    if state.settings.lesson == progress.lesson and used and used.key != progress.key:
        state = out_of_lesson(state)  # the run on screen is the other one's
    others = _setting_aside(state, progress.lesson, progress.key)
    return _with_all(state, [*others, replace(progress, site=state.environment.site)])


@command()
def add_progress(state: State, new: Progress, is_chosen: bool) -> State:
    """From a file that the student chose, or else carried along from a frame.

    It joins the same student's progress here. A file's takes the place of anyone else's, which is set aside.
    """
    used = state.progress.get(new.lesson)
    same = next((each for each in state.all_progress if each.key == new.key), None)
    if not same and not is_chosen and used and new.site and new.student in ("", used.student):
        same = used  # the same browser, so the same student
    if same and len({plain_id(same.student_id), plain_id(new.student_id)} - {""}) > 1:
        new = replace(new, key=new_key()) if same.key == new.key else new
        same = None  # Work under another ID is another student's.
    if same and same.steps == new.steps:
        merged = replace(same.merged(new), key=same.key)
        # A challenge's best may be the earlier network, and code may differ, so that one is not lost.
        outdone = [each for each in (same, new) if _has_other_work(each, merged)]
        state = _with_all(state, [*state.all_progress, *map(Progress.copy_set_aside, outdone)])
        new = replace(merged, site=same.site or new.site)
    elif same:
        new = replace(new, key=new_key())
    if new.site and (new.has_work or not used or used.key == new.key):
        return use_progress(state, new)
    others = [each for each in state.all_progress if each.key != new.key]
    return _with_all(state, [*others, replace(new, site="")]) if new.has_work else state


def _has_other_work(progress: Progress, merged: Progress) -> bool:
    bests = (each.best != merged.solutions[step].best for step, each in progress.solutions.items())
    sources = (each.source != merged.attempts[step].source for step, each in progress.attempts.items())
    texts = (
        each.text not in ("", *(other.text for other in merged.responses[step]))
        for step, responses in progress.responses.items()
        for each in responses
    )
    return any(bests) or any(sources) or any(texts)


@command()
def sign(state: State, student: str) -> State:
    """Hand in shows the name to whoever comes to this lesson next."""
    progress = state.lesson_progress
    return state.with_progress(replace(progress, student=student, time=now())) if progress.key else state
