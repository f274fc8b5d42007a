"""What can be predicted from a column, and the outputs that go with it."""

import re
from collections import Counter

import numpy as np

from nnlib.arrays import Array, Flags
from nnlib.heads import BINARY, MULTI_LABEL, REGRESSION, SOFTMAX, Head

from ...refusal import Refusal, quoted
from .cells import folded, words_of
from .limits import FEW_CLASSES, MAX_CLASSES
from .sheet import Column, Kind

CLASSES, LABELS, VALUE = "classification", "multi-label", "regression"
TASKS = {CLASSES: "One class per row", LABELS: "Several labels per row", VALUE: "A number"}
_CLASS_NAME = re.compile(r"\b(class|label|category|letter|type|species)\b")


def tasks_for(column: Column) -> tuple[str, ...]:
    """The likeliest first."""
    if column.kind is Kind.CATEGORY:
        classes = (CLASSES,) if 2 <= len(column.levels) <= MAX_CLASSES else ()
        return (LABELS, *classes) if _lists_labels(column) else classes
    if column.numbers is None or not column.usable:
        return ()
    if not column.levels:
        return (VALUE,)
    repeated = len(column.present) - column.missing >= 2 * len(column.levels)
    whole = all(level.removeprefix("-").isdecimal() for level in column.levels)
    few = len(column.levels) <= FEW_CLASSES or _CLASS_NAME.search(words_of(column.name))
    if len(column.levels) == 2 or (whole and repeated and few):
        return (CLASSES, VALUE)
    return (VALUE, CLASSES) if whole or repeated else (VALUE,)


def why_no_target(column: Column) -> str:
    if len(column.levels) > MAX_CLASSES:
        return (
            f"Column {quoted(column.name)} has {len(column.levels)} classes, and the plots can show "
            f"{MAX_CLASSES}. Choose another target."
        )
    return (
        f"Column {quoted(column.name)} cannot be the target ({column.summary}). "
        f"Choose a column of numbers, or of up to {MAX_CLASSES} classes."
        + (" If these are classes, read the column as categories." if column.kind == Kind.TEXT else "")
    )


def make_target(column: Column, task: str, keep: Flags) -> tuple[Array, Head, tuple[str, ...]]:
    """The values to predict, the head that predicts them, and the names of its outputs."""
    if task == VALUE and column.numbers is not None:
        return column.numbers[keep].astype(float)[:, None], REGRESSION, (column.name,)
    codes = column.codes[keep]
    if task == LABELS:
        lists = _label_lists(column)
        names = {key: name for labels in reversed(lists) for key, name in labels.items()}
        keys = sorted(names)
        has = np.array([[key in labels for key in keys] for labels in lists], float)
        return has[codes], MULTI_LABEL, tuple(names[key] for key in keys)
    used = np.flatnonzero(np.bincount(codes))
    outputs = tuple(column.levels[code] for code in used)
    if len(used) < 2:
        raise Refusal(
            f"In every row that is left, {quoted(column.name)} is {quoted(outputs[0])}, so there is nothing "
            "to learn. Keep the rows with missing values, or choose another target."
        )
    one_hot = (codes[:, None] == used).astype(float)
    if len(used) == 2:
        return one_hot[:, 1:].copy(), BINARY, outputs
    return one_hot, SOFTMAX, outputs


def _label_lists(column: Column) -> list[dict[str, str]]:
    """For each level, such as `action; comedy`, its labels by their folded spelling."""
    lists = [re.split(r"[;|,]", level) for level in column.levels]
    return [{folded(label): label.strip() for label in labels if label.strip()} for labels in lists]


def _lists_labels(column: Column) -> bool:
    """Only if a label occurs both alone and with others: `Paris, France` is one class."""
    lists = _label_lists(column)
    counts = Counter(key for labels in lists for key in labels)
    alone = {key for labels in lists if len(labels) == 1 for key in labels}
    return len(counts) <= MAX_CLASSES and any(len(labels) > 1 and alone & labels.keys() for labels in lists)
