"""The table dialog's rows, one for each column of the file, and its account of the result."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from markupsafe import Markup

from ...data.tables.choices import COPY, Choices, why_left_out
from ...data.tables.leaks import GIVEN_AWAY
from ...data.tables.roles import split_column
from ...data.tables.sheet import CHOSEN_KINDS, Column, Kind, Sheet
from ...data.tables.table import Table
from ...data.tables.targets import tasks_for
from ...data.tables.wording import listed
from ...grammar import plural
from ..toolkit.markup import action, joined, tag
from ..toolkit.names import told_apart

_MOST_NAMED = 6  # classes


class _Use(NamedTuple):
    role: str  # "target", "split", "input", "left out", or "candidate" until the target is chosen
    reason: str  # why it is left out, unless its summary says so
    can_split: bool
    retyped: bool
    also_missing: str


# One click changes a row or two of up to a thousand.
_rows: WeakKeyDictionary[Column, dict[_Use, Markup]] = WeakKeyDictionary()


def column_rows(sheet: Sheet, choices: Choices | None) -> Markup:
    roles: dict[int | None, str] = dict.fromkeys(range(len(sheet.columns)), "candidate")
    split, kinds, also_missing = None, dict(sheet.reading.kinds), dict(sheet.reading.also_missing)
    if choices:
        roles = dict.fromkeys(choices.inputs, "input") | {choices.split: "split", choices.target: "target"}
        split = split_column(sheet)
    names = told_apart([column.name for column in sheet.columns], 60)
    rows = []
    for index, column in enumerate(sheet.columns):
        reason = why_left_out(column, sheet.columns[choices.target]) if choices and index not in roles else ""
        shown = "" if reason == column.summary or column.kind is Kind.CONSTANT else reason
        role = roles.get(index, "left out")
        use = _Use(
            role, shown, index == split and role != "target", index in kinds, also_missing.get(index, "")
        )
        known = _rows.setdefault(column, {})
        if use not in known:
            known[use] = _row(index, column, names[index], use)
        rows.append(known[use])
    return joined(rows)


def _row(index: int, column: Column, name: str, use: _Use) -> Markup:
    remarks: list[object] = [tag("span", column.problem, cls="error") if column.problem else _holds(column)]
    if column.missing and column.kind is not Kind.EMPTY:
        remarks.append(tag("span", f" · {column.missing:,} missing", cls="hint"))
    if use.reason:
        remarks.append(tag("div", use.reason, cls="error" if use.reason == COPY else "hint"))
    if column.note:
        remarks.append(tag("div", column.note, cls="hint"))
    if use.can_split:
        label = "Split at random" if use.role == "split" else "Use as the split"
        remarks.append(tag("div", action(label, "table:split", index, cls="quiet")))
    samples = (tag("bdi", cell or "–") for cell in told_apart(column.samples, 24))
    field = Markup('<input value="{}" data-change="table:missing {}" aria-label="{}" placeholder="{}">')
    label, example = f"Also missing in {column.name}", "" if index else "such as -999"
    return tag(
        "tr",
        tag("td", _role(index, column, use.role)),
        tag("th", tag("bdi", name), scope="row"),
        tag("td", _kinds(index, column, use.retyped)),
        tag("td", *remarks),
        tag("td", tag("div", *samples, cls="samples")),
        tag("td", field.format(use.also_missing, index, label, example)),
        data_unused=use.role == "left out",
    )


def _role(index: int, column: Column, role: str) -> Markup:
    if role in ("target", "split"):
        return tag("span", role, cls="role")
    if role == "candidate":
        label = f"Predict {column.name}"
        return action("Predict", "table:target", index, aria_label=label, disabled=not tasks_for(column))
    return action(
        role,
        "table:input",
        index,
        role="checkbox",
        aria_checked=role == "input",
        aria_label=f"Use {column.name} as an input",
        disabled=not column.usable and role != "input",
    )


def _holds(column: Column) -> str:
    if column.kind is not Kind.CATEGORY or len(column.levels) < 2:
        return column.summary
    return f"{column.summary}: " + listed([f"“{name}”" for name in told_apart(column.levels, 24)], 4)


def _kinds(index: int, column: Column, retyped: bool) -> Markup:
    if column.kind in (Kind.EMPTY, Kind.CONSTANT) and not retyped:
        return Markup()
    buttons = (
        action(
            words,
            "table:kind",
            index,
            kind,
            aria_pressed=column.kind is kind and not column.problem,
            aria_label=f"Read {column.name} as {words}",
        )
        for kind, words in CHOSEN_KINDS.items()
    )
    return tag("div", *buttons, cls="kinds")


def outcome(table: Table, remarks: list[str]) -> Markup:
    head, names = table.head, told_apart(table.outputs, 20)
    noun = {"regression": "", "multi-label": "labels"}.get(head.name, "classes")
    shown = Markup(", ").join(tag("bdi", name) for name in names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        shown += ", …"
    size = f"{plural(len(table.x), 'row')}, {plural(len(table.inputs), 'input')} → "
    predicted = [f"{len(names)} {noun} (", shown, ")"] if noun else [shown]
    output = tag("span", f"{head.output} output, {head.loss_name}", cls="hint")
    summary = tag("p", tag("b", size, *predicted), " ", output)
    return joined([summary, note_list([*table.notes, *remarks])])


def note_list(notes: Iterable[str]) -> Markup:
    items = [tag("li", note, cls="error" if note.startswith(GIVEN_AWAY) else None) for note in notes]
    return tag("ul", *items, cls="hint") if items else Markup()
