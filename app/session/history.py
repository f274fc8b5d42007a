"""Undo and Redo. A step holds only the parts that a command changed, and puts only those back."""

from dataclasses import fields, replace
from typing import Any

from ..settings.schema import DECLARATIONS, FRAME_KEYS, TRAINING_KEYS
from ..training.experiment import Experiment
from ..training.timeline import Moment
from .command import command
from .commands import drawing
from .notices import Notice, Until
from .state import Change, State
from .table_state import TableSource
from .work import Work

MAX_CHANGES = 100
MAX_BYTES = 24_000_000  # beyond what the page holds anyway; the latest change is kept even if it is larger
_TRAINING = ("experiment", "source", "spare", "suggested")  # these only make sense together
_STROKES = (drawing.draw.name, drawing.clear.name, DECLARATIONS["drawn"].label)
_TRAINING_UNDONE = "Undo also took back the training since that change. Redo brings both back."


def recorded(before: State, after: State, label: str, goes_on: bool) -> State:
    """`goes_on` says that the drag which made the last change has not ended."""
    keys = [key for key in before.settings.differences(after.settings) if key not in FRAME_KEYS]
    parts = [
        each.name
        for each in fields(Work)[1:]
        if getattr(before.work, each.name) is not getattr(after.work, each.name)
    ]
    others = [] if before.set_aside is after.set_aside else ["set_aside"]
    undoable = [key for key in keys if DECLARATIONS[key].undo]
    if not (undoable or others or set(parts) - {"selection"}):
        return after
    if set(parts) & set(_TRAINING) or set(keys) & set(TRAINING_KEYS):
        keys, parts = [*keys, *TRAINING_KEYS, "table"], [*parts, *_TRAINING]
    names = [DECLARATIONS[key].label for key in undoable if key not in ("weights", "cut")]
    change = _taken_from(before, label or (names[0] if len(names) == 1 else "Settings"), keys, parts, others)
    if goes_on and before.past:
        *earlier, first = before.past
        merged = Change(first.label, *(new | old for new, old in zip(change[1:], first[1:], strict=True)))
        return replace(after, past=(*earlier, merged), future=())
    return replace(after, past=_bounded((*before.past, change), after), future=())


@command("Undo", control="undo")
def undo(state: State) -> State:
    if not state.past:
        return state
    restored, opposite = _put_back(state, state.past[-1])
    if not _is_earlier_stroke(state, state.past[-1]) and _takes_back_training(state, restored):
        restored = restored.with_notice(Notice("undone", _TRAINING_UNDONE, Until.NEXT_CHANGE))
    return replace(restored, past=state.past[:-1], future=_bounded((*state.future, opposite), restored))


@command("Redo", control="undo")
def redo(state: State) -> State:
    if not state.future:
        return state
    restored, opposite = _put_back(state, state.future[-1])
    return replace(restored, past=_bounded((*state.past, opposite), restored), future=state.future[:-1])


@command()
def let_go(state: State, key: str) -> State:
    """The store has a later state of this run, which Undo must not write over. It will make a copy."""

    def without_key(change: Change) -> Change:
        own = change.state.get("set_aside")
        if own and own.key == key:
            change = change._replace(state=change.state | {"set_aside": replace(own, key="")})
        return change._replace(work=change.work | {"key": ""}) if change.work.get("key") == key else change

    old = (*state.past, *state.future)
    new = tuple(map(without_key, old))
    if all(one is other for one, other in zip(old, new, strict=True)):
        return state
    return replace(state, past=new[: len(state.past)], future=new[len(state.past) :])


@command()
def take_back(state: State) -> State:
    """The last change came from a touch that the browser has cancelled, so there is nothing to redo."""
    if not state.past:
        return state
    restored, _ = _put_back(state, state.past[-1])
    return replace(restored, past=state.past[:-1], playing=state.playing)


def _takes_back_training(before: State, after: State) -> bool:
    old, new = before.experiment, after.experiment
    if before.settings.lesson_scene != after.settings.lesson_scene or old is new:
        return False
    was_in_mid_run = any(moment.step == new.step for moment in old.timeline.changes)
    since = new.step if was_in_mid_run else old.timeline.moments[0].step
    return old.records[0].last_step > since


def _is_earlier_stroke(state: State, change: Change) -> bool:
    """Whether the change only draws or erases, and training has gone on since."""
    now, then = state.experiment, change.work.get("experiment")
    return (
        change.label in _STROKES
        and then is not None
        and then.runs[0].origin is now.runs[0].origin
        and then.step < now.step == now.records[0].last_step
    )


def _taken_from(state: State, label: str, keys: list[str], parts: list[str], others: list[str]) -> Change:
    work = {name: getattr(state.work, name) for name in parts}
    return Change(label, state.settings.values(keys), work, {name: getattr(state, name) for name in others})


def _put_back(state: State, change: Change) -> tuple[State, Change]:
    opposite = _taken_from(state, change.label, [*change.settings], [*change.work], [*change.state])
    if _is_earlier_stroke(state, change):  # only the points change, as if by another stroke
        settings = state.settings.with_values({"drawn": change.settings["drawn"]})
        return state.with_work(state.work.changed(settings)), opposite
    work = replace(state.work, settings=state.settings.with_values(change.settings), **change.work)
    restored = replace(
        state, work=work, **change.state, sweeping=state.sweeping and "sweep" not in change.work
    )
    return restored.paused() if "experiment" in change.work else restored, opposite


def sources(change: Change) -> list[TableSource]:
    """The tables that a change would bring back."""
    set_aside = change.state.get("set_aside")
    return [source for source in (change.work.get("source"), set_aside and set_aside.source) if source]


def _bounded(changes: tuple[Change, ...], state: State) -> tuple[Change, ...]:
    """Older runs first give up the moments that they could be rewound to, and then go altogether."""
    seen: set[Any] = set()
    for work in (state.work, state.own_work):
        seen |= {*work.experiment.timeline.moments, work.source}
    kept: list[Change] = []
    used = 0
    experiments = filter(None, (change.work.get("experiment") for change in changes))
    most_bytes = MAX_BYTES * max((each.timeline.allowance for each in experiments), default=1)

    def counted(experiment: Experiment) -> Experiment:
        nonlocal used
        size = sum(moment.bytes for moment in set(experiment.timeline.moments) - seen)
        if size and used + size > most_bytes // 2:
            timeline = experiment.timeline.within(max(0, most_bytes // 2 - used))
            experiment, size = replace(experiment, timeline=timeline), timeline.bytes
        used += size + Moment(experiment.runs, "edit").bytes
        used += sum(record.losses.nbytes for record in experiment.records)
        seen.update(experiment.timeline.moments)
        return experiment

    for change in reversed(changes[-MAX_CHANGES:]):
        if experiment := change.work.get("experiment"):
            change = change._replace(work=change.work | {"experiment": counted(experiment)})
        if set_aside := change.state.get("set_aside"):
            set_aside = replace(set_aside, experiment=counted(set_aside.experiment))
            change = change._replace(state=change.state | {"set_aside": set_aside})
        for source in set(sources(change)) - seen:
            used += 4 * source.table.x.nbytes  # with its sheet, its split and its standardised copy
            seen.add(source)
        if kept and used > most_bytes:
            break
        kept.append(change)
    return tuple(reversed(kept))
