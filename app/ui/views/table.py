"""The dialog that shows how a file was understood, and asks what to predict from what."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from ...data.tables.sheet import Column, Sheet
from ...data.tables.table import Table
from ...data.tables.targets import TASKS, tasks_for
from ...grammar import plural
from ...refusal import Refusal
from ...session.commands.files import remove_table, show_preview, use_table
from ...session.locks import check_controls
from ...session.session import Session
from ...session.state import State
from ...session.table_state import Preview, TableSource
from ...session.tables import PREVIEW_JOB, preview_choices, preview_file
from ...session.uploads import Upload
from ..frame import Frame
from ..markup import action, joined, shortened, tag
from ..view import View, memoised
from ..widgets import Select

if TYPE_CHECKING:
    from ...data.tables.choices import Choices

_NO_SHEET = "This table came from a run file. To choose other columns, load the table’s own file."


def _shown(state: State) -> Preview:
    """Without a preview, the dialog shows the table in use."""
    return state.preview or Preview.of(state.work.source)


class TableView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._target = Select(frame, "table-target", {0: ""}, self._choose_target)
        self._task = Select(frame, "table-task", TASKS, lambda task: self._choose(task=task))

    def on_file(self, *file: Any) -> None:
        check_controls(self.session.state.settings, ["files", "dataset"], "Loading a table")
        preview_file(self.session, Upload(*file))
        self.frame.request("open", "table")

    def on_closed(self) -> None:
        self.session.jobs.cancel(PREVIEW_JOB)
        self.session.do(show_preview, None)

    def _choose(self, **changes: Any) -> None:
        preview = _shown(self.session.state)
        if preview.choices:
            preview_choices(self.session, preview, replace(preview.choices, **changes))

    def _choose_target(self, target: int) -> None:
        preview = _shown(self.session.state)
        if preview.sheet and preview.choices:
            from ...data.tables.choices import default_choices

            usual, before = default_choices(preview.sheet, target), preview.choices
            # The student's other choices stand, and the old target is an input if it usually would be.
            inputs = {*before.inputs, *({before.target} & set(usual.inputs))} - {target}
            self._choose(target=target, inputs=tuple(sorted(inputs)), task=usual.task)

    def on_input(self, index: str) -> None:
        if choices := _shown(self.session.state).choices:
            self._choose(inputs=tuple(sorted(set(choices.inputs) ^ {int(index)})))

    def on_inputs(self, which: str) -> None:
        preview = _shown(self.session.state)
        if preview.sheet and preview.choices:
            from ...data.tables.choices import default_choices

            self._choose(
                inputs=default_choices(preview.sheet, preview.choices.target).inputs
                if which == "usual"
                else ()
            )

    def on_use(self) -> None:
        preview, old = _shown(self.session.state), self.session.state.work.source
        if preview.table is None:
            return
        by_host = old is not None and old.key == preview.key and old.by_host
        source = TableSource(preview.key, preview.table, preview.sheet, preview.choices, by_host)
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
        progress, filled = self.session.jobs.progress(PREVIEW_JOB), bool(preview.sheet or preview.table)
        allowed = state.settings.allows("files") and state.settings.allows("dataset")
        frame.attribute("table-body", "data-filled", filled)
        frame.attribute("table-progress", "data-idle", progress is None)
        frame.attribute("table-progress", "value", f"{progress or 0:.2f}")
        frame.text("table-error", preview.error)
        frame.show("table-preview", preview.sheet is not None)
        frame.show("table-footer", filled)
        frame.attribute("table-use", "disabled", preview.table is None or not allowed)
        frame.show("table-remove", allowed and source is not None and source.key == preview.key)
        self._draw_outcome(preview.name if progress is not None else "", preview.sheet, preview.table)
        if preview.sheet and preview.choices:
            self._draw_choices(preview.sheet, preview.choices)

    @memoised
    def _draw_outcome(self, being_read: str, sheet: Sheet | None, table: Table | None) -> None:
        heading = (
            tag("b", shortened(table.name, 80))
            if table
            else joined([being_read and f"Reading {shortened(being_read, 80)}…"])
        )
        if sheet:
            size = f"{plural(sheet.row_count, 'row')}, {plural(len(sheet.columns), 'column')}"
            heading = joined([tag("b", shortened(sheet.name, 80)), " ", tag("span", size, cls="hint")])
        self.frame.html("table-name", heading)
        self.frame.html("table-outcome", _outcome(table, [] if sheet else [_NO_SHEET]) if table else Markup())

    @memoised
    def _draw_choices(self, sheet: Sheet, choices: "Choices") -> None:
        self._target.show(choices.target, {index: column.name for index, column in enumerate(sheet.columns)})
        tasks = tasks_for(sheet.columns[choices.target]) or (choices.task,)
        self._task.show(choices.task, {task: TASKS[task] for task in tasks})
        self._task.update(disabled=len(tasks) < 2)
        inputs = set(choices.inputs)
        rows = (
            _row(index, column, index == choices.target, index in inputs)
            for index, column in enumerate(sheet.columns)
        )
        self.frame.html("table-columns", joined(rows))


def _row(index: int, column: Column, is_target: bool, is_input: bool) -> Markup:
    use = action(
        "input" if is_input else "left out",
        "table:input",
        index,
        role="checkbox",
        aria_checked=str(is_input).lower(),
        aria_label=f"Use {column.name} as an input",
        disabled=not column.usable and not is_input,
    )
    reading = tag("span", column.problem, cls="error") if column.problem else column.summary
    note = tag("div", column.note, cls="hint") if column.note else ""
    missing = tag("span", f" · {column.missing:,} missing", cls="hint") if column.missing else ""
    return tag(
        "tr",
        tag("td", tag("span", "target", cls="target") if is_target else use),
        tag("th", shortened(column.name, 60), scope="row"),
        tag("td", reading, missing, note),
        tag(
            "td",
            tag("div", *(tag("span", shortened(cell, 24) or "–") for cell in column.samples), cls="samples"),
        ),
        data_unused=not (is_target or is_input),
    )


def _outcome(table: Table, remarks: list[str]) -> Markup:
    head, names = table.head, ", ".join(shortened(name, 20) for name in table.outputs)
    noun = {"regression": "", "multi-label": "labels"}.get(head.name, "classes")
    predicted = f"{len(table.outputs)} {noun} ({names})" if noun else names
    return joined(
        [
            tag(
                "p",
                tag(
                    "b", f"{plural(len(table.x), 'row')}, {plural(len(table.inputs), 'input')} → {predicted}"
                ),
                " ",
                tag("span", f"{head.output} output, {head.loss_name}", cls="hint"),
            ),
            tag("ul", *(tag("li", note) for note in (*table.notes, *remarks)), cls="hint"),
        ]
    )
