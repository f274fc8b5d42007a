"""What follows from any command: notices come and go, and a host page hears about lessons."""

from collections.abc import Iterator
from dataclasses import replace
from operator import ne

from ..grammar import and_list
from ..settings.links import describe_left_out, write_link
from .notices import Notice, Until
from .state import State
from .work import Work

_FULL = (
    "This browser has no room left, so your latest work is not stored. "
    "Choose what to delete under My work, or save it as a file there."
)
_PUT_ASIDE = (
    "The hand-set weights do not fit this network, so it starts from random ones. "
    "They come back with the earlier network."
)


def tidied(before: State, after: State) -> State:
    old, new = before.work, after.work
    moved = old.experiment.runs is not new.experiment.runs
    ended = {
        Until.NEXT_LINK: before.opened is not after.opened,
        Until.NEXT_CHANGE: before.past is not after.past,
        Until.OTHER_DATA: old.settings.dataset != new.settings.dataset or old.source is not new.source,
        Until.OTHER_WEIGHTS: moved,
    }
    if stale := [id(notice) for notice in before.notices if ended.get(notice.until)]:
        after = replace(after, notices=tuple(notice for notice in after.notices if id(notice) not in stale))
    if moved and _has_put_weights_aside(before, after):
        after = after.with_notice(Notice("put aside", _PUT_ASIDE, Until.NEXT_CHANGE))
    if moved and after.coding.failure and not new.experiment.failure:
        after = replace(after, coding=replace(after.coding, failure=None, is_unreadable=False))
    if moved and (after.totals or after.at_rest):
        after = replace(after, totals=(), at_rest=False)
    if old.settings is not new.settings and (lost := _left_out(new)) != _left_out(old):
        text = f"A link cannot carry {describe_left_out(lost)}. A run file can."
        after = (
            after.with_notice(Notice("link size", text, Until.DISMISSED, offer="run file"))
            if lost
            else after.without_notice("link size")
        )
    if (at_risk := _at_risk(after)) and not set(at_risk) <= set(_at_risk(before)):
        text = f"This page cannot store anything here, so a reload would lose {and_list(at_risk)}."
        after = after.with_notice(Notice("storage", text, Until.DISMISSED, offer="run file"))
    if after.storage == "full" != before.storage:
        return after.with_notice(Notice("storage", _FULL, Until.DISMISSED, trouble=True, offer="my work"))
    return after.without_notice("storage") if after.storage == "works" != before.storage else after


def _left_out(work: Work) -> list[str]:
    return [key for key in write_link(work.settings).left_out if key != "table"]


def _at_risk(state: State) -> list[str]:
    if state.storage != "denied" or state.opened is None:
        return []
    work, opened = state.own_work, state.opened
    risks = {
        "your table": work.source and not work.source.by_host,
        "the points that you draw": work.settings.drawn not in ("", opened.drawn),
        "your hand-set weights": work.settings.cut != opened.cut
        or any(each not in (opened.weights, opened.second.weights) for each in work.hand_set_weights),
        "your code": work.code_text.strip() not in ("", opened.code.strip()),
        "your training": state.touched and work.experiment.records[0].last_step > 0,
        "the results of Many seeds": work.sweep,
        "your progress in the lessons": state.touched
        and any(each.explained or each.marked for each in state.progress.values()),
    }
    return [what for what, is_at_risk in risks.items() if is_at_risk]


def losses(before: State, after: State) -> list[str]:
    """What a command has replaced in passing."""
    old, new = before.own_work, after.own_work
    if before.lesson and after.lesson:
        return []
    # Another shape takes hand-set weights along or puts them aside, unless fresh ones are asked for.
    are_kept = (
        any(map(ne, _shapes(old), _shapes(new))) and old.settings.random_start == new.settings.random_start
    )
    are_kept &= old.settings.table is new.settings.table
    is_lost = {
        "drawing": old.drawing and old.drawing != new.drawing,
        "hand-set weights": not are_kept
        and any(each not in new.hand_set_weights for each in old.hand_set_weights),
        "code": old.code_text.strip() and old.code_text != new.code_text and old.key != new.key,
        "table": old.source and new.source and old.source.key != new.source.key,
        "trained network": before.opened is not after.opened
        and new.experiment.step == 0 < old.experiment.step,
        "results of Many seeds": old.sweep and not new.sweep,
    }
    return [what for what in is_lost if is_lost[what]]


def with_word_of_losses(after: State, lost: list[str]) -> State:
    return after.with_notice(
        Notice("replaced", f"That replaced your {and_list(lost)}.", Until.NEXT_CHANGE, offer="undo")
    )


def _shapes(work: Work) -> list[tuple[int, ...]]:
    return [run.network.sizes for run in work.experiment.runs]


def _has_put_weights_aside(before: State, after: State) -> bool:
    """Whether the last step of Undo, which may be a whole drag, led to a shape with random weights."""
    if before.past is after.past or after.future or not after.past or before.opened is not after.opened:
        return False
    earlier = after.past[-1].work.get("experiment")
    if not earlier or before.settings.lesson_scene != after.settings.lesson_scene:
        return False
    return after.experiment.step == 0 and any(
        was.settings.weights.for_shape(was.network.sizes)
        and not now.settings.weights.for_shape(now.network.sizes)
        and was.settings.weights in after.work.spare.values()
        for was, now in zip(earlier.runs, after.experiment.runs, strict=False)
    )


def lesson_message(state: State, event: str, **details: object) -> dict[str, object]:
    """For the embedding page: see docs/lessons.md."""
    assert state.lesson
    place = {"lesson": state.lesson.id, "step": state.step_index + 1, "steps": len(state.lesson.steps)}
    return {"playground": "lesson", "event": event} | place | details


def lesson_messages(before: State, after: State) -> Iterator[dict[str, object]]:
    lesson, step, index = after.lesson, after.lesson_step, after.step_index
    if lesson is None or step is None:
        yield from [lesson_message(before, "leave")] if before.lesson else []
    elif step is not before.lesson_step or after.steps_opened != before.steps_opened:
        yield lesson_message(after, "step", title=step.title)
    elif after.progress is not before.progress:
        old, new = before.lesson_progress, after.lesson_progress
        if (choice := new.predictions.get(index)) not in (None, old.predictions.get(index)):
            right = None if step.right is None else choice == step.right
            yield lesson_message(after, "prediction", choice=(choice or 0) + 1, right=right)
        if index in new.reached - old.reached:
            goals = [number for number, each in enumerate(lesson.steps) if each.is_marked]
            yield lesson_message(
                after, "goal", reached=len(new.reached.intersection(goals)), goals=len(goals)
            )
