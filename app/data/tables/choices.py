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
from .inputs import count_inputs, make_inputs
from .leaks import exact_terms, is_copy, leak_note, tells_alone
from .limits import MAX_VALUES
from .reading import GUESS_ALL, Reading
from .roles import SIDE, are_pixels, certain_target, guessed_target, split_column
from .sheet import Column, Kind, Sheet
from .table import Table
from .targets import CLASSES, TASKS, make_target, tasks_for, why_no_target
from .wording import listed, rows_named

COPY = "a copy of the target, which would give it away"
_GAP_NOTES = {
    Kind.NUMBER: "Missing numbers take the median of the training rows",
    Kind.CATEGORY: "Missing values are a category of their own",
    Kind.TEXT: "Missing texts have no words",
}


@dataclass(frozen=True)
class Choices:
    target: int  # columns are counted from 0
    inputs: tuple[int, ...]
    task: str  # a key of TASKS
    complete_only: bool = False  # leave out the rows that lack an input
    split: int | None = None  # the column that says which rows are for testing
    reading: Reading = GUESS_ALL  # that gave the sheet


def default_choices(sheet: Sheet, target: str | int | None = None) -> Choices:
    """Refuses only a target that is not there. Without one, it takes the certain one or else guesses."""
    target = certain_target(sheet) if target is None else target
    chosen = guessed_target(sheet) if target is None else _find_column(sheet, target)
    split = split_column(sheet)
    split = None if split == chosen else split
    others = {index: column for index, column in enumerate(sheet.columns) if index not in (chosen, split)}
    task = (*tasks_for(sheet.columns[chosen]), CLASSES)[0]
    pixels = {index: column for index, column in others.items() if column.kind is not Kind.IDENTIFIER}
    if are_pixels([*pixels.values()]):  # those that are always blank too
        return Choices(chosen, tuple(pixels), task, split=split, reading=sheet.reading)
    reasons = {index: why_left_out(column, sheet.columns[chosen]) for index, column in others.items()}
    # In a table of only x and y, x is the input even if it counts the rows or gives y away.
    inputs = (
        [index for index, reason in reasons.items() if not reason]
        or [index for index, reason in reasons.items() if reason == COPY]
        or [index for index, column in others.items() if column.usable]
    )
    return Choices(chosen, tuple(inputs), task, split=split, reading=sheet.reading)


def carried_over(before: Sheet, chosen: Choices, sheet: Sheet, target: int) -> Choices:
    """The defaults for another target or another reading, but with what was changed by hand."""
    was, usual = default_choices(before, chosen.target), default_choices(sheet, target)
    added = {index for index in set(chosen.inputs) - set(was.inputs) if sheet.columns[index].usable}
    inputs = ({*usual.inputs} | added) - (set(was.inputs) - set(chosen.inputs)) - {usual.target}
    own_task = usual.target == chosen.target and chosen.task != was.task
    task = chosen.task if own_task and chosen.task in tasks_for(sheet.columns[usual.target]) else usual.task
    split = usual.split if chosen.split == was.split else None
    return Choices(usual.target, tuple(sorted(inputs)), task, chosen.complete_only, split, sheet.reading)


def why_left_out(column: Column, target: Column) -> str:
    return column.why_left_out or (COPY if is_copy(column, target) else "")


def make_table(sheet: Sheet, choices: Choices, may_be_pictures: bool = True) -> Generator[float, None, Table]:
    """A job that yields its progress from 0 to 1."""
    target = sheet.columns[_find_column(sheet, choices.target)]
    chosen = [sheet.columns[_find_column(sheet, index)] for index in sorted(set(choices.inputs))]
    columns = [column for column in chosen if column is not target]
    _check(sheet, target, columns, choices.task)
    notes = [*sheet.notes, *_target_notes(sheet, choices)]
    is_picture = may_be_pictures and choices.task == CLASSES and are_pixels(columns)
    yield 0.0
    notes += _column_notes(sheet, columns, target)
    yield 0.0
    gaps = not choices.complete_only
    keep = _rows_with(sheet, [target] if gaps else [*columns, target], notes)
    width, _ = count_inputs(columns, int(keep.sum()), gaps)
    keep = _affordable_rows(keep, width, notes)
    y, head, outputs = make_target(target, choices.task, keep)
    alone = []
    for column in columns:
        if not is_picture and tells_alone(column, target):
            alone.append(column)
        yield 0.0
    notes[:0] = leak_note(alone, exact_terms(columns, target, keep), target)
    notes += _gap_notes(columns, keep)
    is_test = None if choices.split is None else _test_rows(sheet, choices.split, keep, notes)
    x, names, indicators = yield from make_inputs(columns, keep, gaps, notes)
    if is_picture:
        x /= 255 if x.max() > 1 else 1
        notes.append(f"The inputs are pictures of {SIDE} × {SIDE} pixels, with greys from 0 to 1.")
    side = SIDE if is_picture else 0
    return Table(sheet.name, x, y, head, names, outputs, target.name, indicators, (*notes,), is_test, side)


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


