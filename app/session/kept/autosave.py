"""Keeps the store in step with the state: the open runs, the list of runs, and the progress."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any
from weakref import WeakValueDictionary

from ...files.experiment_json import write_settings
from ...lessons.progress import Progress
from ...lessons.progress_json import write_progress
from ...settings.schema import DEFAULTS
from ...training.chunks import is_large
from .. import history
from ..state import State
from ..view_state import IntroState
from ..work import Work
from .index import ENTRY, FILE, WORK, Entry, write_entry
from .store import Store
from .work_json import VERSION, entry_of, write_work

_SECONDS_BETWEEN = 1.0  # while training runs, or a drag goes on
_PARAMETERS_A_SECOND = 20_000  # A larger network takes longer to write, so it is written less often.
_FRAMES_TO_WAIT = 3
_MOST_UNLISTED = 20  # Nothing tells a page that a tab has closed, and so will never reload its run.


class Autosave:
    def __init__(self, store: Store, ask_page: Callable[..., None]) -> None:
        self._store, self._ask_page = store, ask_page
        self._works = WeakValueDictionary[str, Work]()  # by key, as the store has them
        self._records: dict[str, Entry | Progress] = {}  # the same for the entries and the progress
        self._mirrored: tuple[object, ...] = ()  # the parts of the state that those were last compared with
        self._saved: tuple[object, ...] = ()
        self._bookmark: tuple[object, ...] = ()
        self.copies: set[str] = set()  # the keys of the tables' copies that the store has
        self._quiet_frames = 0  # in a row, in which a large network has not been written
        self._changes, self._time, self._has_asked_to_persist = 0, 0.0, False

    def note_stored(self, records: Mapping[str, Entry | Progress | None], works: Iterable[Work] = ()) -> None:
        """These came from the store, so they need not be written back."""
        self._records = {key: each for key, each in {**self._records, **records}.items() if each}
        self._works.update({work.key: work for work in works})

    def with_left_work_saved(self, before: State, after: State) -> State:
        """A run that the page no longer holds is written at once, unless it was deleted."""
        for work in before.works:
            is_deleted = work.key in before.kept.runs and work.key not in after.kept.runs
            if not (is_deleted or after.is_open(work.key)) and after.kept.is_listed(work.key):
                after = self._with_saved(after, work, before)
        return after

    def is_behind(self, state: State) -> bool:
        return self._saved != _to_save(state)

    def is_due(self, state: State, is_dragging: bool, rested: bool) -> bool:
        networks = [run.network for run in state.experiment.runs]
        seconds = max(_SECONDS_BETWEEN, sum(len(each.parameters) for each in networks) / _PARAMETERS_A_SECOND)
        is_late, is_quiet = perf_counter() > self._time + seconds, not (state.running or state.sweeping)
        if any(map(is_large, networks)):  # The frame that answers a press must not wait for this.
            self._quiet_frames = self._quiet_frames + 1 if is_quiet and not is_dragging else 0
            return (rested or self._quiet_frames > _FRAMES_TO_WAIT) if is_quiet else is_late
        return (is_quiet and not is_dragging) or len(state.past) != self._changes or is_late

    def with_open_work_saved(self, state: State) -> State:
        self._saved, self._changes, self._time = _to_save(state), len(state.past), perf_counter()
        self._quiet_frames = 0
        has_begun = state.touched or state.past or state.experiment.step or state.work.source or state.preview
        if not (has_begun or self._bookmark):
            return state  # its link is all that there is to it
        for work in state.works:
            state = self._with_saved(state, work, state)
        held = {source.key for change in (*state.past, *state.future) for source in history.sources(change)}
        held |= {each.key for each in (*(work.source for work in state.works), state.preview) if each}
        if (bookmark := (_bookmark(state), sorted(held))) != self._bookmark:
            self._bookmark = bookmark
            self._ask_page("bookmark", *bookmark)
        return state

    def mirror(self, state: State) -> None:
        """Write the entries and the progress that have changed, and remove all that is gone."""
        parts = (state.kept.runs, state.progress, state.kept.other_progress)
        if self._mirrored and all(new is old for new, old in zip(parts, self._mirrored, strict=True)):
            return
        old, self._mirrored = self._records, parts
        self._records = state.records
        texts: dict[str, str | None] = {
            key: write_entry(each) if isinstance(each, Entry) else write_progress(each)
            for key, each in self._records.items()
            if each != old.get(key)
        }
        for key in old.keys() - self._records.keys():
            texts |= dict.fromkeys([key, key.replace(ENTRY, WORK, 1)])
            self._works.pop(key.removeprefix(ENTRY), None)
        needed = {file for _, file in _uses(self._records)}
        texts |= dict.fromkeys(FILE + file for _, file in _uses(old) if file not in needed)
        self.copies -= {file for _, file in _uses(old)} - needed
        # Each new use stores its file again, because another tab may have just removed it with its own.
        uses = _uses(self._records) - _uses(old)
        if texts:
            self._store.write(texts, sorted({file for _, file in uses}))
        if texts and state.touched and not self._has_asked_to_persist:
            self._has_asked_to_persist = True
            self._ask_page("persist")

    def _with_saved(self, state: State, work: Work, holder: State) -> State:
        """`holder` is a state in which the work is open."""
        kept, key, own = state.kept, work.key, holder.own_work
        old = kept.runs.get(key)
        # A lesson only passes the student's table along, and must not keep it once they have removed it.
        is_passed_along = work is not own and work.source is own.source and work.settings.dataset != "table"
        source = None if is_passed_along else work.source
        preview = holder.preview if work is own else None
        files = {*(source.files if source else ()), preview.key if preview else ""} - {""}
        if old and self._works.get(key) is work:
            entry = old
        else:
            text, is_moving = write_work(work, source), holder.running and state.is_open(key)
            entry = entry_of(work, text, source, old.picture if old and is_moving else "")
            if old:
                entry = entry._replace(name=old.name, time=entry.time if key in kept.touched else old.time)
            self._works[key] = work
            self._store.write({WORK + key: text})
        entry = entry._replace(files=tuple(sorted(files)), is_listed=kept.is_listed(key))
        if entry == old:
            return state
        runs = kept.runs | {key: entry}
        spare = [key for key, each in runs.items() if not (each.is_listed or state.is_open(key))]
        for key in sorted(spare, key=lambda key: runs[key].time)[:-_MOST_UNLISTED]:
            del runs[key]
        return replace(state, kept=replace(kept, runs=runs))


def _to_save(state: State) -> tuple[object, ...]:
    return state.works, state.preview, state.opened, state.touched, state.kept.touched, state.view(IntroState)


def _uses(records: Mapping[str, Entry | Progress]) -> set[tuple[str, str]]:
    """The key of each entry, with each of its files."""
    return {(key, file) for key, each in records.items() if isinstance(each, Entry) for file in each.files}


def _bookmark(state: State) -> str:
    """What this tab remembers for a reload."""
    preview = state.preview
    saved: dict[str, Any] = {
        "version": VERSION,
        "works": [work.key for work in state.works],
        "opened": write_settings(state.opened or DEFAULTS, DEFAULTS),
        "own": _is_own(state),
        "touched": state.touched,
        "intro-dismissed": state.view(IntroState).is_dismissed,
        "preview": preview and preview.stored,
    }
    return json.dumps(saved)


def _is_own(state: State) -> bool:
    """Whether a frame has more in it than its link and its host's script would put there again."""
    work, opened = state.own_work, state.opened or DEFAULTS
    is_edited = any(work.settings[key] != opened[key] for key in ("drawn", "weights", "cut"))
    return state.touched or bool(work.source) or is_edited
