"""Using a table or a run file that has been read."""

from dataclasses import replace

from ...files.run_file import KEYS, SavedRun
from ...grammar import isolated, plural
from ...refusal import Refusal
from ...settings.schema import TABLE_KEYS, Settings
from ...training.experiment import Experiment
from ..command import command
from ..notices import Notice, Until
from ..state import State
from ..table_state import Preview, TableSource
from . import lessons
from .links import keeping_unused, suited_to

_ALTERED = "The loss is not what this run file recorded, so its weights or settings have been altered."


@command()
def show_preview(state: State, preview: Preview | None) -> State:
    return replace(state, preview=preview)


@command("Using that table", control="files", undo=True, discards=True)
def use_table(state: State, source: TableSource, notes: str = "") -> State:
    """Other columns of the same file keep the split, the scaling and, if they still exist, the map's axes."""
    old, table, settings = state.work.source, source.table, state.settings
    values = suited_to(table)
    if old and old.key == source.key:
        axes = [old.table.inputs[min(number, len(old.table.inputs)) - 1] for number in settings.slice]
        kept = [table.inputs.index(name) + 1 for name in dict.fromkeys(axes) if name in table.inputs]
        values = {"slice": tuple(dict.fromkeys([*kept, *values["slice"]]))[:2]}
    values = {key: value for key, value in values.items() if settings.allows(key)} | {"dataset": "table"}
    notices = tuple(notice for notice in state.notices if notice.until is not Until.NEXT_LINK)
    state = replace(state, work=state.work.with_source(source, values), pending_steps=0, notices=notices)
    return state.with_notice(Notice("table", notes, Until.OTHER_DATA)) if notes else state


@command("Removing the table", control="files", undo=True)
def remove_table(state: State) -> State:
    if state.lesson and state.work.has_lessons_table:
        raise Refusal("This table is part of the lesson, and goes when you leave it.")
    return state.with_work(state.work.with_source(None, {}))


@command("That run file", control="files", undo=True, discards=True)
def open_run(state: State, saved: SavedRun, key: str, name: str) -> State:
    state = with_experiment(state, saved.settings, saved.experiment)
    if table := saved.settings.table:
        state = state.with_work(replace(state.work, source=TableSource(key, table)))
    news = f"Opened {isolated(name[:60])}, after {plural(saved.experiment.step, 'step')}."
    text = f"{news} {_ALTERED if saved.altered else 'Press Play to go on.'}"
    return state.with_notice(Notice("run file", text, Until.OTHER_WEIGHTS, private=True))


def with_experiment(state: State, saved: Settings, experiment: Experiment) -> State:
    """It ends any lesson. The layout stays, and so do a drawing and a table that it does not use."""
    state = lessons.leave(state)
    work = state.work
    settings = work.settings.with_values(saved.values(KEYS) | {"table": saved.table or work.settings.table})
    settings = keeping_unused(work.settings, settings.cleared(*TABLE_KEYS) if saved.table else settings)
    if not settings.allows("slice"):
        settings = settings.with_values({"slice": work.settings.slice})
    selection = work.selection._replace(point=None, place=None)
    work = replace(work.restarted(settings, experiment).begun(), selection=selection)
    if saved.table and saved.table.digest:  # the network is from a hand-in file
        work = replace(work, source=TableSource.of_lesson(saved.table))
    return state.with_work(work).paused()