def _check(sheet: Sheet, target: Column, columns: list[Column], task: str) -> None:
    tasks = tasks_for(target)
    if not tasks:
        raise Refusal(why_no_target(target))
    for column in (target,) if are_pixels(columns) else (*columns, target):
        if column.problem:
            raise Refusal(column.problem)
        if not column.usable:
            raise Refusal(
                f"Column {quoted(column.name)} cannot be an input ({column.summary}). Leave it out."
            )
    if task not in tasks:
        raise Refusal(f"Column {quoted(target.name)} suits {' or '.join(tasks)}, not {quoted(task)}.")
    if not columns:
        reasons = _column_notes(sheet, [], target)[:1]
        fault = " ".join([f"There is no input to predict {quoted(target.name)} from.", *reasons])
        raise Refusal(f"{fault} Choose a column of numbers, categories or text.")


def _target_notes(sheet: Sheet, choices: Choices) -> list[str]:
    target, notes = sheet.columns[choices.target], []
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


def _column_notes(sheet: Sheet, inputs: list[Column], target: Column) -> list[str]:
    used = {*inputs, target}
    left_out: dict[str, list[str]] = {}
    faults = []
    for column in sheet.columns:
        if column not in used and column.problem:
            faults.append(f"Left out {quoted(column.name)}. {column.problem}")
        elif column not in used and (reason := why_left_out(column, target)):
            left_out.setdefault(reason, []).append(quoted(column.name))
    doubts = [column.note for column in (target, *inputs) if column.note]
    for notes in (faults, doubts):
        if len(notes) > 3:
            notes[2:] = [f"Similar remarks apply to {len(notes) - 2} more columns."]
    return faults + [f"Left out {listed(names)}: {reason}." for reason, names in left_out.items()] + doubts


def _counted(gaps: dict[Column, int]) -> str:
    most_first = sorted(gaps, key=lambda column: -gaps[column])
    return listed([f"{quoted(column.name)} ({gaps[column]:,})" for column in most_first])


def _rows_with(sheet: Sheet, needed: list[Column], notes: list[str]) -> Flags:
    gaps = {column: column.missing for column in needed if column.missing}
    keep = np.ones(sheet.row_count, bool)
    for column in gaps:
        keep &= column.present
    lost = sheet.row_numbers[~keep].tolist()
    if sheet.row_count - len(lost) < 2:
        raise Refusal(
            f"Fewer than two rows are complete. Values are missing in {_counted(gaps)}. "
            "Keep the rows with missing values, or choose other columns."
        )
    if lost:
        notes.append(
            f"Left out {len(lost):,} of {sheet.row_count:,} rows for missing values in {_counted(gaps)}: "
            f"{rows_named(lost)}."
        )
    return keep


def _gap_notes(columns: list[Column], keep: Flags) -> list[str]:
    gaps: dict[str, dict[Column, int]] = {}
    for column in columns:
        if count := int(np.count_nonzero(keep & ~column.present)):
            gaps.setdefault(_GAP_NOTES.get(column.kind, _GAP_NOTES[Kind.NUMBER]), {})[column] = count
    return [f"{note}: {_counted(counts)}." for note, counts in gaps.items()]


def _test_rows(sheet: Sheet, index: int, keep: Flags, notes: list[str]) -> Flags:
    column = sheet.columns[_find_column(sheet, index)]
    is_test = column.codes[keep] == 0 if index == split_column(sheet) else keep[:0]
    tests = int(is_test.sum())
    if not 0 < tests < len(is_test):
        raise Refusal(f"Column {quoted(column.name)} leaves no rows to train or to test on. Split at random.")
    rows = plural(len(is_test) - tests, "row")
    notes.append(f"Column {quoted(column.name)} is the split: {rows} to train on and {tests:,} to test.")
    return is_test


def _affordable_rows(keep: Flags, inputs: int, notes: list[str]) -> Flags:
    rows = np.flatnonzero(keep)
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
