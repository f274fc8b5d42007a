"""The dialog that shows how a file was understood, and asks what to predict from what."""

from collections.abc import Generator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from ...data.tables.sheet import Column, Sheet
from ...data.tables.table import Table
from ...data.tables.targets import TASKS, tasks_for
from ...grammar import plural
from ...refusal import Refusal
from ..errand import Errand
from ..frame import Frame
from ..markup import action, joined, shortened, tag
from ..session import Session
from ..uploads import Loaded, Upload, open_sheet
from ..view import View
from ..widgets import Select

if TYPE_CHECKING:
    from ...data.tables.choices import Choices

_NO_SHEET = "This table came from a run file. To choose other columns, load the table’s own file."


class TableView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._errand = Errand(self._refused)
        self._key = self._reading = self._error = ""
        self._sheet: Sheet | None = None
        self._choices: Choices | None = None
        self._table: Table | None = None
        self._on_show: Loaded | None = None
        self._target = Select(frame, "table-target", {0: ""}, self._choose_target)
        self._task = Select(frame, "table-task", TASKS, lambda task: self._choose(task=task))
        frame.on("table-file", self._take)
        frame.on("table-input", lambda index: self._toggle(int(index)))
        frame.on("table-inputs", self._choose_all)
        frame.on("table-use", self._use)
        frame.on("table-remove", self._remove)
        frame.on("table-closed", self._show_present)
        self._show_present()

    @property
    def _allowed(self) -> bool:
        return self.session.allows("files") and self.session.allows("dataset")

    def work(self) -> bool:
        return self._errand.work()

    def _show_present(self) -> None:
        """Drop the preview of any other file."""
        self._errand.cancel()
        loaded = self._on_show = self.session.loaded
        self._reading = self._error = ""
        self._key, self._table = (loaded.key, loaded.table) if loaded else ("", None)
        self._sheet, self._choices = (loaded.sheet, loaded.choices) if loaded else (None, None)

    def _refused(self, reason: str) -> None:
        self._error = f"{shortened(self._reading, 60)}: {reason}" if self._reading else reason
        self._reading = ""

    def _take(self, *file: Any) -> None:
        if not self._allowed:
            raise Refusal("This page does not allow other data.")
        upload = Upload(*file)
        self._key, self._reading, self._error = upload.key, upload.name, ""
        self._sheet = self._choices = self._table = None
        self._on_show = self.session.loaded
        self._errand.start(self._read(upload))
        self.frame.command("open", "table")

    def _read(self, upload: Upload) -> Generator[Any, None, None]:
        sheet = self._sheet = yield from open_sheet(self.frame, upload)
        from ...data.tables.choices import default_choices

        self._reading, self._choices = "", default_choices(sheet)
        yield from self._make(sheet, self._choices)

    def _make(self, sheet: Sheet, choices: "Choices") -> Generator[Any, None, None]:
        from ...data.tables.choices import make_table

        self._table = yield from make_table(sheet, choices)

    def _choose(self, **changes: Any) -> None:
        if self._sheet and self._choices:
            self._choices, self._table, self._error = replace(self._choices, **changes), None, ""
            self._errand.start(self._make(self._sheet, self._choices))

    def _choose_target(self, target: int) -> None:
        if self._sheet and self._choices:
            from ...data.tables.choices import default_choices

            usual, before = default_choices(self._sheet, target), self._choices
            # The student's other choices stand, and the old target is an input if it usually would be.
            inputs = {*before.inputs, *({before.target} & set(usual.inputs))} - {target}
            self._choose(target=target, inputs=tuple(sorted(inputs)), task=usual.task)

    def _toggle(self, index: int) -> None:
        if self._choices:
            self._choose(inputs=tuple(sorted(set(self._choices.inputs) ^ {index})))

    def _choose_all(self, which: str) -> None:
        if self._sheet and self._choices:
            from ...data.tables.choices import default_choices

            self._choose(
                inputs=default_choices(self._sheet, self._choices.target).inputs if which == "usual" else ()
            )

    def _use(self) -> None:
        if self._table and self._allowed:
            try:
                self.session.use_table(Loaded(self._key, self._table, self._sheet, self._choices))
            except Refusal as reason:
                self._error = str(reason)
                return
            self.session.notices.pop("file", None)  # the preview has just shown them
            self.frame.command("close", "table")
            self.frame.command("announce", f"The network now learns from {self._table.name}.")

    def _remove(self) -> None:
        session = self.session
        session.apply(session.settings.with_table(None))
        session.loaded = None
        session.notices.pop("file", None)
        self.frame.command("close", "table")

    def draw(self) -> None:
        if self._on_show is not self.session.loaded and not self._errand.busy:
            self._show_present()
        frame, sheet, table, busy = self.frame, self._sheet, self._table, self._errand.busy
        frame.attribute("table-body", "data-filled", bool(sheet or table))
        frame.attribute("table-progress", "data-idle", not busy)
        frame.attribute("table-progress", "value", f"{self._errand.progress:.2f}")
        frame.text("table-error", self._error)
        frame.show("table-preview", sheet is not None)
        frame.show("table-footer", bool(sheet or table))
        frame.attribute("table-use", "disabled", table is None or not self._allowed)
        frame.show(
            "table-remove", self._allowed and self._on_show is not None and self._on_show.key == self._key
        )
        if self.changed("file", self._reading, sheet, table):
            frame.html("table-name", self._heading())
            frame.html("table-outcome", _outcome(table, [] if sheet else [_NO_SHEET]) if table else Markup())
        if sheet and self._choices and self.changed("choices", sheet, self._choices):
            self._draw_choices(sheet, self._choices)

    def _heading(self) -> Markup:
        if self._sheet:
            size = f"{plural(self._sheet.row_count, 'row')}, {plural(len(self._sheet.columns), 'column')}"
            return joined([tag("b", self._sheet.name), " ", tag("span", size, cls="hint")])
        return (
            tag("b", self._table.name)
            if self._table
            else joined([self._reading and f"Reading {self._reading}…"])
        )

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
        "table-input",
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
