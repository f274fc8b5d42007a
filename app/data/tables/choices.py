"""What to predict from what, and the table that follows from that choice."""

import re
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from nnlib.arrays import Flags
from nnlib.randomness import stream

from ...grammar import plural
from ...refusal import Refusal, quoted
from .cells import folded
from .inputs import make_inputs, most_inputs
from .limits import MAX_VALUES
from .sheet import Column, Kind, Sheet
from .table import Table
from .targets import CLASSES, TASKS, make_target, tasks_for, why_no_target
from .wording import listed, rows_named


@dataclass(frozen=True)
class Choices:
    target: int  # columns are counted from 0
    inputs: tuple[int, ...]
    task: str  # a key of TASKS


def possible_tasks(sheet: Sheet, target: int) -> tuple[str, ...]:
    """The likeliest first, and none if the column cannot be a target."""
    return tasks_for(sheet.columns[target])


def default_choices(sheet: Sheet, target: str | int | None = None) -> Choices:
    """Refuses only a target that is not there, so that a preview can open on any sheet."""
    chosen = _default_target(sheet) if target is None else _find_column(sheet, target)
    others = [(index, column) for index, column in enumerate(sheet.columns) if index != chosen]
    inputs = [index for index, column in others if not _why_left_out(column)]
    inputs = inputs or [index for index, column in others if column.usable]
    return Choices(chosen, tuple(inputs), (*possible_tasks(sheet, chosen), CLASSES)[0])


def make_table(sheet: Sheet, choices: Choices) -> Generator[float, None, Table]:
    """A job that yields its progress from 0 to 1."""
    target = sheet.columns[_find_column(sheet, choices.target)]
    chosen = [sheet.columns[_find_column(sheet, index)] for index in sorted(set(choices.inputs))]
    columns = [column for column in chosen if column is not target]
    _check(target, columns, choices.task)
    notes = [*sheet.notes, *_target_notes(sheet, choices), *_column_notes(sheet, [*columns, target])]
    yield 0.0
    keep = _complete_rows(sheet, [*columns, target], notes)
    yield 0.0
    keep = _affordable_rows(keep, columns, notes)
    y, head, outputs = make_target(target, choices.task, keep)
    yield 0.0
    x, names, indicators, input_notes = yield from make_inputs(columns, keep)
    return Table(sheet.name, x, y, head, names, outputs, target.name, indicators, (*notes, *input_notes))


def _find_column(sheet: Sheet, wanted: str | int) -> int:
    names = [column.name for column in sheet.columns]
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        return wanted
    if isinstance(wanted, str):
        for simplified in (str, folded, _letters, _without_unit):
            matches = [index for index, name in enumerate(names) if simplified(name) == simplified(wanted)]
            if len(matches) == 1 and simplified(wanted):
                return matches[0]
    known = listed([quoted(name) for name in names], 12)
    raise Refusal(f"No one column is called {quoted(wanted)}. The columns are {known}.")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name))


def _without_unit(name: str) -> str:
    return _letters(re.split(r"[(\[]", name)[0])


def _is_sparse(column: Column) -> bool:
    return 2 * column.missing > len(column.present)


def _default_target(sheet: Sheet) -> int:
    columns = sheet.columns
    last = len(columns) - 1
    fit = [
        index
        for index, column in enumerate(columns)
        if column.kind in (Kind.NUMBER, Kind.CATEGORY) and not _is_sparse(column)
    ]
    # Next to free text, a label stands first as often as last.
    if columns[last].kind is Kind.TEXT and fit and CLASSES in tasks_for(columns[fit[0]]):
        return fit[0]
    return fit[-1] if fit else last


def _why_left_out(column: Column) -> str:
    if column.kind not in (Kind.NUMBER, Kind.CATEGORY, Kind.TEXT):
        return column.summary
    return "empty in most rows" if _is_sparse(column) else ""


def _check(target: Column, columns: list[Column], task: str) -> None:
    tasks = tasks_for(target)
    if not tasks:
        raise Refusal(why_no_target(target))
    for column in (*columns, target):
        if column.problem:
            raise Refusal(column.problem)
        if not column.usable:
            raise Refusal(f"Column {quoted(column.name)} cannot be an input ({column.summary}).")
    if task not in tasks:
        raise Refusal(f"Column {quoted(target.name)} suits {' or '.join(tasks)}, not {quoted(task)}.")
    if not columns:
        raise Refusal(
            f"There is no input to predict {quoted(target.name)} from. "
            "Choose a column of numbers, categories or free text."
        )


def _target_notes(sheet: Sheet, choices: Choices) -> list[str]:
    target, last = sheet.columns[choices.target], sheet.columns[-1]
    notes = []
    if target is not last and choices.target == _default_target(sheet):
        reason = "free text" if last.kind is Kind.TEXT else _why_left_out(last)
        notes.append(
            f"The target is {quoted(target.name)}, not the last column, {quoted(last.name)} ({reason})."
        )
    counts = np.bincount(target.codes[target.codes >= 0])
    if choices.task == CLASSES and sheet.row_count >= 20 and len(lone := np.flatnonzero(counts == 1)):
        rows = sheet.row_numbers[np.isin(target.codes, lone)].tolist()
        names = listed([quoted(target.levels[code]) for code in lone])
        notes.append(f"Only one row has the class {names} ({rows_named(rows)}). Is it mistyped?")
    if len(target.levels) > 2 and len(tasks := tasks_for(target)) > 1:
        other = next(task for task in tasks if task != choices.task)
        notes.append(
            f"{quoted(target.name)} is predicted as {TASKS[choices.task].lower()}. "
            f"It could also be read as {TASKS[other].lower()}."
        )
    return notes


def _column_notes(sheet: Sheet, used: list[Column]) -> list[str]:
    left_out: dict[str, list[str]] = {}
    for column in sheet.columns:
        if column not in used and (reason := _why_left_out(column)):
            reason = "the same in every row" if column.kind is Kind.CONSTANT else reason
            left_out.setdefault(reason, []).append(quoted(column.name))
    doubts = [column.note for column in used if column.note]
    if len(doubts) > 3:
        doubts[2:] = [f"Similar remarks apply to {len(doubts) - 2} more columns."]
    return [f"Left out {listed(names)}: {reason}." for reason, names in left_out.items()] + doubts


def _complete_rows(sheet: Sheet, used: list[Column], notes: list[str]) -> Flags:
    gappy = sorted((column for column in used if column.missing), key=lambda column: -column.missing)
    keep = np.ones(sheet.row_count, bool)
    for column in gappy:
        keep &= column.present
    lost = sheet.row_numbers[~keep].tolist()
    where = listed([f"{quoted(column.name)} ({column.missing:,})" for column in gappy])
    if sheet.row_count - len(lost) < 2:
        raise Refusal(
            f"Fewer than two rows are complete. Values are missing in {where}: leave out some columns."
        )
    if lost:
        notes.append(
            f"Left out {len(lost):,} of {sheet.row_count:,} rows for missing values in {where}: "
            f"{rows_named(lost)}."
        )
    return keep


def _affordable_rows(keep: Flags, columns: list[Column], notes: list[str]) -> Flags:
    rows = np.flatnonzero(keep)
    inputs = most_inputs(columns, len(rows))
    most = MAX_VALUES // inputs
    if len(rows) <= most:
        return keep
    notes.append(
        f"Using a random sample of {most:,} of the {len(rows):,} rows, as many as fit in memory with "
        f"{plural(inputs, 'input')}. Choose fewer inputs to use more rows."
    )
    sample = np.zeros_like(keep)
    sample[stream(0, "table rows").permutation(rows)[:most]] = True
    return sample
