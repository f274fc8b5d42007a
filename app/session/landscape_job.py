"""Keeping the Landscape tab's map up to date, coarse first."""

from ..analysis.landscape import Subject, Surface, holds, lay_out, measured, subject_of
from ..jobs import Job
from ..training.readings import Own
from .commands.landscape import record_surface
from .scheduler import as_long_as
from .session import Session
from .state import State

# Places along each side, from the first glimpse to the last. Those of a line include both its ends.
# A whole surface is made only once, so it can be fine enough for a narrow valley.
_SIDES = {"whole": (7, 15, 41, 161), "path": (7, 15, 41), "slice": (7, 15, 41)}
_LINE_SIDES = (13, 49, 193)


def map_landscape(session: Session) -> Job[bool]:
    """Make one map, if one is due. Returns whether one was."""
    state, subject = session.state, _subject(session.state)
    if subject is None:
        if state.surface:
            session.do_unlocked(record_surface, None)
        return False
    old = state.surface if state.surface and state.surface.subject == subject else None
    sides = _SIDES.get(subject.kind, _LINE_SIDES)
    side = _next_side(state, old, sides)
    if side is None:
        return False

    def is_wanted() -> bool:
        """The finest map takes so long that it is not worth finishing for a step that has passed."""
        has_passed = side == sides[-1] and subject.kind != "whole" and session.state.run is not state.run
        return _subject(session.state) == subject and not has_passed

    job = measured(lay_out(state.experiment, state.selection.which, subject, old), side)
    if surface := (yield from as_long_as(is_wanted, job, lambda: bool(old and session.state.playing))):
        session.do_unlocked(record_surface, surface)
    return True


def _subject(state: State) -> Subject | None:
    is_open = state.settings.tab == "landscape" and len(state.run.problem.train.x)
    is_open = is_open and not (state.run.own & Own.FIGURES or state.run.awaits_start)
    return subject_of(state.experiment, state.selection.which, state.settings) if is_open else None


def _next_side(state: State, old: Surface | None, sides: tuple[int, ...]) -> int | None:
    if old is None or old.losses is None:
        return sides[0]
    if old.subject.kind == "whole":
        is_current = holds(old.window, state.run.origin)
    else:
        is_current = any(old.run is run for run in state.experiment.runs)
    return next((side for side in sides if side > len(old.losses)), None) if is_current else sides[1]
