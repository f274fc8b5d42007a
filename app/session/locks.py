"""Keeping to a link's `hide` and `lock`, and to a lesson step's. Commands are checked by their effect."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..grammar import and_list
from ..refusal import Refusal
from ..settings.schema import CONTROL_OF, CONTROLS, Settings
from .state import State

_MOVE_WEIGHTS = {"seed", "weight-seed", "init", "hidden", "norm", "gated", "inputs", "classes", "dataset"}


def check_controls(settings: Settings, controls: Iterable[str], action: str) -> None:
    controls = list(controls)
    if fixed := fixed_controls(settings, controls):
        if not set(controls).isdisjoint(settings.locked_by_step):
            raise Refusal(f"This part of the lesson locks {fixed}.")
        raise Refusal(f"{action or 'That'} needs {fixed}, which this page keeps fixed.")


def fixed_controls(settings: Settings, controls: Iterable[str]) -> str:
    """The names of those that are hidden or locked."""
    fixed = [CONTROLS[control] for control in dict.fromkeys(controls) if not settings.allows(control)]
    return and_list(fixed) if fixed else ""


def check_locks(before: State, after: State, action: str) -> None:
    """A lesson's scenes are its author's, so moving between them changes no setting of the student's."""
    old, new = before.settings, after.settings
    if old is new or not (old.hide or old.lock):
        return
    needed = ["lessons"] if old.lesson != new.lesson else []
    needed += _controls_between(before.own_work.settings, after.own_work.settings)
    if old.lesson and old.lesson_scene == new.lesson_scene:
        needed += _controls_between(old, new)
    check_controls(old, needed, action)


def within_step_locks(before: State, after: State, action: str) -> State:
    """A step's locks bind scripts and links too. The result has those of the step that is now open."""
    old, new, step = before.settings, after.settings, after.lesson_step
    is_same_step = old.lesson_scene == new.lesson_scene and before.steps_opened == after.steps_opened
    if old.locked_by_step and is_same_step:
        needed = [*_controls_between(old, new)] if old is not new else []
        needed += ["play"] if after.playing > before.playing or after.sweeping > before.sweeping else []
        needed += ["step"] if after.pending_steps > before.pending_steps else []
        needed += ["reset"] if after.experiment.step < before.experiment.step and not needed else []
        check_controls(old, (each for each in needed if each in old.locked_by_step), action)
    locked = tuple(step.locked) if step else ()
    if locked != new.locked_by_step:
        after = after.with_work(replace(after.work, settings=replace(new, locked_by_step=locked)))
    return replace(after, playing=False) if after.playing and "play" in locked else after


def _controls_between(old: Settings, new: Settings) -> Iterator[str]:
    """The controls that it would take to get from one set-up to the other."""
    yield from _of_one_network(old, new, old.differences(new))
    if old.table is not new.table:
        yield "dataset"
    before, after = _own_values(old), _own_values(new)
    if new.compare and before != after:
        yield "compare"
        keys = [key for key in old.second.differences(new.second) if before.get(key) != after.get(key)]
        yield from _of_one_network(old.second, new.second, keys)


def _own_values(settings: Settings) -> dict[str, object]:
    """Of network B. Its weights and cuts are left to `edit`, which the commands that make them ask for."""
    own = settings.versus if settings.compare else ()
    return {key: value for key, value in own if key not in ("weights", "cut")}


def _of_one_network(old: Settings, new: Settings, keys: list[str]) -> Iterator[str]:
    # Hand-set weights and cuts follow the shape, the data and the seed by themselves.
    has_moved = old.table is not new.table or not _MOVE_WEIGHTS.isdisjoint(keys)
    free = ("hidden", "versus", "weights", "cut") if has_moved else ("hidden", "versus")
    followed = old.adjusted({"hidden": new.hidden})  # what is set for each layer follows the depth
    for key in keys:
        if key in CONTROL_OF and key not in free and new[key] != followed[key]:
            yield CONTROL_OF[key]
    if "hidden" in keys:
        if len(new.hidden) != len(old.hidden):
            yield "depth"
        if old.hidden and not set(new.hidden) <= set(old.hidden):
            yield "width"
        if "hidden" in old.lock:  # hiding this field leaves the two sliders free
            yield "hidden"
