"""The dialog that shows how a file was understood, and asks what to predict from what."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...data.tables.choices import Choices, carried_over, default_choices
from ...data.tables.reading import OPTIONS, Found, Reading
from ...data.tables.sheet import Sheet
from ...data.tables.table import Table
from ...data.tables.targets import TASKS, tasks_for
from ...grammar import plural
from ...refusal import Refusal
from ...session.commands.files import remove_table, show_preview, use_table
from ...session.locks import check_controls
from ...session.state import State
from ...session.table_state import Preview, TableSource
from ...session.tables import PREVIEW_JOB, change_preview, preview_file
from ...session.uploads import Upload
from ..toolkit.markup import joined, shortened, tag
from ..toolkit.names import told_apart
from ..toolkit.view import View, memoised
from ..toolkit.widgets import Select
from .table_markup import column_rows, note_list, outcome

_NO_SHEET = "This table came from a run file. To choose other columns, load the table’s own file."
_GAPS = {False: "Keep", True: "Leave out"}
_BY_COLUMN: dict[str, Any] = {"kinds": (), "also_missing": ()}
_UNCHOSEN = -1
# What a choice moves, so that earlier choices no longer point at the same rows or columns.
_UPSETS: dict[str, dict[str, Any]] = {"separator": _BY_COLUMN, "worksheet": _BY_COLUMN | {"header": ""}}


def _shown(state: State) -> Preview:
    """Without a preview, the dialog shows the table in use."""
    return state.preview or Preview.of(state.work.source)


class TableView(View):
    def make(self) -> None:
        frame = self.frame
        self._target = Select(frame, "table-target", {0: ""}, self.on_target)
        self._task = Select(frame, "table-task", TASKS, lambda task: self._choose(task=task))
        self._gaps = Select(
            frame, "table-gaps", _GAPS, lambda leave_out: self._choose(complete_only=leave_out)
        )
        self._guesses = {
            name: Select(frame, f"table-{name}", {"": ""}, partial(self._read, name))
            for name in ("worksheet", *OPTIONS)
        }

    def on_file(self, *file: Any) -> None:
        check_controls(self.session.state.settings, ["files", "dataset"], "Loading a table")
        preview_file(self.session, Upload(*file))
        self.frame.request("open", "table")

    def on_closed(self) -> None:
        self.session.jobs.cancel(PREVIEW_JOB)
        self.session.do(show_preview, None)

    def _read(self, name: str, value: Any) -> None:
        preview = _shown(self.session.state)
        if preview.reading:
            reading = replace(preview.reading, **{name: value}, **_UPSETS.get(name, {}))
            change_preview(self.session, replace(preview, reading=reading))

    def on_kind(self, index: str, kind: str) -> None:
        """Choosing the same kind again goes back to the guess."""
        if reading := _shown(self.session.state).reading:
            kinds = dict(reading.kinds)
            if kinds.pop(int(index), None) != kind:
                kinds[int(index)] = kind
            self._read("kinds", tuple(sorted(kinds.items())))

    def on_missing(self, index: str, text: str) -> None:
        if reading := _shown(self.session.state).reading:
            values = dict(reading.also_missing) | {int(index): " ".join(text[:200].split())}
            self._read("also_missing", tuple(sorted(each for each in values.items() if each[1])))

    def _choose(self, **changes: Any) -> None:
        preview = _shown(self.session.state)
        if preview.choices:
            change_preview(self.session, replace(preview, choices=replace(preview.choices, **changes)))

    def on_target(self, index: str | int) -> None:
        preview = _shown(self.session.state)
        sheet, old, target = preview.sheet, preview.choices, int(index)
        if sheet and target != _UNCHOSEN:
            choices = carried_over(sheet, old, sheet, target) if old else default_choices(sheet, target)
            change_preview(self.session, replace(preview, choices=choices))

    def on_input(self, index: str) -> None:
        if choices := _shown(self.session.state).choices:
            self._choose(inputs=tuple(sorted(set(choices.inputs) ^ {int(index)})))

    def on_inputs(self, which: str) -> None:
        preview = _shown(self.session.state)
        if preview.sheet and preview.choices:
            usual = default_choices(preview.sheet, preview.choices.target).inputs
            self._choose(inputs=usual if which == "usual" else ())

    def on_split(self, index: str) -> None:
        if choices := _shown(self.session.state).choices:
            inputs = tuple(other for other in choices.inputs if other != int(index))
            self._choose(split=int(index) if choices.split is None else None, inputs=inputs)

    def on_use(self) -> None:
        preview, old = _shown(self.session.state), self.session.state.work.source
        if preview.table is None:
            return
        by_host = old is not None and old.key == preview.key and old.by_host
        source = TableSource(preview.key, preview.table, preview.data, preview.choices, by_host)
        try:
            self.session.do(use_table, old if old and old.table is preview.table else source)
        except Refusal as reason:
            self.session.do(show_preview, replace(preview, error=str(reason)))
            return
        self.on_closed()
        self.frame.request("close", "table")
        self.frame.request("announce", f"The network now learns from {shortened(preview.table.name, 60)}.")

    def on_remove(self) -> None:
        self.session.do(remove_table)
        self.on_closed()
        self.frame.request("close", "table")

    def draw(self, state: State) -> None:
        frame, preview, source = self.frame, _shown(state), state.work.source
        progress, filled = state.jobs.get(PREVIEW_JOB), bool(preview.found or preview.table)
        allowed = state.settings.allows("files") and state.settings.allows("dataset")
        frame.attribute("table-body", "data-filled", filled)
        frame.attribute("table-progress", "data-idle", progress is None)
        frame.attribute("table-progress", "value", f"{progress or 0:.2f}")
        frame.text("table-error", preview.error)
        has_columns = preview.is_read or (preview.sheet is not None and not preview.error)
        for slot in ("table-prediction", "table-preview"):
            frame.show(slot, has_columns)
        for slot in ("table-task-choice", "table-gaps-choice", "table-inputs"):
            frame.show(slot, has_columns and preview.choices is not None)
        frame.attribute("table-body", "data-asking", has_columns and preview.choices is None)
        frame.show("table-reading", preview.found is not None)
        frame.show("table-footer", filled)
        frame.attribute("table-use", "disabled", preview.table is None or not allowed)
        can_remove = allowed and not (state.lesson and state.work.has_lessons_table)
        frame.show("table-remove", can_remove and source is not None and source.key == preview.key)
        being_read = preview.name if progress is not None else ""
        self._draw_outcome(being_read, preview.sheet, preview.table, preview.choices is not None)
        if preview.sheet:
            self._draw_choices(preview.sheet, preview.choices)
        if preview.reading and preview.found:
            self._draw_reading(preview.reading, preview.found)

    @memoised
    def _draw_outcome(
        self, being_read: str, sheet: Sheet | None, table: Table | None, has_choices: bool
    ) -> None:
        heading = (
            tag("b", shortened(table.name, 80))
            if table
            else joined([being_read and f"Reading {shortened(being_read, 80)}…"])
        )
        if sheet:
            size = f"{plural(sheet.row_count, 'row')}, {plural(len(sheet.columns), 'column')}"
            heading = joined([tag("b", shortened(sheet.name, 80)), " ", tag("span", size, cls="hint")])
        self.frame.html("table-name", heading)
        if table:
            self.frame.html("table-outcome", outcome(table, [] if sheet or has_choices else [_NO_SHEET]))
        else:
            self.frame.html("table-outcome", note_list(sheet.notes if sheet and not has_choices else ()))

    @memoised
    def _draw_choices(self, sheet: Sheet, choices: Choices | None) -> None:
        names = dict(enumerate(told_apart([column.name for column in sheet.columns], 60)))
        self.frame.text(
            "table-question", "Predict" if choices else "Which column should the network predict?"
        )
        self.frame.html("table-columns", column_rows(sheet, choices))
        if choices is None:
            return self._target.show(_UNCHOSEN, {_UNCHOSEN: "Choose a column…"} | names)
        self._target.show(choices.target, names)
        tasks = tasks_for(sheet.columns[choices.target]) or (choices.task,)
        self._task.show(choices.task, {task: TASKS[task] for task in tasks})
        self._task.update(disabled=len(tasks) < 2)
        self._gaps.show(choices.complete_only)

    @memoised
    def _draw_reading(self, reading: Reading, found: Found) -> None:
        options = OPTIONS | {"worksheet": {name: name for name in found.worksheets}}
        for name, select in self._guesses.items():
            chosen, guess = getattr(reading, name), found.words.get(name)
            select.show(chosen, {"": f"{guess} (guess)" if guess and not chosen else "Guess"} | options[name])
        self.frame.show("table-worksheet-choice", len(found.worksheets) > 1)
        self.frame.show("table-encoding-choice", not found.worksheets)
        self.frame.show(
            "table-separator-choice",
            not found.worksheets and found.words.get("separator") not in ("ARFF", "Markdown"),
        )
